import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { indexFile } from '../../repo/git/repository.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { type Memory, recallByReads } from '../../repo/remember-reads.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { memoryUntilNextRun } from '../../runs/memory.ts';

// Most commits change nothing that the generated files rest on, and making them anew would be most of their time.

export type StaleFile = [path: string, content: string | undefined];

/** Where a hook remembers which generated files a snapshot has wrong. */
export function staleFilesMemory(project: Project): Memory<StaleFile[]> {
  const { shelf, key } = memoryUntilNextRun<StaleFile[]>(project, 'stale-artifacts');
  // They differ between the trunk and other branches.
  return { shelf, key: key + readFileSync(join(requireRepository(project).gitDir, 'HEAD'), 'utf8') };
}

/** If the staged tree is known to need no artifact commit, leaves a copy of the index for the shim, which then starts nothing after the commit. */
export function markIfSettled(project: Project, staged: Snapshot): void {
  const repository = requireRepository(project);
  const marker = join(repository.gitDir, 'troth', 'settled');
  try {
    rmSync(marker, { force: true });
    if (recallByReads(staleFilesMemory(project), staged)?.length !== 0) return;
    copyFileSync(indexFile(repository), `${marker}-index`);
    writeFileSync(marker, `${repository.prefix || '.'}\n`);
  } catch {
    // Without the marker, post-commit finds out for itself.
  }
}
