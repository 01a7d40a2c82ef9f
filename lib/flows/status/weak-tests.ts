import { type PlacedTest, uncheckingTests } from '../../guarantees/unchecking.ts';
import { knownLocators } from '../../languages/locator.ts';
import { readOutlines } from '../../languages/outlines.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { testFiles } from '../../runners/guarded-files.ts';
import { storedStrengths } from '../../runs/mutants/stored-strengths.ts';

/** What is known, without running any, of tests that may not be able to fail. */
export interface WeakTests {
  /** The locators of the tests whose text has no check. */
  readonly no_check: readonly string[];
  /** What stored runs of `prove` found of the tests as they stand. */
  readonly proved: number;
  readonly hollow: readonly { readonly locator: string; readonly reason: string }[];
}

export const allTestFiles = async (project: Project, snapshot: Snapshot): Promise<string[]> =>
  (await testFiles(project, snapshot)).map(([file]) => file);

export async function weakAmong(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
  unchecking: readonly PlacedTest[],
): Promise<WeakTests> {
  const stored = await storedStrengths(project, snapshot, files);
  const settled = new Set(stored.filter(({ strength }) => strength !== 'unknown').map(({ locator }) => locator));
  return {
    no_check: unchecking.map(({ locator }) => locator).filter((locator) => !settled.has(locator)),
    proved: stored.filter(({ strength }) => strength === 'proved').length,
    hollow: stored.flatMap(({ strength, locator, reason }) => (strength === 'hollow' ? { locator, reason } : [])),
  };
}

/** For the test files that a change touches. `followed` are the locators of the tests that it only moved or renamed. */
export async function weakInChange(
  project: Project,
  { base, head, paths }: Change,
  followed: readonly (string | undefined)[],
): Promise<WeakTests> {
  const files = (await allTestFiles(project, head)).filter((file) => paths.has(file));
  const old = new Set([
    ...followed,
    ...[...(await readOutlines(project, base, files))].flatMap(([file, outline]) => knownLocators(file, outline)),
  ]);
  return weakAmong(
    project,
    head,
    files,
    (await uncheckingTests(project, head, files)).filter(({ locator }) => !old.has(locator)),
  );
}
