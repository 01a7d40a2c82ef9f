import { groupBy, memoize } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { leavesProject } from '../base/paths.ts';
import { mayHideTests } from '../languages/hidden-tests.ts';
import { findTests, type Locator, parseLocator } from '../languages/locator.ts';
import { readOutlines } from '../languages/outlines.ts';
import { testCodeMatcher } from '../languages/test-files.ts';
import { type Behavior, linkOf, loadSpecs } from '../records/specs.ts';
import { gitList } from '../repo/git/git.ts';
import { findCommit, mergeHeads } from '../repo/git/repository.ts';
import { commitSnapshot } from '../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../repo/project.ts';
import { type Edit, versionName, versionsOf } from '../repo/range.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from '../repo/snapshot.ts';
import { guardedFiles } from '../runners/guarded-files.ts';
import type { Outline } from '../syntax/outline.ts';

/** How many edits of a test file a locator may lag behind. */
const MAX_EDITS = 50;

const testOf = ({ test }: Behavior): Locator => test as Locator;

const namesTest = (outline: Outline | undefined, { fragment }: Locator): boolean =>
  !outline || !!outline.problem || fragment === undefined || findTests(outline, fragment).length > 0;

function tipsOf(project: Project, { kind, commit }: Snapshot): string[] {
  if (!project.repository || kind === 'folder') return [];
  if (kind === 'commit') return commit ? [commit] : [];
  const head = findCommit(project.repository, 'HEAD');
  return head ? [head, ...mergeHeads(project.repository)] : [];
}

/** The versions that a file had, the latest first, each with the last commit that held it. */
function historyOf(project: Project, tips: readonly string[], path: string): Edit[] {
  const format = ['--raw', '--no-abbrev', '--no-renames', '--no-show-signature', '--format=%H', '-z'];
  const args = ['--literal-pathspecs', 'log', `-${MAX_EDITS}`, ...format, ...tips, '--', path];
  const records = gitList(requireRepository(project), args).map((record) => record.trim());
  return records.flatMap((record, at) => {
    const [mode, newMode, id, newId] = record.split(' ') as [string, string, string, string];
    if (!mode.startsWith(':')) return [];
    return [
      ...(at === 1 && newMode.startsWith('100') ? [{ commit: tips[0] as string, path, id: newId }] : []),
      ...(mode.startsWith(':100') ? [{ commit: `${records[at - 1]}^`, path, id }] : []),
    ];
  });
}

/** By its link, the locator at which a behavior's test now stands. */
type Locators = Record<string, string>;

async function newLocators(
  project: Project,
  snapshot: Snapshot,
  tips: readonly string[],
  lost: readonly Behavior[],
): Promise<Locators> {
  const found: Locators = {};
  const snapshotAt = memoize((commit: string) => commitSnapshot(requireRepository(project), commit));
  for (const [file, group] of groupBy(lost, (each) => testOf(each).file)) {
    const history = file === '' || leavesProject(file) ? [] : historyOf(project, tips, file);
    const versions = await readOutlines(project, versionsOf(project, history), history.map(versionName));
    for (const behavior of group) {
      const last = history.find((edit) => namesTest(versions.get(versionName(edit)), testOf(behavior)));
      if (!last) continue;
      const then = snapshotAt(last.commit);
      if (!(await loadSpecs(project, then)).behaviors.some((each) => linkOf(each) === linkOf(behavior))) continue;
      const [{ followerBetween }, { relocated }] = [await import('./follow.ts'), await import('./respell.ts')];
      const now = relocated(await followerBetween(project, then, snapshot), behavior);
      if (now !== behavior) found[linkOf(behavior)] = now.locator as string;
    }
  }
  return found;
}

/** Following reads every test that was edited since, so it is done again only when a test or the history has changed. */
async function recalledLocators(
  project: Project,
  snapshot: Snapshot,
  tips: readonly string[],
  lost: readonly Behavior[],
): Promise<Locators> {
  const [isTestCode, guarded] = [
    await testCodeMatcher(project, [snapshot]),
    await guardedFiles(project, snapshot, [EMPTY_SNAPSHOT]),
  ];
  const linked = new Set((await loadSpecs(project, snapshot)).behaviors.map(({ test }) => test?.file));
  const tests = [...snapshot.files.keys()].filter((path) => guarded.has(path) || linked.has(path) || isTestCode(path));
  const key = digest(JSON.stringify([tips, lost.map(linkOf), tests.map((path) => [path, snapshot.files.get(path)])]));
  const shelf = project.cache.shelf<Locators>('stale-locators');
  const found = shelf.get(key) ?? (await newLocators(project, snapshot, tips, lost));
  if (!shelf.get(key)) shelf.set(key, found);
  return found;
}

/**
 * Follows each locator that names no test from the last commit in which it did. `isFinal` says that none is stale, and
 * that no other history would change that.
 */
export async function findStale(
  project: Project,
  snapshot: Snapshot,
  behaviors: readonly Behavior[],
): Promise<{ moved: Map<Behavior, Behavior>; isFinal: boolean }> {
  const outlines = await readOutlines(
    project,
    snapshot,
    behaviors.map((each) => testOf(each).file),
  );
  const lost = behaviors.filter((each) => {
    const { file } = testOf(each);
    return !snapshot.files.has(file) || !namesTest(outlines.get(file), testOf(each));
  });
  const tips = lost.length > 0 ? tipsOf(project, snapshot) : [];
  const found = tips.length > 0 ? await recalledLocators(project, snapshot, tips, lost) : {};
  const moved = new Map(
    lost.flatMap((each) => {
      const locator = found[linkOf(each)];
      return locator ? [[each, { ...each, locator, test: parseLocator(locator, each.id) }] as const] : [];
    }),
  );
  const isHidden = (each: Behavior): boolean => {
    const outline = outlines.get(testOf(each).file);
    return !!outline && mayHideTests(outline);
  };
  return { moved, isFinal: moved.size === 0 && lost.every(isHidden) };
}
