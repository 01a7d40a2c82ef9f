import { sortedUnique } from '../base/collections.ts';
import { TrothError } from '../base/errors.ts';
import type { Behavior } from '../records/specs.ts';

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly total: number;
  /** The seconds that each test file takes. */
  readonly times?: Readonly<Record<string, number>> | undefined;
}

export function parseShard(text: string): Shard {
  const [index = 0, total = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index < 1 || index > total)
    throw new TrothError(`--shard must be i/n with i from 1 to n, such as 2/4, not "${text}"`);
  return { index, total };
}

/** Deals out items, the longest first, each to the part that has least so far. A part keeps the order of the items. */
export function balanced<T>(items: readonly T[], total: number, secondsOf: (item: T) => number): T[][] {
  const [loads, parts] = [Array.from({ length: total }, () => 0), new Map<T, number>()];
  for (const item of items.toSorted((a, b) => secondsOf(b) - secondsOf(a))) {
    const part = loads.indexOf(Math.min(...loads));
    loads[part] = (loads[part] as number) + secondsOf(item);
    parts.set(item, part);
  }
  return loads.map((_, part) => items.filter((item) => parts.get(item) === part));
}

/** Every job must make the same split, so it rests on nothing that one machine alone knows. No file runs in two. */
export function inShard(behaviors: readonly Behavior[], { index, total, times = {} }: Shard): Behavior[] {
  const fileOf = ({ test }: Behavior): string => test?.file ?? '';
  const known = Object.values(times).sort((a, b) => a - b);
  const secondsOf = (file: string): number =>
    Math.max(0.001, (Object.hasOwn(times, file) ? times[file] : known[known.length >> 1]) ?? 1);
  const own = new Set(balanced(sortedUnique(behaviors.map(fileOf)), total, secondsOf)[index - 1]);
  return behaviors.filter((behavior) => own.has(fileOf(behavior)));
}
