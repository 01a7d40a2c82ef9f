import { resolve } from 'node:path';
import { launcherFrom } from '../../../lib/flows/hooks/launcher.ts';
import type { Io } from './command.ts';

// Every message spells a command as `troth …`. Here that becomes what starts troth in this clone.

/** Not taken from the table of commands, which imports the scripts that print. A test keeps the two equal. */
export const COMMAND_NAMES =
  `init doctor uninstall check verify-links verify-intent prove spec intent behavior-graph behavior-runner
  code-graph status wrap-up sync undo adr principles contradictions drift review docs security security-resolver
  dependency-check context doctrine knowledge mcp agent-hook report completions`.split(/\s+/);

const COMMAND = new RegExp(
  `(?<![\\w./@'-]|npx (?:--no )?)troth(?= (?:--help|${COMMAND_NAMES.join('|')})(?![\\w-]))`,
  'g',
);
const HINT_KEYS = ['fix', 'next', 'notes', 'message'];
const PHASE_KEYS = ['summary', 'detail'];
/** How much of the user's text around a command is compared, since a printer may cut the rest. */
const CONTEXT = 24;

/** Maps every string of a result's data. `isOwn` tells troth's messages from what it quotes of the user's. */
function mapStrings(value: unknown, map: (text: string, isOwn: boolean) => string, isOwn = false): unknown {
  if (typeof value === 'string') return map(value, isOwn);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, map, isOwn));
  if (value === null || typeof value !== 'object' || 'toJSON' in value) return value;
  const ownKeys = 'phase' in value ? PHASE_KEYS : HINT_KEYS;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapStrings(item, map, ownKeys.includes(key))]),
  );
}

const lineBefore = (text: string, at: number): string => text.slice(text.lastIndexOf('\n', at) + 1, at);

/** What stands before and after each command that the user's own text names. */
function quotations(data: unknown): (readonly [before: string, after: string])[] {
  const found: [string, string][] = [];
  mapStrings(data, (text, isOwn) => {
    for (const { index = 0 } of isOwn ? [] : text.matchAll(COMMAND)) {
      const [after = ''] = text.slice(index, index + 2 * CONTEXT).split(/\r?\n/);
      found.push([lineBefore(text, index).slice(-CONTEXT).trimStart(), after.trimEnd()]);
    }
    return text;
  });
  return found;
}

/** Git runs a hook at the top of the work tree, and names the user's folder in `GIT_PREFIX`. */
const launcherOf = ({ cwd, env }: Io): string => launcherFrom(resolve(cwd, env.GIT_PREFIX ?? '')).join(' ');

function rewriter(launcher: string, data: unknown): (text: string) => string {
  const quoted = quotations(data);
  return (text) =>
    text.replace(COMMAND, (word, at: number) => {
      const line = lineBefore(text, at);
      const isInQuotes = line.split('"').length % 2 === 0 && !line.endsWith('wait for "');
      const isTheirs = quoted.some(([before, after]) => line.endsWith(before) && text.startsWith(after, at));
      return isInQuotes || isTheirs ? word : launcher;
    });
}

/** A text whose hints run as printed. `data` is what it was made from, and shows which parts are the user's. */
export function withRunnableHints(io: Io, text: string, data?: unknown): string {
  const launcher = text.search(COMMAND) === -1 ? 'troth' : launcherOf(io);
  return launcher === 'troth' ? text : rewriter(launcher, data)(text);
}

/** The same for what `--format json` prints. */
export function dataWithRunnableHints(io: Io, data: unknown): unknown {
  const launcher = launcherOf(io);
  if (launcher === 'troth') return data;
  const rewrite = rewriter(launcher, data);
  return mapStrings(data, (text, isOwn) => (isOwn ? rewrite(text) : text));
}
