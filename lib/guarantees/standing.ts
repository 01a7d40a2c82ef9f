import { parseLocator } from '../languages/locator.ts';
import type { Behavior } from '../records/specs.ts';
import { findCommit } from '../repo/git/repository.ts';
import { commitSnapshot } from '../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../repo/project.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from '../repo/snapshot.ts';
import { guardedFiles } from '../runners/guarded-files.ts';
import { heirFinder } from './heirs.ts';
import { locatedBehaviors } from './locators.ts';
import { unspecifiedTests } from './unspecified.ts';

/** The tests of `base` that no spec names and that have some ids. */
export async function unspecifiedAt(project: Project, base: Snapshot, ids: readonly string[]): Promise<Behavior[]> {
  const [wanted, files] = [new Set(ids), new Set(ids.map((id) => parseLocator(id).file))];
  const guarded = [...(await guardedFiles(project, base, [EMPTY_SNAPSHOT]))].filter(([file]) => files.has(file));
  return (await unspecifiedTests(project, base, new Map(guarded))).filter(({ id }) => wanted.has(id));
}

/**
 * Those of some behaviors that a snapshot guarantees, as they stand there. A test that no spec names has the id of its
 * locator in `base`, and is followed from there.
 */
export async function standingIn(
  project: Project,
  base: Snapshot,
  snapshot: Snapshot,
  ids: readonly string[],
): Promise<Map<string, Behavior>> {
  const wanted = new Set(ids);
  const behaviors = await locatedBehaviors(project, snapshot);
  const standing = new Map(
    behaviors.filter(({ id, state }) => wanted.has(id) && state === 'accepted').map((each) => [each.id, each]),
  );
  const tests = await unspecifiedAt(project, base, ids);
  if (tests.length === 0) return standing;
  const heirsOf = await heirFinder(project, base, snapshot, tests);
  for (const test of tests) {
    const [heir] = heirsOf(test);
    const isThere = heir && (heir.tests ? heir.tests.length > 0 : snapshot.files.has(heir.behavior.test?.file ?? ''));
    if (isThere && !heir.release) standing.set(test.id, heir.behavior);
  }
  return standing;
}

/**
 * Some tests of `base` as a commit and its parent had them, with their ids. A record that the commit added names them
 * so, whatever they were called earlier or later.
 */
export async function asKnownAt(
  project: Project,
  base: Snapshot,
  commit: Snapshot,
  ids: readonly string[],
): Promise<Behavior[]> {
  if (ids.length === 0) return [];
  const repository = requireRepository(project);
  const parent = commitSnapshot(repository, findCommit(repository, commit.commit ? `${commit.commit}^` : 'HEAD'));
  return [
    ...(await standingIn(project, base, parent, ids)).values(),
    ...(await standingIn(project, base, commit, ids)).values(),
  ];
}
