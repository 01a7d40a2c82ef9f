import { parseArgs } from 'node:util';
import { append } from '../../../lib/base/collections.ts';
import { TrothError } from '../../../lib/base/errors.ts';
import { didYouMean } from '../../../lib/base/output/closest.ts';
import type { Command, Option, Options, Verb } from './command.ts';

export const COMMON_OPTIONS = {
  project: { type: 'text', value: 'DIR', help: 'the project folder (default: found upward from here)' },
  format: { type: 'text', value: 'FORMAT', help: 'text or json' },
} as const satisfies Options;

/** Spellings that the command lines of freya and AKMS use. */
const ALIASES: Readonly<Record<string, string>> = { dir: 'project', tags: 'tag' };

export function isList(option: Option): boolean {
  return option.type === 'texts' || option.type === 'paths';
}

export function formatsOf(verb: Verb): string[] {
  return ['text', 'json', ...(verb.formats ?? [])];
}

export function usageName(name: string, option: Option): string {
  return option.positional ? (option.value ?? name.toUpperCase()) : `--${name}`;
}

/** Takes the verb out of a command line. It may come first, or anywhere as a flag: `behavior-graph --build`. */
export function splitVerb(command: Command, args: readonly string[]): { verb: string | undefined; rest: string[] } {
  const isVerb = (word: string | undefined): word is string => !!word && Object.hasOwn(command.verbs, word);
  let first = 0;
  while (/^--(project|dir|format)(=|$)/.test(args[first] ?? '')) first += args[first]?.includes('=') ? 1 : 2;
  if (isVerb(args[first])) return { verb: args[first], rest: args.toSpliced(first, 1) };
  const flagName = (arg: string): string | undefined => /^--([^=]+)/.exec(arg)?.[1];
  const index = args.findIndex((arg) => isVerb(flagName(arg)));
  if (index === -1) return { verb: undefined, rest: [...args] };
  const flag = args[index] as string;
  const attached = flag.includes('=') ? [flag.slice(flag.indexOf('=') + 1)] : [];
  return { verb: flagName(flag), rest: args.toSpliced(index, 1, ...attached) };
}

/** The words given for each option, still untyped. A flag that was given has an empty list. */
export function parseWords(verb: Verb, args: readonly string[]): Map<string, string[]> {
  const all: Options = { ...COMMON_OPTIONS, ...verb.options };
  const named = Object.keys(all).filter((name) => !all[name]?.positional);
  const flags = named.map((name) => `--${name}`);
  const slots = Object.keys(all).filter((name) => all[name]?.positional);
  const takesValue = [...named.filter((name) => all[name]?.type !== 'flag'), ...Object.keys(ALIASES)];
  const options = Object.fromEntries(takesValue.map((name) => [name, { type: 'string' as const }]));
  const hasSlots = slots.length > 0;
  const words = new Map<string, string[]>();
  let openList: string | undefined;
  for (const token of parseArgs({ args: [...args], options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'positional') {
      const name = hasSlots ? slots[0] : openList;
      if (name === undefined) throw new TrothError(`unexpected argument "${token.value}"`);
      append(words, name, token.value);
      if (hasSlots && !isList(all[name] as Option)) slots.shift();
    } else if (token.kind === 'option') {
      const name = named.includes(token.name) ? token.name : ALIASES[token.name];
      const option = name === undefined ? undefined : all[name];
      if (!name || !option) throw new TrothError(`unknown option ${token.rawName}${didYouMean(token.rawName, flags)}`);
      if (option.type === 'flag' && token.value !== undefined) throw new TrothError(`--${name} takes no value`);
      const isMissing = token.value === undefined || (!token.inlineValue && /^--[a-z-]+(=|$)/.test(token.value));
      if (option.type !== 'flag' && isMissing) throw new TrothError(`--${name} needs a value`);
      if (token.value === undefined) words.set(name, []);
      else append(words, name, token.value);
      openList = isList(option) ? name : undefined;
    }
  }
  return words;
}
