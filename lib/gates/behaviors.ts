import { groupBy } from '../base/collections.ts';
import { type Judgment, unreadable } from '../base/finding.ts';
import { count, listed, sample } from '../base/output/words.ts';
import { languageOf } from '../languages/languages.ts';
import { readDoubts } from '../records/behavior-file.ts';
import { isRunnable } from '../records/manual.ts';
import { type Behavior, loadSpecs, proposalTest } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { unstartedFiles } from '../runners/guarded-files.ts';
import type { Observation } from '../runs/observe.ts';
import { keyOf, PROSE, type Selection } from '../runs/select-files.ts';
import { inShard, type Shard } from '../runs/shard.ts';
import { noteStanding, standingOf } from '../runs/standings.ts';
import { secondsOf } from '../runs/times.ts';
import { affectedBy, narrowedTo } from './affected.ts';
import { type Exposed, exposedTests, notePassedTogether } from './leaking.ts';
import type { TestJudgment } from './test-findings.ts';
import type { FileOutcome, Named } from './unspecified-tests.ts';

export interface BehaviorsOptions {
  /** Run every guarded test afresh. */
  readonly all?: boolean | undefined;
  readonly shard?: Shard | undefined;
}

/** A file with tests that no spec names, why it was chosen, and how those fared. */
export interface FileResult extends FileOutcome {
  readonly file: string;
  readonly reason: string;
}

interface Runs extends TestJudgment {
  readonly observations: ReadonlyMap<Behavior, Observation>;
  readonly files: readonly FileResult[];
}

export interface BehaviorsJudgment extends Runs {
  readonly accepted: number;
  /** How many test files are guarded. */
  readonly guarded: number;
  /** What did not fit the budget of a commit. */
  readonly deferred: Readonly<Record<'files' | 'seconds', number>>;
  /** Why each affected behavior was chosen. */
  readonly reasons: ReadonlyMap<Behavior, string>;
  /** Why each other accepted behavior was not, and each other file with tests that no spec names. */
  leftOut(): Promise<Map<Behavior, string>>;
}

type Chosen = Readonly<Record<'behaviors' | 'files', Selection>>;

/** A second start is worth it if the other tests would take longer than this. */
const SECONDS_TO_WAIT = 5;

const NO_RUNS: Runs = { findings: [], notes: [], redBeside: 0, observations: new Map(), files: [] };

function widenedNotes(widened: readonly (readonly [Behavior, string])[]): string[] {
  return [...groupBy(widened, ([, why]) => why)].map(([why, entries]) => {
    const files = [...new Set(entries.map(([{ test }]) => test?.file as string))];
    return `checked on every change, since a test there ${why}: ${sample(files)}; tests.ignore narrows that`;
  });
}

const byFile = (some: readonly Behavior[]): Named => groupBy(some, ({ test }) => test?.file);

/** One run serves the accepted behaviors of a file and its other tests. */
async function runChosen(
  project: Project,
  change: Change,
  specified: readonly Behavior[],
  chosen: Chosen,
  { all = false, shard }: BehaviorsOptions,
  isTogether = false,
): Promise<Runs> {
  const { base, head } = change;
  const { observe } = await import('../runs/observe.ts');
  const { judgeTests } = await import('./test-findings.ts');
  const { judgeUnspecified, withUnnamedTests } = await import('./unspecified-tests.ts');
  const behaviors = [...chosen.behaviors.reasons.keys()];
  const isProposal = proposalTest((await loadSpecs(project, base)).behaviors);
  const [named, proposed] = [
    byFile(specified.filter((each) => !isProposal(each))),
    byFile(specified.filter(isProposal)),
  ];
  const files = await withUnnamedTests(project, head, named, [...chosen.files.reasons.keys()]);
  // One that last failed only beside others would now be left to run alone by their stored passes.
  const policy =
    all || isTogether || files.some((whole) => standingOf(project, keyOf(whole)) === 'together')
      ? 'always'
      : 'unproved';
  const seen = await observe(project, head, [...behaviors, ...files], policy);
  const only = (some: readonly Behavior[]) => new Map(some.map((each) => [each, seen.get(each) as Observation]));
  const observations = only(behaviors);

  const shown = [...observations.values()].filter(({ verdict }) => verdict === 'failed' || verdict === 'unverified');
  const rest = await judgeUnspecified(
    project,
    change,
    { named, proposed, chosen: [...chosen.files.reasons.keys()] },
    only(files),
    new Set(shown.map(({ message }) => message)),
  );
  const judged = await judgeTests(project, base, head, observations, rest.told);
  for (const whole of files) {
    const isRed = rest.outcomes.get(whole)?.verdict === 'failed';
    noteStanding(project, keyOf(whole), rest.blocked.get(whole) ?? (isRed ? 'red-before' : undefined));
  }
  const isTold = (message: string): boolean =>
    judged.findings.some((told) => told.unverified && message.startsWith(told.message));
  const widened = [...chosen.behaviors.widened, ...[...chosen.files.widened].filter(([each]) => seen.has(each))];
  const findings = [
    ...judged.findings,
    ...rest.findings.filter(({ unverified, message }) => !unverified || !isTold(message)),
  ];
  const redBeside = judged.redBeside + rest.stillRed;
  const beyond =
    change.atCommit && !all
      ? NO_RUNS
      : await (await import('./test-command.ts')).beyondTests(project, change, seen, {
          all,
          // A red test would fail the command too, and has been judged. One shard answers for all.
          mayRun: findings.length + redBeside === 0 && (shard?.index ?? 1) === 1,
        });
  return {
    observations,
    files: [...rest.outcomes].map(([whole, outcome]) => ({
      file: whole.id,
      ...outcome,
      reason: chosen.files.reasons.get(whole) as string,
    })),
    redBeside,
    findings: [...findings, ...beyond.findings],
    notes: [...judged.notes, ...rest.notes, ...beyond.notes, ...widenedNotes(widened)],
  };
}

/** Runs first the files that blocked the last try, where the others would keep a person waiting. Gives that run if it blocks again. */
async function stillBlocked(
  project: Project,
  change: Change,
  specified: readonly Behavior[],
  { behaviors, files }: Chosen,
): Promise<Runs | undefined> {
  const keys = new Set([...behaviors.reasons.keys(), ...files.reasons.keys()].map(keyOf));
  const isFirst = (key: string): boolean => standingOf(project, key) === 'alone';
  const others = [...keys].filter((key) => !isFirst(key));
  if (others.length === keys.size || others.reduce((sum, key) => sum + secondsOf(project, key), 0) < SECONDS_TO_WAIT)
    return undefined;
  const first = (selection: Selection): Selection => narrowedTo(selection, (each) => isFirst(keyOf(each)));
  const runs = await runChosen(project, change, specified, { behaviors: first(behaviors), files: first(files) }, {});
  const note = `${count(others.length, 'other test file')} will run once these pass`;
  return runs.findings.some(({ unverified }) => !unverified) ? { ...runs, notes: [...runs.notes, note] } : undefined;
}

/** Runs the chosen tests. If that shows an edited file to leave state behind, all that share its process then run too. */
async function runExposedToo(
  project: Project,
  change: Change,
  specified: readonly Behavior[],
  chosenWith: (exposed: Exposed) => Chosen,
  findExposed: () => Promise<Exposed>,
  options: BehaviorsOptions,
): Promise<[Chosen, Runs]> {
  async function runWith(exposed: Exposed): Promise<[Chosen, Runs]> {
    const chosen = chosenWith(exposed);
    if (chosen.behaviors.reasons.size + chosen.files.reasons.size === 0) return [chosen, NO_RUNS];
    const early = change.atCommit ? await stillBlocked(project, change, specified, chosen) : undefined;
    const runs = early ?? (await runChosen(project, change, specified, chosen, options, exposed.size > 0));
    if (exposed.size > 0 && runs.findings.length === 0 && !options.shard) await notePassedTogether(project, change);
    return [chosen, runs];
  }
  const known = await findExposed();
  const [chosen, runs] = await runWith(known);
  const shown = known.size > 0 || runs === NO_RUNS || runs.findings.length > 0 ? known : await findExposed();
  const fresh = new Set([
    ...runs.files.flatMap(({ file, reused }) => (reused ? [] : file)),
    ...[...runs.observations].flatMap(([{ test }, { reused }]) => (reused ? [] : test?.file)),
  ]);
  const haveRun = shown === known || [...shown.keys()].every(({ test }) => fresh.has(test?.file));
  return haveRun ? [chosen, runs] : runWith(shown);
}

async function unstartedTests(project: Project, change: Change, { all, shard }: BehaviorsOptions): Promise<Judgment> {
  const { base, head, paths } = change;
  const mayMatter =
    (shard?.index ?? 1) === 1 && (all || [...paths].some((path) => languageOf(path) && !PROSE.test(path)));
  const unstarted = mayMatter && (await unstartedFiles(project, head, [base, head]));
  return unstarted ? (await import('./unstarted.ts')).judgeUnstarted(project, change, ...unstarted) : NO_RUNS;
}

/** The guarded tests that a change may affect must pass. */
export async function behaviorsGate(
  project: Project,
  change: Change,
  { all = false, shard }: BehaviorsOptions = {},
): Promise<BehaviorsJudgment> {
  const { problems } = await loadSpecs(project, change.head);
  const { specified: behaviors, suite: guarded, ...affected } = await affectedBy(project, change);
  const accepted = behaviors.filter((behavior) => behavior.state === 'accepted');
  const candidates = [...accepted.filter(isRunnable), ...guarded.keys()];
  const share = new Set(shard ? inShard(candidates, shard) : candidates);
  const runnable = accepted.filter((behavior) => share.has(behavior));
  const suite = new Map([...guarded].filter(([whole]) => share.has(whole)));
  const everyOne = (some: Iterable<Behavior>, reason: string): Selection => ({
    reasons: new Map([...some].map((behavior) => [behavior, reason])),
    widened: new Map(),
    spared: new Set(),
  });
  const chosenWith = (exposed: Exposed): Chosen => {
    const shareOf = (selection: Selection, own: readonly Behavior[]): Selection => {
      const added = [...exposed].filter(([each]) => own.includes(each));
      return narrowedTo({ ...selection, reasons: new Map([...added, ...selection.reasons]) }, (each) =>
        share.has(each),
      );
    };
    return {
      behaviors: all ? everyOne(runnable, 'every accepted test was asked for') : shareOf(affected.behaviors, runnable),
      files: all ? everyOne(suite.keys(), 'every test was asked for') : shareOf(affected.files, [...suite.keys()]),
    };
  };
  const own = [...affected.behaviors.reasons.keys(), ...affected.files.reasons.keys()];
  const findExposed = async (): Promise<Exposed> => (all ? new Map() : exposedTests(project, change, [...share], own));
  const [chosen, runs] = await runExposedToo(project, change, behaviors, chosenWith, findExposed, { all, shard });
  const { reasons } = chosen.behaviors;
  const unstarted = await unstartedTests(project, change, { all, shard });
  const deferred = all ? [] : [...affected.deferred];

  const whyLeftOut = (behavior: Behavior): string => {
    if (!isRunnable(behavior)) return 'it is manual, so it is never run';
    if (!share.has(behavior)) return 'it is in another shard';
    const isSpared = affected.behaviors.spared.has(behavior) || affected.files.spared.has(behavior);
    return isSpared ? 'no function that its test runs changed' : 'nothing that its test loads or reads changed';
  };
  const leftOut = async (): Promise<Map<Behavior, string>> => {
    const { withUnnamedTests } = await import('./unspecified-tests.ts');
    const files = [...guarded.keys()].filter((whole) => !chosen.files.reasons.has(whole));
    const rest = [
      ...accepted.filter((each) => !reasons.has(each)),
      ...(await withUnnamedTests(project, change.head, byFile(behaviors), files)),
    ];
    return new Map(rest.map((each) => [each, whyLeftOut(each)]));
  };
  return {
    ...runs,
    accepted: accepted.length,
    guarded: guarded.size,
    deferred: {
      files: deferred.length,
      seconds: deferred.reduce((sum, file) => sum + secondsOf(project, keyOf(file)), 0),
    },
    reasons,
    leftOut,
    findings: [
      ...problems.map((problem) => unreadable('behaviors', 'spec-unreadable', problem)),
      ...runs.findings,
      ...unstarted.findings,
    ],
    notes: [
      ...runs.notes,
      ...unstarted.notes,
      ...(await readDoubts(project, change.head)).notes,
      ...listed(
        'manual, so never run',
        accepted.filter((behavior) => !isRunnable(behavior)).map(({ id }) => id),
      ),
    ],
  };
}

/** The parts of a pass's summary that say what was chosen and how it fared. */
export function describeRuns({ accepted, guarded, observations, files, deferred }: BehaviorsJudgment): string[] {
  const tally = (verdict: 'passed' | 'skipped', isReused?: boolean): number => {
    const fits = ({ reused = false }: { reused?: boolean }): boolean => reused === (isReused ?? reused);
    const behaviors = [...observations.values()].filter((seen) => seen.verdict === verdict && fits(seen));
    return files.filter(fits).reduce((sum, file) => sum + file[verdict], behaviors.length);
  };
  const [ran, reused, skipped] = [tally('passed', false), tally('passed', true), tally('skipped')];
  const tests = files.reduce((sum, file) => sum + file.tests, 0);
  const named = `${observations.size} of ${count(accepted, 'accepted behavior')} affected`;
  return [
    accepted === 0 && guarded > 0
      ? `${files.length + deferred.files} of ${count(guarded, 'test file')} affected`
      : `${named}${tests > 0 ? `, and ${count(tests, 'test')} that no spec names` : ''}`,
    ...(ran > 0 ? [`${ran} ran and passed`] : []),
    ...(reused > 0 ? [`${reused} passed earlier on the same inputs`] : []),
    ...(skipped > 0 ? [`${skipped} skipped on this machine`] : []),
    ...(deferred.files > 0
      ? [
          `${count(deferred.files, 'test file')} left to the push and CI (about ${Math.ceil(deferred.seconds)} s, over tests.budget)`,
        ]
      : []),
  ];
}
