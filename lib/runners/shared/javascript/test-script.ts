import type { Runner } from '../../runner.ts';
import { commandsIn } from '../shell-words.ts';
import { readManifest } from './programs.ts';

/** How a project starts its runner, as far as that decides how tests load. */
export interface TestScript {
  /** The words of the command, less the variables before it. */
  readonly words: readonly string[];
  /** As in `TZ=UTC jest`. */
  readonly env: Readonly<Record<string, string>>;
}

const ASSIGNMENT = /^([A-Z_][A-Z\d_]*)=([^$`]*)$/;

/** The command in a set of scripts that starts a runner. The script named `test` comes first, and none that watches. */
export function commandIn(scripts: Readonly<Record<string, unknown>>, runner: Runner): TestScript {
  const others = Object.keys(scripts).filter((name) => !/watch|debug|update/.test(name));
  const [command = []] = ['test', ...others].flatMap((name) => commandsIn(String(scripts[name] ?? ''), runner.command));
  const words = command.filter((word) => word !== 'cross-env');
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const assignments = words.slice(0, start).flatMap((word) => {
    const [, name, value = ''] = ASSIGNMENT.exec(word) ?? [];
    return name ? [[name, value] as const] : [];
  });
  return { words: words.slice(start), env: Object.fromEntries(assignments) };
}

export const testScript = (cwd: string, runner: Runner): TestScript =>
  commandIn(readManifest(cwd).scripts ?? {}, runner);

/** The flags of a command that are among `valued`, with their values, and those that match `plain`. */
export function flagsOf({ words }: TestScript, valued: readonly string[], plain?: RegExp): string[] {
  return words.flatMap((word, index) => {
    if (valued.includes(word)) return words.slice(index, index + 2);
    return valued.includes(word.split('=')[0] as string) || plain?.test(word) ? [word] : [];
  });
}
