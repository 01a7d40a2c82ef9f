import { mkdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { allOf } from '../../base/collections.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { withBuildCopy } from '../copy/checkout.ts';
import type { Staying } from './batches.ts';

/** A copy of the rewritten project, in which one runner works at a time. */
export interface Lane {
  /** It runs programs as the copy needs them. */
  readonly project: Project;
  readonly root: string;
  /** For the files of its trials. */
  readonly folder: string;
  /** When it was opened. */
  readonly since: number;
  /** The batch whose runner waits here for its next series. */
  staying?: Staying | undefined;
  /** No other lane works during its present job. */
  isAlone?: boolean;
}

export interface Lanes {
  /** How many jobs it does at once. */
  readonly width: number;
  /** Does some jobs, side by side where there are several. */
  each<Job>(jobs: readonly Job[], work: (job: Job, lane: Lane) => Promise<void>): Promise<void>;
  close(): Promise<void>;
}

/** Each has a copy of the project and a runner of its own. */
const MAX_LANES = Math.min(availableParallelism(), 8);

/** Of all the labs of this process: the lanes, and the jobs under way. */
const everyLane = new Set<Lane>();
const underWay = new Set<Promise<unknown>>();
let inTurns = false;

/** From now on a job waits until no other lane of any lab works or keeps a runner, as tests with a fixed port need. */
export function takeTurns(): void {
  inTurns = true;
}

async function doJob(lane: Lane, work: () => Promise<void>): Promise<void> {
  const [before, isAlone] = [[...underWay], inTurns];
  const job = (async () => {
    if (isAlone) {
      await Promise.allSettled(before);
      await Promise.all([...everyLane].filter((other) => other !== lane).map(vacate));
    }
    lane.isAlone = isAlone;
    await work();
  })();
  underWay.add(job);
  await job.finally(() => underWay.delete(job));
}

export async function vacate(lane: Lane): Promise<void> {
  const { staying } = lane;
  lane.staying = undefined;
  await staying?.close();
}

/** No copy is made before a job needs it. `prepare` is called once in each. `sharers` is the number of labs that work side by side. */
export function openLanes(
  project: Project,
  snapshot: () => Promise<Snapshot>,
  prepare: (lane: Lane) => Promise<void>,
  sharers = 1,
): Lanes {
  const width = Math.ceil(MAX_LANES / sharers);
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
        const lane: Lane = {
          project: { ...project, runProgram },
          root,
          folder: join(dirname(top), 'trials'),
          since: Date.now(),
        };
        rmSync(lane.folder, { recursive: true, force: true });
        mkdirSync(lane.folder);
        await prepare(lane);
        everyLane.add(lane);
        opened(lane);
        await released;
        everyLane.delete(lane);
        await vacate(lane);
        rmSync(lane.folder, { recursive: true, force: true });
      });
      copies.push(holding.catch(failed));
    });
  };

  return {
    width,
    async each(jobs, work) {
      const waiting = jobs.values();
      const workers = Array.from({ length: Math.min(inTurns ? 1 : width, jobs.length) }, async (_, index) => {
        lanes[index] ??= open();
        const lane = await lanes[index];
        for (const job of waiting) await doJob(lane, () => work(job, lane));
      });
      await allOf(workers);
    },
    async close() {
      release();
      await Promise.all(copies);
    },
  };
}
