import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellWord } from '../base/output/words.ts';
import { isWithin, KNOWLEDGE_BASE } from '../base/paths.ts';
import { SHIM } from '../base/vocabulary/hooks.ts';
import { writeProjectFile } from '../repo/atomic-write.ts';
import { git, type Repository, spawnGit } from '../repo/git/git.ts';
import { gitConfig } from '../repo/git/repository.ts';
import type { Project } from '../repo/project.ts';
import { GENERATED_FILES } from './generated.ts';

// A generated file is never merged: one side is kept, and the next artifact commit brings it up to date.

export const ATTRIBUTES_FILE = `${KNOWLEDGE_BASE}/.gitattributes`;
const DRIVER = 'merge.troth.driver';
const LEDGER_DRIVER = 'merge.troth-ledger.driver';
const SECURITY_ATTRIBUTES = `${KNOWLEDGE_BASE}/security/.gitattributes`;
/** With our mark of the last scan kept, the next update covers all that their side changed. */
const SECURITY_RULES = [
  '/codebase-security/findings.json merge=troth-ledger',
  '/codebase-security/????-??-??.md merge=troth',
  '/.security-last-scan merge=troth',
];

/** Adds the rules that an attributes file lacks. A pattern that the user has set stays as it is. */
function addRules(root: string, path: string, rules: readonly string[]): void {
  const file = join(root, path);
  const existing = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const patterns = existing.split('\n').map((line) => line.trim().split(/\s/)[0]);
  const missing = rules.filter((rule) => !patterns.includes(rule.split(' ')[0]));
  if (missing.length > 0) writeProjectFile(root, path, `${existing.replace(/[^\n]$/, '$&\n')}${missing.join('\n')}\n`);
}

export function writeMergeRules(root: string): void {
  const generated = GENERATED_FILES.filter((path) => isWithin(path, KNOWLEDGE_BASE));
  addRules(root, ATTRIBUTES_FILE, [
    ...generated.map((path) => `${path.slice(KNOWLEDGE_BASE.length)} merge=troth`),
    '/*-resolutions.jsonl merge=union',
  ]);
}

/** Has git merge the security ledger finding by finding. If troth cannot, the conflict is marked as in any text. */
export function prepareLedgerMerges({ root, repository, bundle }: Project): void {
  if (!repository) return;
  addRules(root, SECURITY_ATTRIBUTES, SECURITY_RULES);
  // Git reads `%` as the start of a placeholder.
  const troth = ['sh', join(bundle, SHIM), bundle, 'run'].map(shellWord).join(' ').replaceAll('%', '%%');
  const command = `${troth} security merge --base %O --ours %A --theirs %B || git merge-file -L ours -L base -L theirs %A %O %B`;
  if (gitConfig(repository, LEDGER_DRIVER) === command) return;
  // A config that cannot be written costs only the clean merge.
  spawnGit(repository, ['config', LEDGER_DRIVER, command]);
  spawnGit(repository, ['config', DRIVER, 'true']);
}

/** Git takes a driver only from a clone's own config. A clone without it merges these files as text. */
export function addMergeDriver(repository: Repository): void {
  git(repository, ['config', DRIVER, 'true']);
}

export function hasMergeDriver(repository: Repository): boolean {
  return gitConfig(repository, DRIVER) !== undefined;
}

export function removeMergeDriver(repository: Repository): void {
  // This fails when there is no such section, which is as good.
  for (const section of ['merge.troth', 'merge.troth-ledger'])
    spawnGit(repository, ['config', '--remove-section', section]);
}
