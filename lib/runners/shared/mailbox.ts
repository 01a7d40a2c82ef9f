import {
  existsSync as exists,
  readFileSync as read,
  renameSync as rename,
  rmSync as rm,
  writeFileSync as write,
} from 'node:fs';

// One file between two processes. The sender posts a task, and the receiver removes it once it is done.

// Taken now, since in a probe a test may put a mock in their place.
const [existsSync, readFileSync, renameSync, rmSync, writeFileSync] = [exists, read, rename, rm, write];
const [setTimer, { parse, stringify }, { ppid }] = [setTimeout, JSON, process];

async function until(holds: () => boolean): Promise<void> {
  for (let waited = 0; !holds(); waited++) await new Promise((go) => setTimer(go, waited < 200 ? 4 : 15));
}

export function post(path: string, task: unknown): void {
  writeFileSync(`${path}.draft`, stringify(task));
  renameSync(`${path}.draft`, path);
}

export const posted = <T>(path: string): T => parse(readFileSync(path, 'utf8'));

/** Whether the receiver has done its task and waits for another, as against having ended. */
export async function isDone(path: string, receiver: Promise<unknown>): Promise<boolean> {
  let hasEnded = false;
  const end = (): void => {
    hasEnded = true;
  };
  await Promise.race([receiver.then(end, end), until(() => hasEnded || !existsSync(path))]);
  return !hasEnded;
}

/** Says that the task is done, and gives the next. There is none once the sender has posted `null`, or has died. */
export async function nextTask<T>(path: string): Promise<T | null> {
  rmSync(path);
  await until(() => existsSync(path) || process.ppid !== ppid);
  return existsSync(path) ? posted(path) : null;
}
