import { append, perObject } from '../base/collections.ts';
import { oneLine } from '../base/output/words.ts';
import { cleanPath } from '../base/paths.ts';
import { type Outline, type TestCase, testCases, type Unit } from '../syntax/outline.ts';
import { testsNamed, testsOf } from './languages.ts';

export interface Locator {
  readonly file: string;
  /**
   * What `findTests` takes, the same for every way to spell the locator: titles joined by ` > ` or, for a scenario,
   * its slug and its behavior's tag. Absent for a whole file.
   */
  readonly fragment: string | undefined;
  /** One case of the test: a pytest parameter id without its brackets, or the path of a Go subtest. */
  readonly row?: string | undefined;
}

const SEPARATOR = ' > ';

/**
 * A locator's path, and what follows it. A title may hold `::` or `#`, and a path may hold `#`, as `test/C#/a.test.js`
 * does. So a `#` ends the path if it follows an extension, or if nothing later could end it.
 */
export function splitLocator(locator: string): [path: string, rest: string] {
  const [head = ''] = locator.split('::', 1);
  const afterExtension = head.search(/(?<=\.[a-z]\w*\s*)#/);
  const isAllPath = head !== locator || !head.includes('#') || /\.[a-z]\w*$/.test(head);
  const hash = afterExtension !== -1 || isAllPath ? afterExtension : head.indexOf('#');
  return hash === -1 ? [head, locator.slice(head.length + 2)] : [head.slice(0, hash), locator.slice(hash + 1)];
}

export function parseLocator(locator: string, behaviorId?: string): Locator {
  const [path, rest] = splitLocator(locator);
  const [file, text] = [cleanPath(path), oneLine(rest)];
  if (text === '') return { file, fragment: undefined };
  return { file, ...(testsOf(file).parseFragment?.(text, behaviorId) ?? { fragment: text, row: undefined }) };
}

/** Whether a title that a runner reported can be this unit's. */
export function fitsTitle({ title, titleParts }: Pick<Unit, 'title' | 'titleParts'>, reported: string): boolean {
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

/** The tests by their title, alone and after each number of their suites. */
const indexOf = perObject((outline: Outline) => {
  const index = new Map<string, TestCase[]>();
  for (const test of testCases(outline))
    for (const start of test.titles.keys()) append(index, test.titles.slice(start).join(SEPARATOR), test);
  return index;
});

/** The tests that a fragment names. A full path wins over the tail of a longer one, and a written title over a filled-in one. */
export function findTests(outline: Outline, fragment: string): readonly TestCase[] {
  const written = indexOf(outline).get(fragment) ?? [];
  const whole = written.filter((test) => test.titles.join(SEPARATOR) === fragment);
  if (written.length > 0) return whole.length > 0 ? whole : written;
  const found = testsNamed(outline.language).findTests?.(outline, fragment);
  if (found) return found;
  const titles = fragment.split(SEPARATOR);
  const isSpecific = (test: TestCase): boolean =>
    test.chain.some((unit) => unit.titleParts) && (test.unit.titleParts?.some((part) => part.trim() !== '') ?? true);
  return testCases(outline).filter(
    (test) =>
      isSpecific(test) &&
      titles.length <= test.chain.length &&
      titles.every((title, at) => fitsTitle(test.chain.at(at - titles.length) as Unit, title)),
  );
}

/** Whether a fragment names one row of a table, by its filled-in title, rather than the test as it is written. */
export function namesRow(outline: Outline, test: TestCase, fragment: string): boolean {
  return (
    !testsNamed(outline.language).findTests &&
    !`${SEPARATOR}${test.titles.join(SEPARATOR)}`.endsWith(SEPARATOR + fragment)
  );
}

/** The locator of a test with these titles, as its language spells it. */
export function spellLocator(file: string, titles: readonly string[]): string {
  return file + (testsOf(file).spellFragment?.(titles) ?? `::${titles.join(SEPARATOR)}`);
}

/** Whether no locator could tell these tests apart. One locator then stands for them all. */
export function areNamesakes(file: string, tests: readonly TestCase[]): boolean {
  return new Set(tests.map(({ titles }) => spellLocator(file, titles))).size === 1;
}

/**
 * The locator of a test. It gives every suite, so that only a later test with the same suites and title can join it.
 * There is none for a test with no title.
 */
export function locatorFor(file: string, outline: Outline, test: TestCase): string | undefined {
  const locator = spellLocator(file, test.titles);
  const { fragment } = parseLocator(locator);
  const found = fragment === undefined ? [] : findTests(outline, fragment);
  return found.includes(test) && areNamesakes(file, found) ? locator : undefined;
}

/** The locators that a mistyped one may have meant. */
export function knownLocators(file: string, outline: Outline): string[] {
  return testCases(outline).flatMap(({ titles }) => [spellLocator(file, titles), spellLocator(file, titles.slice(-1))]);
}
