import { oneLine } from '../output/words.ts';
import { cleanPath } from '../paths.ts';
import { type Outline, type TestCase, testCases, type Unit } from './outline/outline.ts';

export interface Locator {
  readonly file: string;
  /** The test's title, after as many of its suites as it takes to be unique. Absent for a whole file. */
  readonly fragment: string | undefined;
}

const SEPARATOR = ' > ';

/** Splits at the first `::` or `#`, so that a title may hold either. */
export function parseLocator(locator: string): Locator {
  const [, file = locator, fragment = ''] = /^(.*?)(?:::|#)(.*)$/s.exec(locator) ?? [];
  return { file: cleanPath(file), fragment: oneLine(fragment) || undefined };
}

/** Whether a title that a runner reported can be this unit's. */
export function fitsTitle({ title, titleParts }: Unit, reported: string): boolean {
  const text = oneLine(reported);
  if (!titleParts) return text === title;
  const parts = titleParts.map(oneLine);
  const last = parts.pop() as string;
  let position = 0;
  for (const [index, part] of parts.entries()) {
    const found = text.indexOf(part, position);
    if (found === -1 || (index === 0 && found > 0)) return false;
    position = found + part.length;
  }
  return text.endsWith(last) && text.length - last.length >= position;
}

const fragmentsOf = (test: TestCase): string[] =>
  test.titles.map((_, index) => test.titles.slice(-index - 1).join(SEPARATOR));

const indexes = new WeakMap<Outline, Map<string, TestCase[]>>();

function indexOf(outline: Outline): Map<string, TestCase[]> {
  let index = indexes.get(outline);
  if (index) return index;
  index = new Map();
  for (const test of testCases(outline))
    for (const fragment of fragmentsOf(test)) index.set(fragment, [...(index.get(fragment) ?? []), test]);
  indexes.set(outline, index);
  return index;
}

/** The tests that a fragment names. A full path wins over the tail of a longer one, and a written title over a filled-in one. */
export function findTests(outline: Outline, fragment: string): readonly TestCase[] {
  const written = indexOf(outline).get(fragment) ?? [];
  const whole = written.filter((test) => test.titles.join(SEPARATOR) === fragment);
  if (written.length > 0) return whole.length > 0 ? whole : written;
  const titles = fragment.split(SEPARATOR);
  const isSpecific = (test: TestCase): boolean => !!test.unit.titleParts?.some((part) => part.trim() !== '');
  return testCases(outline).filter(
    (test) =>
      isSpecific(test) &&
      titles.length <= test.chain.length &&
      titles.every((title, at) => fitsTitle(test.chain.at(at - titles.length) as Unit, title)),
  );
}

/** The shortest locator that names only this test. There is none if another test has the same suites and title. */
export function locatorFor(file: string, outline: Outline, test: TestCase): string | undefined {
  const fragments = fragmentsOf(test).filter((fragment) => fragment !== '');
  const fragment = fragments.find((candidate) => indexOf(outline).get(candidate)?.length === 1) ?? fragments.at(-1);
  const found = fragment === undefined ? [] : findTests(outline, fragment);
  return found.length === 1 && found[0] === test ? `${file}::${fragment}` : undefined;
}

export function knownFragments(outline: Outline): Iterable<string> {
  return indexOf(outline).keys();
}
