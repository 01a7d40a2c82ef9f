import { folderOf, foldersAbove, joinPath } from '../base/paths.ts';
import { isInternal } from '../languages/contract.ts';
import { testsOf } from '../languages/languages.ts';
import type { Link } from '../languages/linker.ts';
import { withStemOf } from '../languages/module-stems.ts';
import type { GuardedPart, Target } from './part.ts';
import type { TestCode } from './test-code.ts';

// Code may move without changing a guarantee. These functions tell a path that followed a move from one that was re-pointed.

export interface Sides {
  readonly before: TestCode;
  readonly after: TestCode;
}

function has({ snapshot }: TestCode, path: string): boolean {
  if (!path.endsWith('/')) return snapshot.files.has(path);
  return [...snapshot.files.keys()].some((file) => `${folderOf(file)}/` === path && testsOf(file).sharesFolder);
}

function hasMoved({ before, after }: Sides, from: string, to: string): boolean {
  return has(before, from) && !has(after, from) && has(after, to) && !has(before, to);
}

/** The file that declares a name, behind any that only pass it on. */
async function homeOf(
  code: TestCode,
  file: string,
  name: string,
  seen = new Set<string>(),
): Promise<string | undefined> {
  if (seen.has(`${file} ${name}`)) return undefined;
  seen.add(`${file} ${name}`);
  await code.load([file]);
  const units = code.outline(file)?.units ?? [];
  const named = units.findLast((unit) => unit.exports?.includes(name));
  if (named && named.role !== 'import') return file;
  // `export { login }` passes on a declaration or an import.
  const passing = named?.modules
    ? named
    : named && units.find((unit) => unit.declares?.includes(named.uses[0] as string));
  if (named && passing?.role !== 'import') return file;
  for (const unit of passing ? [passing] : units.filter((each) => each.exports?.includes('*'))) {
    const { to, name: original } = code.resolve(file, unit.modules?.[0] ?? { specifier: '', name });
    const home = passing && original === '*' ? to : await homeOf(code, to, passing ? original : name, seen);
    if (home) return home;
  }
  return undefined;
}

async function isSameName({ before, after }: Sides, old: Target, current: Target): Promise<boolean> {
  const [was, is] = [await homeOf(before, old.to, old.name), await homeOf(after, current.to, current.name)];
  if (!was || !is) return false;
  const left = await homeOf(after, was, old.name);
  return was === is || left === is || (left === undefined && !(await homeOf(before, is, current.name)));
}

async function isSameTarget(sides: Sides, old: Target, current: Target, isSameFile: boolean): Promise<boolean> {
  if (old.to === current.to || hasMoved(sides, old.to, current.to)) return true;
  const areInternal = isInternal(old.to) && isInternal(current.to);
  // Spelled the same, only an alias can have been re-pointed. Otherwise the code under test came, went or changed its extension.
  const isAlias = areInternal && !old.specifier.startsWith('.') && !testsOf(old.to).hasNoAliases;
  if (isSameFile && old.specifier === current.specifier && !isAlias) return true;
  return areInternal && isSameName(sides, old, current);
}

/** A path that a string may stand for, and the name that it takes from the module there. */
interface Reading {
  readonly path: string;
  readonly member: string;
}

const isRelative = (pointer: string): boolean => /^\.\.?\//.test(pointer);

function readingsOf(file: string, pointer: string): Reading[] {
  if (isRelative(pointer)) return [{ path: joinPath(folderOf(file), pointer), member: '' }];
  const roots = foldersAbove(file).flatMap((folder) => [folder, joinPath(folder, 'src')]);
  const names = testsOf(file).stepsOfPointer?.(pointer) ?? [pointer];
  return roots.flatMap((root) =>
    names.map((_, last) => ({
      path: joinPath(root, ...names.slice(0, last + 1)),
      member: names.slice(last + 1).join('.'),
    })),
  );
}

/** The same, with each path as the file that it names, since a pointer may leave out the extension. */
function filesAt({ snapshot }: TestCode, file: string, pointer: string): Reading[] {
  return readingsOf(file, pointer).flatMap(({ path, member }) =>
    withStemOf(snapshot, path).map((found) => ({ path: found, member })),
  );
}

function hasSamePointers(sides: Sides, old: GuardedPart, current: GuardedPart): boolean {
  return (old.pointers ?? []).every((text, index) => {
    const now = current.pointers?.[index] ?? '';
    if (text === now) return true;
    const isSamePlace = joinPath(folderOf(old.file), text) === joinPath(folderOf(current.file), now);
    if (old.file !== current.file && isRelative(text) && isSamePlace) return true;
    const arrivals = filesAt(sides.after, current.file, now);
    return filesAt(sides.before, old.file, text).some((from) =>
      arrivals.some((to) => from.member === to.member && hasMoved(sides, from.path, to.path)),
    );
  });
}

/** Whether two parts with the same tokens also lead to the same code and files. */
export async function leadsToSame(sides: Sides, old: GuardedPart, current: GuardedPart): Promise<boolean> {
  const [was = [], is = []] = [old.targets, current.targets];
  if (was.length !== is.length || !hasSamePointers(sides, old, current)) return false;
  const [earlier, linker] = [sides.before.linkerOf(old.file), sides.after.linkerOf(current.file)];
  if (earlier && linker) return was.every((link, at) => linker.continues(earlier, link as Link, is[at] as Link));
  for (const [index, target] of was.entries())
    if (!(await isSameTarget(sides, target, is[index] as Target, old.file === current.file))) return false;
  return true;
}
