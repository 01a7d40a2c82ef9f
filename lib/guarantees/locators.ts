import { digest } from '../base/digest.ts';
import type { Locator } from '../languages/locator.ts';
import { testCodeMatcher } from '../languages/test-files.ts';
import { type Behavior, linkOf, loadSpecs } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';

// A spec's locator is stale from the commit that renames its test until the artifact commit, which may never come.

/** A proposed behavior often names a test that is not written yet, and no history would show one. */
const hadTest = ({ state, test }: Behavior): boolean => !!test && (state === 'accepted' || state === 'quarantined');

/** The behaviors of a snapshot, each with the locator of its test there, even if an earlier commit left the spec behind. */
export const locatedBehaviors = perSnapshot(
  async (project: Project, snapshot: Snapshot): Promise<readonly Behavior[]> => {
    const { behaviors } = await loadSpecs(project, snapshot);
    const linked = behaviors.filter(hadTest);
    if (linked.length === 0) return behaviors;
    const files = new Set(linked.flatMap(({ spec, test }) => [spec.file, (test as Locator).file]));
    const key = digest([...files].map((file) => `${file}\0${snapshot.files.get(file)}`).join('\0'));
    const current = project.cache.shelf<true>('locators-current');
    if (current.get(key)) return behaviors;
    const { findStale } = await import('./stale-locators.ts');
    const { moved, isFinal } = await findStale(project, snapshot, linked);
    if (isFinal) current.set(key, true);
    return behaviors.map((behavior) => moved.get(behavior) ?? behavior);
  },
);

async function follow(project: Project, { base, head, paths }: Change): Promise<readonly Behavior[]> {
  const { behaviors } = await loadSpecs(project, head);
  const linked = new Set(behaviors.flatMap(({ test }) => test?.file ?? []));
  if (linked.size === 0) return behaviors;
  const isTestCode = await testCodeMatcher(project, [base]);
  if (![...paths].some((path) => linked.has(path) || isTestCode(path))) return locatedBehaviors(project, head);
  const [{ followerBetween }, { relocated }] = [await import('./follow.ts'), await import('./respell.ts')];
  const follower = await followerBetween(project, base, head);
  const located = await locatedBehaviors(project, base);
  const before = new Map((await loadSpecs(project, base)).behaviors.map((each, at) => [linkOf(each), located[at]]));
  const followed: Behavior[] = [];
  for (const [at, behavior] of behaviors.entries()) {
    const old = before.get(linkOf(behavior));
    const { locator, test } = old
      ? relocated(follower, old)
      : ((await locatedBehaviors(project, head))[at] as Behavior);
    followed.push(locator === behavior.locator ? behavior : { ...behavior, locator, test });
  }
  return followed;
}

const known = new WeakMap<Change, Promise<readonly Behavior[]>>();

/** The behaviors of a change's head, each with the locator at which its test stands there. */
export function followedBehaviors(project: Project, change: Change): Promise<readonly Behavior[]> {
  if (!known.has(change)) known.set(change, follow(project, change));
  return known.get(change) as Promise<readonly Behavior[]>;
}
