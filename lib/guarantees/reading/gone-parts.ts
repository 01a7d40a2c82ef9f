import { perObject } from '../../base/collections.ts';
import { holds, type Meaning, partsIn, steps } from '../../syntax/meaning.ts';
import type { GuardedPart } from '../part.ts';
import { UNCHANGED } from './edit.ts';
import { onlySkips } from './excuses.ts';
import { isNamed } from './heirs.ts';
import { type Explained, type Inquiry, isHeir, isOpen } from './inquiry.ts';
import { namedBy, namesOf, roleOf, usesOf, wordsOf } from './part-names.ts';

const isWord = ({ kind, binding }: Meaning): boolean => (kind === 'name' && !binding) || kind === 'member';
const wordLister = (enters?: (part: Meaning) => boolean) =>
  perObject((whole: Meaning) => [...new Set(partsIn(whole, isWord, enters).map(({ label }) => label))]);
const [allWords, wordsBesideSkips] = [wordLister(), wordLister(({ kind }) => kind !== 'skip')];
const hasSkip = perObject((whole: Meaning) => holds(whole, 'skip'));

/** The words that the old parts which live on need as they run, and not only for types or messages. */
function runTimeWords({ old, removed, heirs, compared, newMeaning }: Inquiry): Set<string> {
  const kept = old.parts.filter((part) => !removed.includes(part));
  return new Set([
    ...kept.flatMap(wordsOf),
    ...[...heirs].flatMap(([part, heir]) => {
      const [before, after] = [compared.get(part), roleOf(heir) === 'import' ? undefined : newMeaning(heir.node)];
      if (!before) return wordsOf(part);
      return after && !hasSkip(after) ? wordsBesideSkips(before) : allWords(before);
    }),
  ]);
}

const isRespelled = (inquiry: Inquiry, part: GuardedPart): boolean =>
  !!inquiry.reader?.givesOrigins &&
  roleOf(part) === 'import' &&
  !inquiry.latest.parts
    .filter((each) => each.file === part.file || isHeir(inquiry, each))
    .flatMap(usesOf)
    .some((use) => namesOf(part).some((name) => name === '*' || name.split('.')[0] === use.split('.')[0]));

/** Whether a part checks something as it stands, or has tests run more often. */
function promises(inquiry: Inquiry, part: GuardedPart, whole: Meaning): boolean {
  const { added, newMeaning } = inquiry;
  // A table may take the place of a loop around the test.
  if (roleOf(part) === 'suite')
    return (
      holds(whole, 'check') ||
      (holds(whole, 'rows', 'loop') && !added.some(({ node }) => holds(newMeaning(node) ?? steps([]), 'rows', 'loop')))
    );
  // The test in a wrapper only passes on a title and a callback.
  const isWrapper = roleOf(part) === 'test' && !!part.node?.unit?.titleParts;
  // What a condition only defines, as a back-port does, is called from elsewhere, if at all.
  const isDefinition = ({ kind, parts: [, value] }: Meaning): boolean =>
    whole.kind === 'branch' && /^(declare|assign)$/.test(kind) && value?.kind === 'function';
  const asks = ({ kind }: Meaning): boolean => kind === 'check' || (kind === 'test' && !isWrapper);
  return !isNamed(inquiry, part) && partsIn(whole, asks, (each) => !isDefinition(each)).length > 0;
}

function judgeGonePart(inquiry: Inquiry, part: GuardedPart, isUnneeded: boolean): Explained {
  const { old, latest, oldMeaning } = inquiry;
  const heir = part.node
    ? undefined
    : latest.parts.find(
        (each) =>
          each.what === part.what && each.file === part.file && !old.parts.some(({ digest }) => digest === each.digest),
      );
  const sides = { old: part, current: heir };
  if (isUnneeded && !part.node?.unit?.stepPatterns) return { ...UNCHANGED, ...sides };
  const meaning = oldMeaning(part.node);
  const isCheck = part.node ? !!meaning && promises(inquiry, part, meaning) : !heir && !!part.content;
  return isCheck
    ? { verdict: 'weaker', evidence: `${part.what} is gone`, ...sides }
    : { verdict: 'unknown', evidence: `${part.what} ${heir ? 'was edited' : 'is gone or replaced'}`, ...sides };
}

/** A part that was taken out whole is free only if no old step needs it. */
export function judgeGoneParts(inquiry: Inquiry): Explained[] {
  const { removed, oldMeaning } = inquiry;
  const gone = removed.filter((part) => isOpen(inquiry, part));
  const runTime = runTimeWords(inquiry);
  const liftedSkips = gone.filter((part) => onlySkips(part, oldMeaning(part.node)));
  const unneeded = namedBy(
    [...inquiry.explained.flatMap(({ old }) => old ?? []), ...liftedSkips],
    gone.filter(
      (part) => isRespelled(inquiry, part) || !namesOf(part).some((name) => runTime.has(name.split('.')[0] as string)),
    ),
  );
  return [
    ...liftedSkips.map((old): Explained => ({ verdict: 'stronger', evidence: 'a skip was taken off', old })),
    ...gone
      .filter((part) => !liftedSkips.includes(part))
      .map((part) => judgeGonePart(inquiry, part, unneeded.has(part))),
  ];
}
