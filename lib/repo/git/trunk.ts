import { git, type Repository } from './git.ts';

/** Where a repository's main line may stand, the surest first. */
export const TRUNKS = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

export const refOf = (trunk: string): string => `refs/${trunk.includes('/') ? 'remotes' : 'heads'}/${trunk}`;

function readBranches(repository: Repository): { trunk: string | undefined; current: string | undefined } {
  const rows = git(repository, [
    'for-each-ref',
    '--format=%(refname) %(symref) %(HEAD)',
    'refs/heads',
    ...TRUNKS.map(refOf),
  ])
    .split('\n')
    .map((row) => row.split(' '));
  const [name, target] = TRUNKS.map((trunk) => rows.find(([ref]) => ref === refOf(trunk))).find(Boolean) ?? [];
  return {
    trunk: (target || name)?.replace('refs/remotes/origin/', 'refs/heads/'),
    current: rows.find(([, , mark]) => mark === '*')?.[0],
  };
}

/** The branch that others are merged into, as `refs/heads/main`. */
export const trunkRef = (repository: Repository): string | undefined => readBranches(repository).trunk;

/** Whether HEAD is on that branch. Where none is known to be that, every branch is. */
export function isOnTrunk(repository: Repository | undefined): boolean {
  if (!repository) return true;
  const { trunk, current } = readBranches(repository);
  return !trunk || trunk === current;
}
