import { git, type Repository } from './git.ts';

/** Where a repository's main line may stand, the surest first. */
export const TRUNKS = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

export const refOf = (trunk: string): string => `refs/${trunk.includes('/') ? 'remotes' : 'heads'}/${trunk}`;

/** Whether HEAD is on the branch that others are merged into. Where none is known to be that, every branch is. */
export function isOnTrunk(repository: Repository | undefined): boolean {
  if (!repository) return true;
  const rows = git(repository, [
    'for-each-ref',
    '--format=%(refname) %(symref) %(HEAD)',
    'refs/heads',
    ...TRUNKS.map(refOf),
  ])
    .split('\n')
    .map((row) => row.split(' '));
  const [name, target] = TRUNKS.map((trunk) => rows.find(([ref]) => ref === refOf(trunk))).find(Boolean) ?? [];
  const trunk = (target || name)?.replace(/^refs\/(heads|remotes\/origin)\//, '');
  return !trunk || rows.some(([ref, , mark]) => mark === '*' && ref === `refs/heads/${trunk}`);
}
