import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { groupBy } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import { type Spot, switchesAt, withoutSwitches } from '../../syntax/switches.ts';
import type { RunnerFailure } from '../runner.ts';

/** A build that failed, with the places of its errors. Their files are absolute. */
export interface Refusal extends RunnerFailure {
  readonly spots: readonly (Spot & { readonly file: string })[];
}

/** A compiler stops after a phase or a crate that has errors, so one round does not show them all. */
const MAX_ROUNDS = 12;

/** Builds until that works, and between the rounds cuts out of `sources` the switches at each error. Gives their numbers. */
export async function siftedBy(
  sources: readonly string[],
  build: () => Promise<Refusal | undefined>,
): Promise<number[]> {
  const refused: number[] = [];
  for (let round = 1, refusal = await build(); refusal; round++, refusal = await build()) {
    const known = refused.length;
    for (const [file, spots] of groupBy(refusal.spots, (spot) => spot.file)) {
      if (!sources.includes(file) || !existsSync(file)) continue;
      const text = readFileSync(file, 'utf8');
      const numbers = new Set(spots.flatMap((spot) => switchesAt(text, spot)));
      writeFileSync(file, withoutSwitches(text, numbers));
      refused.push(...numbers);
    }
    if (refused.length === known || round === MAX_ROUNDS)
      throw new TrothError(`${refusal.failure} in the copy where mutants run`, refusal.detail?.slice(0, 3).join('\n'));
  }
  return refused;
}
