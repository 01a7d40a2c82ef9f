import { holds, type Meaning } from '../../syntax/meaning.ts';
import { type Alignment, FIXED, note, type Place } from './alignment.ts';
import { matchParts } from './match-values.ts';

const isSkip = ({ kind }: Meaning): boolean => kind === 'skip';

/** A test that has no step to run. */
function isEmpty(test: Meaning): boolean {
  const body = test.parts.at(-1);
  return body?.kind === 'function' && body.parts.at(-1)?.parts.length === 0;
}

/** Whether a test that was skipped and empty has been given steps. */
export const isFilledIn = (old: Meaning | undefined, current: Meaning | undefined): boolean =>
  old?.kind === 'test' && old.parts.some(isSkip) && isEmpty(old) && !!current && !isEmpty(current);

function gainsSkip(old: Meaning, current: Meaning): boolean {
  const skips = (option: Meaning): boolean => holds(option, 'skip');
  return (
    current.parts.slice(0, -1).some((option) => option.kind !== 'rows' && skips(option)) &&
    !old.parts.slice(0, -1).some(skips)
  );
}

/** Its options decide how it is judged, so they may gain nothing. */
const hasSameOptions = (state: Alignment, old: Meaning, current: Meaning): boolean =>
  old.label === current.label &&
  old.parts.length === current.parts.length &&
  old.parts.slice(0, -1).every((part, at) => state.match(part, current.parts[at] as Meaning, FIXED));

export function matchTest(state: Alignment, old: Meaning, current: Meaning, place: Place): boolean {
  if (gainsSkip(old, current)) return note(state, 'weaker', 'it is skipped, retried or expected to fail');
  const endsTest = place.endsTest || state.wholeTests.has(old);
  if (old.parts.some(isSkip) && !current.parts.some(isSkip)) {
    const unskipped = { ...old, parts: old.parts.filter((part) => !isSkip(part)) };
    return (
      state.match(unskipped, current, { ...place, endsTest }) &&
      note(state, 'stronger', 'it is no longer skipped or excused')
    );
  }
  if (!hasSameOptions(state, old, current)) return false;
  const [before, after] = [old.parts.at(-1), current.parts.at(-1)];
  if (!before || !after) return true;
  const inside: Place = { endsTest: endsTest || /^(alone|spec)$/.test(old.label), role: 'input' };
  return before.kind === 'function' && after.kind === 'function'
    ? before.label === after.label && matchParts(state, before, after, () => inside)
    : state.match(before, after, inside);
}
