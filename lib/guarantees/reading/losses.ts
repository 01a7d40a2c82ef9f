import { holds, type Meaning, namesIn, partsIn } from '../../syntax/meaning.ts';
import { type Alignment, ANY_EDITS, attempt, isSame, note, type Place } from './alignment.ts';
import type { Edit } from './edit.ts';
import { onlyExcuses } from './excuses.ts';
import { standsElsewhere } from './moved-checks.ts';

const CHECK_GONE: Edit = { verdict: 'weaker', evidence: 'a check is gone', loss: 'check' };

/** Whether a branch only tells the rows of a new table apart, and has a check for each. Tests are merged that way. */
function sortsRows({ oldWhole, newWhole, values, assigned, around }: Alignment, { kind, parts }: Meaning): boolean {
  const [condition, ...arms] = parts;
  if (kind !== 'branch' || !condition || arms.length < 2 || !arms.every((arm) => holds(arm, 'check'))) return false;
  const isTabled = (['rows', 'loop'] as const).some((table) => holds(newWhole, table) && !holds(oldWhole, table));
  const isColumn = ({ binding, label }: Meaning): boolean =>
    binding ? isTabled && !values.has(binding) && !assigned.has(binding) : around.isColumn(label);
  const names = namesIn(condition);
  return names.length > 0 && names.every(isColumn) && !holds(condition, 'call');
}

/** Whether one of a test's own steps does nothing but leave it early. */
function onlyLeaves({ oldWhole }: Alignment, step: Meaning): boolean {
  const body = oldWhole.kind === 'test' ? oldWhole.parts.at(-1) : undefined;
  const isOwn = (body?.kind === 'function' ? body.parts[1] : body)?.parts.includes(step);
  const leaves = ({ kind, label, parts }: Meaning): boolean =>
    kind === 'skip' || (kind === 'exit' && label === 'return' && parts.length === 0);
  return !!isOwn && onlyExcuses(step, leaves);
}

/** Why an old step has no equal, going by the new steps that stand where it did. */
export function explainLoss(
  state: Alignment,
  step: Meaning,
  inPlace: readonly Meaning[],
  place: Place,
): Meaning | undefined {
  if (inPlace.length === 0 && onlyLeaves(state, step)) {
    note(state, 'stronger', 'a way to leave early was taken out');
    return undefined;
  }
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
  else if (wrapper && sortsRows(state, wrapper)) note(state, 'unknown', `${what} now serves some rows of a table`);
  else if (wrapper)
    note(
      state,
      'weaker',
      wrapper.kind === 'branch' ? `${what} was made conditional` : `the failure of ${what} can be caught`,
    );
  else if (inPlace.length > 0) note(state, 'unknown', `${what} was rewritten`);
  else if (step.kind === 'test') note(state, 'weaker', `${what} is gone`);
  else if (standsElsewhere(state, step)) note(state, 'unknown', 'a check was moved, or merged with another');
  else state.edits.push(CHECK_GONE);
  return undefined;
}
