import type { GuaranteeChange } from '../../guarantees/changes.ts';
import { observe } from '../../runs/observe.ts';
import { forMix } from '../../runs/replay/aside.ts';
import { crossed } from '../../runs/replay/sides.ts';
import type { Outcome } from './old-tests.ts';
import type { Trial } from './trial.ts';

/** The tests whose inputs only gained members, where runs show that the old promise holds and the new members count. */
export async function provedExtensions(
  trial: Trial,
  outcomes: ReadonlyMap<string, Outcome>,
): Promise<GuaranteeChange[]> {
  const { project, sides, read, successorOf } = trial;
  const extended = [...read.values()].filter(({ verdict, extension }) => verdict === 'unknown' && extension);
  // Where the new code does not reach a test, its replay is its run at the base.
  const unreplayed = extended.filter(({ behavior, extension }) => !outcomes.has(behavior.id) && extension?.isInStep);
  const green = await trial.greenAtBase(unreplayed.map(({ behavior }) => behavior));
  const holding = extended.filter(
    ({ behavior }) => green.includes(behavior) || outcomes.get(behavior.id)?.kind === 'passed',
  );
  const open = holding.filter(({ extension }) => !extension?.isInStep).map(({ behavior }) => successorOf(behavior));
  const onOldCode =
    open.length > 0 ? await observe(forMix(project), await crossed(project, sides, 'base'), open, 'unseen') : undefined;
  return holding.flatMap((each) => {
    // A file that does not load on the old code says nothing of this test.
    const failsBefore = onOldCode?.get(successorOf(each.behavior))?.own?.some(({ outcome }) => outcome === 'failed');
    if (!each.extension?.isInStep && !failsBefore) return [];
    const proof = failsBefore ? 'the new test fails on the old code' : 'what was added is checked';
    return [
      { ...each, verdict: 'stronger', extension: undefined, evidence: `the old test still passes, and ${proof}` },
    ];
  });
}
