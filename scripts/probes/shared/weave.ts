import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROBE, type Watched } from '../../../lib/runners/shared/trace.ts';
import { insertion, woven } from '../../../lib/syntax/weave.ts';
import { SCRATCH } from './scratch.ts';

const LIST = join(SCRATCH, 'watched.json');
const ROWS: readonly Watched[] = existsSync(LIST) ? JSON.parse(readFileSync(LIST, 'utf8')) : [];
const BY_PATH = new Map(ROWS.map((row) => [row[0], row]));

export const PATHS = new Map(ROWS.map(([path, key]) => [key, path]));
export const isWatched = (path: string): boolean => BY_PATH.has(path);

/** The number of the call at the end of a file. */
export const END = -1;

/**
 * A script with a call to the probe at the start of each function, and at its own start and end. Every line keeps its
 * number, and a function that is sent elsewhere as text still runs.
 */
export function withProbes(path: string, source: string): string | undefined {
  const [, key, length, top = 0, sites = []] = BY_PATH.get(path) ?? [];
  const text = source.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  if (text.length !== length) return undefined;
  const call = (number: number): string => `typeof ${PROBE}=="function"&&${PROBE}(${key},${number})`;
  const splices = sites.flatMap(([start, end], index) =>
    end === undefined
      ? [insertion(start, `${text[start - 1] === '{' ? '' : ';'}${call(index + 1)};`)]
      : [insertion(start, `(${call(index + 1)},`), insertion(end, ')')],
  );
  const declaration = /\.[cm]?tsx?$/.test(path) ? `declare var ${PROBE}:any;` : '';
  return `${woven(text, [insertion(top, `${call(0)};`), ...splices])}\n;${call(END)};${declaration}\n`;
}

/** The watched files whose probes stand in a text. */
export const probedIn = (text: string): string[] =>
  text.includes(PROBE) ? [...text.matchAll(/\$troth\((\w+),/g)].flatMap(([, key]) => PATHS.get(Number(key)) ?? []) : [];
