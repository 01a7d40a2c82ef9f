import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '../../base/output/words.ts';
import { projectPath } from '../../base/paths.ts';
import { HOOKS, type HookName, PROBE, SHIM } from '../../base/vocabulary/hooks.ts';
import { ATTRIBUTES_FILE, hasMergeDriver } from '../../records/merge-rules.ts';
import { type Repository, spawnGit } from '../../repo/git/git.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { findCall, mayLeaveEarly, readScript } from '../hooks/blocks.ts';
import { hookFile } from '../hooks/hook-files.ts';
import { extendsTroth, findLefthookConfig, lefthookRuns } from '../hooks/lefthook.ts';
import { type HookSetup, projectFolder, readHookSetup } from '../hooks/managers.ts';
import { overriddenHooksPath, ownHooksFolder, unforwardedHooks } from '../hooks/shared-hooks.ts';
import { type Diagnosis, fault, healthy, warning } from './diagnosis.ts';

const INIT = 'troth init';

const isExecutable = (path: string): boolean => process.platform === 'win32' || (statSync(path).mode & 0o100) !== 0;

function switchedOff({ env }: Repository, { manager }: HookSetup): Diagnosis | undefined {
  const name = ['TROTH', manager.toUpperCase()].find((variable) => env[variable] === '0');
  return name ? fault('hooks', `${name}=0 is set, which switches the gates off`, `unset ${name}`) : undefined;
}

/** Why git would not come to the scripts in troth's folder. */
function managerFault({ top }: Repository, { manager, active, huskyIsOn }: HookSetup): Diagnosis | undefined {
  if (manager === 'husky' && !(huskyIsOn && existsSync(active)))
    return fault('hooks', 'husky is not turned on in this work tree, so git runs no hook', 'npx husky');
  if (manager !== 'lefthook') return undefined;
  if (!extendsTroth(top)) return fault('hooks', "lefthook's config does not extend troth's", INIT);
  const missing = HOOKS.filter((hook) => !lefthookRuns(active, hook));
  return missing.length > 0
    ? fault('hooks', `lefthook has not loaded ${missing.join(', ')}`, 'lefthook install')
    : undefined;
}

function scriptFault(repository: Repository, setup: HookSetup, hook: HookName): Diagnosis | undefined {
  const path = hookFile(setup.folders[setup.manager], hook);
  const name = projectPath(repository.top, path) ?? path;
  const script = readScript(path) ?? '';
  const call = findCall(script, projectFolder(repository), hook);
  const before = script.slice(0, call);
  if (call === -1) return fault('hooks', `${name} does not call troth`, INIT);
  if (script.includes('\r\n'))
    return fault('hooks', `${name} has CRLF line ends, which sh cannot run`, 'Save it with LF line ends.');
  if (setup.folders[setup.manager] === setup.active && !isExecutable(path))
    return fault('hooks', `${name} is not executable`, `chmod +x ${name}`);
  if (mayLeaveEarly(before.replace(/^# >>> troth(?![\s\S]*^# <<< troth)[\s\S]*/m, '')) && !/^\($/m.test(before))
    return warning('hooks', `${name} may exit before it calls troth`, `troth uninstall && ${INIT}`);
  return undefined;
}

/** Has git run a hook whose first line is troth's, and which troth stops at once. */
function probe(repository: Repository, version: string): Diagnosis {
  const run = ['hook', 'run', 'post-rewrite', '--', PROBE];
  const { stdout, stderr } = spawnGit(repository, run, { cwd: repository.top });
  const output = `${stdout}${stderr}`;
  if (output.includes('is not a git command'))
    return warning('hooks', 'the hooks are in place, but only git 2.36 or later can try one', 'Upgrade git.');
  const reached = new RegExp(`${PROBE} (\\S+)`).exec(output)?.[1];
  if (!reached) return fault('hooks', `git ran a hook, and troth did not answer: ${oneLine(output)}`, INIT);
  return reached === version
    ? healthy('hooks', 'git ran a hook, and troth answered')
    : warning('hooks', `the hooks run troth ${reached}, and this is ${version}`, INIT);
}

/** Shared hooks that troth's folder keeps from running. */
function silencedHooks(repository: Repository, { active }: HookSetup): Diagnosis | false {
  const shared = overriddenHooksPath(repository);
  if (!shared) return false;
  if (active === join(repository.commonDir, 'hooks'))
    return warning(
      'hooks',
      `the shared hooks in ${shared} do not run here`,
      `git config --unset core.hooksPath && ${INIT}`,
    );
  const missing = active === ownHooksFolder(repository) ? unforwardedHooks(repository, shared) : [];
  return missing.length > 0 && warning('hooks', `${missing.join(', ')} in ${shared} does not run here`, INIT);
}

function warnings(project: Project, setup: HookSetup): Diagnosis[] {
  const { manager, folders } = setup;
  const repository = requireRepository(project);
  const shim = readScript(join(folders[manager], SHIM));
  const isParallel = /^pre-commit:.*\r?\n(?:[ #].*\r?\n)*? +parallel: *true/m.test(
    readScript(findLefthookConfig(repository.top) ?? '') ?? '',
  );
  return [
    shim !== undefined &&
      shim !== readFileSync(join(project.bundle, SHIM), 'latin1') &&
      warning('hooks', `${SHIM} is not that of this troth`, INIT),
    silencedHooks(repository, setup),
    isParallel &&
      warning(
        'hooks',
        'lefthook runs troth beside your formatters, so it may judge files before they change',
        'Remove "parallel: true" from pre-commit.',
      ),
    !(hasMergeDriver(repository) && existsSync(join(project.root, ATTRIBUTES_FILE))) &&
      warning('merging', 'generated files may conflict in a merge', INIT),
  ].filter((diagnosis) => diagnosis !== false);
}

/** Whether the gates really run in this work tree. */
export function diagnoseHooks(project: Project, version: string): Diagnosis[] {
  const repository = requireRepository(project);
  const setup = readHookSetup(repository);
  const inScripts = HOOKS.flatMap((hook) => scriptFault(repository, setup, hook) ?? []);
  if (inScripts.filter(({ fix }) => fix === INIT).length === HOOKS.length)
    return [fault('hooks', 'no hook calls troth', INIT)];
  const found = [switchedOff(repository, setup) ?? managerFault(repository, setup) ?? [], inScripts].flat();
  const isBroken = found.some(({ status }) => status === 'fault');
  return [...found, ...(isBroken ? [] : [probe(repository, version)]), ...warnings(project, setup)];
}
