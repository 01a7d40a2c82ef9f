import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TrothError } from '../../base/errors.ts';
import { projectPath } from '../../base/paths.ts';
import { COMMITTED_HOOKS, HOOKS, SHIM, TROTH_FOLDER } from '../../base/vocabulary/hooks.ts';
import { addMergeDriver } from '../../records/merge-rules.ts';
import { writeAtomically } from '../../repo/atomic-write.ts';
import type { Repository } from '../../repo/git/git.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { appendBlock, findCall, readScript, writeScript } from './blocks.ts';
import { EXECUTABLE, hookFile, joinHook, wrapHook } from './hook-files.ts';
import { joinLefthook, lefthookRuns } from './lefthook.ts';
import { type HookManager, type HookSetup, locationFile, projectFolder, readHookSetup } from './managers.ts';
import {
  forwardSharedHooks,
  overriddenHooksPath,
  ownHooksFolder,
  reachLinkedWorkTrees,
  stopForwarding,
} from './shared-hooks.ts';

interface InstalledHooks {
  readonly manager: HookManager;
  readonly folder: string;
  readonly notes: readonly string[];
}

/** A script that `core.autocrlf` has given CRLF line ends does not run. */
function keepLineEnds(folder: string): void {
  const path = join(folder, '.gitattributes');
  const existing = readScript(path);
  if (!existing?.includes('eol=lf')) writeScript(path, appendBlock(existing, 'hooks', ['* text=auto eol=lf']));
}

function addCalls(project: Project, folder: string, add: typeof wrapHook): void {
  const owner = projectFolder(requireRepository(project));
  const scripts = HOOKS.map((hook) => [hook, readScript(hookFile(folder, hook)) ?? ''] as const);
  // Calls that the user wrote may use a shim from elsewhere.
  const isByHand = scripts.every(
    ([hook, script]) => findCall(script, owner, hook) !== -1 && !script.includes(`}/${SHIM}`),
  );
  if (isByHand) return;
  writeAtomically(join(folder, SHIM), readFileSync(join(project.bundle, SHIM)), EXECUTABLE);
  for (const hook of HOOKS) add(folder, owner, hook);
}

/** Writes the hook scripts that are committed under `.troth/`, for lefthook or for `core.hooksPath`. */
export function writeCommittedHooks(project: Project): void {
  const { top } = requireRepository(project);
  addCalls(project, join(top, COMMITTED_HOOKS), wrapHook);
  keepLineEnds(join(top, TROTH_FOLDER));
}

/** Gives what is left for the user to do. */
function joinManager(project: Project, setup: HookSetup, manager: HookManager): (string | false | undefined)[] {
  const { top, commonDir } = requireRepository(project);
  const folder = setup.folders[manager];
  switch (manager) {
    case 'husky':
      addCalls(project, folder, joinHook);
      if (existsSync(join(folder, SHIM))) keepLineEnds(folder);
      return [!setup.huskyIsOn && 'husky is not turned on in this clone, so no hook runs yet; run: npx husky'];
    case 'lefthook': {
      writeCommittedHooks(project);
      const isLoaded = HOOKS.every((hook) => lefthookRuns(setup.active, hook));
      return [joinLefthook(top), !isLoaded && 'lefthook has yet to load these hooks; run: lefthook install'];
    }
    default:
      if (setup.huskyIsOn)
        throw new TrothError('husky is on here, so git would not run plain hooks', 'troth init --hooks husky');
      addCalls(project, folder, wrapHook);
      reachLinkedWorkTrees(requireRepository(project), folder);
      if (projectPath(commonDir, folder) === undefined && folder !== setup.folders.lefthook) keepLineEnds(folder);
      return [];
  }
}

/** troth never writes into a folder that other repositories share. Gives the set-up with a folder that it may write to. */
function leaveSharedFolder(repository: Repository, setup: HookSetup): HookSetup {
  if (setup.huskyIsOn || !(setup.isShared || setup.active === ownHooksFolder(repository))) return setup;
  forwardSharedHooks(repository, setup.isShared ? setup.active : overriddenHooksPath(repository));
  const own = readHookSetup(repository);
  if (!own.isShared) return own;
  stopForwarding(repository);
  throw new TrothError(
    `core.hooksPath is ${setup.active}, which other repositories share, and this clone's config cannot override it`,
    'To see where it is set:  git config --show-origin --get-all core.hooksPath',
  );
}

export function installHooks(project: Project, wanted: HookManager | undefined): InstalledHooks {
  const repository = requireRepository(project);
  const found = readHookSetup(repository);
  const manager = wanted ?? found.manager;
  const setup = manager === 'husky' || manager === 'lefthook' ? found : leaveSharedFolder(repository, found);
  const notes = [
    setup.active !== found.active &&
      `core.hooksPath was ${found.active}, which other repositories share; this clone's own hooks run those first`,
    ...joinManager(project, setup, manager),
  ].filter((note) => typeof note === 'string');
  const location = [project.bundle, process.execPath, process.platform === 'win32' ? '' : project.env.PATH];
  writeAtomically(locationFile(repository), `${location.join('\n')}\n`);
  addMergeDriver(repository);
  const folder = setup.folders[manager];
  return { manager, folder: projectPath(repository.top, folder) ?? folder, notes };
}
