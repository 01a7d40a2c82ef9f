import { append } from '../base/collections.ts';
import { nameOf } from '../base/paths.ts';
import { askGit, git, type Repository } from '../repo/git/git.ts';
import type { Project } from '../repo/project.ts';
import { highestId, idAllocator } from './ids.ts';

/** How many trees fit on a command line of any platform. */
const BATCH = 200;

/** The distinct versions of a folder at the tips of all local and remote-tracking branches. */
function treesOnBranches(repository: Repository, folder: string): string[] {
  const tips = git(repository, ['for-each-ref', '--format=%(objectname)', 'refs/heads', 'refs/remotes']);
  if (tips === '') return [];
  const input = `${tips.replace(/$/gm, () => `:${repository.prefix}${folder}`)}\n`;
  const found = git(repository, ['cat-file', '--batch-check=%(objecttype) %(objectname)'], { input });
  return [...new Set(found.match(/(?<=^tree )\w+$/gm))];
}

/** The file names and `id:` fields in each tree that hold an id. An id that prose mentions takes nothing. */
function search(repository: Repository, prefix: string, trees: readonly string[]): Map<string, string[]> {
  const grep = (...args: string[]): string =>
    askGit(repository, ['grep', '--no-color', '--no-line-number', '--no-column', '-z', ...args, ...trees], {
      cwd: repository.top,
    }) ?? '';
  const found = new Map<string, string[]>();
  for (const [, tree = '', path = ''] of grep('-l', '-E', '-e', '^').matchAll(/(\w+):([^\0]*)\0/g))
    if (nameOf(path).toUpperCase().startsWith(`${prefix}-`)) append(found, tree, nameOf(path));
  const fields = grep('-o', '-a', '-i', '-E', '-e', `id["']?[[:space:]]*:[[:space:]]*["']?${prefix}-[0-9]+`);
  for (const [, tree = '', field = ''] of fields.matchAll(/(\w+):[^\0]*\0(.*)/g)) append(found, tree, field);
  return found;
}

/**
 * Hands out SPEC, BEH or ADR ids past `taken`, and past those that any local or remote-tracking branch has in `folder`,
 * so that two branches seldom pick one id.
 */
export function idsPastBranches(
  { repository, cache }: Project,
  prefix: string,
  folder: string,
  taken: Iterable<string>,
): () => string {
  if (!repository) return idAllocator(prefix, taken);
  const shelf = cache.shelf<number>('highest-ids');
  const keyOf = (tree: string): string => `${prefix} ${tree}`;
  const trees = treesOnBranches(repository, folder);
  const unseen = trees.filter((tree) => shelf.get(keyOf(tree)) === undefined);
  for (let start = 0; start < unseen.length; start += BATCH) {
    const batch = unseen.slice(start, start + BATCH);
    const found = search(repository, prefix, batch);
    for (const tree of batch) shelf.set(keyOf(tree), highestId(prefix, found.get(tree) ?? []));
  }
  return idAllocator(prefix, [...taken, ...trees.map((tree) => `${prefix}-${shelf.get(keyOf(tree))}`)]);
}
