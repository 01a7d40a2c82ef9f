import { walk } from '../../base/walk.ts';
import { type Meaning, namesIn, partsIn } from '../../syntax/meaning.ts';
import type { GuardedPart } from '../part.ts';
import { type Inquiry, isHeir } from './inquiry.ts';
import { isHook, namedBy, wordsOf } from './part-names.ts';

/** The words that stand in the types of parameters, and nowhere else. */
function wordsOfHints(whole: Meaning | undefined): string[] {
  const inHints = (whole ? partsIn(whole, ({ isHint }) => !!isHint) : []).flatMap(({ parts }) =>
    parts.slice(1).flatMap(namesIn),
  );
  const others = whole && inHints.length > 0 ? namesIn(whole).filter((name) => !inHints.includes(name)) : [];
  return inHints.map(({ label }) => label).filter((word) => !others.some(({ label }) => label === word));
}

const isMemberOf = ({ node }: GuardedPart, { node: owner }: GuardedPart): boolean =>
  !!node && node.file === owner?.file && node.unit?.scope === owner.index;

/** Those of the added parts that a test stands on only because the type of a parameter names them. */
export function namedByHints(inquiry: Inquiry): GuardedPart[] {
  const { latest, added, newMeaning } = inquiry;
  const hinted = new Map(added.map((part) => [part, wordsOfHints(newMeaning(part.node))]));
  if ([...hinted.values()].every((words) => words.length === 0)) return [];
  const runsUnasked = (part: GuardedPart): boolean => isHook(part) && !added.some((owner) => isMemberOf(part, owner));
  const loose = added.filter((part) => !isHeir(inquiry, part) && !runsUnasked(part));
  const reached = (wordsIn: typeof wordsOf): Map<GuardedPart, unknown> =>
    walk(
      latest.parts.filter((part) => !loose.includes(part)),
      (user) => [...namedBy([user], loose, wordsIn), ...loose.filter((part) => isMemberOf(part, user))],
    );
  const needed = reached((part) => wordsOf(part).filter((word) => !hinted.get(part)?.includes(word)));
  return [...reached(wordsOf).keys()].filter((part) => !needed.has(part));
}
