import { stripVTControlCharacters } from 'node:util';
import { groupBy, memoize } from '../../base/collections.ts';
import { clipped, oneLine } from '../../base/output/words.ts';
import { findTests, type Locator, locatorFor, spellLocator } from '../../languages/locator.ts';
import { unspecified } from '../../records/specs.ts';
import type { ReportedTest } from '../../runners/runner.ts';
import { linesAt, markOf, UNTITLED } from '../../syntax/mutation.ts';
import { type Outline, testCases } from '../../syntax/outline.ts';
import { unknown } from '../fingerprint.ts';
import { type TestVerdict, verdictsIn } from '../test-verdicts.ts';
import { reportedName } from '../verdict.ts';
import { registeredAs } from './groups.ts';
import type { Mutant } from './mutants.ts';
import type { Target } from './targets.ts';
import type { Ran } from './trials.ts';

/** A test, as a run with no mutant on showed it. */
export interface Surveyed {
  readonly locator: string;
  readonly line: number | undefined;
  readonly endLine: number | undefined;
  /** Absent if the run did not tell this test from its neighbours. */
  readonly mark?: string | undefined;
  /** How many checks it ran, and the most steps that one of its rows took. */
  readonly checks: number;
  readonly steps: number;
  /** The places of the checks that it ran, and how many of those in its text it did not. */
  readonly places: readonly string[];
  readonly idleChecks: number;
  /** For each check in a helper that it ran by way of other checks alone, its place and theirs. */
  readonly relays: readonly (readonly [inner: string, ...outer: string[]])[];
  /** Its rows say what they expect, and a library checks that. */
  readonly isSuiteOfRows?: true | undefined;
  /** Its text checks types, and nothing else. */
  readonly checksTypes?: true | undefined;
  /** Why it can vouch for nothing, in words that follow "it". */
  readonly doubt?: string | undefined;
  readonly isRed?: true | undefined;
  /** The names of its rows and cases that passed, and of those that were skipped. */
  readonly rows: readonly string[];
  readonly skippedRows: readonly string[];
  /** The titles under which the runner reported it and its rows. */
  readonly names: readonly string[];
  /** Set where it stands for several tests, to their locators. */
  readonly members?: readonly string[] | undefined;
}

/** What a test file does with no mutant on, as the cache holds it. */
export interface StoredSurvey {
  /** Why nothing is known. */
  readonly failure?: string | undefined;
  readonly tests: readonly Surveyed[];
  /** The files in which it reached a mutant, each with its id and the number of its mutants. */
  readonly files: readonly (readonly [file: string, id: string, count: number])[];
  /** By mark, one bit for each mutant of those files. */
  readonly reach: Readonly<Record<string, string>>;
  /** The most that one test took. */
  readonly steps: number;
  readonly seconds: number;
  /** The seconds of its slowest test, if its tests were timed. */
  readonly slowest?: number | undefined;
  /** It passes only in a process of its own. */
  readonly isAlone?: boolean | undefined;
}

export interface Survey extends StoredSurvey {
  readonly target: Target;
  /** The one test that a locator names. */
  find(locator: Locator | undefined): Surveyed | undefined;
  /** The mutants that a test reached itself, or with no test given, all that the file did. */
  reachedBy(test?: Surveyed): Mutant[];
  /** Those that were reached on its behalf too: by its hooks, or as its file loaded. */
  around(test: Surveyed): Mutant[];
  reaches(mutant: Mutant, test?: Surveyed): boolean;
  /** Whether it takes a start or a build of its own, where others take neither. */
  isDear(mutant: Mutant): boolean;
}

export const nameOf = ({ titles }: ReportedTest): string => titles.join('\0');

const [SKIPPED, EXCUSED] = ['is skipped', 'is expected to fail'];

/** Whether a doubt is that the test itself asks not to count. */
export const isSetAside = (doubt: unknown): boolean => doubt === SKIPPED || doubt === EXCUSED;

const FAILS = 'fails with no mutant';

export const failsUnmutated = (doubt: unknown): boolean => typeof doubt === 'string' && doubt.startsWith(FAILS);

function doubtOf({ verdict, message = '', own }: TestVerdict): string | undefined {
  if (verdict === 'skipped') return own.some(({ outcome }) => outcome === 'expected-failure') ? EXCUSED : SKIPPED;
  if (verdict !== 'passed') return `${FAILS}: ${clipped(oneLine(stripVTControlCharacters(message)), 120)}`;
  if (own.every(({ typeChecked }) => typeChecked)) return 'is only checked by the compiler';
  return own.some(({ retried }) => retried) ? 'is flaky' : undefined;
}

export interface Numbered {
  mutantOf(number: number): Mutant | undefined;
  /** The id of a file, and the number of its mutants. */
  aboutFile(file: string): readonly [id: string, count: number];
}

const mostSteps = (events: Ran['events']): number => events.reduce((most, { steps = 0 }) => Math.max(most, steps), 0);

const relaysIn = (events: Ran['events']): Surveyed['relays'] =>
  [...groupBy(events, ({ at }) => at)].flatMap(([at, own]) => {
    const outer = [...new Set(own.map(({ within }) => within ?? ''))];
    return at && outer.every(Boolean) ? [[at, ...outer] as const] : [];
  });

export function surveyOf(
  target: Target,
  outline: Outline | undefined,
  ran: Ran,
  { mutantOf, aboutFile }: Numbered,
): StoredSurvey {
  if (!('tests' in ran)) {
    const failure =
      'failure' in ran ? [ran.failure, ...(ran.detail ?? []).slice(0, 1)].join(': ') : 'it did not end in time';
    return { failure, tests: [], files: [], reach: {}, steps: 0, seconds: 0 };
  }
  const byMark = groupBy(ran.events, ({ mark }) => mark);
  const reached = [...byMark].map(
    ([mark, events]) =>
      [mark, events.flatMap(({ reached = [] }) => reached.flatMap((each) => mutantOf(each) ?? []))] as const,
  );
  const files = [...new Set(reached.flatMap(([, mutants]) => [...new Set(mutants.map(({ file }) => file))]))]
    .sort()
    .map((file) => [file, ...aboutFile(file)] as const);
  const { offsets, total } = offsetsOf(files);
  const reach = reached.map(([mark, mutants]) => {
    const bits = Buffer.alloc(Math.ceil(total / 8));
    for (const at of mutants.map(({ file, ordinal }) => (offsets.get(file) as number) + ordinal))
      bits[at >> 3] = (bits[at >> 3] as number) | (1 << (at & 7));
    return [mark, bits.toString('base64')];
  });

  const marks = new Map((outline ? testCases(outline) : []).map(({ unit, titles }) => [unit, markOf(titles)]));
  const seen = { verdict: 'passed', fingerprint: unknown('not-run'), report: ran.tests, outline } as const;
  const tests = [...verdictsIn(unspecified(target.adapter.name, target.file), seen).tests].map(
    ([locator, test]): Surveyed => {
      const { unit, line, own, verdict } = test;
      const mark = [unit && marks.get(unit), own[0] && markOf(own[0].titles)].find((each) => each && byMark.has(each));
      const written = unit?.body?.checks ?? [];
      const events = mark ? (byMark.get(mark) ?? []) : ran.events;
      const places = [...new Set(events.flatMap(({ at }) => at ?? []))];
      const run = new Set(places.flatMap((place) => linesAt(place, target.file)));
      return {
        locator,
        line,
        endLine: unit?.endLine,
        mark,
        places,
        relays: relaysIn(events),
        idleChecks: written.filter((each) => !each.isStatic && !run.has(each.line)).length,
        checks: events.reduce((sum, { checks = 0 }) => sum + checks, 0),
        steps: mostSteps(events),
        checksTypes: (written.length > 0 && written.every(({ isStatic }) => isStatic)) || undefined,
        isSuiteOfRows: unit?.isSuiteOfRows,
        doubt: doubtOf(test),
        isRed: verdict === 'failed' || verdict === 'unverified' || undefined,
        rows: own.filter(({ outcome }) => outcome === 'passed').map(reportedName),
        skippedRows: own.filter(({ outcome }) => outcome === 'skipped').map(reportedName),
        names: [...new Set(own.map(nameOf))],
      };
    },
  );
  const slowest = ran.events.reduce((most, event) => Math.max(most, event.seconds ?? 0), 0) || undefined;
  return {
    tests,
    files,
    reach: Object.fromEntries(reach),
    steps: mostSteps(ran.events),
    seconds: ran.seconds,
    slowest,
  };
}

function offsetsOf(files: StoredSurvey['files']): { offsets: Map<string, number>; total: number } {
  const offsets = new Map<string, number>();
  let total = 0;
  for (const [file, , count] of files) {
    offsets.set(file, total);
    total += count;
  }
  return { offsets, total };
}

export function openSurvey(
  target: Target,
  outline: Outline | undefined,
  stored: StoredSurvey,
  mutantsOf: (file: string) => readonly Mutant[],
): Survey {
  const { offsets, total } = offsetsOf(stored.files);
  const byMark = new Map(Object.entries(stored.reach).map(([mark, text]) => [mark, Buffer.from(text, 'base64')]));
  const union = (marks: readonly string[]): Buffer => {
    const bits = Buffer.alloc(Math.ceil(total / 8));
    for (const each of marks.map((mark) => byMark.get(mark) as Buffer))
      for (let at = 0; at < bits.length; at++) bits[at] = (bits[at] as number) | (each[at] as number);
    return bits;
  };
  const all = union([...byMark.keys()]);
  const bitsOf = (test: Surveyed | undefined): Buffer => (test?.mark && byMark.get(test.mark)) || all;
  const has = (bits: Buffer, { file, ordinal }: Mutant): boolean => {
    const at = (offsets.get(file) ?? Number.NaN) + ordinal;
    return at < total && ((bits[at >> 3] as number) & (1 << (at & 7))) !== 0;
  };
  const listed = (bits: Buffer): Mutant[] =>
    stored.files.flatMap(([file]) => mutantsOf(file).filter((each) => has(bits, each)));
  const registered = memoize((locator: string | undefined) =>
    locator ? registeredAs(locator, stored.tests, byMark.has(UNTITLED) ? UNTITLED : undefined) : undefined,
  );
  const isAround = (other: string, mark: string): boolean =>
    other === '' || (other.endsWith(' > ') && mark.startsWith(other));
  return {
    ...stored,
    target,
    find({ fragment = '' } = { file: '', fragment: '' }) {
      const [test] = outline ? findTests(outline, fragment) : [];
      const locator = outline && test ? locatorFor(target.file, outline, test) : spellLocator(target.file, [fragment]);
      return stored.tests.find((each) => each.locator === locator) ?? registered(locator);
    },
    reachedBy: (test) => listed(bitsOf(test)),
    around: ({ mark }) =>
      listed(mark ? union([...byMark.keys()].filter((other) => other === mark || isAround(other, mark))) : all),
    reaches: (mutant, test) => has(bitsOf(test), mutant),
    isDear: (mutant) =>
      !!mutant.isWritten ||
      (!mutant.lateOf && !!target.adapter.loadsOnce && byMark.has('') && has(byMark.get('') as Buffer, mutant)),
  };
}
