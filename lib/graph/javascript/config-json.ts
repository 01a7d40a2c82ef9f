import type { Project } from '../../project.ts';
import { derive } from '../../store/derive.ts';
import type { Snapshot } from '../../store/snapshot.ts';
import { textOf } from '../tokens.ts';
import { tokenize } from './lexer.ts';

export type JsonObject = Readonly<Record<string, unknown>>;

export function asObject(value: unknown): JsonObject {
  return value && typeof value === 'object' && !Array.isArray(value) ? (value as JsonObject) : {};
}

export function asStrings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

/** JSON with comments and trailing commas, which the JavaScript lexer already tells apart. Null if it is not JSON. */
function parseConfig(text: string): JsonObject | null {
  const tokens = tokenize(text, '.ts');
  const words = Array.from({ length: tokens.length }, (_, index) => textOf(tokens, index));
  const strict = words.filter((word, index) => word !== ',' || !/^[\]}]$/.test(words[index + 1] ?? '')).join('');
  try {
    return asObject(JSON.parse(strict || '{}'));
  } catch {
    return null;
  }
}

/** Reads package.json, tsconfig.json and their like. A file that is absent or not JSON gives nothing. */
export type ReadConfig = (path: string) => JsonObject | undefined;

export function configReader(project: Project, snapshot: Snapshot): ReadConfig {
  return (path) =>
    snapshot.files.has(path)
      ? (derive(project.cache, snapshot, 'config', [path], parseConfig).get(path) ?? undefined)
      : undefined;
}
