import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { TrothError } from '../errors.ts';
import type { Repository } from '../git/git.ts';
import { gitConfig } from '../git/repository.ts';
import { shellWord } from '../output/words.ts';
import { projectPath } from '../paths.ts';
import { type Project, requireRepository } from '../project.ts';
import { writeAtomically } from '../store/atomic-write.ts';

export const HOOKS = ['pre-commit', 'commit-msg', 'post-commit', 'pre-push'] as const;

export type HookManager = 'husky' | 'plain';

export interface InstalledHooks {
  readonly manager: HookManager;
  readonly folder: string;
  readonly notes: readonly string[];
}

const SHIM = 'troth.sh';
const EXECUTABLE = 0o755;

const readIfThere = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');

function shimCall(repository: Repository, hook: string): string {
  return `sh "$(dirname "$0")/${SHIM}" ${shellWord(repository.prefix || '.')} ${hook} "$@"`;
}

/** troth goes last, after lint-staged has had its say on the index. */
function joinHusky(repository: Repository, folder: string): void {
  for (const hook of HOOKS) {
    const existing = readIfThere(join(folder, hook));
    if (existing.includes(SHIM)) continue;
    const call = `${shimCall(repository, hook)}\n`;
    writeAtomically(join(folder, hook), `${existing}${existing === '' || existing.endsWith('\n') ? '' : '\n'}${call}`);
  }
}

/** A hook that is there may be in any language, so it is kept as a file of its own and run first. */
function writePlain(repository: Repository, folder: string): void {
  for (const hook of HOOKS) {
    const path = join(folder, hook);
    const existing = readIfThere(path);
    if (existing.includes(SHIM)) continue;
    if (existing !== '') renameSync(path, `${path}.before-troth`);
    const feed = hook === 'pre-push' ? `printf '%s\\n' "$refs" | ` : '';
    const script = [
      '#!/bin/sh',
      ...(feed ? ['refs=$(cat)'] : []),
      `if [ -x "$0.before-troth" ]; then ${feed}"$0.before-troth" "$@" || exit; fi`,
      `${feed}${shimCall(repository, hook)}`,
      '',
    ];
    writeAtomically(path, script.join('\n'), EXECUTABLE);
  }
}

export function installHooks(project: Project, wanted: HookManager | undefined): InstalledHooks {
  const repository = requireRepository(project);
  const hooksPath = gitConfig(repository, 'core.hooksPath', 'path');
  const active = hooksPath === undefined ? join(repository.commonDir, 'hooks') : resolve(repository.top, hooksPath);
  const huskyIsOn = /\.husky([\\/]_)?$/.test(active);
  const huskyFolder = huskyIsOn ? active.replace(/[\\/]_$/, '') : join(repository.top, '.husky');
  const manager = wanted ?? (huskyIsOn || existsSync(huskyFolder) ? 'husky' : 'plain');
  const folder = manager === 'husky' ? huskyFolder : active;
  if (manager === 'plain' && huskyIsOn)
    throw new TrothError('husky is on here, so git would not run plain hooks', 'troth init --hooks husky');
  if ([repository.top, repository.commonDir].every((own) => projectPath(own, folder) === undefined)) {
    throw new TrothError(
      `core.hooksPath is ${folder}, which other repositories share`,
      'git config core.hooksPath .git/hooks && troth init',
    );
  }
  writeAtomically(join(folder, SHIM), readFileSync(join(project.bundle, SHIM)), EXECUTABLE);
  // Paths of this machine stay in the git directory, where no commit can pick them up.
  writeAtomically(join(repository.commonDir, 'troth', 'location'), `${project.bundle}\n${process.execPath}\n`);
  (manager === 'husky' ? joinHusky : writePlain)(repository, folder);
  const notes =
    manager === 'husky' && !huskyIsOn
      ? ['husky is not turned on in this clone, so no hook runs yet; run: npx husky']
      : [];
  return { manager, folder: projectPath(repository.top, folder) ?? folder, notes };
}
