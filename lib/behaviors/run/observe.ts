import type { Fingerprint } from '../../../schemas/behavior-graph.ts';
import { groupBy, sortedUnique } from '../../collections.ts';
import { isWithin, KNOWLEDGE_BASE } from '../../paths.ts';
import type { Project } from '../../project.ts';
import { digest } from '../../store/digest.ts';
import { readSettings } from '../../store/settings.ts';
import { perSnapshot, type Snapshot } from '../../store/snapshot.ts';
import type { ReportedTest, RunnerFailure } from '../adapters/adapter.ts';
import { adapterNamed } from '../adapters/adapters.ts';
import { staticFingerprint, unknown } from '../fingerprint.ts';
import { readOutlines } from '../outline/dialects.ts';
import type { Behavior } from '../specs.ts';
import { readInputs } from './inputs.ts';
import type { TestFile } from './runner.ts';
import { reportedFor, type Verdict, verdictOf } from './verdict.ts';

export interface Observation {
  readonly verdict: Verdict;
  readonly fingerprint: Fingerprint;
  /** The runner's words on a failed test. */
  readonly message?: string | undefined;
  readonly failure?: RunnerFailure;
  /** Taken from an earlier run on the same inputs. */
  readonly reused?: boolean;
}

/** `always` runs every test, `unproved` those with no stored pass, and `never` gives only what is stored. */
export type RunPolicy = 'always' | 'unproved' | 'never';

/** One run of one test file, stored under a key made of the inputs that were known beforehand. */
interface StoredRun {
  readonly tests: readonly ReportedTest[];
  /** The content ids of the files that it was seen to use. */
  readonly used: readonly (readonly [string, string | undefined])[];
  /** For a test of unknown coverage, whose pass holds only while nothing at all changes. */
  readonly tree: string;
}

const treeOf = perSnapshot((_: undefined, snapshot) =>
  digest(
    [...snapshot.files, ...snapshot.links]
      .filter(([path]) => !isWithin(path, KNOWLEDGE_BASE))
      .sort()
      .join('\n'),
  ),
);

function cannotRun(behavior: Behavior, snapshot: Snapshot): RunnerFailure | undefined {
  if (!behavior.test || !snapshot.files.has(behavior.test.file))
    return { failure: 'its locator names no file', fix: 'troth verify-links' };
  if (!adapterNamed(behavior.adapter))
    return {
      failure: `troth cannot run the adapter "${behavior.adapter}"`,
      fix: 'Choose an adapter from docs/adapters.md.',
    };
  return undefined;
}

/** The verdict and fingerprint of each behavior's test. Under `never`, a behavior with no stored run is left out. */
export async function observe(
  project: Project,
  snapshot: Snapshot,
  behaviors: readonly Behavior[],
  policy: RunPolicy,
): Promise<Map<Behavior, Observation>> {
  const observations = new Map<Behavior, Observation>();
  if (behaviors.length === 0) return observations;
  const shelf = project.cache.shelf<StoredRun>('test-runs');
  const inputs = await readInputs(project, snapshot, behaviors);
  const { runners } = await readSettings(project, snapshot);
  const outlines = readOutlines(
    project,
    snapshot,
    behaviors.flatMap((behavior) => behavior.test?.file ?? []),
  );
  const withIds = (paths: readonly string[]) =>
    sortedUnique(paths).map((path) => [path, snapshot.files.get(path)] as const);
  const unverified = (behavior: Behavior, failure: RunnerFailure): void => {
    if (policy !== 'never')
      observations.set(behavior, { verdict: 'unverified', fingerprint: unknown('not-run'), failure });
  };

  function read(behavior: Behavior, tests: readonly ReportedTest[]): Observation {
    const file = behavior.test?.file as string;
    const own = reportedFor(tests, outlines.get(file), behavior.test?.fragment);
    const { verdict, message } = verdictOf(own, tests);
    if (verdict !== 'passed')
      return {
        verdict,
        message,
        fingerprint: unknown(
          { failed: 'test-failed', skipped: 'locator-selected-nothing', unverified: 'not-run' }[verdict],
        ),
      };
    const exercises = sortedUnique(own.flatMap((test) => test.exercised ?? [])).filter((path) => path !== file);
    return {
      verdict,
      fingerprint:
        exercises.length > 0
          ? { coverage: 'observed', exercises }
          : staticFingerprint(snapshot, inputs.imports, behavior, 'no-coverage'),
    };
  }

  const pending = new Map<TestFile, { key: string; members: Behavior[] }>();
  for (const members of groupBy(
    behaviors,
    (behavior) => `${behavior.adapter}\0${behavior.test?.file}\0${behavior.entry}`,
  ).values()) {
    const first = members[0] as Behavior;
    const [adapter, failure] = [adapterNamed(first.adapter), cannotRun(first, snapshot)];
    if (failure || !adapter || !first.test) {
      for (const behavior of members) unverified(behavior, failure as RunnerFailure);
      continue;
    }
    const key = digest(
      JSON.stringify([
        adapter.name,
        first.test.file,
        process.version,
        runners?.[adapter.name],
        withIds([...inputs.code(first), ...inputs.configuration(first)]),
      ]),
    );
    const stored = policy === 'always' ? undefined : shelf.get(key);
    const isCurrent = stored?.used.every(([path, id]) => snapshot.files.get(path) === (id ?? undefined));
    for (const behavior of stored && isCurrent ? members : []) {
      const observation = read(behavior, stored?.tests ?? []);
      const holds = observation.fingerprint.coverage !== 'unknown' || stored?.tree === treeOf(undefined, snapshot);
      if (holds && (policy === 'never' || observation.verdict === 'passed'))
        observations.set(behavior, { ...observation, reused: true });
    }
    if (policy !== 'never' && members.some((behavior) => !observations.has(behavior)))
      pending.set({ adapter, file: first.test.file }, { key, members });
  }
  if (pending.size === 0) return observations;

  const reports = await (await import('./runner.ts')).runTestFiles(project, snapshot, [...pending.keys()]);
  for (const [target, { key, members }] of pending) {
    const report = reports.get(target) ?? [];
    if ('failure' in report) for (const behavior of members) unverified(behavior, report);
    else {
      shelf.set(key, {
        tests: report,
        used: withIds(report.flatMap((test) => test.exercised ?? [])),
        tree: treeOf(undefined, snapshot),
      });
      for (const behavior of members) observations.set(behavior, read(behavior, report));
    }
  }
  return observations;
}
