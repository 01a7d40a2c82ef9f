import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { memoize, once } from '../base/collections.ts';
import { folderOf, foldersAbove, isWithin, joinPath, leavesProject, nameOf } from '../base/paths.ts';
import type { RunTimeImports } from '../graph/run-time-imports.ts';
import { isTestCode } from '../languages/test-files.ts';
import { gitList } from '../repo/git/git.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import type { RunnerFailure } from '../runners/runner.ts';
import { CODE, LOCAL } from '../runners/shared/ignored-files.ts';
import { contentStamp, statsOf } from '../runners/shared/installed.ts';
import { isOutputFolder } from './copy/ignored-inputs.ts';
import { isFolder } from './uses.ts';

export const BUILT = 'uses a built or git-ignored file, whose sources are unknown';

const MAX_ENTRIES = 5000;
const MAX_TEXT_BYTES = 20_000_000;

/** Whether an ignored path that a test used under `root` may have been made from other files. */
export function mayBeBuilt(root: string, use: string): boolean {
  const isListing = nameOf(use).startsWith('*');
  const stats = statsOf(join(root, isListing ? folderOf(use) : use));
  return !LOCAL.test(use) && stats !== undefined && (isListing || stats.isFile());
}

/** Some projects commit what their test script builds. */
export const isTrackedOutput = (path: string): boolean => /(^|\/)(dist|build|out)\//.test(path) && !isTestCode(path);

/** The files outside the snapshot that relative imports lead to. They stand in for a trace where there is no probe. */
export function importedFromOutside(
  root: string,
  snapshot: Snapshot,
  imports: RunTimeImports,
  code: readonly string[],
): string[] {
  return code.flatMap((path) =>
    imports.edges(path).flatMap(({ specifier, typeOnly }) => {
      const stem = joinPath(folderOf(path), specifier);
      if (typeOnly || !/^\.\.?\//.test(specifier) || leavesProject(stem)) return [];
      const found = ['', '.js', '/index.js']
        .map((ending) => stem + ending)
        .find((each) => snapshot.files.has(each) || statsOf(join(root, each))?.isFile());
      return found && !snapshot.files.has(found) ? [found] : [];
    }),
  );
}

function entriesBelow(folder: string): string[] {
  const paths = [folder];
  for (const path of paths)
    if (paths.length < MAX_ENTRIES && statsOf(path)?.isDirectory())
      for (const name of readdirSync(path).sort()) paths.push(join(path, name));
  return paths;
}

/** A digest of the ignored build output and `.env` files, any of which a test whose reads are unknown may have used. */
export function outputState({ repository, root, cache }: Project): string {
  const listing = ['ls-files', '-z', '--others', '--ignored', '--directory', '--exclude-standard'];
  const outputs = (repository ? gitList(repository, listing) : [])
    .map((entry) => entry.replace(/\/$/, ''))
    .filter((path) => isOutputFolder(path) || nameOf(path).startsWith('.env'));
  const entries = outputs.flatMap((path) => entriesBelow(join(root, path)));
  return contentStamp(cache, entries);
}

const bare = (path: string): string => path.replace(/(\.(min|cpython-[\w-]+|abi3))?\.\w+$/, '');

/** A copy may keep the time of its original, but not the time of the last change to its entry. */
function writtenAt(path: string): number {
  const stats = statsOf(path);
  return stats ? Math.max(stats.mtimeMs, stats.ctimeMs) : 0;
}

function textOf(path: string): string {
  const stats = statsOf(path);
  return stats?.isFile() && stats.size < MAX_TEXT_BYTES ? readFileSync(path, 'utf8') : '';
}

/** Whether a bundle declares most of the names that a module exports. */
function holdsExportsOf(bundle: string, source: string): boolean {
  const exported = [...source.matchAll(/\bexport (?:async )?(?:const|let|function|class) (\w+)|\bexports\.(\w+) =/g)];
  const held = exported.filter(([, a, b]) =>
    new RegExp(`\\b((const|let|var|function|class) |exports\\.)${a ?? b}\\b`).test(bundle),
  );
  return held.length * 2 > exported.length;
}

/**
 * Gives a source of an ignored file that has changed since the file was written. Nothing records the sources, so a
 * file counts as one only on evidence: a name in common, a `src` beside the output folder, or the built text.
 */
export async function staleFinder(
  project: Project,
  snapshot: Snapshot,
): Promise<(built: string) => RunnerFailure | undefined> {
  const onDisk = snapshot.kind === 'work-tree' ? snapshot : await project.workTree();
  // What was built from a file that is not the snapshot's is out of date, whenever that was.
  const editedAt = (path: string): number =>
    onDisk.files.get(path) === snapshot.files.get(path) ? (statsOf(join(project.root, path))?.mtimeMs ?? 0) : Infinity;
  const sources = once(() =>
    [...snapshot.files.keys()]
      .filter((path) => CODE.test(path) && !path.endsWith('.d.ts') && !isTestCode(path))
      .map((path) => ({ path, time: editedAt(path) })),
  );
  // An incremental build writes only the files that differ.
  const lastBuildOf = memoize((folder: string) =>
    entriesBelow(join(project.root, folder)).reduce((last, path) => Math.max(last, writtenAt(path)), 0),
  );

  return memoize((built: string) => {
    const file = join(project.root, built);
    const isCode = CODE.test(built) || /\.(so|pyd|node|wasm)$/.test(built);
    const output = foldersAbove(built).findLast((folder) => isOutputFolder(folder) && !isFolder(snapshot, folder));
    const beside = output ? ['src', 'source', 'lib'].map((name) => joinPath(folderOf(output), name)) : [];
    const twins = [built, ...(output ? [joinPath(folderOf(output), built.slice(output.length + 1))] : [])].map(bare);
    const [text, map] = [once(() => textOf(file)), once(() => textOf(`${file}.map`))];
    const isSource = (path: string): boolean =>
      beside.some((folder) => isWithin(path, folder)) ||
      (isCode &&
        (twins.includes(bare(path)) ||
          text().includes(`// ${path}\n`) ||
          map().includes(`/${path}"`) ||
          (/(^|\/)src\//.test(path) &&
            !/(^|\/)src\//.test(built) &&
            holdsExportsOf(text(), readText(snapshot, path) ?? ''))));
    const builtAt = output ? lastBuildOf(output) : writtenAt(file);
    const source = sources().find(({ path, time }) => time > builtAt && isSource(path));
    if (!source) return undefined;
    const uses = `its test uses ${built}, which git ignores`;
    const lasting = 'With the build in a "pretest" script, troth builds by itself.';
    return source.time === Infinity
      ? {
          failure: `${uses} and which was built beside another version of ${source.path}`,
          fix: `Make the work tree hold what is being checked (git diff shows the rest), and build again. ${lasting}`,
          isOfOtherBuild: true,
        }
      : {
          failure: `${uses} and which is older than ${source.path}`,
          fix: `Build it again, as with: npm run build. ${lasting}`,
        };
  });
}
