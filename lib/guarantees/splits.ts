import { count } from '../base/output/words.ts';
import { type Behavior, isUnspecified, unspecified } from '../records/specs.ts';
import type { GuaranteeChange } from './changes.ts';
import { diffOf } from './compare.ts';
import { followerBetween } from './follow.ts';
import type { GuaranteeReader } from './guarantee.ts';
import type { Listed } from './listing.ts';
import type { GuardedPart } from './part.ts';
import { meaningFinder } from './reading/meanings.ts';
import { sharersOf } from './reading/standing-checks.ts';

const suitesOf = ({ chain }: Listed): string =>
  chain
    .slice(0, -1)
    .map(({ digest }) => digest)
    .join();

/**
 * The same change as a rewrite, if each check of its test stands in that test or in a new one beside it. Whether the
 * pieces are as strong apart is for mutants to show. A behavior names one test, so none can be split for free.
 */
export async function asSplit(
  { before, after }: Readonly<Record<'before' | 'after', GuaranteeReader>>,
  change: GuaranteeChange,
): Promise<GuaranteeChange | undefined> {
  const { behavior } = change;
  if (!isUnspecified(behavior) || !behavior.test) return undefined;
  const follower = await followerBetween(after.code.project, before.code.snapshot, after.code.snapshot);
  const { tests: [test, namesake] = [], successors = [] } = follower.follow(behavior.test) ?? {};
  const file = successors[0]?.file ?? behavior.test.file;
  const isBeside = (each: Listed): boolean =>
    !!test && each.file === file && each.via.length === 0 && suitesOf(each) === suitesOf(test);
  const added = follower.added.filter(isBeside);
  if (!test || namesake || test.via.length > 0 || added.length === 0) return undefined;

  const [oldMeaning, newMeaning] = [
    await meaningFinder(before.code, [test.file]),
    await meaningFinder(after.code, [file]),
  ];
  const old = oldMeaning(test.node);
  const sharers = old ? sharersOf(old, [...successors.filter(isBeside), ...added], ({ node }) => newMeaning(node)) : [];
  const behaviorOf = ({ locator, titles }: Listed): Behavior =>
    unspecified(behavior.adapter as string, locator, titles.at(-1));
  const [successor, ...pieces] = sharers.map(behaviorOf);
  if (!successor || pieces.length === 0) return undefined;
  const sides = { before: before.code, after: after.code };
  const parts = [successor, ...pieces].flatMap(
    (each, at) => after.read(each, undefined, sharers.slice(at, at + 1)).parts,
  );
  // Nothing reads the pieces' helpers and fixtures beside the old ones, so each must stand as it was.
  const [olds, kept] = [before.read(behavior).parts, new Set(parts.map(({ digest }) => digest))];
  const isLost = ({ what, node, digest }: GuardedPart): boolean =>
    what !== 'its test' && node?.unit?.role !== 'import' && !kept.has(digest);
  if (olds.some(isLost)) return undefined;
  return {
    ...change,
    verdict: 'unknown',
    rule: 'test-changed',
    message: 'its test changed',
    evidence: `it was split into ${count(sharers.length, 'test')}`,
    successor,
    pieces,
    checksStand: true,
    lines: () => diffOf(sides, olds, parts),
  };
}
