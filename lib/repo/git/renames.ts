import { nameOf } from '../../base/paths.ts';
import type { Change } from '../change.ts';
import { gitList, type Repository } from './git.ts';

/** `sides` are what `git diff` is to compare. */
export function diffRenames(repository: Repository, sides: readonly string[]): [from: string, to: string][] {
  const flags = ['--relative', '--no-ext-diff', '-z', '--name-status', '-M', '-l0', '--diff-filter=R'];
  const fields = gitList(repository, ['diff', ...flags, ...sides, '--']);
  return fields.flatMap((_, at) => (at % 3 === 0 ? [[fields[at + 1], fields[at + 2]] as [string, string]] : []));
}

/** Where each file that a change deletes has gone, as far as that can be told. */
export function findRenames(repository: Repository, { base, head, added, deleted }: Change): Map<string, string> {
  if (deleted.length === 0 || !base.commit) return new Map();
  if (head.kind === 'index') return new Map(diffRenames(repository, ['--cached', base.commit]));
  if (head.kind === 'commit' && head.commit) return new Map(diffRenames(repository, [base.commit, head.commit]));
  const renames = new Map(diffRenames(repository, [base.commit]));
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
