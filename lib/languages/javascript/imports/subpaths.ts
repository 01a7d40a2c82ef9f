import { asObject } from './config-json.ts';

export interface PatternMatch {
  readonly value: unknown;
  /** What the key's `*` stood for. */
  readonly star: string;
}

/** Looks a name up in `paths`, `exports` or `imports`: an exact key, else the `*` key with the longest prefix. */
export function matchPattern(map: Readonly<Record<string, unknown>>, name: string): PatternMatch | undefined {
  if (Object.hasOwn(map, name)) return { value: map[name], star: '' };
  let best: PatternMatch | undefined;
  let bestLength = -1;
  for (const key in map) {
    const star = key.indexOf('*');
    if (
      star === -1 ||
      name.length < key.length - 1 ||
      !name.startsWith(key.slice(0, star)) ||
      !name.endsWith(key.slice(star + 1))
    )
      continue;
    const length = star + key.length / 1000;
    if (length > bestLength)
      [best, bestLength] = [{ value: map[key], star: name.slice(star, name.length - (key.length - star - 1)) }, length];
  }
  return best;
}

function leaves(value: unknown, holds: (condition: string) => boolean): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap((item) => leaves(item, holds));
  return Object.entries(asObject(value)).flatMap(([condition, inner]) =>
    holds(condition) ? leaves(inner, holds) : [],
  );
}

/** The targets that `exports` or `imports` offers for a subpath, best first. */
export function subpathTargets(field: unknown, subpath: string, holds: (condition: string) => boolean): string[] {
  const isMap = Object.keys(asObject(field)).some((key) => key.startsWith('.') || key.startsWith('#'));
  const match = matchPattern(isMap ? asObject(field) : { '.': field }, subpath);
  return match ? leaves(match.value, holds).map((target) => target.replaceAll('*', () => match.star)) : [];
}
