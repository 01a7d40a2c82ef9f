import { TrothError } from '../lib/base/errors.ts';
import { type HookName, PROBE } from '../lib/base/vocabulary/hooks.ts';
import { VERSION } from '../scripts/support/build-info.ts';
import type { Io } from '../scripts/support/cli/command.ts';
import { advise, printError, say } from '../scripts/support/cli/print.ts';
import { openProject } from '../scripts/support/open-project.ts';
import type { Hook } from './hook.ts';

const HOOKS: Readonly<Record<HookName, () => Promise<{ default: Hook }>>> = {
  'pre-commit': () => import('./pre-commit.ts'),
  'pre-merge-commit': () => import('./pre-commit.ts'),
  'prepare-commit-msg': () => import('./prepare-commit-msg.ts'),
  'commit-msg': () => import('./commit-msg.ts'),
  'post-commit': () => import('./post-commit.ts'),
  'post-merge': () => import('./post-commit.ts'),
  'post-rewrite': () => import('./post-rewrite.ts'),
  'pre-push': () => import('./pre-push.ts'),
};

/** Tells `doctor` that git reached troth. It fails, so that the rest of the hook does not run. */
function answerProbe(io: Io): number {
  say(io, 'stderr', `${PROBE} ${VERSION}`);
  return 1;
}

/** What the shim starts: `<project folder> <hook> [arguments]`. */
export async function main([folder, name = '', ...args]: readonly string[], io: Io): Promise<number> {
  try {
    if (args[0] === PROBE) return answerProbe(io);
    const hook = await HOOKS[name as HookName]?.();
    if (!hook) throw new TrothError(`there is no "${name}" hook`, 'troth init');
    const progress = (message: string, quoted?: readonly string[]): void => advise(io, 'stderr', message, quoted);
    const project = { ...openProject(io, folder), progress };
    try {
      return await hook.default(project, args, io);
    } finally {
      project.cache.flush();
    }
  } catch (error) {
    const exit = await printError(io, error);
    // Git would take a failure after the commit for nothing, but a hook manager shows it as one.
    return name.startsWith('post-') ? 0 : exit;
  }
}
