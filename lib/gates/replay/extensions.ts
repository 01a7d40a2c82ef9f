import type { GuaranteeChange } from '../../guarantees/changes.ts';
import { observe } from '../../runs/observe.ts';
import { forMix } from '../../runs/replay/aside.ts';
import { pruned } from '../../runs/replay/prune.ts';
import { withTripwires } from '../../runs/replay/spoil.ts';
import { isFailure } from '../../runs/unnamed-tests.ts';
import { mendedTests } from './mended.ts';
import type { Outcome } from './old-tests.ts';
import type { Trial } from './trial.ts';

const functionsOf = ({ extension }: GuaranteeChange) => extension?.functions ?? [];

/**
 * Those of some tests that only share their set-up with a proved one: what it gained lies in functions that they never
 * call. One call leaves all of them in doubt, since its failure may be reported anywhere.
 */
async function bystandersAmong(
  { project, sides, successorOf }: Trial,
  tests: readonly GuaranteeChange[],
  proved: readonly GuaranteeChange[],
): Promise<GuaranteeChange[]> {
  const shared = proved.flatMap(functionsOf);
  const sharing = tests.filter(
    (each) =>
      each.extension?.isConfined &&
      functionsOf(each).every((own) => shared.some(({ file, start }) => file === own.file && start === own.start)),
  );
  const armed = sharing.length > 0 && (await withTripwires(project, sides.change.head, sharing.flatMap(functionsOf)));
  if (!armed) return [];
  const callers = proved.flatMap(({ behavior }) => successorOf(behavior).test ?? []);
  const successors = sharing.map(({ behavior }) => successorOf(behavior));
  const seen = await observe(forMix(project), await pruned(project, sides, armed, callers), successors, 'unseen');
  const isQuiet = [...seen.values()].every(({ verdict, report }) => verdict === 'passed' && !report?.some(isFailure));
  return isQuiet ? sharing : [];
}

/** The tests whose inputs only gained members, where runs show that the old promise holds and the new members count. */
export async function provedExtensions(
  trial: Trial,
  outcomes: ReadonlyMap<string, Outcome>,
): Promise<GuaranteeChange[]> {
  const extended = [...trial.read.values()].filter(({ verdict, extension }) => verdict === 'unknown' && extension);
  // Where the new code does not reach a test, its replay is its run at the base.
  const unreplayed = extended.filter(({ behavior, extension }) => !outcomes.has(behavior.id) && extension?.isInStep);
  const green = await trial.greenAtBase(unreplayed.map(({ behavior }) => behavior));
  const holding = extended.filter(
    ({ behavior }) => green.includes(behavior) || outcomes.get(behavior.id)?.kind === 'passed',
  );
  const red = await trial.redOnOldCode(
    holding.flatMap(({ behavior, extension }) => (extension?.isInStep ? [] : behavior)),
  );
  const proved = holding.flatMap((each): GuaranteeChange[] => {
    const failsBefore = red.includes(each.behavior);
    if (!each.extension?.isInStep && !failsBefore) return [];
    const proof = failsBefore ? 'the new test fails on the old code' : 'what was added is checked';
    return [{ ...each, verdict: 'stronger', evidence: `the old test still passes, and ${proof}` }];
  });
  const rest = holding.filter((each) => !proved.some(({ behavior }) => behavior === each.behavior));
  const evidence = 'it never calls the function whose values gained a member';
  const bystanders = await bystandersAmong(trial, rest, proved);
  const mended = await mendedTests(
    trial,
    extended.filter((each) => !holding.includes(each)),
  );
  return [...proved, ...mended, ...bystanders.map((each) => ({ ...each, verdict: 'same' as const, evidence }))].map(
    (each) => ({
      ...each,
      extension: undefined,
    }),
  );
}
