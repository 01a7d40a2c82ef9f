import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sortedUnique } from '../../base/collections.ts';
import { projectPath } from '../../base/paths.ts';
import { HOOKS, SHIM, TROTH_FOLDER } from '../../base/vocabulary/hooks.ts';
import { removeMergeDriver } from '../../records/merge-rules.ts';
import type { Repository } from '../../repo/git/git.ts';
import { removeCopies } from '../../runs/copy/copy-homes.ts';
import { hasBlocks, readScript, removeBlocks, writeScript } from './blocks.ts';
import { hookFile, restoreHook } from './hook-files.ts';
import { leaveLefthook } from './lefthook.ts';
import { gateMark, isVendored, projectFolder, readHookSetup } from './managers.ts';
import { ownHooksFolder, stopForwarding } from './shared-hooks.ts';

/** Whether another project of this repository still has calls in a folder. */
function isInUse(folder: string): boolean {
  return HOOKS.some((hook) => hasBlocks(readScript(hookFile(folder, hook)) ?? ''));
}

function tidy(folder: string): void {
  const attributes = join(folder, '.gitattributes');
  const existing = readScript(attributes);
  const rest = existing && removeBlocks(existing, 'hooks');
  if (rest === undefined) rmSync(attributes, { force: true });
  else writeScript(attributes, rest);
  rmSync(join(folder, SHIM), { force: true });
  if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
}

/** Takes this project out of the hooks, and gives the files that changed. The knowledge base and a vendored bundle stay. */
export function uninstallHooks(repository: Repository): string[] {
  const { top, commonDir } = repository;
  const setup = readHookSetup(repository);
  const { husky, lefthook: committed, plain } = setup.folders;
  const folders = sortedUnique([
    husky,
    committed,
    join(commonDir, 'hooks'),
    ownHooksFolder(repository),
    ...(setup.isShared ? [] : [plain]),
  ]);
  const changed = folders.flatMap((folder) => {
    const restored = HOOKS.flatMap((hook) => restoreHook(folder, projectFolder(repository), hook));
    if (restored.length > 0 && !isInUse(folder)) tidy(folder);
    return restored;
  });
  rmSync(gateMark(repository), { force: true });
  if (!folders.some(isInUse)) {
    changed.push(...leaveLefthook(top));
    if (!isVendored(top)) tidy(join(top, TROTH_FOLDER));
    stopForwarding(repository);
    removeMergeDriver(repository);
    removeCopies(repository);
    for (const folder of [repository.gitDir, commonDir])
      rmSync(join(folder, 'troth'), { recursive: true, force: true });
  }
  return changed.map((path) => projectPath(top, path) ?? path);
}
