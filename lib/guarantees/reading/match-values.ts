import { gained } from '../../base/collections.ts';
import { isConstant, type Meaning } from '../../syntax/meaning.ts';
import { type Alignment, ANY_EDITS, attempt, FIXED, isSame, isUnread, note, type Place, textOf } from './alignment.ts';
import { isFalsy, standInFor } from './match-names.ts';
import { VERSION } from './releases.ts';

/** The old parts in their order, with none between them but those that `isExtra` allows. */
export function matchParts(
  state: Alignment,
  old: Meaning,
  current: Meaning,
  placeOf: (index: number) => Place,
  isExtra?: (part: Meaning, next: Meaning | undefined) => boolean,
): boolean {
  let index = 0;
  for (const part of current.parts) {
    const next = old.parts[index];
    const fits =
      next &&
      (isExtra
        ? attempt(state, () => state.match(next, part, placeOf(index)), ANY_EDITS)
        : state.match(next, part, placeOf(index)));
    if (fits) index++;
    else if (!isExtra?.(part, next)) return false;
  }
  return index === old.parts.length;
}

const spreadsNothing = (state: Alignment, part: Meaning): boolean => {
  const [only] = part.kind === 'other' && /spread|splat/i.test(part.label) ? part.parts : [];
  const value = only?.kind === 'name' ? standInFor(state, only) : undefined;
  return !!value && value.parts.length === 0 && (value.kind !== 'literal' || isFalsy(value));
};

/** These copy what they are given, so that it makes no difference whether it is shared. */
const SERIALIZES = /^(json|stringify)$/;

/** `json({ a: all.a })` became `json(all)`, which has that member and perhaps more. */
function isWidened(state: Alignment, old: Meaning, current: Meaning): boolean {
  const [[callee, picked], [newCallee, whole]] = [old.parts, current.parts];
  if (old.parts.length !== 2 || current.parts.length !== 2 || !callee || !newCallee || !whole) return false;
  if (!SERIALIZES.test(callee.label) || picked?.kind !== 'record' || picked.parts.length === 0) return false;
  const isTaken = ({ kind, label, parts: [value] }: Meaning): boolean =>
    kind === 'named' &&
    value?.kind === 'member' &&
    value.label === label &&
    isSame(state, value.parts[0] as Meaning, whole);
  return attempt(state, () => isSame(state, callee, newCallee) && picked.parts.every(isTaken));
}

/** Keywords are put in the order of their names, which a rename upsets. */
function inOldOrder({ manner, around }: Alignment, old: Meaning, current: Meaning): Meaning {
  if (!manner.mayRename || old.kind !== 'call' || old.parts.length !== current.parts.length) return current;
  const labelsOf = ({ parts }: Meaning): string[] =>
    parts.flatMap(({ kind, label }) => (kind === 'named' ? label : []));
  const [[gone, another], [come]] = [
    gained(labelsOf(current), labelsOf(old)),
    gained(labelsOf(old), labelsOf(current)),
  ];
  if (!gone || !come || another || !around.mayBeRenamed(gone, come, 'member')) return current;
  const placeOf = ({ kind, label }: Meaning): number =>
    kind === 'named' ? labelsOf(old).indexOf(label === come ? gone : label) : -1;
  return { ...current, parts: current.parts.toSorted((a, b) => placeOf(a) - placeOf(b)) };
}

export function matchValue(state: Alignment, old: Meaning, written: Meaning, place: Place): boolean {
  const [{ role }, current] = [place, inOldOrder(state, old, written)];
  if (role === 'input' && old.kind === 'call' && isWidened(state, old, current))
    return note(state, 'extended', 'an input gained a member', { text: '', isExpected: false });
  const isCall = old.kind === 'call' || old.kind === 'mutation';
  const keys = new Set(old.parts.flatMap(({ kind, label }) => (kind === 'named' ? label : [])));
  const isExtra = (part: Meaning, next: Meaning | undefined): boolean => {
    if (spreadsNothing(state, part)) return true;
    const isNewKey =
      part.kind === 'named' &&
      !keys.has(part.label) &&
      old.parts.every((each, at) => each.kind === 'named' || (at === 0 && isCall) || !next);
    const isLastItem = !next && old.kind !== 'record' && part.kind !== 'named';
    if (role === 'fixed' || !(isNewKey || isLastItem) || !isConstant(part)) return false;
    // A further argument in what is expected is as likely a tolerance.
    if (role === 'expected' && isCall) return false;
    const text = part.kind === 'named' ? part.label : textOf(part);
    return note(state, 'extended', 'an input gained a member', { text, isExpected: role === 'expected' });
  };
  const inner = { endsTest: false, role: role === 'expected' && isCall ? 'fixed' : role } as const;
  return matchParts(state, old, current, () => inner, current.parts.length > old.parts.length ? isExtra : undefined);
}

export function matchLiteral(state: Alignment, { label }: Meaning, current: Meaning, { role }: Place): boolean {
  if (label === current.label) return true;
  const [[was], [is]] = [label.match(VERSION) ?? [], current.label.match(VERSION) ?? []];
  const followsRelease = was && is && role !== 'input' && label.replaceAll(was, is) === current.label;
  if (followsRelease && state.around.mayBeRenamed(was, is, 'name')) return true;
  const isLonger = role === 'expected' && label.length > 1 && label[0] === '"' && current.label.startsWith(label);
  return (
    isLonger &&
    note(state, 'extended', 'an expected text grew', { text: current.label.slice(label.length), isExpected: true })
  );
}

export function matchParameters(state: Alignment, old: Meaning, current: Meaning, place: Place): boolean {
  const isSpare = (parameter: Meaning): boolean =>
    current.parts.length <= state.around.maxSpareParameters && isUnread(parameter, state.newWhole);
  const isExtra = (parameter: Meaning, next: Meaning | undefined): boolean => {
    const {
      kind,
      parts: [name, value],
    } = parameter;
    if (next) return false;
    if (isSpare(parameter)) return true;
    // A runner hands a test what it asks for, and a callback may be given more than it used to take.
    if (!state.helpers.has(old)) return place.endsTest && (kind === 'name' || kind === 'optional');
    return kind === 'optional' && !!name?.binding && !!value && !!state.standIns.set(name.binding, value);
  };
  return matchParts(state, old, current, () => FIXED, isExtra);
}
