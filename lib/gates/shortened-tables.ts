import { gained } from '../base/collections.ts';
import { folderOf } from '../base/paths.ts';
import type { GuaranteeChange, GuaranteeChanges } from '../guarantees/changes.ts';
import { testsOf } from '../languages/languages.ts';
import type { Change } from '../repo/change.ts';
import { derive } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import { guardedFiles } from '../runners/guarded-files.ts';
import type { Unit } from '../syntax/outline.ts';

// A test that takes rows out of a shared table leaves fewer for each test that loops over it later, with no edit to those.

const SHORTENS =
  /(?<![\w.])(?:(\w+)\.(?:(?:pop|shift|splice|remove|clear)\(|length\s*-?=(?!=))|del (\w+)\[|(\w+)\[:\]\s*=(?!=)|(\w+)\s*=\s*\4(?:\[\w*:|\.(?:slice|filter)\())/g;

const shortenedIn = (text: string): string[] => [...text.matchAll(SHORTENS)].map((match) => match.slice(1).join(''));

const textOf = (snapshot: Snapshot, file: string, { start, end }: Unit): string =>
  (readText(snapshot, file) ?? '').slice(start, end);

async function victimsOf(
  project: Project,
  { base, head }: Change,
  file: string,
  name: string,
): Promise<GuaranteeChange[]> {
  const [{ readOutlines }, { guardedTestsIn }, { findTests }] = [
    await import('../languages/outlines.ts'),
    await import('../guarantees/unspecified.ts'),
    await import('../languages/locator.ts'),
  ];
  const isNear = (path: string): boolean =>
    path === file || (!!testsOf(file).sharesFolder && folderOf(path) === folderOf(file));
  const files = new Map([...(await guardedFiles(project, base, [base, head]))].filter(([path]) => isNear(path)));
  const outlines = await readOutlines(project, head, [file, ...files.keys()]);
  const names = ({ uses }: Unit): boolean => uses.some((use) => use.split('.')[0] === name);
  const units = outlines.get(file)?.units.filter(names) ?? [];
  const taker = units.find((unit) => unit.role === 'test' && shortenedIn(textOf(head, file, unit)).includes(name));
  // A hook may fill it anew for each test.
  if (!taker || units.some(({ role }) => role === 'effect')) return [];
  const loops = new RegExp(`\\b(of|in|range) (\\w+\\()?${name}\\b|\\b${name}\\.forEach\\(`);
  return (await guardedTestsIn(project, base, files)).flatMap((behavior): GuaranteeChange[] => {
    const { file: own = '', fragment = '' } = behavior.test ?? {};
    const outline = outlines.get(own);
    const [{ unit } = {}] = outline ? findTests(outline, fragment) : [];
    if (!unit || !names(unit) || (own === file && unit.line <= taker.line) || !loops.test(textOf(head, own, unit)))
      return [];
    const lines = textOf(head, file, taker)
      .split('\n')
      .filter((line) => shortenedIn(line).includes(name));
    const about = { behavior, successor: behavior, file, line: taker.line, causes: [file] };
    return [
      {
        ...about,
        verdict: 'weaker',
        evidence: `another test now takes rows out of ${name}, which it loops over`,
        rule: 'test-changed',
        message: 'the test code around it changed',
        lines: async () => lines.map((line) => `+ ${line.trim()}`),
      },
    ];
  });
}

export async function withShortenedTables(
  project: Project,
  change: Change,
  read: GuaranteeChanges,
): Promise<GuaranteeChanges> {
  const { base, head, paths } = change;
  const guarded = await guardedFiles(project, head, [base, head]);
  const edited = [...paths].filter((path) => guarded.has(path));
  const namesIn = (snapshot: Snapshot, files: readonly string[]) =>
    derive(project.cache, snapshot, 'lists-shortened', files, shortenedIn);
  const found: GuaranteeChange[] = [];
  for (const [file, names] of namesIn(head, edited))
    for (const name of new Set(names.length > 0 ? gained(namesIn(base, [file]).get(file) ?? [], names) : []))
      found.push(...(await victimsOf(project, change, file, name)));
  return found.length === 0 ? read : (await import('../guarantees/changes.ts')).withLosses(read, found);
}
