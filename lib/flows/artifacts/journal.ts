import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically, writeProjectFile } from '../../repo/atomic-write.ts';
import { git, type Repository } from '../../repo/git/git.ts';
import type { Project } from '../../repo/project.ts';

// The journal lists the blobs that troth lately generated in this work tree. Such a file may be replaced, whether a
// command wrote it or a crash left it. Any other content at a generated path is the user's.

const KEPT_IDS = 200;

const journalOf = (repository: Repository): string => join(repository.gitDir, 'troth', 'journal');

export function readJournal(repository: Repository): string[] {
  const file = journalOf(repository);
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
}

export function addToJournal(repository: Repository, blobs: readonly string[]): void {
  const file = journalOf(repository);
  const known = readJournal(repository);
  if (known.length > 2 * KEPT_IDS) writeAtomically(file, known.slice(-KEPT_IDS).join('\n'));
  mkdirSync(dirname(file), { recursive: true });
  // The newline comes first, so that a torn line cannot spoil the next.
  appendFileSync(file, `\n${blobs.join('\n')}`);
}

/** How a command writes a generated file into the work tree, so that it cannot hold up the artifact commit. */
export function writeGeneratedFile({ root, repository }: Project, path: string, content: string | undefined): boolean {
  if (content === undefined) {
    rmSync(join(root, path), { force: true });
    return true;
  }
  if (repository) addToJournal(repository, [git(repository, ['hash-object', '--stdin'], { input: content })]);
  return writeProjectFile(root, path, content);
}
