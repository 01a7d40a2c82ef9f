import { groupBy, memoize } from '../base/collections.ts';
import { mayHideTests } from '../languages/hidden-tests.ts';
import type { Locator } from '../languages/locator.ts';
import { testCodeMatcher } from '../languages/test-files.ts';
import { type Behavior, unspecified } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { type Listed, type Listing, sharesTests, testLister } from './listing.ts';
import { locatedBehaviors } from './locators.ts';
import { nameFinder } from './names.ts';
import { openTestCode } from './test-code.ts';

/** Gives the behaviors whose locators name a test. */
export function specFinder(listing: Listing, behaviors: readonly Behavior[]): (test: Listed) => Behavior[] {
  const byFile = groupBy(behaviors, ({ test }) => test?.file);
  const byKey = memoize((file: string) =>
    groupBy(
      (byFile.get(file) ?? []).flatMap((behavior) =>
        listing.named(file, (behavior.test as Locator).fragment).map(({ key }) => ({ key, behavior })),
      ),
      ({ key }) => key,
    ),
  );
  return ({ file, key }) => (byKey(file).get(key) ?? []).map(({ behavior }) => behavior);
}

/** Namesakes are one behavior, since no locator could tell them apart. */
export function asBehaviors(tests: readonly Listed[], adapters: ReadonlyMap<string, string>): Behavior[] {
  const distinct = new Map(tests.filter(({ file }) => adapters.has(file)).map((test) => [test.locator, test]));
  return [...distinct.values()].map(({ file, locator, unit }) =>
    unspecified(adapters.get(file) as string, locator, unit.title),
  );
}

/** The tests that no spec names in some files, given with their adapters. A file whose tests cannot be listed is one. */
export async function unspecifiedTests(
  project: Project,
  snapshot: Snapshot,
  files: ReadonlyMap<string, string>,
): Promise<Behavior[]> {
  if (files.size === 0) return [];
  const code = openTestCode(project, snapshot, await testCodeMatcher(project, [snapshot]));
  await code.load(files.keys());
  const listing = testLister(code, nameFinder(code));
  const behaviors = await locatedBehaviors(project, snapshot);
  const specsOf = specFinder(listing, behaviors);
  const linked = new Set(behaviors.map(({ test }) => test?.file));
  return [...files].flatMap(([file, adapter]) => {
    const [outline, tests] = [code.outline(file), listing.testsIn(file)];
    if (tests.length > 0)
      return asBehaviors(
        tests.filter((test) => specsOf(test).length === 0),
        files,
      );
    const mayHaveTests = !outline || !!outline.problem || (mayHideTests(outline) && !sharesTests(code, file));
    return mayHaveTests && !linked.has(file) ? [unspecified(adapter, file)] : [];
  });
}

/** The same with the accepted behaviors of those files. */
export async function guardedTestsIn(
  project: Project,
  snapshot: Snapshot,
  files: ReadonlyMap<string, string>,
): Promise<Behavior[]> {
  const behaviors = await locatedBehaviors(project, snapshot);
  const accepted = behaviors.filter(({ state, test }) => state === 'accepted' && test && files.has(test.file));
  return [...accepted, ...(await unspecifiedTests(project, snapshot, files))];
}
