import { compareIds } from '../../records/ids.ts';
import type { Spec } from '../../records/specs.ts';
import { readTexts, type Snapshot } from '../../repo/snapshot.ts';

export interface SpecFilter {
  /** Every word must occur somewhere in the spec's file. */
  readonly query?: string | undefined;
  readonly tag?: readonly string[];
  readonly category?: string | undefined;
  readonly status?: string | undefined;
  readonly id?: string | undefined;
  readonly state?: string | undefined;
  readonly 'min-certainty'?: number | undefined;
  readonly 'max-certainty'?: number | undefined;
  readonly below?: number | undefined;
  readonly intentional?: boolean;
  readonly 'sort-certainty'?: boolean;
}

/** A spec that gives no certainty was written by someone who knew. */
const certaintyOf = (spec: Spec): number => spec.certainty ?? 100;

export function searchSpecs(snapshot: Snapshot, specs: readonly Spec[], filter: SpecFilter): Spec[] {
  const words = filter.query?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const texts = new Map(readTexts(snapshot, words.length > 0 ? specs.map((spec) => spec.file) : []));
  const is = (value: string | undefined, wanted: string | undefined): boolean =>
    wanted === undefined || value?.toLowerCase() === wanted.toLowerCase();
  const found = specs.filter(
    (spec) =>
      words.every((word) => texts.get(spec.file)?.toLowerCase().includes(word)) &&
      (filter.tag ?? []).every((wanted) => spec.tags.some((tag) => is(tag, wanted))) &&
      is(spec.category, filter.category) &&
      is(spec.status, filter.status) &&
      is(spec.id, filter.id) &&
      (!filter.state || spec.behaviors.some((behavior) => behavior.state === filter.state)) &&
      certaintyOf(spec) >= (filter['min-certainty'] ?? 0) &&
      certaintyOf(spec) <= (filter['max-certainty'] ?? Number.POSITIVE_INFINITY) &&
      certaintyOf(spec) < (filter.below ?? Number.POSITIVE_INFINITY) &&
      (!filter.intentional || spec.intentional_decisions.length > 0),
  );
  return found.sort(
    (a, b) => (filter['sort-certainty'] ? certaintyOf(a) - certaintyOf(b) : 0) || compareIds(a.id, b.id),
  );
}
