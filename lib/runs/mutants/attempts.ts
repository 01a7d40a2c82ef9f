import { availableParallelism, loadavg } from 'node:os';
import { perObject } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { woven } from '../../syntax/weave.ts';
import { outlinedText } from '../source-trees.ts';
import type { Bench } from './bench.ts';
import type { Mutant } from './mutants.ts';
import { isNoticed, NOTHING, type Outcome, outcomeOf } from './outcome.ts';
import { type Client, schedule } from './schedule.ts';
import type { Survey, Surveyed } from './survey.ts';
import type { Order, Ran } from './trials.ts';

/** Some tests of one file against one mutant. */
export interface Attempt {
  readonly survey: Survey;
  /** With none, it is a control. */
  readonly mutant?: Mutant | undefined;
  /** Absent for the whole file. */
  readonly tests?: readonly Surveyed[] | undefined;
  /** One failure is all that is asked for. */
  readonly bail?: boolean | undefined;
  /** The places of the checks whose failure is not to end a test. */
  readonly waived?: readonly string[] | undefined;
  /** The outcome of the first such attempt is not taken for this one's, and its tests get all the time that their runner gives. */
  readonly isRetry?: boolean | undefined;
}

/** It is `unsound` if its tests fail without their neighbours, whatever the mutant. */
export type Result = Outcome | 'unsound';

/** A mutant loops if a test takes this many times the steps that it did, and waits for ever after this many times its time. */
const LIMITS = { steps: 100, stepsOfOthers: 4, leastSteps: 200_000, seconds: 5, moreSeconds: 8 };
/** One test waits for ever after this many times the time of the file's slowest, and some more seconds. */
const PATIENCE = { times: 5, more: 0.75 };

/** More programs want a core than the trials alone account for. */
const isBusy = (): boolean => (loadavg()[0] ?? 0) > availableParallelism() * 1.5;

const onlyWaited = (outcome: Outcome | undefined): boolean =>
  outcome?.end === 'hung' && outcome.checked.length === 0 && outcome.crashed.length > 0;

const marksOf = ({ tests }: Attempt): string[] | undefined =>
  tests?.every(({ mark, members }) => mark && !members) ? tests.map(({ mark }) => mark as string) : undefined;

const stepLimitOf = ({ steps }: Pick<Survey, 'steps'>): number => Math.max(LIMITS.leastSteps, steps * LIMITS.steps);

/** A light test may have to do what its neighbours leave ready, or share its count with those that run beside it. */
const lowerLimitsOf = perObject((survey: Survey): Order['limits'] => {
  const least = survey.tests.reduce((sum, { steps }) => sum + steps, survey.steps) * LIMITS.stepsOfOthers;
  const limits = survey.tests.flatMap((test) =>
    test.mark ? [[test.mark, Math.max(least, stepLimitOf(test))] as const] : [],
  );
  // Tests that share a title share a mark.
  const highest = new Map(limits.sort(([, a], [, b]) => a - b));
  return Object.fromEntries([...highest].filter(([, limit]) => limit < stepLimitOf(survey)));
});

export function attempter(bench: Bench, surveys: readonly Survey[], invalid: Set<string>) {
  const { project, snapshot, settings, lanes } = bench;
  const shelf = project.cache.shelf<Outcome>('mutant-trials');
  const surveyOf = new Map(surveys.map((survey) => [survey.target, survey]));
  // A red test would end the run before the others had their say.
  const bails = ({ survey, bail }: Attempt): boolean => !!bail && !survey.tests.some(({ isRed }) => isRed);
  const keyOf = (attempt: Attempt): string => {
    const { survey, mutant } = attempt;
    return digest(
      JSON.stringify([
        survey.target.state(),
        mutant?.id,
        mutant && snapshot.files.get(mutant.file),
        marksOf(attempt),
        bails(attempt),
        attempt.isRetry,
        attempt.waived,
      ]),
    );
  };
  const untried = new Set<string>();
  const attempts = new WeakMap<Order, Attempt>();

  /** `patience` multiplies the time that a test gets. With 0 it gets all that its runner gives. */
  function orderFor(attempt: Attempt, patience = attempt.isRetry ? 0 : 1): Order {
    const { survey, mutant } = attempt;
    const order: Order = {
      target: survey.target,
      mutant: mutant ? bench.numberOf(mutant) : bench.unused,
      isLate: mutant?.lateOf && true,
      tests: marksOf(attempt),
      bail: bails(attempt),
      waived: attempt.waived,
      limit: stepLimitOf(survey),
      limits: lowerLimitsOf(survey),
      seconds: survey.seconds * LIMITS.seconds + LIMITS.moreSeconds,
      patience:
        mutant && patience
          ? Math.ceil(((survey.slowest ?? survey.seconds) * PATIENCE.times + PATIENCE.more) * 1000 * patience)
          : undefined,
      written: mutant?.isWritten && { file: mutant.file, text: woven(outlinedText(snapshot, mutant.file), [mutant]) },
    };
    attempts.set(order, attempt);
    return order;
  }

  const about = (order: Order): Attempt => attempts.get(order) as Attempt;
  const isFailure = (order: Order, ran: Ran): boolean => isNoticed(outcomeOf(about(order).survey, ran));
  const missed = (order: Order, { events }: Ran): boolean =>
    !!about(order).mutant && !order.written && !events.some(({ reached }) => reached?.includes(order.mutant));
  const client: Client = {
    costOf(order) {
      const { survey, tests = survey.tests } = about(order);
      return (order.written ? 1 : 0.015) + (survey.seconds * tests.length) / Math.max(1, survey.tests.length) / 2;
    },
    maySeries: (order) => !about(order).survey.isAlone,
    // A mutant that was never reached broke nothing, and a whole file that misses what it once reached has stale modules.
    believes: (order, ran) => !missed(order, ran) || (!isFailure(order, ran) && order.tests !== undefined),
    controlFor: (target) => orderFor({ survey: surveyOf.get(target) as Survey }),
    isFailure,
    take(order, ran) {
      const { survey, mutant } = about(order);
      const isUntried = missed(order, ran) && isFailure(order, ran);
      if (isUntried) untried.add(mutant?.id as string);
      else shelf.set(keyOf(about(order)), outcomeOf(survey, ran));
      bench.onRun(isFailure(order, ran) && !isUntried ? mutant : undefined);
    },
    save: () => project.cache.flush(),
  };

  const flakyIn = (survey: Survey): string[] => {
    const { checked, crashed } = shelf.get(keyOf({ survey })) ?? NOTHING;
    return [...checked, ...crashed];
  };
  const controlOf = (attempt: Attempt): Attempt => ({ survey: attempt.survey, tests: attempt.tests });

  function resultOf(attempt: Attempt): Result | undefined {
    const [outcome, control] = [shelf.get(keyOf(attempt)), shelf.get(keyOf(controlOf(attempt)))];
    if (outcome?.end === 'invalid') invalid.add(attempt.mutant?.id as string);
    if (!outcome || outcome.end === 'invalid') return outcome;
    if (marksOf(attempt) && control && isNoticed(control)) return 'unsound';
    const flaky = flakyIn(attempt.survey);
    const steady = (locators: readonly string[]): string[] => locators.filter((each) => !flaky.includes(each));
    return {
      ...outcome,
      checked: steady(outcome.checked),
      crashed: steady(outcome.crashed),
      end: control?.end ? undefined : outcome.end,
    };
  }

  return {
    untried,
    flaky: () => new Set(surveys.flatMap(flakyIn)),
    async attempt(wanted: readonly Attempt[]): Promise<Map<Attempt, Result>> {
      // A series ends in a control of its own, and elsewhere one run with no mutant shows what is flaky.
      const controls = wanted.flatMap((attempt) => [
        ...(marksOf(attempt) ? [controlOf(attempt)] : []),
        ...(attempt.survey.isAlone || !attempt.survey.target.adapter.trials ? [{ survey: attempt.survey }] : []),
      ]);
      const open = [...new Map([...controls, ...wanted].map((attempt) => [keyOf(attempt), attempt]))].filter(
        ([key]) => !shelf.get(key),
      );
      await schedule(
        lanes,
        settings,
        open.map(([, attempt]) => orderFor(attempt)),
        client,
      );
      // On a busy machine a test may run out of time on its way to the mutant.
      const cutShort = open.flatMap(([key, each]) =>
        untried.has(each.mutant?.id ?? '') && !shelf.get(key) ? each : [],
      );
      // Or after it. There, a wait that is all that noticed a mutant must come twice.
      const waited = (isBusy() ? open : []).flatMap(([key, each]) =>
        onlyWaited(shelf.get(key)) && each.mutant && !each.isRetry ? each : [],
      );
      for (const { mutant } of cutShort) untried.delete(mutant?.id as string);
      await schedule(
        lanes,
        settings,
        [...cutShort.map((attempt) => orderFor(attempt, 0)), ...waited.map((attempt) => orderFor(attempt, 2))],
        client,
      );
      return new Map(
        wanted.flatMap((attempt) => {
          const result = resultOf(attempt);
          return result ? [[attempt, result]] : [];
        }),
      );
    },
  };
}
