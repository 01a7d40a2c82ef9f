import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { nameOf } from '../../base/paths.ts';
import { derive } from '../../repo/derive.ts';
import { gitBytes, gitList, type Repository } from '../../repo/git/git.ts';
import type { Project } from '../../repo/project.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { isRunnerConfig } from '../../runners/config/configs.ts';
import type { Edits } from './overlay.ts';

const UPDATES = /snapshot[-_]update|update[-_]?(snapshots?|goldens?)|\bupdate["']?: *(true|["']all)|"-u"|"--?update"/i;

const writers = ({ cache }: Project) => cache.shelf<boolean>('tests-write-tracked-files');

/** Whether a project's tests were seen to rewrite tracked files, or its harness asks them to. */
export function mayRewrite(project: Project, snapshot: Snapshot): boolean {
  if (writers(project).get(project.root)) return true;
  // A manifest often keeps a script that updates snapshots, which troth never runs.
  const configs = [...snapshot.files.keys()].filter((path) => isRunnerConfig(path) && nameOf(path) !== 'package.json');
  const asks = derive(project.cache, snapshot, 'asks-to-update', [SETTINGS_FILE, ...configs], (text) =>
    UPDATES.test(text),
  );
  return [...asks.values()].includes(true);
}

function bytesAt(file: string): Buffer | undefined {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined;
}

const areEqual = (a: Buffer | undefined, b: Buffer | undefined): boolean => (a && b ? a.equals(b) : a === b);

/** Gives the function that tells which tracked files have changed since this call, with what each held. */
export function watchTracked(repository: Repository): () => Map<string, Buffer | undefined> {
  const unstaged = (): string[] =>
    gitList(repository, ['diff-files', '--relative', '--name-only', '-z', '--ignore-submodules']);
  const onDisk = (path: string): Buffer | undefined => bytesAt(join(repository.cwd, path));
  const saved = new Map(unstaged().map((path) => [path, onDisk(path)]));
  const before = (path: string): Buffer | undefined =>
    saved.has(path) ? saved.get(path) : gitBytes(repository, ['cat-file', '--filters', `:0:./${path}`]);
  return () =>
    new Map(
      [...new Set([...saved.keys(), ...unstaged()])]
        .map((path) => [path, before(path)] as const)
        .filter(([path, bytes]) => !areEqual(bytes, onDisk(path))),
    );
}

/**
 * Of the files that changed during a run in place, puts back those that the same run has changed in a copy too. Any
 * other was saved by a person in the meantime.
 */
export function undoRewrites(project: Project, copy: string, originals: Edits): void {
  for (const [path, bytes] of originals) {
    if (!Buffer.isBuffer(bytes) || areEqual(bytes, bytesAt(join(copy, path)))) continue;
    mkdirSync(dirname(join(project.root, path)), { recursive: true });
    writeFileSync(join(project.root, path), bytes);
    writers(project).set(project.root, true);
  }
}
