import { type Meaning, partsIn } from '../../../syntax/meaning.ts';
import type { GuardedPart } from '../../part.ts';
import { textOf } from '../alignment.ts';
import { type Comparison, compareMeanings } from '../compare-meanings.ts';
import { type Edit, isDoubt } from '../edit.ts';
import type { Inquiry } from '../inquiry.ts';
import { isHook, namesOf, roleOf, wordsOf } from '../part-names.ts';
import { simplest } from '../simplest.ts';
import { onlyChecks, withoutWrappers } from './loops.ts';
import type { Side } from './sources.ts';
import { bodyOf, withSteps } from './values.ts';
import { type WrittenOut, withPlainHelpers, writtenOut } from './write-out.ts';

export interface Likeness extends Comparison {
  /** What the old part was taken to mean. */
  readonly meaning: Meaning;
  /** The other parts whose code was read as that of the old part, and of the new. */
  readonly sources: readonly [readonly GuardedPart[], readonly GuardedPart[]];
  /** Those of them that nothing else uses, and of which there is no more to say. */
  readonly settled: readonly GuardedPart[];
}

const ALIKE: Edit = {
  verdict: 'equivalent',
  evidence: 'with its helpers, loops and tables written out, it has the same steps',
};
const MORE_CASES: Edit = { verdict: 'stronger', evidence: 'its steps are now one case of a table' };
const WRAPPED: Edit = { verdict: 'stronger', evidence: 'its steps stand within a further check' };

/** What an input gained is judged by a run, which must know where it stands. */
const isAlike = ({ edits }: Comparison): boolean => !edits.some((edit) => isDoubt(edit) || edit.verdict === 'extended');

const joined = (all: readonly Comparison[], ...more: Edit[]): Comparison => ({
  edits: [...all.flatMap(({ edits }) => edits), ...more],
  outer: new Map(all.flatMap(({ outer }) => [...outer])),
});

/** What a case does, whatever values it does that with. */
const deedsOf = (whole: Meaning): string[] =>
  partsIn(whole, ({ kind, parts }) => /^(call|patch|assign|mutation)$/.test(kind) && parts[0]?.kind !== 'literal').map(
    ({ kind, label, parts }) => `${kind} ${label} ${parts[0]?.label}`,
  );

function compareCases(inquiry: Inquiry, olds: readonly Meaning[], news: readonly Meaning[]): Comparison | undefined {
  const { around, reader, latest } = inquiry;
  function compare(old: Meaning, current: Meaning): Comparison | undefined {
    const asWritten = compareMeanings(old, current, around);
    if (isAlike(asWritten)) return asWritten;
    const asSimplest = reader && compareMeanings(simplest(old, reader), simplest(current, reader), around);
    if (asSimplest && isAlike(asSimplest)) return asSimplest;
    const bare = withoutWrappers(current);
    const asBare = textOf(bare) === textOf(current) ? undefined : compareMeanings(old, bare, around);
    return asBare && isAlike(asBare) ? joined([asBare], WRAPPED) : undefined;
  }
  const [[old], [first]] = [olds, news];
  if (!old || !first) return undefined;
  // Cases that change nothing are the steps of one test, if nothing runs between them.
  const asOne = (cases: readonly Meaning[]): Meaning | undefined => {
    const steps = cases.flatMap((each) => bodyOf(each)?.parts ?? []);
    const isApart = onlyChecks(steps) && !latest.parts.some(isHook) && cases.every((each) => each.parts.length === 1);
    return cases.length === 1 ? cases[0] : isApart ? withSteps(cases[0] as Meaning, steps) : undefined;
  };
  const rest = [...news];
  const found: Comparison[] = [];
  for (const each of olds) {
    const at = rest.findIndex((current) => {
      const comparison = compare(each, current);
      return comparison && found.push(comparison);
    });
    if (at === -1) break;
    rest.splice(at, 1);
  }
  // A new case that does something else may change what the old ones see.
  const usual = new Set(olds.flatMap(deedsOf));
  if (found.length === olds.length && rest.flatMap(deedsOf).every((deed) => usual.has(deed)))
    return joined(found, rest.length > 0 ? MORE_CASES : ALIKE);
  const [before, after] = (olds.length === 1) === (news.length === 1) ? [] : [asOne(olds), asOne(news)];
  const whole = before && after && compare(before, after);
  return whole && joined([whole], ALIKE);
}

/** A hook or a loop around the test is settled with it. So is a declaration that no other part names. */
function settledIn(part: GuardedPart, { sources }: WrittenOut, { parts, changed }: Side): GuardedPart[] {
  const others = new Set(
    parts.filter((each) => each !== part && !sources.includes(each) && roleOf(each) !== 'import').flatMap(wordsOf),
  );
  const isUnused = (source: GuardedPart): boolean =>
    roleOf(source) !== 'declaration' || !namesOf(source).some((name) => others.has(name));
  return sources.every(isUnused) ? sources.filter((source) => changed.includes(source)) : [];
}

/** Compares two parts that differ as they are written. Nothing, unless that shows the new one to be as strong. */
export function compareWrittenOut(
  inquiry: Inquiry,
  [was, before]: readonly [GuardedPart, Meaning],
  [heir, after]: readonly [GuardedPart, Meaning],
): Likeness | undefined {
  const { reader, removed, added, oldMeaning, newMeaning } = inquiry;
  if (!reader || roleOf(was) === 'suite') return undefined;
  const earlier = { parts: inquiry.old.parts, changed: removed, meaningOf: oldMeaning };
  const later = { parts: inquiry.latest.parts, changed: added, meaningOf: newMeaning };
  const [old, current] = [
    { ...earlier, other: later, reader },
    { ...later, other: earlier, reader },
  ];
  const [a, b] = [withPlainHelpers(was, before, old), withPlainHelpers(heir, after, current)];
  if (was.file === heir.file && a.sources.length + b.sources.length > 0) {
    const [meaning, written] = [...a.cases, ...b.cases] as [Meaning, Meaning];
    const plain = compareMeanings(meaning, written, inquiry.around);
    if (!plain.edits.some(isDoubt)) return { ...plain, meaning, sources: [a.sources, b.sources], settled: [] };
  }
  const [olds, news] = [writtenOut(was, before, old), writtenOut(heir, after, current)];
  const found = compareCases(inquiry, olds.cases, news.cases);
  const [first, second, third] = [...olds.cases, ...news.cases];
  if (first && second && !third) inquiry.writtenOut.set(heir, [first, second]);
  return (
    found && {
      ...found,
      meaning: { ...before, parts: olds.cases },
      sources: [olds.sources, news.sources],
      settled: [...settledIn(was, olds, old), ...settledIn(heir, news, current)],
    }
  );
}
