import type { Kind, Meaning } from '../../syntax/meaning.ts';
import { type Alignment, FIXED, isUnread, type Place } from './alignment.ts';
import { matchCheck } from './match-checks.ts';
import { matchNames, standInFor } from './match-names.ts';
import { matchRow, matchRows } from './match-rows.ts';
import { matchSteps } from './match-steps.ts';
import { matchTest } from './match-tests.ts';
import { matchLiteral, matchParameters, matchParts, matchValue } from './match-values.ts';
import { isNewField } from './writes.ts';

type Matcher = (state: Alignment, old: Meaning, current: Meaning, place: Place) => boolean;

/** These judge a change of label themselves. */
const WITH_ANY_LABEL: Partial<Record<Kind, Matcher>> = { check: matchCheck, literal: matchLiteral, test: matchTest };
const WITH_SAME_LABEL: Partial<Record<Kind, Matcher>> = {
  steps: matchSteps,
  rows: matchRows,
  row: matchRow,
  call: matchValue,
  mutation: matchValue,
  record: matchValue,
  list: matchValue,
  parameters: matchParameters,
  function: matchFunction,
};
/** What stands in one of these is an input, or is expected, if the whole is. */
const PASSES_ON_ROLE = /^(named|member|declare|assign|other|function|route|exit|block)$/;

function matchPlain(state: Alignment, old: Meaning, current: Meaning, place: Place): boolean {
  const role = PASSES_ON_ROLE.test(old.kind) ? place.role : 'fixed';
  const endsTest = old.kind === 'block' && place.endsTest;
  return matchParts(state, old, current, (index) => ({ endsTest: endsTest && index === old.parts.length - 1, role }));
}

function matchFunction(state: Alignment, old: Meaning, current: Meaning, place: Place): boolean {
  const { edits } = state;
  const mark = edits.length;
  const fits = matchPlain(state, old, current, place);
  edits.push(...edits.splice(mark).map((edit) => ({ ...edit, within: edit.within ?? current.start })));
  return fits;
}

/** A call is the same step whether or not a variable that no old step reads keeps its result. */
function matchKeptResult(state: Alignment, old: Meaning, current: Meaning, place: Place): boolean {
  if (old.kind === 'call' && current.kind === 'assign' && current.label === '=') {
    const [target, result] = current.parts as [Meaning, Meaning | undefined];
    return isNewField(target, state.around) && result?.kind === 'call' && state.match(old, result, place);
  }
  const [name, value, more] = [old, current].find(({ kind }) => kind === 'declare')?.parts ?? [];
  if (!name?.binding || value?.kind !== 'call' || more) return false;
  if (old.kind === 'call') return state.match(old, value, place);
  return current.kind === 'call' && isUnread(name, state.oldWhole) && state.match(value, current, place);
}

const isHelperCheck = ({ kind, label }: Meaning): boolean => kind === 'check' && label === 'helper';

/** Whether one part can be the other, edited. Each kind of part has its own way to tell. */
export function match(state: Alignment, old: Meaning, current: Meaning, place: Place): boolean {
  if (old.origin && old.origin === current.origin) return true;
  // Nothing else compares an import that stands inside the unit.
  if ((old.origin && old.binding) || (current.origin && current.binding)) return false;
  // A type that a parameter gains takes nothing from a test, and the replay shows if the test needed it.
  if (current.isHint && !old.isHint) return state.match(old, current.parts[0] as Meaning, place);
  if (current.kind === 'name') {
    if (old.kind === 'name' && matchNames(state, old, current)) return true;
    const value = standInFor(state, current);
    return !!value && state.match(old, value, place);
  }
  // A helper is known for a check by its own name, and not as a member of its module.
  if (old.kind === 'call' && isHelperCheck(current)) return state.match(old, current.parts.at(-1) as Meaning, FIXED);
  if (current.kind === 'call' && isHelperCheck(old)) return state.match(old.parts.at(-1) as Meaning, current, FIXED);
  if (old.kind !== current.kind) return matchKeptResult(state, old, current, place);
  const { kind, label } = old;

  const matcher = WITH_ANY_LABEL[kind];
  if (matcher) return matcher(state, old, current, place);
  // An option may be named after the function that it takes.
  const isMember = kind === 'member' || (kind === 'named' && place.role === 'input');
  const isRenamed =
    state.manner.mayRename &&
    isMember &&
    label !== current.label &&
    state.around.mayBeRenamed(label, current.label, 'member');
  return (label === current.label || isRenamed) && (WITH_SAME_LABEL[kind] ?? matchPlain)(state, old, current, place);
}
