import type { Reference } from '../../../../schemas/code-references.ts';
import { groupBy, memoize } from '../../../base/collections.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import type { Declaration, Declarations } from './declarations.ts';
import { lastPart, ownerOf, type Resolver, resolverOf } from './resolve.ts';

/** What has become of a declaration that a section names. `file` is where it is, or last was. */
export type NameChange = { readonly file: string; readonly name: string } & (
  | { readonly change: 'removed' }
  | { readonly change: 'renamed'; readonly to: string }
  | { readonly change: 'signature'; readonly from: string; readonly to: string }
);

/** A project's declarations at one moment. */
export interface Names extends Declarations {
  readonly resolve: Resolver;
  declaredIn(file: string): readonly Declaration[];
}

export function namesOf(snapshot: Snapshot, declarations: Declarations, inheriting?: readonly Declaration[]): Names {
  const byFile = groupBy(declarations.all, ({ file }) => file);
  const resolve = memoize(resolverOf(snapshot, declarations.all, inheriting));
  return { ...declarations, resolve, declaredIn: (file) => byFile.get(file) ?? [] };
}

const signatureOf = ({ parameters }: Declaration): string => `(${parameters?.join(', ') ?? ''})`;

/** The new name, where that is plain: only one has the same content, or one name went as one like it came. */
function successorOf(old: Declaration, before: Names, now: Names): Declaration | undefined {
  const onlyIn = (one: Names, other: Names): Declaration[] => {
    const known = new Set(other.declaredIn(old.file).map(({ name }) => name));
    return one.declaredIn(old.file).filter(({ name, kind }) => kind === old.kind && !known.has(name));
  };
  const isSibling = ({ name }: Declaration): boolean => ownerOf(name) === ownerOf(old.name);
  const [added, lost] = [onlyIn(now, before), onlyIn(before, now)];
  const hasContent = ({ content }: Declaration): boolean => content !== undefined && content === old.content;
  const same = added.filter(
    (each) => hasContent(each) && (isSibling(each) || lastPart(each.name) === lastPart(old.name)),
  );
  if (same.length === 1 && lost.filter(hasContent).length === 1) return same[0];
  const [only, ...others] = added.filter(isSibling);
  const isSwap = only && others.length === 0 && lost.filter(isSibling).length === 1;
  return isSwap && old.parameters?.length && signatureOf(only) === signatureOf(old) ? only : undefined;
}

/** Whether a page depends on the parameters of what it names. A class is mostly named as a type, and not to be made. */
export function showsSignature({ form, isCalled }: Reference, { kind }: Declaration): boolean {
  return form !== 'generated' && (kind === 'function' || (kind === 'class' && !!isCalled));
}

function changeOf(reference: Reference, before: Names, now: Names): NameChange[] {
  const [old, ...rivals] = before.resolve(reference);
  if (!old || rivals.length > 0 || now.unread.includes(old.file)) return [];
  const { file, name } = old;
  const found = now.resolve(reference);
  const current =
    now.declaredIn(file).find((each) => each.name === name) ?? (found.length === 1 ? found[0] : undefined);
  if (current) {
    const [from, to] = [signatureOf(old), signatureOf(current)];
    const isComparable = showsSignature(reference, old) && old.parameters && current.parameters;
    const differs = (old.binding ?? from) !== (current.binding ?? to);
    return isComparable && differs ? [{ file: current.file, name: current.name, change: 'signature', from, to }] : [];
  }
  if (found.length > 0) return [];
  const successor = successorOf(old, before, now);
  return [successor ? { file, name, change: 'renamed', to: successor.name } : { file, name, change: 'removed' }];
}

/** What has become of the declarations that some references once meant, the lost ones first. */
export function changesOf(references: readonly Reference[], before: Names, now: Names): NameChange[] {
  const changes = references.flatMap((reference) => changeOf(reference, before, now));
  return [...new Map(changes.map((each) => [`${each.file} ${each.name}`, each])).values()].sort(
    (a, b) => Number(a.change === 'signature') - Number(b.change === 'signature'),
  );
}

function describeNameChange(each: NameChange): string {
  if (each.change === 'removed') return `${each.name} is gone`;
  if (each.change === 'renamed') return `${each.name} was renamed to ${each.to}`;
  return `${each.name} now takes ${each.to}, not ${each.from}`;
}

const MAX_DESCRIBED = 3;

export function describeNameChanges(changes: readonly NameChange[]): string {
  const more = changes.length > MAX_DESCRIBED ? [`and ${changes.length - MAX_DESCRIBED} more`] : [];
  return [...changes.slice(0, MAX_DESCRIBED).map(describeNameChange), ...more].join('; ');
}
