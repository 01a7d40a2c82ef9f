import { existsSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { blobId } from '../base/digest.ts';
import { fileId, lstatOrNothing } from './file-id.ts';
import { type Environment, gitList, type Repository } from './git/git.ts';
import { withoutGitLocals } from './git/repository.ts';
import { isInstalled } from './installed-folders.ts';

const STATUS = 'status --porcelain=v2 --branch -z --no-renames --untracked-files=all --ignore-submodules=none';
/** A changed, an unmerged or an untracked path, after the fields that each has. */
const ENTRY = /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) (.*)$/s;

const isCheckedOut = (folder: string): boolean => existsSync(join(folder, '.git'));

function idOnDisk(path: string, env: Environment): string {
  const stats = lstatOrNothing(path);
  if (stats?.isFile()) return fileId(path, stats);
  if (stats?.isSymbolicLink()) return `link ${readlinkSync(path)}`;
  return stats && isCheckedOut(path) ? submoduleId(path, env) : 'gone';
}

function submoduleId(folder: string, env: Environment): string {
  const entries = gitList({ cwd: folder, env }, STATUS.split(' '));
  const commit = entries.flatMap((entry) => /^# branch\.oid (.*)/.exec(entry)?.[1] ?? [])[0] ?? '';
  const changes = entries
    .flatMap((entry) => ENTRY.exec(entry)?.[1] ?? [])
    .filter((path) => !isInstalled(path))
    .sort()
    .map((path) => `${path}\0${idOnDisk(join(folder, path), env)}`);
  return changes.length === 0 ? commit : blobId(Buffer.from([commit, ...changes].join('\0')), commit);
}

/** For each submodule that is checked out: the commit that it is at or, if it is dirty, an id that follows its content. */
export function submoduleIds(repository: Repository, paths: readonly string[]): [path: string, id: string][] {
  const present = paths.filter((path) => isCheckedOut(join(repository.cwd, path)));
  if (present.length === 0) return [];
  const env = withoutGitLocals(repository, repository.env);
  return present.map((path) => [path, submoduleId(join(repository.cwd, path), env)]);
}
