import { fstatSync, writeSync } from 'node:fs';
import { errorCode } from '../../../lib/base/errors.ts';
import type { Io } from './command.ts';

/** Writes without `process.stdout`, whose stream classes take longer to load than a warm command takes to run. */
function write(descriptor: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      // The reader has gone, as after `| head`.
      if (errorCode(error) === 'EPIPE') return;
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

async function ask(question: string): Promise<string | undefined> {
  const { createInterface } = await import('node:readline');
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string | undefined>((resolve) => {
    reader.once('close', resolve).question(`${question} `, resolve);
  });
  reader.close();
  if (answer === undefined) process.stderr.write('\n');
  return answer;
}

const confirm = async (question: string): Promise<boolean> =>
  /^y(es)?$/i.test((await ask(`${question} [y/N]`))?.trim() ?? '');

export function processIo(): Io {
  const streams = ['stdin', 'stdout', 'stderr'] as const;
  const isTerminal = (descriptor: 0 | 1 | 2): boolean =>
    fstatSync(descriptor).isCharacterDevice() && process[streams[descriptor]].isTTY === true;
  const terminal = { stdout: isTerminal(1), stderr: isTerminal(2) };
  return {
    cwd: process.cwd(),
    env: { ...process.env },
    terminal,
    stdout: (text) => (terminal.stdout ? process.stdout.write(text) : write(1, text)),
    stderr: (text) => (terminal.stderr ? process.stderr.write(text) : write(2, text)),
    ...(terminal.stderr && isTerminal(0) && { confirm, ask }),
  };
}
