import type { Backend } from '../languages/contract.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { Unusable } from '../syntax/tree-sitter.ts';
import { builtin } from './builtin.ts';

type OpenBackend = (project: Project, snapshot: Snapshot) => Promise<Backend | Unusable>;

/** Every backend, by the name that `substrate.backend` gives it. */
const BACKENDS = new Map<string, OpenBackend>([
  ['builtin', async () => builtin],
  ['tree-sitter', async (project, snapshot) => (await import('./tree-sitter.ts')).openTreeSitter(project, snapshot)],
]);

export const BACKEND_NAMES = [...BACKENDS.keys()];

/** freya's names for the backend that always ships. `auto` never picks another merely because it is installed. */
const BUILTIN_ALIASES = ['auto', 'homegrown'];

export async function openBackend(project: Project, snapshot: Snapshot, name: string): Promise<Backend | Unusable> {
  const open = BACKENDS.get(BUILTIN_ALIASES.includes(name) ? 'builtin' : name);
  if (open) return open(project, snapshot);
  return {
    unusable: `troth has no such backend (it has ${BACKEND_NAMES.join(' and ')})`,
    fix: `troth code-graph use ${name === 'graphify' ? 'tree-sitter' : 'builtin'}`,
  };
}
