import { TrothError } from '../lib/errors.ts';
import type { Io } from '../scripts/support/cli/command.ts';
import { printError } from '../scripts/support/cli/print.ts';
import { openProject } from '../scripts/support/open-project.ts';
import type { Hook } from './hook.ts';

const HOOKS: Readonly<Record<string, () => Promise<{ default: Hook }>>> = {
  'pre-commit': () => import('./pre-commit.ts'),
  'commit-msg': () => import('./commit-msg.ts'),
  'post-commit': () => import('./post-commit.ts'),
  'pre-push': () => import('./pre-push.ts'),
};

/** What the shim starts: `<project folder> <hook> [arguments]`. */
export async function main([folder, name = '', ...args]: readonly string[], io: Io): Promise<number> {
  try {
    const hook = await HOOKS[name]?.();
    if (!hook) throw new TrothError(`there is no "${name}" hook`, 'troth init');
    const project = openProject(io, folder);
    try {
      return await hook.default(project, args, io);
    } finally {
      project.cache.flush();
    }
  } catch (error) {
    return printError(io, error);
  }
}
