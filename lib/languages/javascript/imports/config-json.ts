import { derive } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { textOf } from '../../../syntax/tokens.ts';
import type { ConfigFormat } from '../../resolving/sources.ts';
import { tokenize } from './lexer.ts';

export type JsonObject = Readonly<Record<string, unknown>>;

const MAX_DEPTH = 64;

export function asObject(value: unknown): JsonObject {
  return value && typeof value === 'object' && !Array.isArray(value) ? (value as JsonObject) : {};
}

export function asStrings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

/** JSON with comments and trailing commas, which the JavaScript lexer already tells apart. */
function parse(text: string): JsonObject | null {
  const tokens = tokenize(text, '.ts');
  const words: string[] = [];
  for (let index = 0, depth = 0; index < tokens.length; index++) {
    const word = textOf(tokens, index);
    if (word === '{' || word === '[') depth++;
    if (depth > MAX_DEPTH) return null;
    if (word === '}' || word === ']') {
      depth--;
      if (words.at(-1) === ',') words.pop();
    }
    words.push(word);
  }
  try {
    return asObject(JSON.parse(words.join('') || '{}'));
  } catch {
    return null;
  }
}

export const CONFIG_JSON: ConfigFormat<JsonObject> = {
  shelf: 'config',
  expected: `JSON of at most ${MAX_DEPTH} levels`,
  parse,
};

/** Reads package.json, tsconfig.json and their like. A file that is absent or not JSON gives nothing. */
export type ReadConfig = (path: string) => JsonObject | undefined;

/** For readers other than a resolver, which goes through `Sources`. */
export function configReader(project: Project, snapshot: Snapshot): ReadConfig {
  return (path) => derive(project.cache, snapshot, CONFIG_JSON.shelf, [path], parse).get(path) ?? undefined;
}
