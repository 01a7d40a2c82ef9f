import { sortedUnique } from '../base/collections.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { takenFiles } from '../runners/guarded-files.ts';
import { builtInRunner } from '../runners/runners.ts';
import type { Unit } from '../syntax/outline.ts';

/** Something that a test file does as it loads, and that lasts for every test of its process: a root hook, or a patch. */
export interface Spill {
  readonly file: string;
  readonly adapter: string;
  readonly digest: string;
}

function spillingIn(units: readonly Unit[], lastingCalls: RegExp | undefined): string[] {
  const namesOf = (some: readonly Unit[]): Set<string> => new Set(some.flatMap(({ declares = [] }) => declares));
  const borrowed = namesOf(units.filter(({ role, isAlias }) => role === 'import' || isAlias));
  const declared = namesOf(units.filter(({ role }) => role === 'declaration'));
  // In a suite, a name that no unit declares is more often a parameter than a global.
  const spills = ({ scope, amends, uses }: Unit): boolean =>
    (!!amends && (borrowed.has(amends) || (scope === -1 && !declared.has(amends)))) ||
    (scope === -1 && uses.some((name) => lastingCalls?.test(name)));
  return units.filter((unit) => unit.role === 'effect' && spills(unit)).map(({ digest }) => digest);
}

/** The spills of a snapshot's test files, or of some of them. */
export async function spillsIn(project: Project, snapshot: Snapshot, among?: ReadonlySet<string>): Promise<Spill[]> {
  const shelf = project.cache.shelf<string[]>('spills');
  const files = [...(await takenFiles(project, snapshot))].flatMap(([file, adapter]) => {
    const runner = (among?.has(file) ?? true) ? builtInRunner(adapter) : undefined;
    return runner?.sharesProcess ? { file, runner, key: `${adapter} ${snapshot.files.get(file)}` } : [];
  });
  const unread = files.filter(({ key }) => !shelf.get(key));
  if (unread.length > 0) {
    const paths = unread.map(({ file }) => file);
    const outlines = await (await import('../languages/outlines.ts')).readOutlines(project, snapshot, paths);
    for (const { file, runner, key } of unread)
      shelf.set(key, spillingIn(outlines.get(file)?.units ?? [], runner.lastingCalls));
  }
  return files.flatMap(({ file, runner, key }) =>
    (shelf.get(key) ?? []).map((digest) => ({ file, adapter: runner.name, digest })),
  );
}

/** All that one runner's tests are subject to, whichever files it comes from. */
export const spilledOn = (spills: readonly Spill[], adapter: string): string[] =>
  sortedUnique(spills.flatMap((spill) => (spill.adapter === adapter ? spill.digest : [])));

/** The spills that a change brings in or takes away. */
export async function changedSpills(project: Project, { base, head, paths }: Change): Promise<Spill[]> {
  const sides = [await spillsIn(project, base, paths), await spillsIn(project, head, paths)] as const;
  if (sides.flat().length === 0) return [];
  const lacks = (others: readonly Spill[]) => (spill: Spill) =>
    !others.some(({ adapter, digest }) => adapter === spill.adapter && digest === spill.digest);
  return [
    ...sides[1].filter(lacks(await spillsIn(project, base))),
    ...sides[0].filter(lacks(await spillsIn(project, head))),
  ];
}

/** The files that must run with some others, so that those meet each spill as they do in a plain run. */
export function spillersFor(spills: readonly Spill[], adapter: string, files: readonly string[]): string[] {
  const own = spills.filter((spill) => spill.adapter === adapter);
  const chosen = new Set(files);
  for (const { file, digest } of own)
    if (!own.some((other) => other.digest === digest && chosen.has(other.file))) chosen.add(file);
  return [...chosen].slice(new Set(files).size);
}
