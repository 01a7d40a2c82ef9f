import { isInternal } from '../../graph/contract.ts';
import { extensionOf, folderOf, joinPath } from '../../paths.ts';
import type { GuardedPart, Target } from './part.ts';
import type { TestCode } from './test-code.ts';

// Code may move without changing a guarantee. These functions tell a path that followed a move from one that was re-pointed.

export interface Sides {
  readonly before: TestCode;
  readonly after: TestCode;
}

function has({ snapshot }: TestCode, path: string): boolean {
  if (!path.endsWith('/')) return snapshot.files.has(path);
  return [...snapshot.files.keys()].some((file) => `${folderOf(file)}/` === path && extensionOf(file) === '.go');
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
  const isAlias = areInternal && !old.specifier.startsWith('.') && extensionOf(old.to) !== '.py';
  if (isSameFile && old.specifier === current.specifier && !isAlias) return true;
  return areInternal && isSameName(sides, old, current);
}

function hasSamePaths(sides: Sides, old: GuardedPart, current: GuardedPart): boolean {
  return (old.relativePaths ?? []).every((text, index) => {
    const now = current.relativePaths?.[index] ?? '';
    const [from, to] = [joinPath(folderOf(old.file), text), joinPath(folderOf(current.file), now)];
    return text === now || (old.file !== current.file && from === to) || hasMoved(sides, from, to);
  });
}

/** Whether two parts with the same tokens also lead to the same code and files. */
export async function leadsToSame(sides: Sides, old: GuardedPart, current: GuardedPart): Promise<boolean> {
  const [was = [], is = []] = [old.targets, current.targets];
  if (was.length !== is.length || !hasSamePaths(sides, old, current)) return false;
  for (const [index, target] of was.entries())
    if (!(await isSameTarget(sides, target, is[index] as Target, old.file === current.file))) return false;
  return true;
}
