import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, createRepo } from './repo.ts';

export const SPEC_FILE = 'knowledge-base/specs/features/SPEC-001-login.md';

/** The example project, with its three tests accepted as BEH-001 to BEH-003 and committed. */
export async function adoptedExample({ hooks = false } = {}) {
  const repo = createRepo();
  cpSync(join(CHECKOUT, 'docs', 'example'), repo.root, { recursive: true });
  await repo.ok('init', '--hooks', hooks ? 'plain' : 'none');
  await repo.ok('spec', 'adopt', 'test', '--accept');
  repo.commit('Add login links');
  if (!hooks) await repo.ok('sync');
  return repo;
}

/** Turns BEH-003 red. */
export function breakLogin(repo) {
  return repo.replace('src/login.js', 'if (!user) return { status: 200 };', 'if (!user) return { status: 404 };');
}

/** Changes BEH-003's code and test together, so that the suite stays green. */
export function redefineLogin(repo) {
  return breakLogin(repo).replace('test/login.test.js', 'unknown.status, 200', 'unknown.status, 404');
}

export { specText } from '../../scripts/dev/sandbox/records.ts';

/** The findings of a gate's JSON answer as "rule BEH-nnn". */
export function rules(report) {
  return report.findings.map(({ rule, behavior }) => [rule, behavior].filter(Boolean).join(' '));
}
