import { groupBy } from '../base/collections.ts';
import { unreadable } from '../base/finding.ts';
import { count, listed, sample } from '../base/output/words.ts';
import { readTestInputs } from '../records/behavior-file.ts';
import { isRunnable } from '../records/manual.ts';
import { type Behavior, loadSpecs, proposalTest } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Observation } from '../runs/observe.ts';
import type { Selection } from '../runs/select.ts';
import { needsCompany, recordUsage, type Suite } from '../runs/select-files.ts';
import { inShard, type Shard } from '../runs/shard.ts';
import { affectedBy } from './affected.ts';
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
  /** Why each affected behavior was chosen. */
  readonly reasons: ReadonlyMap<Behavior, string>;
  /** Why each other accepted behavior was not, and each other file with tests that no spec names. */
  leftOut(): Promise<Map<Behavior, string>>;
}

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
  { suite, specified }: { readonly suite: Suite; readonly specified: readonly Behavior[] },
  chosen: { readonly behaviors: Selection; readonly files: Selection },
  { all = false, shard }: BehaviorsOptions,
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
  const policy = all || needsCompany(project, files) ? 'always' : 'unproved';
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
  for (const entry of suite) {
    const usage = seen.get(entry[0])?.usage;
    if (usage) recordUsage(project, head, entry, usage, rest.blocked.get(entry[0]));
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
  });
  const shareOf = ({ reasons, widened }: Selection): Selection => ({
    reasons: new Map([...reasons].filter(([each]) => share.has(each))),
    widened: new Map([...widened].filter(([each]) => share.has(each))),
  });
  const chosen = {
    behaviors: all ? everyOne(runnable, 'every accepted test was asked for') : shareOf(affected.behaviors),
    files: all ? everyOne(suite.keys(), 'every test was asked for') : shareOf(affected.files),
  };
  const { reasons } = chosen.behaviors;
  const runs =
    reasons.size + chosen.files.reasons.size > 0
      ? await runChosen(project, change, { suite, specified: behaviors }, chosen, { all, shard })
      : NO_RUNS;

  const whyLeftOut = (behavior: Behavior): string => {
    if (!isRunnable(behavior)) return 'it is manual, so it is never run';
    return share.has(behavior) ? 'nothing that its test loads or reads changed' : 'it is in another shard';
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
    reasons,
    leftOut,
    findings: [...problems.map((problem) => unreadable('behaviors', 'spec-unreadable', problem)), ...runs.findings],
    notes: [
      ...runs.notes,
      ...(await readTestInputs(project, change.head)).notes,
      ...listed(
        'manual, so never run',
        accepted.filter((behavior) => !isRunnable(behavior)).map(({ id }) => id),
      ),
    ],
  };
}

/** The parts of a pass's summary that say what was chosen and how it fared. */
export function describeRuns({ accepted, guarded, observations, files }: BehaviorsJudgment): string[] {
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
      ? `${files.length} of ${count(guarded, 'test file')} affected`
      : `${named}${tests > 0 ? `, and ${count(tests, 'test')} that no spec names` : ''}`,
    ...(ran > 0 ? [`${ran} ran and passed`] : []),
    ...(reused > 0 ? [`${reused} passed earlier on the same inputs`] : []),
    ...(skipped > 0 ? [`${skipped} skipped on this machine`] : []),
  ];
}
