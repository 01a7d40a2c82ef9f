import type { IsSame, Meaning, MeaningReader } from '../../syntax/meaning.ts';

/**
 * What reading alone can say of an edit, the most harmless first. `extended` means that every old step stands and
 * that inputs only gained members, which a run has to show to be harmless.
 */
const ORDER = ['same', 'equivalent', 'stronger', 'extended', 'unknown', 'weaker'] as const;

export interface Edit {
  readonly verdict: (typeof ORDER)[number];
  /** In words that stand alone, such as "a check was added". */
  readonly evidence: string;
  /** For `extended`: what was added, and whether to what a check expects. */
  readonly added?: { readonly text: string; readonly isExpected: boolean };
  /** What left the test: a check, or only the second of two. */
  readonly loss?: 'check' | 'repeat';
  /** The offset of the innermost function around the edit, other than the test itself. */
  readonly within?: number | undefined;
}

export const UNCHANGED: Edit = { verdict: 'same', evidence: 'it differs only in names, types, messages or layout' };

export const NEW_CASE: Edit = { verdict: 'stronger', evidence: 'a case was added' };

export const weaker = (evidence: string): Edit => ({ verdict: 'weaker', evidence });
export const unknown = (evidence: string): Edit => ({ verdict: 'unknown', evidence });

export const rankOf = ({ verdict }: Edit): number => ORDER.indexOf(verdict);

export const isDoubt = ({ verdict }: Edit): boolean => verdict === 'unknown' || verdict === 'weaker';

export const worstOf = (edits: readonly Edit[]): Edit =>
  edits.reduce((worst, edit) => (rankOf(edit) > rankOf(worst) ? edit : worst), UNCHANGED);

/** What a comparison needs to know of the code around the two versions. */
export interface Around {
  /** Of the test's own language. */
  readonly reader?: MeaningReader | undefined;
  /** Whether the second check fails whenever the first does. */
  tightens(old: Meaning, current: Meaning, isSame: IsSame): boolean;
  /** Whether a name from outside the unit, or a member, may have been given this other name by the change. */
  mayBeRenamed(old: string, current: string, as: 'name' | 'member'): boolean;
  /** What a name from outside the unit stands for at the head, where that is test code. */
  declarationsOf(name: string): readonly Meaning[];
  /** Whether only the head declares it. */
  isNew(name: string): boolean;
  /** Whether a table that the change puts around the unit gives it a value in each row. */
  isColumn(name: string): boolean;
  /** Whether the old guarded text holds a word. */
  mentions(word: string): boolean;
  /** Whether its code has the word as a whole one, alone or in a longer name. */
  says(word: string): boolean;
  /** Whether any old clean-up checks something, which an added one could bring about. */
  checksInCleanUp(): boolean;
  /** A function with no more parameters than this may gain one that it does not use. */
  readonly maxSpareParameters: number;
}
