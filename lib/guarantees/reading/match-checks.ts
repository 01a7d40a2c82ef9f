import { isConstant, type Meaning } from '../../syntax/meaning.ts';
import { type Alignment, ANY_EDITS, attempt, FIXED, INPUT, isSame, note, type Place } from './alignment.ts';
import { matchParts } from './match-values.ts';

export function matchCheck(state: Alignment, old: Meaning, current: Meaning): boolean {
  // More text in what must be absent, a longer list of what is allowed and a further option all ask for less.
  const mayGrow = !/\bnot\b/.test(old.label);
  const placeOf = (index: number): Place => {
    if (index === 0) return isConstant(old.parts[0] as Meaning) ? FIXED : INPUT;
    return index === 1 && mayGrow ? { endsTest: false, role: 'expected' } : FIXED;
  };
  if (isSame(state, { ...old, kind: 'other' }, { ...current, kind: 'other' })) return true;
  const isLooser = (): boolean =>
    attempt(state, () => state.around.tightens(current, old, (a, b) => isSame(state, b, a)));
  if (attempt(state, () => state.around.tightens(old, current, (a, b) => isSame(state, a, b))))
    return isLooser() || note(state, 'stronger', 'a check was tightened');
  if (isLooser()) return note(state, 'weaker', 'a check is looser');
  if (old.label === current.label && attempt(state, () => matchParts(state, old, current, placeOf), ANY_EDITS))
    return true;
  const [before, after] = [old.parts[0], current.parts[0]];
  return (
    !!before &&
    !!after &&
    before.label + before.kind !== 'literal' &&
    isSame(state, before, after) &&
    note(state, 'unknown', 'a check expects something else')
  );
}
