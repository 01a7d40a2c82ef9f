import { mkdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type Project, requireRepository } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { withBuildCopy } from '../copy/checkout.ts';

/** A copy of the rewritten project, in which one runner works at a time. */
export interface Lane {
  /** It runs programs as the copy needs them. */
  readonly project: Project;
  readonly root: string;
  /** For the files of its trials. */
  readonly folder: string;
  /** When it was opened. */
  readonly since: number;
}

export interface Lanes {
  /** Does some jobs, side by side where there are several. */
  each<Job>(jobs: readonly Job[], work: (job: Job, lane: Lane) => Promise<void>): Promise<void>;
  close(): Promise<void>;
}

/** Each has a copy of the project and a runner of its own. */
export const MAX_LANES = Math.min(availableParallelism(), 8);

/** No copy is made before a job needs it. `prepare` is called once in each. */
export function openLanes(
  project: Project,
  snapshot: () => Promise<Snapshot>,
  prepare: (lane: Lane) => Promise<void>,
): Lanes {
  const [lanes, copies] = [[] as Promise<Lane>[], [] as Promise<unknown>[]];
  let release = (): void => {};
  const released = new Promise<void>((settle) => {
    release = settle;
  });

  const open = async (): Promise<Lane> => {
    const rewritten = await snapshot();
    return new Promise((opened, failed) => {
      const holding = withBuildCopy(project, rewritten, async (root, runProgram) => {
        // Beside the copy, so that what a stopped run leaves is cleared with it.
        const top = resolve(root, requireRepository(project).prefix.replace(/[^/]+/g, '..'));
        const lane = {
          project: { ...project, runProgram },
          root,
          folder: join(dirname(top), 'trials'),
          since: Date.now(),
        };
        rmSync(lane.folder, { recursive: true, force: true });
        mkdirSync(lane.folder);
        await prepare(lane);
        opened(lane);
        await released;
        rmSync(lane.folder, { recursive: true, force: true });
      });
      copies.push(holding.catch(failed));
    });
  };

  return {
    async each(jobs, work) {
      const waiting = jobs.values();
      const workers = Array.from({ length: Math.min(MAX_LANES, jobs.length) }, async (_, index) => {
        lanes[index] ??= open();
        const lane = await lanes[index];
        for (const job of waiting) await work(job, lane);
      });
      for (const result of await Promise.allSettled(workers)) if (result.status === 'rejected') throw result.reason;
    },
    async close() {
      release();
      await Promise.all(copies);
    },
  };
}
