import { fstatSync } from 'node:fs';
import type { Io } from './command.ts';
import { readStdin, write } from './streams.ts';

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

/** `input` is stdin, where that has been read already. */
export function processIo(input?: string): Io {
  const streams = ['stdin', 'stdout', 'stderr'] as const;
  const isTerminal = (descriptor: 0 | 1 | 2): boolean =>
    fstatSync(descriptor).isCharacterDevice() && process[streams[descriptor]].isTTY === true;
  const terminal = { stdout: isTerminal(1), stderr: isTerminal(2) };
  return {
    cwd: process.cwd(),
    env: { ...process.env },
    terminal,
    stdin: () => input ?? readStdin(),
    stdout: (text) => (terminal.stdout ? process.stdout.write(text) : write(1, text)),
    stderr: (text) => (terminal.stderr ? process.stderr.write(text) : write(2, text)),
    ...(terminal.stderr && isTerminal(0) && { confirm, ask }),
  };
}
