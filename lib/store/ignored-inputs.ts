import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { gitList, type Repository } from '../git/git.ts';
import { nameOf, projectPath } from '../paths.ts';
import { isThere } from './disk-snapshot.ts';

/** Tests write to these, and what they hold was made from the work tree. */
const CACHES = new Set(['__pycache__', '.pytest_cache', '.nyc_output', '.vite', '.vite-temp']);

/** An ignored file or folder up to this size is copied, and a larger one is linked. */
const COPY_LIMIT = { entries: 500, bytes: 20_000_000 };

interface Trees {
  readonly top: string;
  readonly copy: string;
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

function isSmall(root: string): boolean {
  const paths = [root];
  let bytes = 0;
  for (const path of paths) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(path)) paths.push(join(path, name));
    bytes += stats?.size ?? 0;
    if (paths.length > COPY_LIMIT.entries || bytes > COPY_LIMIT.bytes) return false;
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
  if (!stats || CACHES.has(nameOf(path)) || isThere(to)) return;
  const isPackage = holdsPackages(dirname(path)) && stats.isDirectory() && !holdsPackages(path);
  if (stats.isSymbolicLink()) relink(trees, path);
  else if (isPackage || existsSync(join(from, 'pyvenv.cfg'))) link(from, to);
  else if (!holdsPackages(path) && !isKnownSmall && !isSmall(from)) link(from, to);
  else if (stats.isDirectory()) {
    mkdirSync(to);
    for (const name of readdirSync(from)) bring(trees, `${path}/${name}`, !holdsPackages(path));
  } else if (stats.isFile()) {
    copyFileSync(from, to);
    utimesSync(to, stats.atime, stats.mtime);
  }
}

/** Gives a copy of the tree what tests need and git does not hold: dependencies, `.env`, build output. */
export function addIgnoredInputs(repository: Repository, copy: string): void {
  const { top } = repository;
  const ignored = ['--others', '--ignored', '--directory', '--exclude-standard', '--exclude=node_modules'];
  for (const entry of gitList(repository, ['ls-files', '-z', ...ignored], { cwd: top })) {
    const path = entry.replace(/\/$/, '');
    if (existsSync(dirname(join(copy, path)))) bring({ top, copy }, path);
  }
}
