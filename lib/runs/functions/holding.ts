import { memoize, perObject } from '../../base/collections.ts';
import { folderOf } from '../../base/paths.ts';
import { testsOf } from '../../languages/languages.ts';
import type { Project } from '../../repo/project.ts';
import { readSettings } from '../../repo/settings.ts';
import { perSnapshot, readText, type Snapshot } from '../../repo/snapshot.ts';
import type { FunctionTable } from '../../syntax/functions.ts';
import type { TestFile } from '../inputs.ts';
import type { FunctionRecord } from './records.ts';
import { readTables } from './tables.ts';

const idsIn = perObject(
  ({ id, keepersId, wholeId, functions }: FunctionTable) =>
    new Set([id, keepersId, wholeId, ...functions.map((each) => each.id)]),
);

const tableFinder = perSnapshot((project: Project, snapshot: Snapshot) =>
  memoize(async (path: string) => (await readTables(project, snapshot, [path])).get(path)),
);

/** The files of a record whose content a snapshot has changed. */
export const editedIn = ({ files }: Snapshot, record: FunctionRecord = {}): string[] =>
  Object.keys(record).filter((path) => files.get(path) !== record[path]?.[0]);

/** The ids of a record's functions in one file that a snapshot no longer has. */
export async function lostIn(
  project: Project,
  snapshot: Snapshot,
  record: FunctionRecord,
  path: string,
): Promise<string[]> {
  const table = await tableFinder(project, snapshot)(path);
  return (record[path]?.[1] ?? '').split(' ').filter((id) => !table || !idsIn(table).has(id));
}

/** Whether a snapshot has every function of a record as it was. */
export async function holds(project: Project, snapshot: Snapshot, record: FunctionRecord = {}): Promise<boolean> {
  for (const path of editedIn(snapshot, record))
    if ((await lostIn(project, snapshot, record, path)).length > 0) return false;
  return true;
}

export async function namesOf(
  project: Project,
  snapshot: Snapshot,
  path: string,
  ids: readonly string[],
): Promise<string[]> {
  const { functions = [] } = (await tableFinder(project, snapshot)(path)) ?? {};
  const lost = functions.filter(({ id }) => ids.includes(id));
  // Those inside a changed one have changed with it.
  return lost.filter(({ within }) => !within || !ids.includes(within)).map(({ name }) => name);
}

// An error in a body that never runs still keeps a file from loading, and a parser does not find them all.

const compiledShelf = ({ cache }: Project) => cache.shelf<true>('compiled');

/** `go test` checks more of a package than a build of its importers does. */
export const vouchesFor = ({ file }: TestFile, path: string): boolean =>
  !testsOf(path).sharesFolder || folderOf(path) === folderOf(file);

export function noteCompiled(project: Project, target: TestFile, record: FunctionRecord = {}): void {
  const shelf = compiledShelf(project);
  // Where the runner can ask its compiler, a record also holds files that it never loaded.
  for (const [path, [content]] of target.adapter.compiles ? [] : Object.entries(record))
    if (testsOf(path).needsCompiling && vouchesFor(target, path) && !shelf.get(content)) shelf.set(content, true);
}

const asked = perSnapshot(() => new Map<string, Promise<boolean>>());

/** The edited files of a record that are not known to compile. */
export async function uncompiled(
  project: Project,
  snapshot: Snapshot,
  { adapter, file }: TestFile,
  record?: FunctionRecord,
): Promise<string[]> {
  const [shelf, answers, found] = [compiledShelf(project), asked(project, snapshot), [] as string[]];
  for (const path of editedIn(snapshot, record).filter((each) => testsOf(each).needsCompiling)) {
    const content = snapshot.files.get(path) as string;
    if (shelf.get(content)) continue;
    const settings = (await readSettings(project, snapshot)).runners?.[adapter.name];
    const folder = settings?.cwd ?? adapter.packageOf(snapshot, file);
    const answer = answers.get(path) ?? adapter.compiles?.(project, folder, settings, readText(snapshot, path) ?? '');
    if (answer) answers.set(path, answer);
    if (await answer) shelf.set(content, true);
    else found.push(path);
  }
  return found;
}
