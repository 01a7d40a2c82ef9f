import { basename } from 'node:path';
import { oneLine } from '../base/output/words.ts';
import type { ProgramResult, Project } from '../repo/project.ts';
import { failure, type Reply, type Worker } from './worker.ts';

const MAX_COMPLAINT_LENGTH = 300;

export function programReply({ outcome, exitCode, stdout, stderr }: ProgramResult, timeoutSeconds: number): Reply {
  if (outcome === 'not-started') return failure('broken', `the worker could not start: ${stderr}`);
  if (outcome === 'timed-out') return failure('passing', `no answer within ${timeoutSeconds} s`);
  if (exitCode === 0) return { ok: true, text: stdout };
  const complaint = oneLine(stderr || stdout).slice(-MAX_COMPLAINT_LENGTH);
  const ending = exitCode === null ? 'was killed' : `exited with ${exitCode}`;
  return failure('passing', `the worker ${ending}${complaint && `: ${complaint}`}`);
}

/** Any program from a prompt on stdin to JSON on stdout. */
export function programWorker(project: Project, words: readonly string[], cwd: string, model?: string): Worker {
  const [command = '', ...args] = words;
  const env = { ...project.env, TROTH_MODEL: model };
  return {
    name: `the program ${basename(command)}`,
    identity: JSON.stringify([words, model]),
    call: async (input, timeoutSeconds) =>
      programReply(await project.runProgram({ command, args, cwd, env, input, timeoutSeconds }), timeoutSeconds),
  };
}
