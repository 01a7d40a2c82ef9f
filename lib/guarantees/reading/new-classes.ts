import { type Meaning, partsIn, rootOf } from '../../syntax/meaning.ts';
import type { GuardedPart } from '../part.ts';
import type { Inquiry } from './inquiry.ts';
import { namesOf, roleOf, wordsOf } from './part-names.ts';

/** Whether code patches or skips, or writes to more than its own variables and its instance. */
const reachesOut = (whole: Meaning): boolean =>
  partsIn(whole, ({ kind, parts: [target] }) => {
    const name = kind === 'assign' || kind === 'mutation' ? rootOf(target) : undefined;
    return kind === 'patch' || kind === 'skip' || (!!name && !name.binding && name.label !== 'self');
  }).length > 0;

/**
 * The members of the new classes that hold no test and that steps name, where a language lists those as parts. Each
 * comes with whether it keeps to itself, since a step that makes an instance runs some that it does not name.
 */
export function membersOfNewClasses(
  { latest, added, newMeaning }: Inquiry,
  isOld: (name: string) => boolean,
): Map<GuardedPart, boolean> {
  const named = new Set(latest.parts.filter((part) => roleOf(part) !== 'suite').flatMap(wordsOf));
  const owners = added.filter(
    (part) => roleOf(part) === 'suite' && namesOf(part).some((name) => named.has(name) && !isOld(name)),
  );
  const members = owners.flatMap(({ file, node }) => {
    const own = latest.parts.filter((part) => part.file === file && part.node?.unit?.scope === node?.index);
    return own.some((part) => /^(test|suite)$/.test(roleOf(part) ?? '')) ? [] : own;
  });
  const keepsToItself = (whole: Meaning | undefined): boolean => !!whole && !reachesOut(whole);
  return new Map(members.map((part) => [part, keepsToItself(newMeaning(part.node))]));
}
