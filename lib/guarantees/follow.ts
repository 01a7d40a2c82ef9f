import { groupBy } from '../base/collections.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import type { Locator } from '../languages/locator.ts';
import { isNamedAsTest, testCodeMatcher } from '../languages/test-files.ts';
import { loadSpecs } from '../records/specs.ts';
import { changeBetween } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { EMPTY_SNAPSHOT, perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import { guardedFiles } from '../runners/guarded-files.ts';
import { bodyReader } from './bodies.ts';
import { type Listed, type Listing, sharesTests, testLister } from './listing.ts';
import { nameFinder } from './names.ts';
import { type Pairing, pairTests } from './pairing.ts';
import { openTestCode, type TestCode } from './test-code.ts';

/** What became of the tests that a locator named. */
export interface Followed {
  readonly tests: readonly Listed[];
  readonly successors: readonly Listed[];
  /** With copies in the place of tests that were edited under their titles. */
  readonly withCopies: readonly Listed[] | undefined;
  /** Each with the successor of a duplicate in the place of a test that has none. */
  readonly withTwins: readonly (readonly Listed[])[];
}

export interface Follower {
  /** Nothing, if the locator named no test, or one that the change left alone. */
  follow(locator: Locator): Followed | undefined;
  /** The path of a file that was moved unchanged, or whose tests mostly went to one new file. */
  fileFor(file: string): string;
  /** The tests that have no predecessor. */
  readonly added: readonly Listed[];
  /** Those that are written as their predecessor was. */
  readonly standing: ReadonlySet<Listed>;
  readonly after: Listing;
  /** The same listing, once it also knows some files that the change left alone. */
  listingWith(files: readonly string[]): Promise<Listing>;
}

const MAX_TWINS = 8;

async function testFilesOf(project: Project, snapshot: Snapshot) {
  // No settings: `tests.guard` has no say in where a test went.
  const run = await guardedFiles(project, snapshot, [EMPTY_SNAPSHOT]);
  const linked = (await loadSpecs(project, snapshot)).behaviors.flatMap(({ test }) => test?.file ?? []);
  const present = linked.filter((file) => snapshot.files.has(file));
  return { files: new Set([...run.keys(), ...present]), hasOtherRunner: present.some((file) => !run.has(file)) };
}

/** The test files that take tests from a changed file. */
async function takersOf(code: TestCode, files: ReadonlySet<string>, changed: readonly string[]): Promise<string[]> {
  await code.load(changed);
  const shared = changed.filter((path) => sharesTests(code, path));
  if (shared.length === 0) return [];
  const imports = await runTimeImports(code.project, code.snapshot, files);
  return [...files].filter((file) => shared.some((path) => imports.closure(file).has(path)));
}

async function openFollower(project: Project, before: Snapshot, after: Snapshot): Promise<Follower> {
  const { paths, added } = changeBetween(before, after);
  const isSupport = await testCodeMatcher(project, [before, after]);
  const [was, is] = [openTestCode(project, before, isSupport), openTestCode(project, after, isSupport)];
  const [oldFiles, newFiles] = [await testFilesOf(project, before), await testFilesOf(project, after)];
  // A file that another used to load may now be run by itself, or the reverse.
  const recast = [...oldFiles.files, ...newFiles.files].filter(
    (file) => oldFiles.files.has(file) !== newFiles.files.has(file),
  );
  const changed = [...new Set([...paths, ...recast])].filter(
    (path) => isSupport(path) || oldFiles.files.has(path) || newFiles.files.has(path),
  );
  const touched = new Set([
    ...changed,
    ...(await takersOf(was, oldFiles.files, changed)),
    ...(await takersOf(is, newFiles.files, changed)),
  ]);
  await was.load(touched);
  await is.load(touched);
  const [oldListing, newListing] = [testLister(was, nameFinder(was)), testLister(is, nameFinder(is))];
  const isUnreadable = (file: string): boolean =>
    after.files.has(file) && (!is.outline(file) || !!is.outline(file)?.problem);
  const sources = new Set([...touched].filter((file) => oldFiles.files.has(file) && !isUnreadable(file)));
  const mayReceive = (file: string): boolean =>
    newFiles.files.has(file) || sources.has(file) || (oldFiles.hasOtherRunner && isNamedAsTest(file));
  const [old, current] = [
    [...sources].flatMap(oldListing.testsIn),
    [...touched].filter(mayReceive).flatMap(newListing.testsIn),
  ];
  const { successors, copies, twinsOf } = await pair(was, old, is, current);
  const successorsOf = (tests: readonly Listed[], instead?: (test: Listed) => Listed | undefined): Listed[] =>
    tests.flatMap((test) => instead?.(test) ?? successors.get(test) ?? []);
  const taken = new Set([...successors.values()]);

  return {
    follow({ file, fragment }) {
      const tests = sources.has(file) ? oldListing.named(file, fragment) : [];
      if (tests.length === 0) return undefined;
      const twins = new Map(tests.filter((test) => !successors.has(test)).map((test) => [test, twinsOf(test)]));
      const count = Math.min(MAX_TWINS, Math.max(0, ...[...twins.values()].map(({ length }) => length)));
      return {
        tests,
        successors: successorsOf(tests),
        withCopies: tests.some((test) => copies.has(test))
          ? successorsOf(tests, (test) => copies.get(test))
          : undefined,
        withTwins: Array.from({ length: count }, (_, at) => successorsOf(tests, (test) => twins.get(test)?.[at])),
      };
    },
    fileFor(file) {
      if (after.files.has(file) || !before.files.has(file)) return file;
      const homes = groupBy(successorsOf(oldListing.testsIn(file)), (test) => test.file);
      const [most] = [...homes].sort(([, a], [, b]) => b.length - a.length);
      return (
        most?.[0] ?? added.find((path) => mayReceive(path) && after.files.get(path) === before.files.get(file)) ?? file
      );
    },
    added: current.filter((test) => !taken.has(test)),
    standing: new Set([...successors].flatMap(([test, heir]) => (test.digest === heir.digest ? heir : []))),
    after: newListing,
    listingWith: (files) => is.load(files).then(() => newListing),
  };
}

/** No parser is loaded where every old test stands as it did. */
async function pair(was: TestCode, old: readonly Listed[], is: TestCode, current: readonly Listed[]): Promise<Pairing> {
  const spelled = ({ locator, digest }: Listed): string => `${locator}\0${digest}`;
  const standing = groupBy(current, spelled);
  const isSettled = old.every((test) => standing.get(spelled(test))?.shift());
  const [before, after] = [await bodyReader(was, isSettled ? [] : old), await bodyReader(is, isSettled ? [] : current)];
  const olds = new Set(old);
  const sideOf = (test: Listed) => (olds.has(test) ? before : after);
  return pairTests(old, current, {
    keyOf: (test) => sideOf(test).keyOf(test),
    phrasesOf: (test) => sideOf(test).phrasesOf(test),
    hasRows: (test) => sideOf(test).hasRows(test),
    loopValuesOf: (test) => sideOf(test).loopValuesOf(test),
    valuesOf: (test) => sideOf(test).valuesOf(test),
  });
}

const followers = perSnapshot((_: Project, before: Snapshot) =>
  perSnapshot((project: Project, after: Snapshot) => openFollower(project, before, after)),
);

/** Follows tests by their bodies from one snapshot to another. It reads only the test files that differ, and their users. */
export const followerBetween = (project: Project, before: Snapshot, after: Snapshot): Promise<Follower> =>
  followers(project, before)(project, after);
