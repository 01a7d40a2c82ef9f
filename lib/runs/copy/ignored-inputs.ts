import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { nameOf, projectPath } from '../../base/paths.ts';
import { isThere } from '../../repo/disk-snapshot.ts';
import { gitList, type Repository } from '../../repo/git/git.ts';
import { EXCLUDE_INSTALLED } from '../../repo/installed-folders.ts';
import { RUNNERS } from '../../runners/runners.ts';
import { CACHES } from '../../runners/shared/ignored-files.ts';

/** An ignored file or folder up to this size is copied, and a larger one is linked. */
const COPY_LIMIT = { entries: 500, bytes: 20_000_000 };

/** A build would write through a link, so for one far more is copied, and its usual folders always are. */
const BUILD_COPY_LIMIT = { entries: 20_000, bytes: 500_000_000 };

/** What tells an incremental build that it has nothing to do. It describes the work tree. */
const BUILD_STATE = /\.tsbuildinfo$|(^|\/)(\.cache|\.tmp|\.turbo|\.parcel-cache|\.rollup\.cache)$/;

/** What a virtual environment and a conda one hold. */
const ENVIRONMENT_MARKS = ['pyvenv.cfg', 'conda-meta'];

/** What a tool puts in a folder that it can fill again, such as the one with a compiler's output. */
const CACHE_MARK = 'CACHEDIR.TAG';

export const isOutputFolder = (path: string): boolean =>
  /^(dist([-_.]\w+)?|_?build|built|compiled|bundles?|out|\.?output|lib|esm?|cjs|\.next)$/.test(nameOf(path));

/** What a build tool made of the work tree would be stale in a copy, and a build there must not write to it. */
const isBuildOutput = (path: string): boolean =>
  RUNNERS.some(
    ({ buildFiles }) =>
      buildFiles?.outputs?.test(basename(path)) &&
      readdirSync(dirname(path)).some((name) => buildFiles.names.test(name)),
  );

interface Trees {
  readonly top: string;
  readonly copy: string;
  readonly forBuild: boolean;
}

/** Windows lets any user make a junction to a folder, but not a link to a file. */
function link(target: string, path: string): void {
  if (process.platform === 'win32' && statSync(target, { throwIfNoEntry: false })?.isFile()) copyFileSync(target, path);
  else symlinkSync(target, path, 'junction');
}

/** A link that leads into the work tree, such as a workspace package or a program in `.bin`, must lead into the copy. */
function relink({ top, copy }: Trees, path: string): void {
  const target = resolve(top, dirname(path), readlinkSync(join(top, path)));
  const inside = projectPath(top, target);
  link(inside === undefined ? target : join(copy, inside), join(copy, path));
}

function isSmall(root: string, limit: typeof COPY_LIMIT): boolean {
  const paths = [root];
  let bytes = 0;
  for (const path of paths) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(path)) paths.push(join(path, name));
    bytes += stats?.size ?? 0;
    if (paths.length > limit.entries || bytes > limit.bytes) return false;
  }
  return true;
}

/** Those folders of `node_modules` that hold links, or scripts that find their package from their own place. */
function holdsPackages(path: string): boolean {
  return /(^|\/)node_modules(\/(@[^/]+|\.bin))?$/.test(path);
}

/**
 * Code that is reached through a link finds its imports from its real place, beside the unstaged code, and a test that
 * writes through a link changes the user's files. So only packages, virtual environments and what is large are linked.
 */
function bring(trees: Trees, path: string, isKnownSmall = false): void {
  const [from, to] = [join(trees.top, path), join(trees.copy, path)];
  const stats = lstatSync(from, { throwIfNoEntry: false });
  if (!stats || CACHES.has(nameOf(path)) || isThere(to) || (trees.forBuild && BUILD_STATE.test(path))) return;
  if (isBuildOutput(from)) return;
  const isCopied = (): boolean =>
    trees.forBuild ? isOutputFolder(path) || isSmall(from, BUILD_COPY_LIMIT) : isSmall(from, COPY_LIMIT);
  const isPackage = holdsPackages(dirname(path)) && stats.isDirectory() && !holdsPackages(path);
  if (stats.isSymbolicLink()) relink(trees, path);
  else if (isPackage || ENVIRONMENT_MARKS.some((name) => existsSync(join(from, name)))) link(from, to);
  else if (existsSync(join(from, CACHE_MARK))) return;
  else if (!holdsPackages(path) && !isKnownSmall && !isCopied()) link(from, to);
  else if (stats.isDirectory()) {
    mkdirSync(to);
    for (const name of readdirSync(from)) bring(trees, `${path}/${name}`, !holdsPackages(path));
  } else if (stats.isFile()) {
    copyFileSync(from, to, constants.COPYFILE_FICLONE);
    // A build that goes by times must find its old output older than every source.
    utimesSync(to, stats.atime, trees.forBuild ? 1 : stats.mtime);
  }
}

/** Makes a copy of `tree` hold the work tree's edits and untracked files. */
export function addUncommitted(repository: Repository, copy: string, tree: string): void {
  const { top } = repository;
  const changed = gitList(repository, ['diff-index', '--name-only', '-z', '--ignore-submodules', tree], { cwd: top });
  const untracked = ['ls-files', '-z', '--others', '--exclude-standard', ...EXCLUDE_INSTALLED];
  const paths = [...changed, ...gitList(repository, untracked, { cwd: top })].map((path) => path.replace(/\/$/, ''));
  for (const path of changed) rmSync(join(copy, path), { recursive: true, force: true });
  for (const path of paths.filter((each) => existsSync(join(top, each)))) {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    bring({ top, copy, forBuild: true }, path);
    if (lstatSync(join(copy, path), { throwIfNoEntry: false })?.isFile())
      utimesSync(join(copy, path), new Date(), new Date());
  }
}

/** Gives a copy of the tree what tests need and git does not hold: dependencies, `.env`, build output. */
export function addIgnoredInputs(repository: Repository, copy: string, forBuild: boolean): void {
  const { top } = repository;
  const ignored = ['--others', '--ignored', '--directory', '--exclude-standard', ...EXCLUDE_INSTALLED];
  for (const entry of gitList(repository, ['ls-files', '-z', ...ignored], { cwd: top })) {
    const path = entry.replace(/\/$/, '');
    if (existsSync(dirname(join(copy, path)))) bring({ top, copy, forBuild }, path);
  }
}
