import { join } from 'node:path';
import { groupBy, memoize, once, sortedUnique } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { TrothError } from '../../base/errors.ts';
import type { Project } from '../../repo/project.ts';
import { readSettings } from '../../repo/settings.ts';
import { type Snapshot, withReadAhead } from '../../repo/snapshot.ts';
import { outputOf } from '../../runners/shared/reports.ts';
import { timeLimit } from '../batch.ts';
import { runSteps } from '../build.ts';
import { type Attempt, attempter, type Result } from './attempts.ts';
import { withBatch } from './batches.ts';
import type { Bench } from './bench.ts';
import { type Lane, openLanes } from './lanes.ts';
import { type Mutant, mutantsIn } from './mutants.ts';
import { rewritten } from './rewrite.ts';
import type { Survey } from './survey.ts';
import { surveyAll } from './surveys.ts';
import { runnerOf, type Target } from './targets.ts';

/** Some test files, ready to be run with any one mutant on. */
export interface Lab {
  /** Of each test file. */
  readonly surveys: readonly Survey[];
  /** The ids of the mutants that do not compile. */
  readonly invalid: ReadonlySet<string>;
  /** The ids of those for which a run failed before it had reached them. */
  readonly untried: ReadonlySet<string>;
  /** An attempt has no result if its mutant is untried, or another with the same mutant made it needless. */
  attempt(attempts: readonly Attempt[]): Promise<Map<Attempt, Result>>;
  /** The locators of the tests that have failed with no mutant on since their survey. */
  flaky(): Set<string>;
}

export interface LabPlan {
  readonly targets: readonly Target[];
  /** The mutants that get a switch, where that is not all. */
  readonly only?: readonly Mutant[] | undefined;
  /** The marks of the only tests to survey, where the others do not matter. */
  readonly marks?: readonly string[] | undefined;
  /** Source files to rewrite though no target imports them. */
  readonly sources?: readonly string[] | undefined;
  /** The number of labs that work side by side, and share the cores. */
  readonly sharers?: number | undefined;
  /** Told of each run that ends, with the mutant that it noticed. */
  onRun?(noticed?: Mutant): void;
}

/** The work tree is never written to: all runs are in copies, and none is made if the cache has every answer. */
export async function withLab<T>(
  project: Project,
  snapshot: Snapshot,
  plan: LabPlan,
  use: (lab: Lab) => Promise<T>,
): Promise<T> {
  const { targets, sources = [] } = plan;
  const settings = await readSettings(project, snapshot);
  const only = plan.only && groupBy(plan.only, ({ file }) => file);
  const files = only ? [...only.keys()] : sortedUnique([...targets.flatMap(({ product }) => product), ...sources]);
  const byFile = new Map<string, readonly Mutant[]>();
  const ahead = withReadAhead(
    snapshot,
    files.filter((file) => snapshot.files.has(file)),
  );
  for (const file of files) byFile.set(file, (await mutantsIn(project, ahead, file)) ?? []);
  const switched = plan.only ?? [...byFile.values()].flat();
  const numbers = new Map(switched.map(({ id }, index) => [id, index + 1]));
  const switchedIn = memoize(
    (file: string) =>
      only
        ?.get(file)
        ?.map(({ ordinal }) => ordinal)
        .sort((a, b) => a - b)
        .join() ?? '',
  );

  const invalidShelf = project.cache.shelf<string[]>('invalid-mutants');
  const wholeKey = digest(
    JSON.stringify([
      targets.map((target) => target.state()),
      files.map((file) => [snapshot.files.get(file), switchedIn(file)]),
    ]),
  );
  const invalid = new Set(invalidShelf.get(wholeKey));
  async function prepare(lane: Lane): Promise<void> {
    const groups = [...groupBy(targets, runnerOf).values()];
    for (const steps of new Set(targets.map(({ builds }) => JSON.stringify(builds)))) {
      const failed = await runSteps(lane.project, lane.root, JSON.parse(steps), timeLimit(settings));
      if (failed)
        throw new TrothError(
          `the step \`${failed.step.command}\` fails in the copy where mutants run`,
          outputOf(failed.result).slice(0, 400),
        );
    }
    for (const group of groups) {
      const sift = (await group[0]?.adapter.trials?.())?.sift;
      const refused =
        sift &&
        (await withBatch(lane, settings, group, {}, (batch) =>
          sift(
            batch,
            files.map((file) => join(lane.root, file)),
          ),
        ));
      for (const number of refused ?? []) invalid.add(switched[number - 1]?.id as string);
    }
    invalidShelf.set(wholeKey, [...invalid]);
  }
  const inFiles = new Map([...byFile].map(([file, own]) => [file, own.map(({ id }) => numbers.get(id))]));
  const lanes = openLanes(
    project,
    once(() => rewritten(project, snapshot, targets, inFiles)),
    prepare,
    plan.sharers,
  );
  const bench: Bench = {
    project,
    snapshot,
    settings,
    lanes,
    numberOf: (mutant) => numbers.get((mutant.lateOf ?? mutant).id) as number,
    mutantOf: (number) => switched[number - 1],
    mutantsOf: (file) => byFile.get(file) ?? [],
    unused: switched.length + 1,
    scopeOf: (target) => (only ? digest(target.product.map((file) => switchedIn(file)).join(';')) : ''),
    onRun: plan.onRun ?? (() => {}),
  };
  try {
    // The compiler has its say before anything is counted.
    if (!invalidShelf.get(wholeKey) && (await needsCompiler(targets))) await lanes.each([0], async () => {});
    const surveys = await surveyAll(bench, targets, plan.marks);
    return await use({ surveys, invalid, ...attempter(bench, surveys, invalid) });
  } finally {
    await lanes.close();
  }
}

/** Two labs, whose surveys run side by side. */
export async function withLabs<T>(
  project: Project,
  [first, firstPlan]: readonly [Snapshot, LabPlan],
  [second, secondPlan]: readonly [Snapshot, LabPlan],
  use: (first: Lab, second: Lab) => Promise<T>,
): Promise<T> {
  let lend = (_lab: Lab): void => {};
  const lent = new Promise<Lab>((resolve) => {
    lend = resolve;
  });
  const using = withLab(project, first, { ...firstPlan, sharers: 2 }, async (lab) =>
    use(lab, await Promise.race([lent, lending as Promise<never>])),
  );
  const lending: Promise<unknown> = withLab(project, second, { ...secondPlan, sharers: 2 }, (lab) => {
    lend(lab);
    return using;
  });
  await Promise.allSettled([using, lending]);
  return using;
}

async function needsCompiler(targets: readonly Target[]): Promise<boolean> {
  for (const adapter of new Set(targets.map((target) => target.adapter)))
    if ((await adapter.trials?.())?.sift) return true;
  return false;
}
