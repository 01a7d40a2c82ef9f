import { holds, type Meaning, partsIn } from '../../syntax/meaning.ts';
import { type Alignment, ANY_EDITS, attempt, isSame, note, type Place } from './alignment.ts';

export const CHECK_GONE = 'a check is gone';

/** Why an old step has no equal, going by the new steps that stand where it did. */
export function explainLoss(
  state: Alignment,
  step: Meaning,
  inPlace: readonly Meaning[],
  place: Place,
): Meaning | undefined {
  const heir = inPlace.find((each) => attempt(state, () => state.match(step, each, place), ANY_EDITS));
  if (heir) return heir;
  const what = step.kind === 'test' ? 'a case' : 'a check';
  const wraps = (part: Meaning): boolean =>
    partsIn(part, ({ kind }) => kind === 'steps').some(({ parts }) => parts.some((each) => isSame(state, step, each)));
  const wrapper = inPlace
    .flatMap((each) => partsIn(each, ({ kind }) => kind === 'branch' || kind === 'attempt'))
    .find(wraps);
  if (!holds(step, 'check', 'test') && partsIn(step, ({ isOfChecker }) => !!isOfChecker).length === 0)
    note(state, 'unknown', inPlace.length > 0 ? 'a step was rewritten' : 'a step is gone');
  else if (wrapper)
    note(
      state,
      'weaker',
      wrapper.kind === 'branch' ? `${what} was made conditional` : `the failure of ${what} can be caught`,
    );
  else if (inPlace.length === 0) note(state, 'weaker', step.kind === 'test' ? `${what} is gone` : CHECK_GONE);
  else note(state, 'unknown', `${what} was rewritten`);
  return undefined;
}
