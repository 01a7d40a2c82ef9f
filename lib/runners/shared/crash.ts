import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { digest } from '../../base/digest.ts';
import type { ProgramResult } from '../../repo/project.ts';
import type { Batch } from '../runner.ts';
import type { Trace } from './trace.ts';

const LAST_LINES = 20;

/** The message for a test, or a file, in the middle of which its runner ended. */
export function endedEarly({ stdout, stderr, exitCode }: ProgramResult): string {
  const lines = stripVTControlCharacters(`${stdout}\n${stderr}`)
    .split('\n')
    .filter((line) => line.trim() !== '');
  const how = exitCode === null ? 'was stopped by a signal' : `exited with ${exitCode}`;
  return [`The process ${how} before the run was over.`, ...lines.slice(-LAST_LINES)].join('\n');
}

/** Leaves a trace where no probe could. `name` tells it from the others of the batch. */
export function writeTrace({ scratch }: Batch, name: string, trace: Trace): void {
  writeFileSync(
    join(scratch, `trace-${digest(name)}.jsonl`),
    trace.map((each) => `${JSON.stringify(each)}\n`).join(''),
  );
}
