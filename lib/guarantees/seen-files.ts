import { append, memoize, once } from '../base/collections.ts';
import { folderOf, foldersAbove, isWithin, joinPath, nameOf } from '../base/paths.ts';
import { isOutlined } from '../languages/languages.ts';
import { inputsKey, readDoubts } from '../records/behavior-file.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { isRunnerConfig } from '../runners/config/configs.ts';
import type { Outline, Unit } from '../syntax/outline.ts';
import { DATA_FILE, type GuardedPart, type Node } from './part.ts';
import type { TestCode } from './test-code.ts';

export interface RecordedUses {
  of(adapter: string | undefined, file: string): readonly string[];
  /** The test files that used a path. */
  usersOf(path: string): readonly string[];
}

/** What reading one test's text shows: the code that it reaches, and the data files that it names. */
export interface TestReading {
  readonly reached: readonly Node[];
  readonly files: readonly string[];
}

/** A runner reads these for every test of a file. The part of each that belongs to one test is guarded by itself. */
const isShared = (path: string): boolean => /\.(snap|snapshot|ambr)$/.test(path) || isRunnerConfig(path);

/** What `behavior.json` says that each test file used, from the first snapshot that has a record of it. */
export async function recordedUses(project: Project, snapshots: readonly Snapshot[]): Promise<RecordedUses> {
  const records = await Promise.all(snapshots.map((snapshot) => readDoubts(project, snapshot)));
  const inputs = new Map(records.toReversed().flatMap((record) => Object.entries(record.inputs)));
  const users = once(() => {
    const byUse = new Map<string, string[]>();
    for (const [key, { uses }] of inputs) for (const use of uses) append(byUse, use, key.slice(key.indexOf(':') + 1));
    return byUse;
  });
  return {
    of: (adapter, file) => inputs.get(inputsKey(adapter, file))?.uses ?? [],
    usersOf: (path) => users().get(path) ?? [],
  };
}

/** The names of the files and folders in which the strings of some code end. */
function namesIn(units: readonly (Unit | undefined)[]): Set<string> {
  const texts = units.flatMap((unit) => (unit?.paths ?? []).filter((text) => text !== unit?.title));
  return new Set(texts.map((text) => nameOf(joinPath(text.replace(/\/[^/]*\*.*/, '')))));
}

const namesByFile = new WeakMap<Outline, Set<string>>();

/** Whether a test file's text names a file, or a folder around it. */
function isNamedIn(code: TestCode, testFile: string, path: string): boolean {
  const outline = code.outline(testFile);
  if (!outline) return false;
  const names = namesByFile.get(outline) ?? namesIn(outline.units);
  namesByFile.set(outline, names);
  return [path, ...foldersAbove(path)].some((each) => names.has(nameOf(each)) && !isWithin(testFile, each));
}

/** The folders around a file that a test names as a whole. One in which it names a file is only on the way to that file. */
function claimOf(testFile: string, { reached, files }: TestReading): (path: string) => boolean {
  const names = namesIn(reached.map(({ unit }) => unit));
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
  { adapter, file: testFile }: { readonly adapter: string | undefined; readonly file: string },
  recorded: RecordedUses,
  readAll: () => readonly TestReading[],
): (own: TestReading) => string[] {
  const uses = recorded.of(adapter, testFile);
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
    (path) => path !== testFile && !isShared(path) && (!isOutlined(path) || inListing.has(path)),
  );
  const data = seen.filter((path) => read.has(path) && !isOutlined(path));
  const readings = data.length > 0 ? readAll() : [];
  const named = new Set(readings.flatMap(({ files }) => files));
  const claims = readings.map((reading) => claimOf(testFile, reading));
  // Test files that run in one process are each given some of the others' reads.
  const isOthers = (path: string): boolean =>
    !isNamedIn(code, testFile, path) && recorded.usersOf(path).some((user) => isNamedIn(code, user, path));
  const unclaimed = new Set(
    data.filter((path) => !named.has(path) && !claims.some((claims) => claims(path)) && !isOthers(path)),
  );
  return (own) => {
    if (seen.length === 0) return [];
    const claims = claimOf(testFile, own);
    const imported = new Set(own.reached.map(({ file }) => folderOf(file)));
    return seen.filter(
      (path) => unclaimed.has(path) || (claims(path) && !(isOutlined(path) && imported.has(folderOf(path)))),
    );
  };
}

/** `origin` is where the file first stood. It is part of the digest, since two cases may have equal contents. */
export function seenPart(code: TestCode, file: string, origin = file): GuardedPart {
  const part = code.wholeFile(file, DATA_FILE);
  return {
    ...part,
    digest: `${origin}\0${part.digest}`,
    content: async () => `${origin}\0${await part.content?.()}`,
    mayBeAdded: true,
  };
}

/** Where a file that lay near a test file lies once the two have moved together. */
export function movedWith(code: TestCode, path: string, from: string, to: string): string | undefined {
  const [before, after] = [foldersAbove(from), foldersAbove(to)];
  const level = before.findIndex((folder) => isWithin(path, folder));
  const moved = joinPath(after[level] ?? '', path.slice(before[level]?.length).replace(/^\//, ''));
  return [path, moved].find((each) => code.snapshot.files.has(each));
}

/** The test files that were seen to read the same data as one, whose outlines say which of them it belongs to. */
export function fellowReaders(
  code: TestCode,
  recorded: RecordedUses,
  adapter: string | undefined,
  file: string,
): string[] {
  return recorded
    .of(adapter, file)
    .filter((use) => code.snapshot.files.has(use) && code.isSupport(use) && !isOutlined(use))
    .flatMap(recorded.usersOf);
}
