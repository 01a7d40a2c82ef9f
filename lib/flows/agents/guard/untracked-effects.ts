import { existsSync, readFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { foldersAbove } from '../../../base/paths.ts';
import { type GitPlace, spawnGit } from '../../../repo/git/git.ts';
import { type Effect, isOption } from './effects.ts';
import { AGENT_SETTINGS, realPath, topAbove } from './guarded-paths.ts';

// Only git knows which files are untracked or ignored, so for these few commands the guard asks it.

/** What picks the files: the options of `git clean`, and its paths. */
interface Choice {
  readonly options: readonly string[];
  readonly paths: readonly string[];
}

/** Git takes any start of a long option. */
const isLong = (arg: string, name: string): boolean => arg.length > 2 && name.startsWith(arg.replace(/=.*/s, ''));

/** Each option by itself, with the value of the one that takes any, and then the operands. */
function readArguments(args: readonly string[], [short, long]: readonly [string, string]) {
  const [flags, values, operands] = [[] as string[], [] as string[], [] as string[]];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as string;
    if (arg === '--') return { flags, values, operands: [...operands, ...args.slice(at + 1)] };
    if (!isOption(arg)) operands.push(arg);
    else if (isLong(arg, long)) values.push(/=(.*)/s.exec(arg)?.[1] ?? args[++at] ?? '');
    else if (arg.startsWith('--')) flags.push(arg);
    else {
      const end = arg.includes(short) ? arg.indexOf(short) : arg.length;
      flags.push(...[...arg.slice(1, end)].map((letter) => `-${letter}`));
      if (end < arg.length) values.push(arg.slice(end + 1) || (args[++at] ?? ''));
    }
  }
  return { flags, values, operands };
}

function cleanedBy(args: readonly string[]): Choice | undefined {
  const { flags, values, operands } = readArguments(args, ['e', '--exclude']);
  const isDry = (flag: string): boolean => flag === '-n' || isLong(flag, '--dry-run');
  if (flags.findLastIndex(isDry) > flags.findLastIndex((flag) => isLong(flag, '--no-dry-run'))) return undefined;
  const options = [...flags.filter((flag) => /^-[dxX]$/.test(flag)), ...values.map((value) => `--exclude=${value}`)];
  return { options, paths: operands };
}

function stashedBy(args: readonly string[]): Choice | undefined {
  const verb = isOption(args[0] ?? '-') ? undefined : args[0];
  if (verb && verb !== 'push' && verb !== 'save') return undefined;
  const { flags, operands } = readArguments(args.slice(verb ? 1 : 0), ['m', '--message']);
  const has = (short: string, long: string): boolean => flags.some((flag) => flag === short || isLong(flag, long));
  const paths = verb !== 'save' && operands.length > 0 ? operands : [':/'];
  if (has('-a', '--all')) return { options: ['-d', '-x'], paths };
  return has('-u', '--include-untracked') ? { options: ['-d'], paths } : undefined;
}

/** The untracked files that `git clean` or `git stash` would take away. An agent's settings count if they hold troth's hooks. */
export function untrackedEffects(verb: 'clean' | 'stash', args: readonly string[], { cwd, env }: GitPlace): Effect[] {
  const choice = verb === 'clean' ? cleanedBy(args) : stashedBy(args);
  if (!choice || !existsSync(cwd) || !topAbove(realPath(cwd))) return [];
  // Nothing but the choice of files is passed on, so this is a dry run whatever was typed.
  const dryRun = ['-c', 'core.quotePath=false', 'clean', '--dry-run', ...choice.options, '--', ...choice.paths];
  const { stdout } = spawnGit({ cwd, env }, dryRun, { env: { GIT_LITERAL_PATHSPECS: '0' } });
  return [...stdout.toString().matchAll(/^Would remove (.+)$/gm)]
    .map(([, listed]) => resolve(realPath(cwd), listed as string))
    .flatMap((path) => {
      const settings = AGENT_SETTINGS.flatMap((file) =>
        [file, ...foldersAbove(file)].flatMap((part) =>
          part && path.endsWith(sep + join(part)) ? join(path, file.slice(part.length)) : [],
        ),
      );
      if (settings.length === 0) return path;
      return settings.filter((file) => existsSync(file) && readFileSync(file, 'utf8').includes('agent-hook'));
    })
    .map((path) => ({ kind: 'remove', path }));
}
