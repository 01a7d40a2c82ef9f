import { groupBy, memoize } from '../../base/collections.ts';
import type { Requirement } from '../../records/foreign/requirements.ts';
import { sharedStems, stemsOf } from './titles.ts';

// A number only points, and points elsewhere once its spec is renumbered. Words can tell where it was meant to.

/** How many words a test must share with a requirement, where a citation alone leaves doubt. */
export const MIN_SHARED = 2;
/** A requirement fits poorly where another of its spec fits more than twice as well. */
export const FAIR_FIT = 0.5;

/**
 * How well a requirement fits some words, from 0 to 1 for the best of its spec. Nothing where none of the spec shares
 * enough with them to tell, as when the two are in different languages.
 */
export type Fit = (requirement: Requirement, words: string) => number | undefined;

export function fitFinder(requirements: readonly Requirement[]): Fit {
  const specs = groupBy(requirements, ({ feature }) => feature);
  const scorerOf = memoize((feature: string) => {
    const own = (specs.get(feature) ?? []).map((requirement) => ({ requirement, stems: stemsOf(requirement.text) }));
    const uses = groupBy(
      own.flatMap(({ stems }) => [...stems]),
      (stem) => stem,
    );
    // A word that the whole spec uses tells nothing.
    const weightOf = (stem: string): number => Math.log((own.length + 1) / (uses.get(stem)?.length ?? 1));
    return memoize((words: string) => {
      const wanted = stemsOf(words);
      const shared = own.map(({ stems }) => sharedStems(wanted, stems));
      if (!shared.some(({ length }) => length >= MIN_SHARED)) return undefined;
      const scores = shared.map((stems) => stems.reduce((sum, stem) => sum + weightOf(stem), 0));
      const best = Math.max(...scores);
      return new Map(own.map(({ requirement }, at) => [requirement, (scores[at] as number) / best]));
    });
  });
  return (requirement, words) => scorerOf(requirement.feature)(words)?.get(requirement);
}

/** A test, or a test file, that cites a requirement by its number. */
export interface Claim {
  readonly requirement: Requirement;
  readonly test: string;
  readonly words: string;
}

/** One or two tests may just be titled badly. */
const MIN_MISFITS = 3;

/**
 * The claims that cannot be believed. Where most of the tests that cite a spec fit other requirements of it far better,
 * its numbers have moved, and one holds only if the test's words lead to the same requirement.
 */
export function outdatedClaims<T extends Claim>(claims: readonly T[], fit: Fit): T[] {
  const fitOf = ({ requirement, words }: Claim): number | undefined => fit(requirement, words);
  return [...groupBy(claims, ({ requirement }) => requirement.feature).values()].flatMap((own) => {
    const fits = [...groupBy(own, ({ test }) => test).values()]
      .map((cited) => cited.flatMap((claim) => fitOf(claim) ?? []))
      .flatMap((known) => (known.length > 0 ? Math.max(...known) : []));
    const misfits = fits.filter((each) => each < FAIR_FIT).length;
    return misfits >= MIN_MISFITS && misfits * 2 > fits.length ? own.filter((claim) => fitOf(claim) !== 1) : [];
  });
}
