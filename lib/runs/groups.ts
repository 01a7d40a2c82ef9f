import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { allOf } from '../base/collections.ts';
import { count } from '../base/output/words.ts';
import { parseJson } from '../base/text.ts';
import type { Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import type { RunnerFailure } from '../runners/runner.ts';
import { type FileRun, runBatch } from './file-runs.ts';
import type { TestFile } from './inputs.ts';
import { isBuild, type Step } from './script-steps.ts';
import { balanced } from './shard.ts';
import { noteTimes, secondsOf } from './times.ts';

export type Runs = Map<TestFile, FileRun | RunnerFailure>;

/** The test files of one runner in one package, and what their test script does first. */
export interface Group {
  readonly targets: readonly TestFile[];
  readonly folder: string;
  readonly steps: readonly Step[];
}

/** How a root script runs its packages side by side, and how it is told not to. */
const SIDE_BY_SIDE =
  /\b(turbo|nx|lerna|run-p|concurrently)\b|\bpnpm\b.*\s(-r|--recursive|--filter|-F)\b|--parallel|foreach.*\s-[a-zA-Z]*p/;
const IN_TURN = /(concurrency|parallel|jobs)[= ](1|false)\b|--sequential/;
/** Less than this is not worth a second start. */
const SECONDS_TO_SPLIT = 2;

/** Packages run side by side only where the project's own command runs them so. */
export async function eachGroup(
  snapshot: Snapshot,
  groups: readonly Group[],
  run: (group: Group) => Promise<void>,
): Promise<void> {
  const script =
    groups.length > 1 ? String(Object(parseJson(readText(snapshot, 'package.json') ?? '')).scripts?.test) : '';
  const waiting = groups.values();
  const work = async (): Promise<void> => {
    for (const group of waiting) await run(group);
  };
  await allOf(
    Array.from({ length: SIDE_BY_SIDE.test(script) && !IN_TURN.test(script) ? availableParallelism() : 1 }, work),
  );
}

async function runProcess(
  project: Project,
  snapshot: Snapshot,
  root: string,
  { targets, folder, steps }: Group,
  isPlain: boolean,
): Promise<Runs> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'troth-run-')));
  try {
    const place = { root, cwd: join(root, folder), scratch };
    const result = await runBatch(project, snapshot, targets, place, { hasBuild: steps.some(isBuild), isPlain });
    return new Map(targets.map((target) => [target, 'failure' in result ? result : result(target)]));
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Where the probes in the code may be what failed a file, the plain code runs and decides. */
async function runWatched(project: Project, snapshot: Snapshot, root: string, group: Group): Promise<Runs> {
  const runs = await runProcess(project, snapshot, root, group, false);
  const doubted = [...runs].flatMap(([target, run]) => ('doubtsProbes' in run && run.doubtsProbes ? target : []));
  if (doubted.length === 0) return runs;
  const targets = (doubted[0] as TestFile).adapter.sharesProcess ? group.targets : doubted;
  const plain = await runProcess(project, snapshot, root, { ...group, targets }, true);
  return new Map([...runs, ...[...plain].filter(([target]) => doubted.includes(target))]);
}

export async function runGroup(project: Project, snapshot: Snapshot, root: string, group: Group): Promise<Runs> {
  const { targets, folder } = group;
  const [{ adapter, configuration }, since] = [targets[0] as TestFile, performance.now()];
  const seconds = (target: TestFile): number => secondsOf(project, target.key);
  const expected = targets.reduce((sum, target) => sum + seconds(target), 0);
  const settings = (await readSettings(project, snapshot)).runners?.[adapter.name];
  const workers =
    expected > SECONDS_TO_SPLIT ? await adapter.workers?.({ snapshot, folder, settings, configuration }) : undefined;
  const parts = balanced(targets, workers?.length || 1, seconds).filter(({ length }) => length > 0);

  project.progress(`troth: running ${count(targets.length, 'test file')} with ${adapter.name}`);
  const stop = project.waiting(expected / parts.length);
  const running = parts.map((part, index) => {
    const env = { ...project.env, ...(parts.length > 1 ? workers?.[index] : {}) };
    return runWatched({ ...project, env }, snapshot, root, { ...group, targets: part });
  });
  const runs: Runs = new Map((await allOf(running).finally(stop)).flatMap((each) => [...each]));
  noteTimes(
    project,
    [...runs].flatMap(([{ key }, run]) => ('failure' in run ? [] : [[key, run.seconds ?? 0] as const])),
    (performance.now() - since) / 1000,
  );
  return runs;
}
