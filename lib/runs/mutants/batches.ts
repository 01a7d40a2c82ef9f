import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../../../schemas/settings.ts';
import type { Program } from '../../repo/project.ts';
import type { Batch } from '../../runners/runner.ts';
import { dismiss } from '../../runners/shared/series.ts';
import { TRIAL_VARIABLE, type Trial, type TrialPlan } from '../../runners/shared/trial.ts';
import { openBatch } from '../batch.ts';
import { type Lane, vacate } from './lanes.ts';
import { runnerOf, type Target } from './targets.ts';

/** For what runs before the first trial of a series. */
const IDLE: TrialPlan = { mutant: 0, bail: false, limit: Number.MAX_SAFE_INTEGER, events: '', own: '', since: 0 };
/** For a runner's own teardown. */
const SECONDS_TO_END = 60;

type Opened = ReturnType<typeof openBatch> & { close(): Promise<void>; stopAfter(seconds: number): () => void };
type Use<T> = (batch: Batch, opened: Opened) => Promise<T>;

/** Its programs have a trial's plan, or else the idle one. */
function open(
  { project, root, folder }: Lane,
  settings: Settings,
  targets: readonly Target[],
  { path, seconds, bail = false }: Partial<Trial>,
): Opened {
  const [scratch, stopping] = [mkdtempSync(join(folder, 'run-')), new AbortController()];
  const idle = join(folder, 'idle.json');
  writeFileSync(idle, JSON.stringify(IDLE));
  const planning = {
    ...project,
    env: { ...project.env, [TRIAL_VARIABLE]: path ?? idle },
    runProgram: (program: Program) => project.runProgram({ ...program, signal: stopping.signal }),
  };
  const limited = seconds ? { ...settings, tests: { ...settings.tests, timeout: seconds } } : settings;
  const opened = openBatch(planning, limited, targets, { root, cwd: join(root, targets[0]?.folder ?? ''), scratch });
  const batch = { ...opened.batch, trial: { folder, bail } };
  function stopAfter(limit: number): () => void {
    const timer = setTimeout(() => stopping.abort(), Math.min(limit * 1000, 2 ** 31 - 1));
    return () => clearTimeout(timer);
  }
  async function close(): Promise<void> {
    await dismiss(batch).finally(stopAfter(SECONDS_TO_END));
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
  return { ...opened, batch, stopAfter, close };
}

/** A runner that waits in the lane ends first, since its global set-up may hold a port or a file. */
export async function withBatch<T>(
  lane: Lane,
  settings: Settings,
  targets: readonly Target[],
  trial: Partial<Trial>,
  use: Use<T>,
): Promise<T> {
  await vacate(lane);
  const opened = open(lane, settings, targets, trial);
  return use(opened.batch, opened).finally(opened.close);
}

export type Staying = Opened & { readonly runner: string };

/** The same for a series. The batch stays open, so that its runner can take the lane's next one. */
export async function withStayingBatch<T>(
  lane: Lane,
  settings: Settings,
  targets: readonly Target[],
  { seconds }: Pick<Trial, 'seconds'>,
  use: Use<T>,
): Promise<T> {
  const runner = runnerOf(targets[0] as Target);
  if (lane.staying?.runner !== runner) await vacate(lane);
  lane.staying ??= { ...open(lane, settings, targets, { seconds: Number.POSITIVE_INFINITY }), runner };
  const [opened, since] = [lane.staying, performance.now()];
  const result = await use(opened.batch, opened).finally(opened.stopAfter(seconds));
  // It was stopped, and can start nothing more.
  if (performance.now() - since >= seconds * 1000) await vacate(lane);
  return result;
}
