import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { projectPath } from '../../base/paths.ts';
import { COMMITTED_HOOKS, HOOKS, SHIM, VENDORED } from '../../base/vocabulary/hooks.ts';
import type { Repository } from '../../repo/git/git.ts';
import { gitConfig } from '../../repo/git/repository.ts';
import { isFrameworkHook } from './hook-files.ts';
import { findLefthookConfig, lefthookRuns } from './lefthook.ts';

export const HOOK_MANAGERS = ['husky', 'lefthook', 'pre-commit', 'plain'] as const;

export type HookManager = (typeof HOOK_MANAGERS)[number];

/** How hooks are set up in one clone. Folders are absolute. */
export interface HookSetup {
  /** Where git looks for hooks. */
  readonly active: string;
  /** Whether other repositories look there too. */
  readonly isShared: boolean;
  readonly huskyIsOn: boolean;
  readonly manager: HookManager;
  /** Where troth's calls go under each manager. */
  readonly folders: Readonly<Record<HookManager, string>>;
}

export function isVendored(top: string): boolean {
  return existsSync(join(top, VENDORED, SHIM));
}

export function readHookSetup(repository: Repository): HookSetup {
  const { top, commonDir } = repository;
  const hooksPath = gitConfig(repository, 'core.hooksPath', 'path');
  const path = hooksPath ?? '.git/hooks';
  const active = path.startsWith('.git/') ? resolve(commonDir, path.slice('.git/'.length)) : resolve(top, path);
  const huskyIsOn = /([\\/]_|\.husky)$/.test(active);
  const husky = huskyIsOn ? active.replace(/[\\/]_$/, '') : join(top, '.husky');
  // With a vendored bundle there may be no npm, so a manager that is not turned on in this clone is passed over.
  const mayBeOff = !isVendored(top);
  const signs: Readonly<Record<HookManager, boolean>> = {
    husky: huskyIsOn || (mayBeOff && existsSync(husky)),
    lefthook: findLefthookConfig(top) !== undefined && (mayBeOff || HOOKS.some((hook) => lefthookRuns(active, hook))),
    'pre-commit': HOOKS.some((hook) => isFrameworkHook(join(active, hook))),
    plain: true,
  };
  return {
    active,
    isShared: [top, commonDir].every((own) => projectPath(own, active) === undefined),
    huskyIsOn,
    manager: HOOK_MANAGERS.find((manager) => signs[manager]) as HookManager,
    folders: { husky, lefthook: join(top, COMMITTED_HOOKS), 'pre-commit': active, plain: active },
  };
}

/** The project's folder as the hooks name it. */
export function projectFolder({ prefix }: Repository): string {
  return prefix || '.';
}

/** Where the shim notes that the gate saw the commit that is being made. */
export function gateMark({ gitDir, prefix }: Repository): string {
  return join(gitDir, `${prefix.replace(/^\./, '').replaceAll('/', '+')}troth-gated`);
}

/** Paths of this machine stay in the git directory, where no commit can pick them up. The shim reads this file. */
export function locationFile({ commonDir }: Repository): string {
  return join(commonDir, 'troth', 'location');
}
