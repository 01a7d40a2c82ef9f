import { nameOf } from '../../base/paths.ts';
import type { Change } from '../change.ts';
import { gitList, type Repository } from './git.ts';

/** Where each file that a change of the work tree deletes has gone, as far as that can be told. */
export function findRenames(repository: Repository, { base, head, added, deleted }: Change): Map<string, string> {
  const renames = new Map<string, string>();
  if (deleted.length === 0 || !base.commit) return renames;
  const fields = gitList(repository, [
    'diff',
    '--relative',
    '--no-ext-diff',
    '-z',
    '--name-status',
    '-M',
    '-l0',
    '--diff-filter=R',
    base.commit,
    '--',
  ]);
  for (let index = 0; index < fields.length; index += 3)
    renames.set(fields[index + 1] as string, fields[index + 2] as string);
  // Git does not look at untracked files. Among those, the same content or the same name shows a move.
  const taken = new Set(renames.values());
  const [arrivals, departures] = [
    added.filter((path) => !taken.has(path)),
    deleted.filter((path) => !renames.has(path)),
  ];
  for (const from of departures) {
    const sameContent = arrivals.filter((to) => head.files.get(to) === base.files.get(from));
    const isOnlyOfItsName = departures.filter((other) => nameOf(other) === nameOf(from)).length === 1;
    const candidates =
      sameContent.length > 0 || !isOnlyOfItsName ? sameContent : arrivals.filter((to) => nameOf(to) === nameOf(from));
    if (candidates.length === 1) renames.set(from, candidates[0] as string);
  }
  return renames;
}
