import { memoize } from '../../collections.ts';
import { folderOf, foldersAbove, isWithin, joinPath, nameOf } from '../../paths.ts';
import type { Project } from '../../project.ts';
import type { Snapshot } from '../../store/snapshot.ts';
import { readTestInputs } from '../behavior-file.ts';
import { dialectOf } from '../outline/dialects.ts';
import { inputsKey } from '../run/uses.ts';
import { isRunnerConfig } from '../runner-config/configs.ts';
import type { Node } from './names.ts';
import type { GuardedPart } from './part.ts';
import type { TestCode } from './test-code.ts';

export type UsesOf = (adapter: string | undefined, file: string) => readonly string[];

/** What reading one test's text shows: the code that it reaches, and the data files that it names. */
export interface TestReading {
  readonly reached: readonly Node[];
  readonly files: readonly string[];
}

/** A runner reads these for every test of a file. The part of each that belongs to one test is guarded by itself. */
const isShared = (path: string): boolean => /\.(snap|snapshot|ambr)$/.test(path) || isRunnerConfig(path);

/** What `behavior.json` says that each test file used, from the first snapshot that has a record of it. */
export async function usesFinder(project: Project, snapshots: readonly Snapshot[]): Promise<UsesOf> {
  const records = await Promise.all(snapshots.map((snapshot) => readTestInputs(project, snapshot)));
  return (adapter, file) => records.map(({ inputs }) => inputs[inputsKey(adapter, file)]).find(Boolean)?.uses ?? [];
}

/** The folders around a file that a test names as a whole. One in which it names a file is only on the way to that file. */
function claimOf(testFile: string, { reached, files }: TestReading): (path: string) => boolean {
  const texts = reached.flatMap(({ unit }) => (unit?.paths ?? []).filter((text) => text !== unit?.title));
  const names = new Set(texts.map((text) => nameOf(joinPath(text.replace(/\/[^/]*\*.*/, '')))));
  const isNamed = memoize(
    (folder: string) =>
      names.has(nameOf(folder)) && !isWithin(testFile, folder) && !files.some((file) => isWithin(file, folder)),
  );
  return (path) => foldersAbove(path).some(isNamed);
}

/**
 * The test-support files that a test was seen to read, beyond those that its text names. Reads are recorded for a test
 * file as a whole, so a file belongs to the tests that name it or its folder, and to all of them if none does.
 */
export function seenFileFinder(
  code: TestCode,
  testFile: string,
  uses: readonly string[],
  readAll: () => readonly TestReading[],
): (own: TestReading) => string[] {
  const listed = uses.flatMap((use) => {
    const folder = folderOf(use);
    if (!nameOf(use).startsWith('*') || isWithin(testFile, folder)) return [];
    return use.endsWith('**')
      ? code.supportFiles().filter((path) => isWithin(path, folder))
      : code.supportFilesIn(folder);
  });
  const read = new Set(uses.filter((use) => code.snapshot.files.has(use) && code.isSupport(use)));
  // Code counts as data only in a folder of cases. Elsewhere it is loaded, and what the test reaches of it is guarded.
  const inListing = new Set(listed);
  const seen = [...new Set([...read, ...listed])].filter(
    (path) => path !== testFile && !isShared(path) && (!dialectOf(path) || inListing.has(path)),
  );
  const data = seen.filter((path) => read.has(path) && !dialectOf(path));
  const readings = data.length > 0 ? readAll() : [];
  const named = new Set(readings.flatMap(({ files }) => files));
  const claims = readings.map((reading) => claimOf(testFile, reading));
  const unclaimed = new Set(data.filter((path) => !named.has(path) && !claims.some((claims) => claims(path))));
  return (own) => {
    if (seen.length === 0) return [];
    const claims = claimOf(testFile, own);
    const imported = new Set(own.reached.map(({ file }) => folderOf(file)));
    return seen.filter(
      (path) => unclaimed.has(path) || (claims(path) && !(dialectOf(path) && imported.has(folderOf(path)))),
    );
  };
}

/** `origin` is where the file first stood. It is part of the digest, since two cases may have equal contents. */
export function seenPart(code: TestCode, file: string, origin = file): GuardedPart {
  const part = code.wholeFile(file, 'a file that its test reads');
  return { ...part, digest: `${origin}\0${part.digest}`, mayBeAdded: true };
}

/** Where a file that lay near a test file lies once the two have moved together. */
export function movedWith(code: TestCode, path: string, from: string, to: string): string | undefined {
  const [before, after] = [foldersAbove(from), foldersAbove(to)];
  const level = before.findIndex((folder) => isWithin(path, folder));
  const moved = joinPath(after[level] ?? '', path.slice(before[level]?.length).replace(/^\//, ''));
  return [path, moved].find((each) => code.snapshot.files.has(each));
}
