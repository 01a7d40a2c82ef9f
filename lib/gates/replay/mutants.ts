import { groupBy, memoize, once } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { clipped, count } from '../../base/output/words.ts';
import { type GuaranteeChange, isOfSetUp, isRewrite } from '../../guarantees/changes.ts';
import { testsOf } from '../../languages/languages.ts';
import { type Behavior, isUnspecified, loadSpecs } from '../../records/specs.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { mainTestFiles } from '../../runners/guarded-files.ts';
import { readTables } from '../../runs/functions/tables.ts';
import { compareByMutants, type Labs } from '../../runs/mutants/compare.ts';
import { elsewhereIn } from '../../runs/mutants/elsewhere.ts';
import { joinedAs, locatorsOf } from '../../runs/mutants/groups.ts';
import type { Comparison } from '../../runs/mutants/judgment.ts';
import { type Lab, withLabs } from '../../runs/mutants/lab.ts';
import { type Pair, runsEveryCheck } from '../../runs/mutants/pair.ts';
import type { Subject } from '../../runs/mutants/strength.ts';
import { adaptersOf } from '../../runs/mutants/subjects.ts';
import { failsUnmutated, isSetAside, type Survey, type Surveyed } from '../../runs/mutants/survey.ts';
import { targetsFor } from '../../runs/mutants/targets.ts';
import { titledBy } from '../../runs/mutants/telling.ts';
import { describeMutant } from '../../runs/mutants/wording.ts';
import { hasInlineTests } from '../../runs/replay/sides.ts';
import { asksAnew, blindsAnew, cutsAnew, losesValue } from './blind-spots.ts';
import { editedLines, rewrittenHelpers } from './edited-lines.ts';
import { fileOf, type Trial } from './trial.ts';
import { unseenLoss } from './unseen-losses.ts';

/**
 * Each file is run twice before any mutant is. More files are worth that only for so few tests that mutants may settle
 * all, or for an edit to their set-up, on which a few can speak for the rest.
 */
const MAX_FILES = { edited: 6, inAll: 60 };
const FEW_TESTS = 20;

const AIMED =
  'the old test still passes, the new one fails on the old code, and its neighbours notice each mutant that it no longer does';
const VOUCHED =
  'it runs all that it did, and the edit that it shares with other tests is equivalent for each that mutants can judge';

const MENDED = 'it crashed before it had run any of the code under test, and passes now with its checks as they were';

const freed = (change: GuaranteeChange, evidence: string): GuaranteeChange => ({
  ...change,
  verdict: 'equivalent',
  evidence,
});

const unvouched = (word: string): Comparison => ({
  verdict: 'unknown',
  reason: `it gains \`${word}\`, which mutants cannot vouch for`,
});

const passesInNeither = (old: unknown, current: unknown): boolean =>
  (isSetAside(old) && old === current) || (failsUnmutated(old) && failsUnmutated(current));

function subjectIn({ surveys }: Lab, behavior: Behavior, pieces: readonly Behavior[] = []): Subject | string {
  const survey = surveys.find(({ target }) => target.file === fileOf(behavior));
  const [test, others] = [survey?.find(behavior.test), pieces.flatMap((each) => survey?.find(each.test) ?? [])];
  if (!survey || !test || others.length < pieces.length)
    return survey?.failure ? `could not be run: ${survey.failure}` : 'was not found in a run of its file';
  return [test, ...others].find(({ doubt }) => doubt)?.doubt ?? { survey, test: joinedAs(test, others) };
}

/** Whether a test crashed before it had run a check or any product code, as on a package whose interface has changed. */
function brokeOnItsWay({ surveys }: Lab, behavior: Behavior): boolean {
  const survey = surveys.find(({ target }) => target.file === fileOf(behavior));
  const test = survey?.find(behavior.test);
  return !!test?.isRed && !!test.mark && test.checks === 0 && survey?.reachedBy(test).length === 0;
}

const runsItsChecks = (subject: Subject | string): boolean =>
  typeof subject !== 'string' && subject.test.checks > 0 && subject.test.idleChecks === 0;

/** Another case may run in its place, so that the number of checks shows nothing. */
function newlySkipped(old: Subject, current: Subject): string | undefined {
  const partsOf = ({ survey, test }: Subject): Surveyed[] =>
    survey.tests.filter(({ locator }) => locatorsOf(test).includes(locator));
  const skipped = new Set(current.survey.tests.flatMap(({ skippedRows }) => skippedRows));
  const passed = new Set(current.survey.tests.flatMap(({ rows }) => rows));
  return partsOf(old)
    .flatMap(({ rows }) => rows)
    .find((row) => skipped.has(row) && !passed.has(row));
}

function describeNoticed({ noticed, left, tried }: Extract<Comparison, { verdict: 'equivalent' }>): string {
  const all = `all ${noticed + left} that it does of ${count(tried, 'mutant')}`;
  return left > 0
    ? `the new one notices ${all}, but for ${left} that other tests notice`
    : `the new one notices ${all}`;
}

const describeLoss = ({ witness, isOfOneCheck }: Extract<Comparison, { verdict: 'weaker' }>): string =>
  isOfOneCheck
    ? `one of its checks noticed ${describeMutant(witness)}, and no longer does`
    : `the old test noticed ${describeMutant(witness)}; the new one does not`;

/** Tells the tests of a file at the head that follow none of the base. */
function addedIn({ read }: Trial, old: Survey, current: Survey): Pair['isAdded'] {
  const known = once(() => {
    const successors = [...read.values()].flatMap(({ successor }) =>
      successor?.test?.file === current.target.file ? (current.find(successor.test) ?? []) : [],
    );
    return new Set([...old.tests, ...successors].flatMap(({ names }) => names));
  });
  return ({ names }) => !names.some((name) => known().has(name));
}

/** A test that a spec names is guarded only while its behavior is accepted. */
const guardedBeside =
  (behaviors: readonly Behavior[]) =>
  ({ survey, test }: Subject): boolean =>
    !behaviors.some(
      ({ state, test: named }) =>
        state !== 'accepted' && named?.file === survey.target.file && (!named.fragment || survey.find(named) === test),
    );

function revise(change: GuaranteeChange, comparison: Comparison): GuaranteeChange {
  if (comparison.verdict === 'unknown') return { ...change, evidence: `${change.evidence}, and ${comparison.reason}` };
  const evidence =
    comparison.verdict === 'weaker'
      ? describeLoss(comparison)
      : `the old test still passes, and ${describeNoticed(comparison)}`;
  return { ...change, verdict: comparison.verdict, evidence, extension: undefined };
}

/** Settles by mutants the rewritten tests whose old versions still pass. `mix` has those on the head's product code. */
export async function verdictsByMutants(
  trial: Trial,
  mix: Snapshot,
  candidates: readonly GuaranteeChange[],
): Promise<GuaranteeChange[]> {
  const { project, successorOf } = trial;
  const { head } = trial.sides.change;
  const [revised, open] = [[] as GuaranteeChange[], [] as GuaranteeChange[]];
  const diffs = new Map<GuaranteeChange, readonly string[]>();
  for (const change of candidates.filter(isRewrite)) {
    diffs.set(change, (await change.lines?.()) ?? []);
    const word = asksAnew(diffs.get(change) ?? []);
    // Where patterns and constants get no mutants, a case that only one of those tells apart would go unseen.
    const lost = testsOf(fileOf(change.behavior)).onlyCompares && change.lostValue?.();
    if (word) revised.push(revise(change, unvouched(word)));
    else if (lost)
      revised.push(
        revise(change, { verdict: 'unknown', reason: `it loses ${clipped(lost, 60)}, which mutants cannot vouch for` }),
      );
    else open.push(change);
  }
  const olds = open.map(({ behavior }) => behavior);
  const leftInDoubt = (reason: string): GuaranteeChange[] => [
    ...revised,
    ...open.map((change) => revise(change, { verdict: 'unknown', reason })),
  ];
  const areMany = (tests: readonly Behavior[]): boolean =>
    adaptersOf(tests).size > MAX_FILES.edited && tests.length > FEW_TESTS;
  // Any one test may be about a value, so none can speak for the others where one is lost.
  const isAlikeForAll = (change: GuaranteeChange): boolean => isOfSetUp(change) && !losesValue(diffs.get(change) ?? []);
  const [isWide, particular] = [
    areMany(olds),
    open.flatMap((change) => (isAlikeForAll(change) ? [] : change.behavior)),
  ];
  if (areMany(particular) || adaptersOf(olds).size > MAX_FILES.inAll)
    return leftInDoubt('too many test files are in doubt to try mutants on each');
  const before = (await targetsFor(project, mix, adaptersOf(olds))).filter(({ product }) => product.length > 0);
  if (before.length === 0) return leftInDoubt('it runs no code of which troth can make mutants');
  const after = await targetsFor(project, head, adaptersOf(olds.map(successorOf)));
  project.progress(`troth: trying mutants on ${count(open.length, 'rewritten test')}`);

  const [covered, unmoved] = [[] as Behavior[], [] as Behavior[]];
  async function compare(labs: Labs): Promise<GuaranteeChange[]> {
    const [pairs, patch] = [new Map<Pair, GuaranteeChange>(), await project.schemas.patch()];
    const linesChanged = memoize((from: string) => memoize((to: string) => [...patch.changedLines(from, to)]));
    const changedLines = (from: string, to: string): number[] => linesChanged(from)(to);
    const reached = labs.old.surveys.flatMap(({ files }) => files.map(([file]) => file));
    const tables = await readTables(project, mix, reached);
    const unpaired = open.flatMap((change) => {
      const [old, current] = [
        subjectIn(labs.old, change.behavior),
        subjectIn(labs.current, successorOf(change.behavior), change.pieces),
      ];
      const unknown = (reason: string): GuaranteeChange =>
        revise(change, { verdict: 'unknown', reason: `mutants could not be tried: ${reason}` });
      if (passesInNeither(old, current) && isOfSetUp(change)) unmoved.push(change.behavior);
      const mayBeMended = change.checksStand && isUnspecified(change.behavior) && runsItsChecks(current);
      if (mayBeMended && brokeOnItsWay(labs.old, change.behavior))
        return { ...change, verdict: 'stronger' as const, evidence: MENDED };
      if (typeof old === 'string') return unknown(`the old test ${old}`);
      if (typeof current === 'string') return unknown(`the new test ${current}`);
      const skipped = newlySkipped(old, current);
      if (skipped)
        return { ...change, verdict: 'weaker' as const, evidence: `a case that passed is now skipped: ${skipped}` };
      const isShorter = current.test.checks < old.test.checks;
      const blind =
        blindsAnew([mix, old], [head, current]) ?? (isShorter ? cutsAnew(diffs.get(change) ?? []) : undefined);
      if (blind) return revise(change, unvouched(blind));
      if (old.test.isSuiteOfRows && !isOfSetUp(change) && losesValue(diffs.get(change) ?? []))
        return unknown('one of its cases loses a value, and the others may fail in its place');
      const doubt = unseenLoss(trial, change, [mix, old], [head, current], diffs.get(change) ?? []);
      if (doubt) return revise(change, { verdict: 'unknown', reason: doubt });
      const lines = editedLines([mix, old], [head, current], diffs.get(change) ?? [], changedLines);
      pairs.set(
        {
          old,
          current,
          ...lines,
          helperChecks: rewrittenHelpers([mix, old], [head, current], diffs.get(change) ?? [], changedLines),
          sharedEdit: isOfSetUp(change) ? diffs.get(change)?.join('\n') : undefined,
          mayGoUntried: isWide && isAlikeForAll(change),
          checksStand: !!change.checksStand,
          pinsAlike: !!change.pinsAlike,
          onlyDeletes: !isOfSetUp(change) && !diffs.get(change)?.some((line) => line.startsWith('+')),
          dropsRepeats: !!change.dropsRepeats,
          mayTrade: trial.sides.product.length > 0,
          isNamed: !isUnspecified(change.behavior),
          titled: titledBy(old.survey, old.test, tables),
          isAdded: addedIn(trial, old.survey, current.survey),
        },
        change,
      );
      return [];
    });
    const found = await compareByMutants(
      labs,
      [...pairs.keys()],
      ({ file }) => mix.files.get(file) === head.files.get(file) || hasInlineTests(trial.sides, file),
    );
    for (const [pair, comparison] of found) {
      const change = pairs.get(pair) as GuaranteeChange;
      if (comparison.verdict === 'weaker' && comparison.isCovered) covered.push(change.behavior);
      if (comparison.verdict !== 'unknown') continue;
      // A test that several classes inherit has one set of checks, which any of them can show to fail.
      const isShared = isOfSetUp(change) ? comparison.isUnmoved : comparison.lacks && runsEveryCheck(pair);
      if (isShared) unmoved.push(change.behavior);
    }
    return [
      ...unpaired,
      ...[...found].map(([pair, comparison]) => revise(pairs.get(pair) as GuaranteeChange, comparison)),
    ];
  }
  try {
    // Code that only the old tests load is the first place to look for what the new ones miss.
    const sources = before.flatMap(({ product }) => product).filter((file) => head.files.has(file));
    const files = await mainTestFiles(project, head, [trial.base, head]);
    const elsewhere = elsewhereIn(project, head, files, guardedBeside((await loadSpecs(project, head)).behaviors));
    const found = await withLabs(
      project,
      [mix, { targets: before }],
      [head, { targets: after, sources }],
      (old, current) => compare({ old, current, elsewhere }),
    );
    const aimed = await trial.redOnOldCode(covered);
    const judged = found.map((each) => (aimed.includes(each.behavior) ? freed(each, AIMED) : each));
    const placeOf = (change: GuaranteeChange): string => (isOfSetUp(change) ? '' : `${change.file}:${change.line}`);
    const diffOf = new Map(
      [...diffs].map(([change, lines]) => [change.behavior, [placeOf(change), ...lines].join('\n')]),
    );
    const judgeable = groupBy(
      judged.filter(({ behavior }) => !unmoved.includes(behavior)),
      ({ behavior }) => diffOf.get(behavior),
    );
    const isVouchedFor = ({ behavior }: GuaranteeChange): boolean =>
      unmoved.includes(behavior) &&
      !!judgeable.get(diffOf.get(behavior))?.every(({ verdict }) => verdict === 'equivalent');
    return [...revised, ...judged.map((each) => (isVouchedFor(each) ? freed(each, VOUCHED) : each))];
  } catch (error) {
    if (!(error instanceof TrothError)) throw error;
    return leftInDoubt(error.message);
  }
}
