import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { TrothError } from '../../../lib/base/errors.ts';
import { didYouMean } from '../../../lib/base/output/closest.ts';
import { projectPath } from '../../../lib/base/paths.ts';
import { isFolder } from '../../../lib/repo/disk-snapshot.ts';
import { isList, usageName } from './arguments.ts';
import type { Input, Option, Options } from './command.ts';

interface Place {
  readonly cwd: string;
  readonly root: string;
}

function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** A path counts from the working folder. Where only the project root makes sense of it, it counts from there. */
function toProjectPath(word: string, { cwd, root }: Place): string {
  const typed = word.replaceAll('\\', '/');
  const inside = (absolute: string): string | undefined =>
    projectPath(root, absolute) ??
    (existsSync(absolute) ? projectPath(root, realpathSync.native(absolute)) : undefined);
  const candidates = [inside(resolve(cwd, typed)), inside(resolve(root, typed))].filter((path) => path !== undefined);
  const path = candidates.find((candidate) => existsSync(join(root, candidate))) ?? candidates[0];
  if (path === undefined) throw new TrothError(`${word} is outside the project`);
  return path;
}

function convert(label: string, option: Option, word: string, place: Place): string | number {
  if (option.choices) {
    const choice = option.choices.find((candidate) => candidate === word.toLowerCase());
    if (choice) return choice;
    throw new TrothError(
      `${label} cannot be "${word}"${didYouMean(word, option.choices)}; choose from: ${option.choices.join(', ')}`,
    );
  }
  switch (option.type) {
    case 'number':
    case 'decimal':
      if (!/^\d+(\.\d+)?$/.test(word)) throw new TrothError(`${label} must be a number, not "${word}"`);
      if (option.type === 'number' && !Number.isInteger(Number(word)))
        throw new TrothError(`${label} must be a whole number, not "${word}"`);
      return Number(word);
    case 'date':
    case 'stamp':
      if (new Date(word).toJSON()?.slice(0, 10) !== word)
        throw new TrothError(`${label} must be a date such as 2026-01-31, not "${word}"`);
      return word;
    case 'path':
    case 'paths':
      return toProjectPath(word, place);
    case 'file':
      // An unset shell variable must not stand for the working folder.
      if (word === '') throw new TrothError(`${label} must not be empty`);
      return resolve(place.cwd, word);
    default:
      return word;
  }
}

/** No id, tag or choice holds a comma, so people may join them with one. Other text, and a path, may hold any. */
function splitWords(option: Option, words: readonly string[]): readonly string[] {
  const isJoinable = isList(option) && (option.choices !== undefined || ['ID', 'TAG'].includes(option.value ?? ''));
  return isJoinable ? words.flatMap((word) => word.split(',').map((part) => part.trim())).filter(Boolean) : words;
}

/** Checks and types the words given for a verb's options. */
export function toInput(options: Options, words: ReadonlyMap<string, readonly string[]>, place: Place): Input<Options> {
  const entries = Object.entries(options).map(([name, option]) => {
    const label = usageName(name, option);
    const given = splitWords(option, words.get(name) ?? []);
    if (option.required && !given.some((word) => word.trim() !== ''))
      throw new TrothError(`${label} is required: ${option.help}`);
    if (option.type === 'flag') return [name, words.has(name)];
    const values = given.map((word) => convert(label, option, word, place));
    if (option.value === 'FILE' && !isList(option) && values.some((path) => isFolder(resolve(place.root, `${path}`))))
      throw new TrothError(`${label} must be a file, and ${given[0]} is a folder`);
    if (isList(option)) return [name, values];
    if (values.length > 1) throw new TrothError(`${label} was given more than once`);
    return [name, values[0] ?? (option.type === 'date' ? today() : undefined)];
  });
  return Object.fromEntries(entries);
}
