import { randomUUID } from 'node:crypto';
import { accessSync, constants, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../base/digest.ts';
import { TrothError } from '../base/errors.ts';
import { writeGuards } from './atomic-write.ts';
import { holdsLock, suffixesOf, tryLock } from './lock.ts';
import { privateFolder } from './private-folder.ts';
import type { Project } from './project.ts';

/** Tells the hooks that a writer's git starts which process holds the lock on their behalf. */
const HOLDER_VARIABLE = 'TROTH_WRITER';
const WAIT_MS = { poll: 40, quietly: 3000, most: 120_000 };
/** The last attempt keeps the lock while it waits, so that it cannot be overtaken. */
const ATTEMPTS = 3;

class Overtaken extends Error {}

/** One for each work tree. The temporary folder is a last resort, since two shells may not agree on where it is. */
function lockPath({ repository, root }: Project): string {
  try {
    if (repository) {
      accessSync(repository.gitDir, constants.W_OK);
      return join(repository.gitDir, 'troth-writer');
    }
  } catch {
    // A sandbox may let a command write the work tree and not the git directory.
  }
  return join(privateFolder('locks'), digest(repository?.top ?? root));
}

async function waitForLock(project: Project, path: string): Promise<() => void> {
  const started = performance.now();
  for (let hasTold = false; ; await sleep(WAIT_MS.poll * Math.random())) {
    const release = tryLock(path);
    if (release) return release;
    const waited = performance.now() - started;
    if (waited > WAIT_MS.most)
      throw new TrothError(
        `another troth has been writing to this project for two minutes (process ${suffixesOf(path).join(', ')})`,
        'Let it finish or stop it, then run this again.',
      );
    if (waited > WAIT_MS.quietly && !hasTold) {
      hasTold = true;
      project.progress('troth: waiting for another troth that is writing to this project');
    }
  }
}

interface Turn {
  /** Whether to give up the lock during a wait. */
  readonly standsAside: boolean;
  /** Whether to stop before the first write if another writer has come by. */
  readonly canStartOver: boolean;
}

async function takeTurn<T>(project: Project, path: string, turn: Turn, work: (writer: Project) => Promise<T>) {
  // A writer that stands aside leaves a marker, and whoever takes the lock clears them all.
  const markers = `${path}-aside`;
  const marker = `${markers}.${randomUUID()}`;
  let release: (() => void) | undefined;
  let entering: Promise<void> | undefined;
  let [waits, isOvertaken, hasWritten, isOver] = [0, false, false, false];

  function guard(): void {
    if (isOvertaken && !hasWritten && turn.canStartOver) throw new Overtaken();
    hasWritten = true;
  }
  async function enter(isReturning: boolean): Promise<void> {
    release = await waitForLock(project, path);
    isOvertaken ||= isReturning && !existsSync(marker);
    for (const name of suffixesOf(markers)) rmSync(`${markers}.${name}`, { force: true });
    writeGuards.set(project.root, guard);
  }
  function leave(): void {
    if (release) writeGuards.delete(project.root);
    release?.();
    release = undefined;
  }
  async function aside<R>(wait: () => Promise<R>): Promise<R> {
    if (!turn.standsAside) return wait();
    if (entering) await entering;
    if (waits++ === 0 && !isOver) {
      writeFileSync(marker, '');
      leave();
    }
    try {
      return await wait();
    } finally {
      if (--waits === 0 && !isOver) {
        entering = enter(true);
        await entering;
        entering = undefined;
        if (isOver) leave();
      }
    }
  }

  const { repository } = project;
  await enter(false);
  try {
    return await work({
      ...project,
      repository: repository && { ...repository, env: { ...repository.env, [HOLDER_VARIABLE]: String(process.pid) } },
      aside,
      runProgram: (program) => aside(() => project.runProgram(program)),
    });
  } finally {
    isOver = true;
    rmSync(marker, { force: true });
    leave();
  }
}

/**
 * Runs work that reads the project and then writes to it, while no other writer does. The lock is given up during a long
 * wait. If another writer has used that time, what was read is stale, so the work starts over before its first write,
 * with its test results in the cache. Work that `rereads` after each wait goes on instead.
 */
export async function asWriter<T>(
  project: Project,
  { rereads }: { readonly rereads: boolean },
  work: (writer: Project) => Promise<T>,
): Promise<T> {
  const path = lockPath(project);
  if (holdsLock(path, Number(project.env[HOLDER_VARIABLE]))) return work(project);
  for (let attempt = 1; ; attempt++) {
    try {
      return await takeTurn(project, path, { standsAside: attempt < ATTEMPTS, canStartOver: !rereads }, work);
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
    }
  }
}
