import type { Reference } from '../../../../schemas/code-references.ts';
import { groupBy } from '../../../base/collections.ts';
import { foldersAbove, nameOf } from '../../../base/paths.ts';
import { walk } from '../../../base/walk.ts';
import { languageOf } from '../../../languages/languages.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import type { Declaration } from './declarations.ts';

/** The declarations that a reference may mean. It is linked only if there is exactly one. */
export type Resolver = (reference: Reference) => Declaration[];

const wordsOf = (text: string): Set<string> => new Set(text.split(/\s+/));

/** What the languages and their platforms name, so that a page more likely means theirs. */
const COMMON =
  wordsOf(`--help --version Array Boolean Buffer Date Error Event Exception False File Function Headers JSON List
  Map Math None Number Object Path Promise Request Response Set String True Type URL Close Read Write add addEventListener
  append bind call catch close delete dict endsWith eval exec fetch filter find forEach format get has import includes indexOf
  init input int join json keys len list log main map next on open pop print push read replace require run set setTimeout
  split startsWith str test then toJSON toString type update valueOf values write`);
const PLATFORM = wordsOf('asyncio console document fmt fs globalThis http io os path process sys util window');
/** More than one word in one, which running text does not have. */
const COMPOUND = /[a-z\d][A-Z]|[A-Z]{2}[a-z]|[A-Za-z\d]_[A-Za-z\d]/;

export const lastPart = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
export const ownerOf = (name: string): string => name.slice(0, Math.max(name.lastIndexOf('.'), 0));

/** Whether a reference could be linked at all, whatever the project declares. */
export function isTelling({ name, form, isCalled }: Reference): boolean {
  const [last, holder] = [lastPart(name), ownerOf(name)];
  if (form !== 'code') return true;
  if (/^__\w+__$/.test(last) || PLATFORM.has(name.split('.')[0] as string)) return false;
  if (holder) return true;
  return !COMMON.has(last) && (!!isCalled || COMPOUND.test(last) || /^(--|[A-Z][a-z]{2})/.test(last));
}

/** `inheriting` are further classes, which serve only to follow inheritance. */
export function resolverOf(
  snapshot: Snapshot,
  declarations: readonly Declaration[],
  inheriting: readonly Declaration[] = [],
): Resolver {
  const byLastPart = groupBy(declarations, ({ name }) => lastPart(name));
  const classes = groupBy(
    [...declarations, ...inheriting].filter(({ kind }) => kind === 'class'),
    ({ name }) => name,
  );

  /** Whether some names lead to a file. A package may export what a module below it declares, so steps may be left out. */
  function isIn({ file, package: inPackage }: Declaration, steps: readonly string[], mayStartInside: boolean): boolean {
    if (steps.length === 0 || steps.join('.') === inPackage) return true;
    const path = file.replace(/\.\w+$/, '').split('/');
    const mark = languageOf(file)?.packageMark;
    const root =
      mark &&
      foldersAbove(file)
        .sort()
        .find((folder) => snapshot.files.has(`${folder}/${mark}`));
    if (root && !mayStartInside && path.lastIndexOf(nameOf(root)) < path.indexOf(steps[0] as string)) return false;
    let at = 0;
    return steps.every((step) => {
      at = path.indexOf(step, at) + 1;
      return at > 0;
    });
  }

  /** Those of a class itself, or else of the nearest classes above it. */
  function inheritedBy(owner: string, members: readonly Declaration[]): Declaration[] {
    const above = walk([owner], (name) => classes.get(name)?.flatMap(({ bases }) => bases ?? []) ?? []);
    const depthOf = ({ name }: Declaration): number => above.get(lastPart(ownerOf(name)))?.depth ?? Infinity;
    const nearest = members.reduce((least, each) => Math.min(least, depthOf(each)), Number.MAX_VALUE);
    return members.filter((each) => depthOf(each) === nearest);
  }

  function candidates(reference: Reference): Declaration[] {
    const { name, form, isCalled, isMember, module } = reference;
    const [last, steps] = [lastPart(name), ownerOf(name).split('.').filter(Boolean)];
    const named = (byLastPart.get(last) ?? []).filter(({ kind }) => !isCalled || kind !== 'type');
    const [members, free] = [named.filter((each) => ownerOf(each.name)), named.filter((each) => !ownerOf(each.name))];
    const holder = steps.at(-1);
    if (!holder) {
      if (form !== 'code') return isMember && members.length > 0 ? members : free;
      if (name.startsWith('.')) return members;
      if (isCalled || COMPOUND.test(last) || last.startsWith('--')) return named;
      return free.filter(({ kind }) => kind === 'class');
    }
    const isRelative = name.startsWith('.') || module !== undefined;
    const inModule = free.filter((each) => isIn(each, steps, isRelative));
    if (inModule.length > 0) return inModule;
    const inClass = inheritedBy(holder, members).filter((each) =>
      [each, ...(classes.get(holder) ?? [])].some((place) => isIn(place, steps.slice(0, -1), isRelative)),
    );
    if (inClass.length > 0 || form !== 'code' || steps.length > 1 || /^[A-Z]/.test(holder) || COMMON.has(last))
      return inClass;
    // The holder is a variable, whose class the text does not give.
    const alike = members.filter((each) => ownerOf(each.name).toLowerCase() === holder);
    return alike.length > 0 || !COMPOUND.test(last) ? alike : members;
  }

  return (reference) => {
    const found = isTelling(reference) ? candidates(reference) : [];
    if (found.length < 2 || reference.form === 'code') return found;
    // Of several, a cross-reference means the one in the current module, and then the one nearest to the package's top.
    const near = found.filter((each) => isIn(each, reference.module?.split('.') ?? [], true));
    const depthOf = ({ file }: Declaration): number => file.split('/').length;
    const isQualified = reference.module !== undefined || /^[a-z]\w*\./.test(reference.name);
    const top = near.reduce((least, each) => Math.min(least, depthOf(each)), Infinity);
    const isOneName = new Set(found.map(({ name }) => name)).size === 1;
    return isQualified && isOneName && near.length > 0 ? near.filter((each) => depthOf(each) === top) : found;
  };
}
