import { groupBy, memoize } from '../base/collections.ts';
import { type Behavior, isUnspecified, linkOf, loadSpecs, proposalTest } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { guardedFiles, mainTestFiles } from '../runners/guarded-files.ts';
import { followerBetween } from './follow.ts';
import type { Listed } from './listing.ts';
import { locatedBehaviors } from './locators.ts';
import { relocated } from './respell.ts';
import { specFinder } from './unspecified.ts';

/** What may stand for a behavior after a change. */
export interface Heir {
  /** With the locator that its test was followed to. */
  readonly behavior: Behavior;
  /** Set where its tests were followed. Otherwise they are those that the locator names. */
  readonly tests?: readonly Listed[] | undefined;
  /** Why a test that no spec names is guarded no more, though it stands. */
  readonly release?: string | undefined;
}

/** Gives the heirs of some behaviors of `before`. The first is the likeliest, and the others count only if they are as strong. */
export async function heirFinder(
  project: Project,
  before: Snapshot,
  after: Snapshot,
  behaviors: readonly Behavior[],
): Promise<(behavior: Behavior) => Heir[]> {
  const [old, current] = [(await loadSpecs(project, before)).behaviors, (await loadSpecs(project, after)).behaviors];
  const [oldIds, written] = [new Set(old.map(({ id }) => id)), groupBy(old, ({ id }) => id)];
  const byId = groupBy(current, ({ id }) => id);
  const newByTitle = groupBy(
    current.filter(({ id }) => !oldIds.has(id)),
    ({ title }) => title,
  );
  const isProposal = proposalTest(old);
  const follower = await followerBetween(project, before, after);
  const hasUnspecified = behaviors.some(isUnspecified);
  const guarded = hasUnspecified ? await guardedFiles(project, after, [before, after]) : new Map<string, string>();
  const mainOf = async (side: Snapshot) => (hasUnspecified ? mainTestFiles(project, side, [before, after]) : guarded);
  const [wasMain, isMain] = [await mainOf(before), await mainOf(after)];
  const links = new Set(old.map(linkOf));
  const isNewLink = (behavior: Behavior): boolean => !links.has(linkOf(behavior));
  const located = current.some(isNewLink) ? await locatedBehaviors(project, after) : current;
  const standing = new Map(current.map((each, at) => [each, located[at] as Behavior]));
  const newLinks = hasUnspecified ? located.filter((_, at) => isNewLink(current[at] as Behavior)) : [];
  const oldLinks = hasUnspecified ? current.filter((each) => !isNewLink(each)) : [];
  const listing = await follower.listingWith(newLinks.flatMap(({ test }) => test?.file ?? []));
  const specsOf = specFinder(listing, [...newLinks, ...oldLinks.map((each) => relocated(follower, each))]);
  const linkedFiles = new Set(newLinks.map(({ test }) => test?.file));

  function followed(behavior: Behavior): Heir[] {
    const found = behavior.test && follower.follow(behavior.test);
    if (!found) return [{ behavior: relocated(follower, behavior) }];
    // A spec goes on naming the test under its title, so a copy cannot answer for it.
    const copies = found.withCopies && isUnspecified(behavior) ? [found.withCopies] : [];
    return [found.successors, ...copies, ...found.withTwins].map((tests) => ({
      behavior: relocated(follower, behavior, tests),
      tests,
    }));
  }

  /** A tag that was moved takes the behavior to another scenario, wherever its own one went. */
  const namesOwnTest = ({ behavior: { test }, tests: [first] = [] }: Heir): boolean =>
    !first || test?.fragment === undefined || listing.named(test.file, test.fragment).includes(first);

  function releaseOf({ test: origin }: Behavior, { behavior: { test }, tests }: Heir): string | undefined {
    if (!test) return undefined;
    const files = tests ? tests.map(({ file }) => file) : [test.file].filter((file) => after.files.has(file));
    const outside = files.find((file) => !guarded.has(file));
    if (outside) return `${outside} is not among the guarded files that its runner runs`;
    const unrun = wasMain.has(origin?.file ?? '') && files.find((file) => !isMain.has(file));
    if (unrun) return `the project's main test command does not run ${unrun}`;
    for (const each of tests ?? (linkedFiles.has(test.file) ? listing.named(test.file, test.fragment) : [])) {
      const specs = specsOf(each).filter((behavior) => !isProposal(behavior));
      const [first] = specs;
      if (first && !specs.some(({ state, adapter }) => state === 'accepted' && adapter !== 'manual'))
        return `${first.id} now has it as ${first.state === 'accepted' ? 'manual' : first.state}`;
    }
    return undefined;
  }

  return memoize((behavior: Behavior): Heir[] => {
    if (isUnspecified(behavior))
      return followed(behavior).map((heir) => {
        const adapter = guarded.get(heir.behavior.test?.file ?? '') ?? behavior.adapter;
        return { ...heir, behavior: { ...heir.behavior, adapter }, release: releaseOf(behavior, heir) };
      });
    const { id, title, locator, test } = behavior;
    // After a merge two behaviors may share an id, and one of them is then given another. Any of these may be the one.
    return [...(byId.get(id) ?? []), ...(newByTitle.get(title) ?? [])].flatMap((now) => {
      const heirs = followed({ ...now, locator, test });
      const isAsWritten = written.get(id)?.some((each) => each.locator === now.locator);
      const isUpToDate = heirs[0]?.behavior.locator === now.locator;
      if (!isAsWritten && !isUpToDate) return [{ behavior: standing.get(now) as Behavior }];
      return heirs.map((heir) => (namesOwnTest(heir) ? heir : { behavior: heir.behavior }));
    });
  });
}
