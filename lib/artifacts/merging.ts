import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, type Repository, spawnGit } from '../git/git.ts';
import { gitConfig } from '../git/repository.ts';
import { isWithin, KNOWLEDGE_BASE } from '../paths.ts';
import { writeProjectFile } from '../store/atomic-write.ts';
import { GENERATED_FILES } from './generated-files.ts';

// A generated file is never merged: one side is kept, and the next artifact commit brings it up to date.

export const ATTRIBUTES_FILE = `${KNOWLEDGE_BASE}/.gitattributes`;
const DRIVER = 'merge.troth.driver';

/** Adds the rules that the knowledge base's `.gitattributes` lacks. A pattern that the user has set stays as it is. */
export function writeMergeRules(root: string): void {
  const generated = Object.keys(GENERATED_FILES).filter((path) => isWithin(path, KNOWLEDGE_BASE));
  const rules = [
    ...generated.map((path) => `${path.slice(KNOWLEDGE_BASE.length)} merge=troth`),
    '/*-resolutions.jsonl merge=union',
  ];
  const file = join(root, ATTRIBUTES_FILE);
  const existing = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const patterns = existing.split('\n').map((line) => line.trim().split(/\s/)[0]);
  const missing = rules.filter((rule) => !patterns.includes(rule.split(' ')[0]));
  if (missing.length > 0)
    writeProjectFile(root, ATTRIBUTES_FILE, `${existing.replace(/[^\n]$/, '$&\n')}${missing.join('\n')}\n`);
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
  spawnGit(repository, ['config', '--remove-section', 'merge.troth']);
}
