import { groupBy, once } from '../base/collections.ts';
import type { Judgment } from '../base/finding.ts';
import { readOutlines } from '../languages/outlines.ts';
import type { Behavior } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import type { ReportedTest } from '../runners/runner.ts';
import { builtInRunner } from '../runners/runners.ts';
import { flakyAmong } from '../runs/flaky.ts';
import { type Observation, observe } from '../runs/observe.ts';
import { type Comparison, troublesIn } from '../runs/regressions.ts';
import { type FileVerdicts, type TestVerdict, verdictsIn } from '../runs/test-verdicts.ts';
import { failuresAroundIn, isAllNamed, unnamedIn } from '../runs/unnamed-tests.ts';
import { type Company, companyNeeded } from './leaning.ts';
import { compareWithBase, idOf, type Suspect } from './past-runs.ts';
import { describeSuspects, judgeUnrun } from './unspecified-findings.ts';

/** How the tests that no spec names fared in one file. */
export interface FileOutcome {
  readonly verdict: 'passed' | 'failed' | 'skipped' | 'unverified';
  readonly reused: boolean;
  readonly tests: number;
  readonly passed: number;
  readonly skipped: number;
}

export interface UnspecifiedJudgment extends Judgment {
  /** Only for files that have such tests. */
  readonly outcomes: ReadonlyMap<Behavior, FileOutcome>;
  readonly blocked: ReadonlyMap<Behavior, 'alone' | 'together'>;
  /** How many tests failed as they did at the base. */
  readonly stillRed: number;
  /** The failures that this has accounted for. */
  readonly told: ReadonlySet<ReportedTest>;
}

/** The behaviors of the specs, by the file of their test. */
export type Named = ReadonlyMap<string | undefined, readonly Behavior[]>;

interface Scope {
  readonly named: Named;
  readonly proposed: Named;
  /** The files of which every test is judged, by a spec or here. */
  readonly chosen: readonly Behavior[];
}

/** Leaves out the files in which specs name every test. */
export async function withUnnamedTests(
  project: Project,
  snapshot: Snapshot,
  named: Named,
  files: readonly Behavior[],
): Promise<Behavior[]> {
  const linked = files.map(({ id }) => id).filter((file) => named.has(file));
  const outlines = await readOutlines(project, snapshot, linked);
  return files.filter(({ id }) => !isAllNamed(outlines.get(id), named.get(id) ?? []));
}

function outcomeOf(run: FileVerdicts, tests: readonly TestVerdict[], own: readonly Suspect[]): FileOutcome {
  const tally = (verdict: string): number => tests.filter((test) => test.verdict === verdict).length;
  const isRed = own.some(({ trouble }) => trouble.kind !== 'unpassed');
  const verdict = run.failure ? 'unverified' : isRed ? 'failed' : tally('passed') > 0 ? 'passed' : 'skipped';
  return { verdict, reused: run.reused, tests: tests.length, passed: tally('passed'), skipped: tally('skipped') };
}

/**
 * Holds each test that no spec names to what it did at the base. `seen` has the runs of whole files, and `shown` the
 * failures that an accepted behavior already blocks on. `named` leaves out what the change `proposed`: such a test may be
 * new and red, but the change may not break it. `needed` is set once a test is known to pass only after other files.
 */
export async function judgeUnspecified(
  project: Project,
  change: Change,
  scope: Scope,
  seen: ReadonlyMap<Behavior, Observation>,
  shown: ReadonlySet<string | undefined>,
  needed?: Company,
): Promise<UnspecifiedJudgment> {
  const [{ head }, { named, proposed, chosen }] = [change, scope];
  const runAgain = async (files: readonly Behavior[], beside = needed): Promise<Map<Behavior, Observation>> => {
    const all = new Map([...(beside?.head ?? []), ...files].map((whole) => [whole.id, whole]));
    const again = await observe(project, head, [...all.values()], 'always');
    return new Map(files.map((whole) => [whole, again.get(whole) as Observation]));
  };
  const read = (observations: ReadonlyMap<Behavior, Observation>): Map<Behavior, FileVerdicts> =>
    new Map([...observations].map(([whole, observation]) => [whole, verdictsIn(whole, observation)]));
  const suspectsIn = (runs: ReadonlyMap<Behavior, FileVerdicts>, also?: Named): Suspect[] =>
    [...runs].flatMap(([whole, run]) => {
      const lines = once(() => (readText(head, whole.id) ?? '').split('\n'));
      const own = [...(named.get(whole.id) ?? []), ...(also?.get(whole.id) ?? [])];
      return troublesIn(run, own, lines).map((trouble) => ({ whole, run, trouble }));
    });
  const runs = read(seen);
  const all = suspectsIn(runs);
  // A scenario is judged in its feature, and not again in the module that binds it.
  const bound = new Set(chosen.flatMap(({ id, adapter }) => (builtInRunner(adapter)?.steps?.binder ? id : [])));
  const untold = all.filter(({ trouble: { kind, entries } }) =>
    kind === 'around'
      ? !shown.has(entries[0].message)
      : entries.length === 0 || !entries.every(({ feature }) => feature && bound.has(feature)),
  );
  const standings = await compareWithBase(project, change, untold, needed?.base);
  const held = new Set(suspectsIn(runs, proposed).map(idOf));
  const suspects = untold.filter((each) => held.has(idOf(each)) || standings.get(each)?.standing === 'broken');
  const isOld = (suspect: Suspect): boolean => (standings.get(suspect) as Comparison).standing === 'old';
  const isStillRed = (suspect: Suspect): boolean => isOld(suspect) && suspect.trouble.kind !== 'unpassed';
  const lacking = !needed && (await companyNeeded(project, change, suspects.filter(isStillRed)));
  if (lacking)
    return judgeUnspecified(project, change, scope, await runAgain([...seen.keys()], lacking), shown, lacking);

  /** Those that a second run of some files clears. One that cannot run clears nothing. */
  const clearedBy = async (files: readonly Behavior[], some: readonly Suspect[]): Promise<Suspect[]> => {
    if (some.length === 0) return [];
    const again = read(await runAgain(files));
    const still = new Set(suspectsIn(again).map(idOf));
    return some.filter((suspect) => {
      const { trouble } = suspect;
      const { tests, report, failure } = again.get(suspect.whole) as FileVerdicts;
      if (failure || still.has(idOf(suspect))) return false;
      if (trouble.kind !== 'around') return tests.get(trouble.test.test.id)?.verdict === 'passed';
      return failuresAroundIn(report).length === 0;
    });
  };
  const red = suspects.filter((suspect) => !isOld(suspect) && suspect.trouble.kind !== 'unpassed');
  const redFiles = [...new Set(red.map(({ whole }) => whole))];
  const passedAlone = await clearedBy(redFiles, red);
  // Files that share a process can break each other, and a pass without the others is no pass on the same inputs.
  const company = [...runs].flatMap(([whole, { reused }]) =>
    !reused && passedAlone.some((suspect) => suspect.whole.adapter === whole.adapter) ? whole : [],
  );
  const hadCompany = !needed && company.some((whole) => !redFiles.includes(whole));
  const flaky = new Set(hadCompany ? await clearedBy(company, passedAlone) : passedAlone);
  const together = passedAlone.filter((suspect) => !flaky.has(suspect));
  for (const [suspect, standing] of await compareWithBase(project, change, together, company))
    standings.set(suspect, standing);

  const failing = new Set(red.filter((suspect) => !isOld(suspect) && !flaky.has(suspect)));
  // A run that stops at a failure leaves the rest out, which is the same cause.
  const isCutShort = ({ trouble }: Suspect): boolean =>
    (failing.size > 0 || shown.size > 0 || flaky.size > 0) &&
    trouble.kind === 'unpassed' &&
    (trouble.test.shortfall === 'not-run' || (trouble.test.shortfall === 'not-reported' && flaky.size === 0));
  const blocking = suspects.filter((each) => !isOld(each) && !flaky.has(each) && !isCutShort(each));
  const stillRed = suspects.filter(isStillRed);
  const unnamed = new Map([...runs].map(([whole, run]) => [whole, unnamedIn(run, named.get(whole.id) ?? [])]));
  const described = describeSuspects({
    blocking: new Map(blocking.map((suspect) => [suspect, standings.get(suspect) as Comparison])),
    stillRed,
    hasPass: [...runs.values()].some(({ report }) => report.some(({ outcome }) => outcome === 'passed')),
    atCommit: change.atCommit,
    flaky: [...flaky],
    together: new Set(together),
    areInCompany: !!needed,
    retried: [...unnamed.values()].flat().filter(({ own }) => own.some(({ retried }) => retried)),
    knownFlaky: await flakyAmong(
      project,
      head,
      blocking.flatMap(({ trouble }) => (trouble.kind === 'failed' ? trouble.test.test : [])),
    ),
  });
  const unrun = await judgeUnrun(project, change, runs);
  const byFile = groupBy(
    all.filter((suspect) => !flaky.has(suspect)),
    ({ whole }) => whole,
  );
  const outcomes = [...runs]
    .map(([whole, run]) => [whole, outcomeOf(run, unnamed.get(whole) ?? [], byFile.get(whole) ?? [])] as const)
    .filter(([, { tests, verdict }]) => tests > 0 || verdict !== 'skipped');
  return {
    findings: [...described.findings, ...unrun.findings],
    notes: [...described.notes, ...unrun.notes],
    outcomes: new Map(outcomes),
    blocked: new Map([
      ...blocking.map(({ whole }) => [whole, 'alone'] as const),
      ...together.filter((each) => !isOld(each)).map(({ whole }) => [whole, 'together'] as const),
    ]),
    stillRed: stillRed.length,
    told: new Set(all.flatMap(({ trouble }) => trouble.entries)),
  };
}
