import { compileGlob } from '../../../base/glob.ts';
import { joinPath } from '../../../base/paths.ts';
import { RUNNERS } from '../../runners.ts';
import { commandsIn } from '../shell-words.ts';
import type { KnownStart } from './starts.ts';

export type Scripts = Readonly<Record<string, string>>;

const CALLS_SCRIPTS = /^(npm|pnpm|yarn|bun|deno|node|run-[sp]|npm-run-all2?|concurrently)$/;
const OTHER_PACKAGES =
  /\b(turbo|lerna|nx|wsrun|rush|workspaces?)\b|\b(npm|pnpm|yarn|bun)\b[^&|;]* (-r|--recursive|-ws?|--filter|-F|--prefix|-C|--cwd)\b|\bcd /;

const startOf = (words: readonly string[], command: RegExp | undefined): number =>
  command?.test(` ${words.join(' ')}`)
    ? words.findIndex((_, index) => command.test(` ${words.slice(0, index + 1).join(' ')}`))
    : -1;

/** The scripts that a command runs, as `npm run unit` and `run-s test:*` do. */
function calledBy(words: readonly string[], scripts: Scripts): string[] {
  const at = words.findIndex((word) => CALLS_SCRIPTS.test(word));
  if (at === -1) return [];
  const names = words.slice(at + 1).flatMap((word) => word.replace(/^(npm|pnpm|yarn):/, '').split(' '));
  return Object.keys(scripts).filter((name) => names.some((glob) => compileGlob(glob)(name)));
}

/** The runners that a package's scripts start, and whether its `test` goes on to other packages. */
export function scriptStarts(home: string, scripts: Scripts): { found: KnownStart[]; delegates: boolean } {
  const found: KnownStart[] = [];
  const reached = new Set<string>();
  function follow(name: string, isMain: boolean, passed: readonly string[] = []): void {
    if (reached.has(name) || scripts[name] === undefined) return;
    reached.add(name);
    let folder = home;
    const commands = commandsIn(scripts[name], /\S/);
    for (const own of commands) {
      const words = own === commands.at(-1) ? [...own, ...passed] : own;
      if (words[0] === 'cd') folder = joinPath(folder, words[1] ?? '');
      const [first] = RUNNERS.map((runner) => ({ runner, at: startOf(words, runner.command) }))
        .filter(({ at }) => at !== -1)
        .sort((a, b) => a.at - b.at);
      if (first) {
        const rest = words.slice(first.at + 1);
        const redirect = rest.findIndex((word) => /^\d?[<>]/.test(word));
        const args = redirect === -1 ? rest : rest.slice(0, redirect);
        const isGuess = args.some((word) => /\$[\w({]|`/.test(word));
        found.push({ runner: first.runner, folder, args: isGuess ? [] : args, isMain, isGuess });
      } else if (isMain && folder === home) {
        const more = words.includes('--') ? words.slice(words.indexOf('--') + 1) : [];
        for (const called of calledBy(words, scripts)) follow(called, true, more);
      }
    }
  }
  for (const name of ['pretest', 'test', 'posttest']) follow(name, true);
  const delegates = [...reached].some((name) => OTHER_PACKAGES.test(scripts[name] as string));
  for (const name of Object.keys(scripts)) if (!/watch|debug|update|lint|clean/.test(name)) follow(name, false);
  return { found, delegates };
}
