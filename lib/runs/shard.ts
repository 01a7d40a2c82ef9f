import { sortedUnique } from '../base/collections.ts';
import { TrothError } from '../base/errors.ts';
import type { Behavior } from '../records/specs.ts';

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly total: number;
}

export function parseShard(text: string): Shard {
  const [index = 0, total = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index < 1 || index > total)
    throw new TrothError(`--shard must be i/n with i from 1 to n, such as 2/4, not "${text}"`);
  return { index, total };
}

/** Test files are dealt out in turn, so that every job makes the same split and no file runs in two. */
export function inShard(behaviors: readonly Behavior[], { index, total }: Shard): Behavior[] {
  const fileOf = ({ test }: Behavior): string => test?.file ?? '';
  const own = new Set(sortedUnique(behaviors.map(fileOf)).filter((_, position) => position % total === index - 1));
  return behaviors.filter((behavior) => own.has(fileOf(behavior)));
}
