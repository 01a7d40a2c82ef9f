import { sortedUnique } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import type { Behavior } from './specs.ts';

// A stamp is a digest, stored in an intent record, of one thing that the record allows.
// Records outlive a release, so a change to what goes into a stamp outdates those on open branches.

const STAMP_LENGTH = 20;

export const stampOf = (...facts: readonly unknown[]): string => digest(JSON.stringify(facts)).slice(0, STAMP_LENGTH);

/** For a guarantee that was given up, which has no text left to tell it by. */
export const goneStamps = ({ id, locator }: Behavior): string[] =>
  sortedUnique([id, locator ?? id]).map((name) => stampOf('gone', name));
