import { digest } from '../base/digest.ts';
import type { Project } from '../repo/project.ts';
import { rememberByReads } from '../repo/remember-reads.ts';
import { readSettingsOrNone } from '../repo/settings.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import type { Found, Runner } from './runner.ts';
import { RUNNERS } from './runners.ts';
import type { Claims } from './shared/discovery/claims.ts';
import { isAside } from './shared/discovery/places.ts';

const discovery = () => import('./shared/discovery/claims.ts');

const byFile = ([a]: Found, [b]: Found): number => (a < b ? -1 : 1);

const claims = perSnapshot((project: Project, snapshot: Snapshot) =>
  rememberByReads<Claims>({ shelf: project.cache.shelf('test-claims'), key: '' }, snapshot, async (watched) =>
    (await discovery()).claimsIn(project, watched),
  ),
);

async function foundByName(project: Project, snapshot: Snapshot): Promise<readonly Found[]> {
  const { sure, doubts } = await claims(project, snapshot);
  if (doubts.length === 0) return sure;
  // With the ids in the key, a base and its head do not push each other out.
  const key = digest(JSON.stringify([doubts, doubts.map(({ file }) => snapshot.files.get(file))]));
  const settled = await rememberByReads<Found[]>(
    { shelf: project.cache.shelf('test-files'), key },
    snapshot,
    async (watched) => (await discovery()).settle(project, watched, doubts),
  );
  return [...sure, ...settled].sort(byFile);
}

/** Every test file, guarded or not. It takes several steps, so that an edit to a test does not have every config read again. */
export const testFiles = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<readonly Found[]> => {
  const found = await foundByName(project, snapshot);
  if (!(await claims(project, snapshot)).needsSearch) return found;
  const memory = { shelf: project.cache.shelf<never>('searched-files'), key: digest(JSON.stringify(found)) };
  const more = await rememberByReads<Found[]>(memory, snapshot, async (watched) =>
    (await discovery()).searched(project, watched, found),
  );
  return [...found, ...more].sort(byFile);
});

/** Those of some files that hold tests although their names do not show it, each with its adapter. */
export async function unnamedTestFiles(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
): Promise<Map<string, string>> {
  const asked = new Set(files);
  const more = await (await discovery()).searched(project, snapshot, await foundByName(project, snapshot), files);
  return new Map(more.filter(([file]) => asked.has(file)).map(([file, adapter]) => [file, adapter]));
}

/** All that the main test command takes for a test file, though it may hold only hooks, each with its adapter. */
export async function takenFiles(project: Project, snapshot: Snapshot): Promise<ReadonlyMap<string, string>> {
  const taken = new Map<string, string>();
  for (const { file, choices, likely } of (await claims(project, snapshot)).doubts)
    if (likely && choices[likely]) taken.set(file, likely);
  for (const [file, adapter, isMain] of await testFiles(project, snapshot)) {
    if (isMain) taken.set(file, adapter);
    else taken.delete(file);
  }
  return taken;
}

async function guarded(project: Project, snapshot: Snapshot, settings: readonly Snapshot[]): Promise<readonly Found[]> {
  const lists = await Promise.all(settings.map(async (each) => (await readSettingsOrNone(project, each)).tests?.guard));
  if (lists.every((list) => list?.length === 0)) return [];
  const files = await testFiles(project, snapshot);
  if (lists.includes(undefined)) return files;
  const matchers = (lists as string[][]).map((await project.schemas.patterns()).compilePatterns);
  return files.filter(([file]) => matchers.some((matches) => matches(file)));
}

/**
 * The test files of a snapshot that its runners run, each with the name of its adapter. A file is guarded if
 * `tests.guard` takes it in any of `settings`, so that a change cannot narrow what judges it.
 */
export async function guardedFiles(
  project: Project,
  snapshot: Snapshot,
  settings: readonly Snapshot[] = [snapshot],
): Promise<ReadonlyMap<string, string>> {
  return new Map((await guarded(project, snapshot, settings)).map(([file, adapter]) => [file, adapter]));
}

/** The runner that troth does not start, with its guarded files, if there are any. */
export async function unstartedFiles(
  project: Project,
  snapshot: Snapshot,
  settings: readonly Snapshot[],
): Promise<[Runner, string[]] | undefined> {
  const runner = RUNNERS.find(({ lastResort }) => lastResort) as Runner;
  const own = (await guarded(project, snapshot, settings)).filter(
    ([file, name]) => name === runner.name && !isAside(file),
  );
  return own.length > 0 ? [runner, own.map(([file]) => file)] : undefined;
}

/** Those of the guarded files that the project's main test command runs. Only these are run unasked. */
export async function mainTestFiles(
  project: Project,
  snapshot: Snapshot,
  settings: readonly Snapshot[] = [snapshot],
): Promise<ReadonlyMap<string, string>> {
  const files = await guarded(project, snapshot, settings);
  return new Map(files.filter(([, , isMain]) => isMain).map(([file, adapter]) => [file, adapter]));
}
