import { groupBy } from '../base/collections.ts';
import { walk } from '../base/walk.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import { locatorFor } from '../languages/locator.ts';
import { readOutlines } from '../languages/outlines.ts';
import { testCodeMatcher } from '../languages/test-files.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import { type Outline, testCases, type Unit } from '../syntax/outline.ts';

export interface PlacedTest {
  readonly locator: string;
  readonly file: string;
  readonly line: number;
}

/** How test code fails a test, in any of the languages and libraries. */
const FAILS =
  /assert|expect|should|snapshot|\b(throw|raise|panic|must|require\.|verify|fail|reject|done\(\w|Output:)|\.(Error|Fatal|Fail)/i;

/** The tests of some files whose text has no check, and that call no test code that could have one. */
export async function uncheckingTests(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
): Promise<PlacedTest[]> {
  const outlines = await readOutlines(project, snapshot, files);
  const bare = (outline: Outline) =>
    testCases(outline).filter(({ unit }) => unit.body?.checks.length === 0 && !unit.steps);
  const open = [...outlines].filter(([, outline]) => bare(outline).length > 0);
  const imports = await runTimeImports(
    project,
    snapshot,
    open.map(([file]) => file),
  );
  const isSupport = await testCodeMatcher(project, [snapshot]);
  return open.flatMap(([file, outline]) => {
    const lines = (readText(snapshot, file) ?? '').split('\n');
    const declared = groupBy(
      outline.units.flatMap((unit) => unit.declares?.map((name) => ({ name, unit })) ?? []),
      ({ name }) => name,
    );
    const usedBy = ({ uses, requests = [] }: Unit): Unit[] =>
      [...uses, ...requests].flatMap((use) =>
        use.split('.').flatMap((name) => declared.get(name)?.map(({ unit }) => unit) ?? []),
      );
    const isHelper = (specifier: string): boolean =>
      imports
        .edges(file)
        .some(
          ({ specifier: own, to }) => own === specifier && isSupport(to) && FAILS.test(readText(snapshot, to) ?? ''),
        );
    // A test's title may hold any word.
    const textOf = ({ line, endLine, title = '' }: Unit): string =>
      lines
        .slice(line - 1, endLine)
        .join('\n')
        .replace(title, '');
    const mayCheck = (unit: Unit): boolean =>
      unit.role === 'import'
        ? !!unit.modules?.some(({ specifier }) => isHelper(specifier))
        : FAILS.test(textOf(unit)) || !!unit.modules?.some(({ specifier }) => isHelper(specifier));
    return bare(outline).flatMap((test) => {
      const locator =
        [...walk([test.unit], usedBy).keys()].some(mayCheck) || /\.(todo|skip)\b/.test(lines[test.unit.line - 1] ?? '')
          ? undefined
          : locatorFor(file, outline, test);
      return locator ? { locator, file, line: test.unit.line } : [];
    });
  });
}
