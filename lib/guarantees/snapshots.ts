import { perObject } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { lineFinder } from '../base/line-ends.ts';
import { testsOf } from '../languages/languages.ts';
import { fitsTitle } from '../languages/locator.ts';
import type { SnapshotFormat } from '../languages/tests.ts';
import { derive } from '../repo/derive.ts';
import { type Outline, type TestCase, testCases } from '../syntax/outline.ts';
import type { GuardedPart, Node } from './part.ts';
import type { TestCode } from './test-code.ts';

interface Entry {
  readonly name: string;
  /** Of all but its name. */
  readonly digest: string;
  readonly line: number;
  readonly endLine: number;
}

function readEntries(raw: string, format: SnapshotFormat): Entry[] {
  const text = raw.replaceAll('\r\n', '\n');
  const lineAt = lineFinder(text);
  const heads = [...text.matchAll(format.head)];
  return heads.map((head, index) => {
    const entry = text.slice(head.index, heads[index + 1]?.index).trimEnd();
    return {
      name: format.titleOf(head[1] as string),
      digest: digest((format.respelled?.(entry) ?? entry).replace(head[1] as string, '')),
      line: lineAt(head.index),
      endLine: lineAt(head.index + entry.length),
    };
  });
}

const GAP = '\0';

/** An entry is named by the test's titles, joined by a space or `>`, and perhaps a hint after them. */
function namesOf({ chain }: TestCase): { title: string; titleParts: string[] | undefined }[] {
  const titles = chain.map((unit) => (unit.titleParts ?? [unit.title]).join(GAP));
  return [titles.join(' '), titles.join(' > ')]
    .flatMap((name) => [name, `${name}: ${GAP}`, `${name} > ${GAP}`])
    .map((title) => ({ title, titleParts: title.includes(GAP) ? title.split(GAP) : undefined }));
}

const hasGaps = ({ chain }: TestCase): boolean => chain.some((unit) => unit.titleParts);
const fixedText = ({ chain }: TestCase): string[] => chain.flatMap((unit) => unit.titleParts ?? unit.title ?? []);

const spelledIn = perObject(
  (outline: Outline) =>
    new Set(testCases(outline).flatMap((test) => (hasGaps(test) ? [] : namesOf(test).map(({ title }) => title)))),
);

/** What the name of an entry adds to its test's titles: a hint, or the values of a row. */
function ownWords(name: string, test: TestCase): string {
  return fixedText(test)
    .reduce((rest, text) => rest.replace(text.trim(), ''), name)
    .replace(/[\s>]+/g, ' ')
    .trim();
}

/** The stored snapshots of one test. */
export function snapshotParts(
  { project, snapshot, outline }: TestCode,
  testFile: string,
  test: TestCase,
): GuardedPart[] {
  const format = testsOf(testFile).snapshots;
  const candidates = format?.filesOf(testFile).filter((path) => snapshot.files.has(path)) ?? [];
  if (!format || candidates.length === 0) return [];
  const [names, words] = [namesOf(test), fixedText(test).flatMap((text) => text.split(/\s+/))];
  // A title with gaps also fits neighbours that spell theirs out.
  const taken = hasGaps(test) ? spelledIn(outline(testFile) as Outline) : undefined;
  const stored = derive(project.cache, snapshot, 'snapshot-entries', candidates, (text) => readEntries(text, format));
  return [...stored].flatMap(([file, entries]) =>
    entries
      .filter((entry) => words.every((word) => entry.name.includes(word)))
      .filter((entry) => !taken?.has(entry.name) && names.some((name) => fitsTitle(name, entry.name)))
      .map(({ name, digest, line, endLine }) => ({
        what: 'its snapshot',
        digest: digest + ownWords(name, test),
        file,
        line,
        endLine,
      })),
  );
}

/** The same, where each snapshot has a file of its own that is named after the test's module. */
export function linkedSnapshotParts(
  code: TestCode,
  testFile: string,
  test: TestCase,
  reached: readonly Node[],
): GuardedPart[] {
  const stored =
    code.linkerOf(testFile)?.snapshotsOf(
      testFile,
      test,
      reached.flatMap(({ unit }) => unit ?? []),
    ) ?? [];
  return stored.map((each) => ({ ...each, what: 'its snapshot', line: 1, endLine: Number.MAX_SAFE_INTEGER }));
}
