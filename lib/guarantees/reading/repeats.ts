import { calleeOf, holds, isConstant, type Meaning, partsIn } from '../../syntax/meaning.ts';
import { type Alignment, attempt, isSame, textOf } from './alignment.ts';
import type { Edit } from './edit.ts';
import { implies, isTruism } from './implied-checks.ts';

// A check that was taken out while one beside it asks the same, or more.

const NEEDLESS: Edit = { verdict: 'same', evidence: 'a check is gone that another one makes too' };
const IN_DOUBT: Edit = { verdict: 'unknown', evidence: 'a check that stood twice now stands once', loss: 'repeat' };

const IMPLIED: Edit = { verdict: 'unknown', evidence: 'a check is gone that follows from another', loss: 'repeat' };

const runsCode = (check: Meaning): boolean =>
  partsIn(check, ({ kind, isQuestion }) => kind === 'call' && !isQuestion).length > 0 || holds(check, 'function');

/** The function that a check calls with constants, if it does nothing else. */
function exampleOf({ parts }: Meaning): string | undefined {
  const [call, more] = parts.filter((part) => !isConstant(part));
  const args = call?.parts.slice(1) ?? [];
  return call && !more && args.length > 0 && args.every(isConstant) ? calleeOf(call) : undefined;
}

/** Whether a test only lists different examples of one function. */
function listsExamples(test: Meaning): boolean {
  const checks = partsIn(test, ({ kind }) => kind === 'check');
  const subjects = new Set(checks.map(exampleOf));
  return subjects.size === 1 && !subjects.has(undefined) && new Set(checks.map(textOf)).size > 2;
}

/** A test that counts how often something happens repeats a call on purpose. */
const counts = (test: Meaning): boolean =>
  partsIn(test, ({ kind, label }) => kind === 'assign' && /^(\+=|\+\+)/.test(label)).length > 0;

/**
 * `beside` are the checks that stand on either side of the gone one, the nearest first, each with its heir if it has one.
 * A call or a getter may answer otherwise the second time, which is how a cache is tested, so that is for mutants.
 */
export function judgeRepeat(
  state: Alignment,
  gone: Meaning,
  beside: readonly (readonly (readonly [old: Meaning, heir: Meaning | undefined])[])[],
): Edit | undefined {
  if (isTruism(state, gone)) return { verdict: 'same', evidence: 'a check is gone that could not fail' };
  if (runsCode(gone) && counts(state.oldWhole)) return undefined;
  const asksMore = (heir: Meaning): boolean =>
    attempt(state, () => state.around.tightens(gone, heir, (a, b) => isSame(state, a, b)));
  for (const side of beside)
    for (const [old, heir] of side) {
      if (heir && (isSame(state, gone, heir) || asksMore(heir))) {
        const mayDiffer = runsCode(gone) || (textOf(gone) === textOf(old) && holds(gone, 'member'));
        return mayDiffer && !listsExamples(state.oldWhole) ? IN_DOUBT : NEEDLESS;
      }
      if (heir && !runsCode(gone) && !runsCode(heir) && implies(state, heir, gone)) return IMPLIED;
      if (runsCode(old)) break;
    }
  return undefined;
}
