import { bodyReader } from './bodies.ts';
import type { GuaranteeChange } from './changes.ts';
import { followerBetween } from './follow.ts';
import type { GuaranteeReader } from './guarantee.ts';

/**
 * The same change as a weakening, if it makes its test a copy of one beside it. Whatever set the two apart is then tried
 * no more, which mutants show only where the code has a branch for it.
 */
export async function asCopy(
  { before, after }: Readonly<Record<'before' | 'after', GuaranteeReader>>,
  change: GuaranteeChange,
): Promise<GuaranteeChange | undefined> {
  const follower = await followerBetween(after.code.project, before.code.snapshot, after.code.snapshot);
  const { tests: [test, namesake] = [], successors: [heir] = [] } =
    (change.behavior.test && follower.follow(change.behavior.test)) ?? {};
  if (!test || !heir || namesake || heir.via.length > 0) return undefined;
  const beside = follower.after
    .testsIn(heir.file)
    .filter(
      (each) => each.key !== heir.key && each.via.length === 0 && each.node.unit?.scope === heir.node.unit?.scope,
    );
  const [old, current] = [await bodyReader(before.code, [test]), await bodyReader(after.code, [heir])];
  const twin = beside.find((each) => current.keyOf(each) === current.keyOf(heir) && follower.standing.has(each));
  if (!twin || old.keyOf(test) === current.keyOf(twin)) return undefined;
  return {
    ...change,
    verdict: 'weaker',
    extension: undefined,
    evidence: `it is now a copy of "${twin.titles.at(-1)}"`,
  };
}
