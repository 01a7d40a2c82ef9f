import { perObject } from '../../base/collections.ts';
import type { ReportedTest } from '../../runners/runner.ts';
import { TIMED_OUT, type TrialEvent } from '../../runners/shared/trial.ts';
import { isTest } from '../verdict.ts';
import { nameOf, type Survey, type Surveyed } from './survey.ts';
import type { Ran } from './trials.ts';

/** What the tests of one file made of a mutant. Those that vouch for nothing are in neither list. */
export interface Outcome {
  /** The locators of the tests that a check of their own failed, and of those that failed in another way. */
  readonly checked: readonly string[];
  readonly crashed: readonly string[];
  /** The places of the checks that may have failed. */
  readonly places?: readonly string[] | undefined;
  /** The run as a whole went wrong. It is `invalid` if the mutant does not compile. */
  readonly end?: 'broken' | 'looped' | 'hung' | 'invalid' | undefined;
}

export const NOTHING: Outcome = { checked: [], crashed: [] };

export const isNoticed = ({ checked, crashed, end }: Outcome): boolean =>
  end !== 'invalid' && (end !== undefined || checked.length + crashed.length > 0);

/** How assertion libraries begin. The switch sees the rest, as a check throws. */
const OF_A_CHECK = /^(Error: )?(\w*Assert\w*\b|assert |Failed: |expect|Expected |Snapshot )/;

const testsByName = perObject(
  ({ tests }: Survey) => new Map(tests.flatMap((test) => test.names.map((name) => [name, test] as const))),
);

/** A failed check is the last that its test began, unless the runner names it. */
function failedPlaces(events: readonly TrialEvent[], marks: ReadonlySet<string | undefined>): string[] {
  const isStart = (event: TrialEvent): boolean => Object.keys(event).length === 1;
  const all = events.filter(({ mark }) => marks.has(mark) || marks.has(undefined));
  const own = all.filter((event) => event.at || isStart(event));
  const last = own.flatMap(({ at, within, checkFailed }, index) =>
    at && (checkFailed || !own[index + 1]?.at) ? [at, within ?? at] : [],
  );
  const named = [...all.map(({ failedAt }) => failedAt), ...events.map(({ waivedAt }) => waivedAt)];
  return [...new Set([...last, ...named.flatMap((place) => place ?? [])])];
}

export function outcomeOf(survey: Survey, ran: Ran): Outcome {
  if ('end' in ran) return { ...NOTHING, end: ran.end };
  if (ran.events.some(({ looped }) => looped)) return { ...NOTHING, end: 'looped' };
  if ('failure' in ran) return { ...NOTHING, end: 'broken' };
  const failedChecks = new Set(ran.events.flatMap(({ mark, checkFailed }) => (checkFailed ? mark : [])));
  const [checked, crashed] = [new Set<string>(), new Set<string>()];
  const testOf = (failure: ReportedTest): Surveyed | undefined =>
    isTest(failure) ? testsByName(survey).get(nameOf(failure)) : undefined;
  let [isBroken, hasWaited] = [false, false];
  for (const failure of ran.tests.filter(({ outcome, elsewhere }) => outcome === 'failed' && !elsewhere)) {
    const test = testOf(failure);
    hasWaited ||= !!test && !test.doubt && TIMED_OUT.test(failure.message ?? '');
    // What failed around the tests with no mutant on may well fail again.
    if (!test) isBroken ||= !survey.tests.some(({ isRed }) => isRed) || failure.titles.length === 0;
    else if (!test.doubt)
      (failedChecks.has(test.mark ?? '?') || OF_A_CHECK.test(failure.message ?? '') ? checked : crashed).add(
        test.locator,
      );
  }
  return {
    checked: [...checked],
    places: failedPlaces(
      ran.events,
      new Set(survey.tests.filter(({ locator }) => checked.has(locator)).map(({ mark }) => mark)),
    ),
    crashed: [...crashed].filter((each) => !checked.has(each)),
    // The tests after one that waited in vain are not run.
    end: isBroken ? 'broken' : hasWaited ? 'hung' : undefined,
  };
}

/** The locators of the tests that failed, by a check or by a crash. */
export const failingIn = (outcome: Outcome | undefined): string[] => [
  ...(outcome?.checked ?? []),
  ...(outcome?.crashed ?? []),
];
