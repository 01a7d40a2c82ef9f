import { foldersAbove, leavesProject } from '../../base/paths.ts';
import { askGit, gitList } from '../../repo/git/git.ts';
import type { Project } from '../../repo/project.ts';

/** A path that git ignores is build output or a local file, which a clone is not expected to hold. */
export function ignoredAmong({ repository }: Project, paths: readonly string[]): Set<string> {
  const inside = paths.filter((path) => !leavesProject(path));
  if (!repository || inside.length === 0) return new Set();
  const input = inside.flatMap((path) => [`./${path}\0`, `./${path}/\0`]).join('');
  const args = ['check-ignore', '-z', '--stdin', '--no-index'];
  const ignored = askGit(repository, args, { input, env: { GIT_LITERAL_PATHSPECS: undefined } });
  return new Set(ignored?.split('\0').map((path) => path.replace(/^\.\/|\/$/g, '')));
}

/** Those of some files and folders that the history shows were once there. */
export function deletedAmong({ repository }: Project, paths: readonly string[]): Set<string> {
  if (!repository || paths.length === 0) return new Set();
  const listing = ['-z', '--format=', '--name-only', '--relative', '--no-renames', '--diff-filter=D'];
  const deleted = gitList(repository, ['log', '--all', '--stdin', ...listing], {
    input: ['--', ...paths, ''].join('\n'),
  });
  return new Set(deleted.flatMap((path) => [path, ...foldersAbove(path)]));
}
