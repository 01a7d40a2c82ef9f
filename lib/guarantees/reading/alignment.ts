import { perObject } from '../../base/collections.ts';
import { type Meaning, timesNamed } from '../../syntax/meaning.ts';
import type { Binding } from '../../syntax/scopes.ts';
import { type Around, type Edit, isDoubt } from './edit.ts';
import type { Addition } from './hazards.ts';
import type { Landmarks } from './landmarks.ts';

/** Where two parts stand. Only an input may gain members, and only what a check expects may gain text. */
export interface Place {
  readonly endsTest: boolean;
  readonly role: 'input' | 'expected' | 'fixed';
}

export const INPUT: Place = { endsTest: false, role: 'input' };
export const FIXED: Place = { endsTest: false, role: 'fixed' };

export interface Manner {
  /** Lets variables and renamed code differ in name. */
  readonly mayRename: boolean;
  /** Takes new steps that open as old ones do to stand in front of them, and not behind. */
  readonly takesLast: boolean;
}

/** One try at laying the old version of a unit over the new one, with what it has concluded so far. */
export interface Alignment extends Landmarks {
  readonly oldWhole: Meaning;
  readonly newWhole: Meaning;
  readonly around: Around;
  readonly manner: Manner;
  /** The first value of each variable of the new version, and those that it changes afterwards. */
  readonly values: ReadonlyMap<Binding, Meaning>;
  readonly assigned: ReadonlySet<Binding | undefined>;
  /** Each old name with the new one in its place, those new names, and the old ones in the order of their pairing. */
  readonly forward: Map<Binding | string, Binding | string>;
  readonly backward: Set<Binding | string>;
  readonly paired: (Binding | string)[];
  /** What a new variable or parameter stands for, where it has taken the place of an old expression. */
  readonly standIns: Map<Binding, Meaning>;
  readonly edits: Edit[];
  readonly additions: Addition[];
  /** Whether one part can be the other, edited. The edits are noted. */
  match(old: Meaning, current: Meaning, place: Place): boolean;
}

export type Keeps = (made: readonly Edit[]) => boolean;

export const ANY_EDITS: Keeps = () => true;
export const NO_DOUBT: Keeps = (made) => !made.some(isDoubt);
export const NO_EDITS: Keeps = (made) => made.length === 0;

/** Takes back all that a try concluded, unless it is kept. */
export function attempt(state: Alignment, run: () => boolean, keeps = NO_DOUBT): boolean {
  const { edits, additions, paired, forward, backward } = state;
  const marks = [edits.length, additions.length, paired.length] as const;
  if (run() && keeps(edits.slice(marks[0]))) return true;
  [edits.length, additions.length] = marks;
  for (const old of paired.splice(marks[2])) {
    backward.delete(forward.get(old) as Binding);
    forward.delete(old);
  }
  return false;
}

export function note(state: Alignment, verdict: Edit['verdict'], evidence: string, added?: Edit['added']): true {
  state.edits.push({ verdict, evidence, added });
  return true;
}

export const isSame = (state: Alignment, old: Meaning, current: Meaning): boolean =>
  attempt(state, () => state.match(old, current, FIXED), NO_EDITS);

export const textOf = perObject((part: Meaning): string => [part.label, ...part.parts.map(textOf)].join(' '));

/** Whether a variable is named only where it is declared. */
export const isUnread = ({ binding }: Meaning, whole: Meaning): boolean =>
  !!binding && timesNamed(binding, whole) === 1;
