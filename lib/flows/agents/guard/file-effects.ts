import { basename, join } from 'node:path';
import { isOption } from './effects.ts';

/** The paths that a command changes, as it spells them. */
export interface Touched {
  readonly removed?: readonly string[];
  readonly written?: readonly string[];
}

const REMOVES = /^(rm|rmdir|unlink|shred|trash|rimraf|del|erase|rd|ri|remove-item|ren|rni|rename-item)$/;
const WRITES =
  /^(tee|truncate|touch|sponge|chattr|ed|ex|vim?|nano|patch|sc|ac|ni|(set|add|clear)-content|out-file|new-item|tee-object)$/;
const MOVES = /^(mv|move|mi|move-item)$/;
const COPIES = /^(cp|ln|install|rsync|copy|cpi|copy-item)$/;

/** The folders that `find` starts from, and the names that it looks for in each. */
export function foundBy(args: readonly string[]): string[] {
  const end = args.findIndex((arg) => /^[-(!]/.test(arg));
  const starts = end === -1 ? args : args.slice(0, end);
  const names = args.filter((_, at) => /^-i?name$/.test(args[at - 1] ?? ''));
  if (names.length === 0) return [...starts];
  const depths = (name: string): string[] =>
    /^\*?-?(pre|commit|push)/.test(name) ? ['', 'hooks', '.git/hooks'] : [''];
  return starts.flatMap((start) => names.flatMap((name) => depths(name).map((below) => join(start, below, name))));
}

export function touchedBy(program: string, args: readonly string[]): Touched {
  const after = (option: RegExp): string[] => args.filter((_, at) => option.test(args[at - 1] ?? ''));
  const operands = args.filter((arg, at) => !isOption(arg) && !/^-value$/i.test(args[at - 1] ?? ''));
  if (REMOVES.test(program)) return { removed: operands };
  if (WRITES.test(program)) return { written: operands };
  if (program === 'chmod')
    return args.some((arg) => /^([ugoa]*\+[rwx]+|0?7[0-7]{2})$/.test(arg)) ? {} : { removed: operands };
  if (program === 'dd') return { written: args.flatMap((arg) => /^of=(.+)/.exec(arg)?.[1] ?? []) };
  if (program === 'curl' || program === 'wget') return { written: after(/^(-[oO]|--output)$/) };
  if (program === 'find') return args.includes('-delete') ? { removed: foundBy(args) } : {};
  if (/^(g?sed|perl|ruby|g?awk)$/.test(program))
    return args.some((arg) => /^(-[a-zE0]*i|--in-place)/.test(arg)) ? { written: operands.slice(1) } : {};
  if (!MOVES.test(program) && !COPIES.test(program)) return {};
  const [target = operands.at(-1) ?? ''] = after(/^(-t|--target-directory|-destination)$/i);
  const sources = operands.filter((each) => each !== target);
  return {
    removed: MOVES.test(program) ? sources : [],
    written: [target, ...sources.map((source) => join(target, basename(source)))],
  };
}
