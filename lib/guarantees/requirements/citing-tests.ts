import { countBefore } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { withLineFeeds } from '../../base/line-ends.ts';
import { oneLine } from '../../base/output/words.ts';
import { spellLocator } from '../../languages/locator.ts';
import { readOutlines } from '../../languages/outlines.ts';
import type { Project } from '../../repo/project.ts';
import { readTexts, type Snapshot } from '../../repo/snapshot.ts';
import { type Outline, testCases } from '../../syntax/outline.ts';

export interface TestText {
  readonly titles: readonly string[];
  readonly line: number;
  /** Of its lines after the first, so that a new title leaves it the same. Empty for a test of one line. */
  readonly body: string;
  readonly digest: string;
}

/** A comment or a title. It speaks for the tests at these indexes or, with none, for the file. */
export interface Remark {
  readonly text: string;
  readonly line: number;
  readonly tests: readonly number[];
}

export interface CitingFile {
  readonly tests: readonly TestText[];
  readonly remarks: readonly Remark[];
}

export interface FoundTest extends TestText {
  readonly file: string;
  readonly locator: string;
}

/** Strings are matched only to be stepped over, since a fixture often holds the text of a spec. */
const COMMENT_OR_STRING =
  /((?<!\S)(?:\/\*[\s\S]*?\*\/|(?:\/\/|#).*(?:\n[ \t]*(?:\/\/|#).*)*))|(?:^|(?<=:\n))[ \t]*("""|''')([\s\S]*?)\2|\.openspec\(\s*(['"`])(.+?)\4|("""|''')[\s\S]*?\6|\\.|`(?:\\[\s\S]|[^`\\])*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
/** What every citation, and every mention of a feature, has. */
const MAY_CITE = /feature|scenario|spec|\d|\w[/-]\w/i;

function readFile(outline: Outline, source: string): CitingFile {
  const text = withLineFeeds(source).replace(/^\ufeff/, '');
  const lines = text.split('\n');
  const breaks = [...text.matchAll(/\n/g)].map(({ index }) => index);
  const cases = testCases(outline);
  const within = (from: number, to: number): number[] =>
    cases.flatMap(({ unit }, at) => (unit.line >= from && unit.line <= to ? at : []));
  const suites = [...new Set(cases.flatMap(({ chain }) => chain.slice(0, -1)))].map((suite) => ({
    suite,
    tests: cases.flatMap(({ chain }, at) => (chain.includes(suite) ? at : [])),
  }));
  /** What stands over all of several tests says what the file is about, and not what each test proves. */
  const narrow = (tests: number[]): number[] => (tests.length === cases.length && tests.length > 1 ? [] : tests);

  function testsAt(line: number): number[] {
    const own = cases.findIndex(({ unit }) => unit.line <= line && line <= unit.endLine);
    if (own !== -1) return [own];
    const around = suites.findLast(({ suite, tests }) => {
      const end = Math.max(suite.endLine, cases[tests.at(-1) as number]?.unit.endLine ?? 0);
      return suite.line <= line && line <= end;
    });
    const next = outline.units.filter((unit) => unit.line > line).sort((a, b) => a.line - b.line)[0];
    if (next?.role === 'test') return within(next.line, next.line);
    return narrow((suites.find(({ suite }) => suite === next) ?? around)?.tests ?? []);
  }

  const comments = [...text.matchAll(COMMENT_OR_STRING)].flatMap((match): Remark[] => {
    const words = match[1] ?? match[3] ?? (match[5] && `Scenario: ${match[5]}`);
    if (!words || !MAY_CITE.test(words)) return [];
    const line = countBefore(breaks, (offset) => offset < match.index) + 1;
    return [{ text: words, line, tests: testsAt(line) }];
  });
  const titles = [
    ...suites.map(({ suite, tests }) => ({ unit: suite, tests })),
    ...cases.map(({ unit }, at) => ({ unit, tests: [at] })),
  ].map(({ unit, tests }) => ({ text: [unit.title, ...(unit.tags ?? [])].join(' '), line: unit.line, tests }));
  return {
    tests: cases.map(({ titles: own, unit }) => {
      const body = oneLine(lines.slice(unit.line, unit.endLine).join(' '));
      return { titles: own, line: unit.line, body: body && digest(body).slice(0, 12), digest: unit.digest };
    }),
    remarks: [...comments, ...titles.filter((title) => MAY_CITE.test(title.text))].sort((a, b) => a.line - b.line),
  };
}

/** The tests of some files, with the comments and titles that may cite a requirement. */
export async function citingFiles(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
): Promise<Map<string, CitingFile>> {
  const shelf = project.cache.shelf<CitingFile>('citing-tests');
  const keyOf = (file: string): string => `${snapshot.files.get(file)} ${file}`;
  const outlines = await readOutlines(
    project,
    snapshot,
    files.filter((file) => !shelf.get(keyOf(file))),
  );
  for (const [file, text] of readTexts(snapshot, [...outlines.keys()]))
    shelf.set(keyOf(file), readFile(outlines.get(file) as Outline, text));
  return new Map(
    files.flatMap((file) => {
      const found = shelf.get(keyOf(file));
      return found ? [[file, found]] : [];
    }),
  );
}

export const testsOfFile = (file: string, { tests }: CitingFile): FoundTest[] =>
  tests.map((test) => ({ ...test, file, locator: spellLocator(file, test.titles) }));

export const testsIn = (files: ReadonlyMap<string, CitingFile>): FoundTest[] =>
  [...files].flatMap(([file, read]) => testsOfFile(file, read));
