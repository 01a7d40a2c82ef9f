import { readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plan } from '../../../lib/runners/shared/trace.ts';

// Probes run inside the project's test runner. Each is bundled whole, so it needs nothing from there.

export const SCRATCH = process.env.TROTH_RUN as string;

export const PLAN: Plan = JSON.parse(readFileSync(join(SCRATCH, 'plan.json'), 'utf8'));

/** The path of a module, which V8 may know by its URL or with a bundler's query. */
export function pathOf(name: string): string {
  return name.startsWith('file:') ? fileURLToPath(name) : name.replace(/\?.*/, '');
}

export function isInProject(path: string): boolean {
  const root = PLAN.roots.find((candidate) => `${path}${sep}`.startsWith(`${candidate}${sep}`));
  return root !== undefined && !/[\\/](node_modules|\.git)([\\/]|$)/.test(path.slice(root.length));
}
