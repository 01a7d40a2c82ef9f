import { literal, type Meaning, meaning, type Whereabouts } from '../../../syntax/meaning.ts';
import type { Code } from '../../../syntax/outline.ts';
import type { SyntaxNode } from '../../../syntax/tree.ts';
import type { Origins } from './origins.ts';
import type { Variables } from './variables.ts';

/** Where some code stands, and the way to read what is within it. */
export interface Context {
  readonly code: Code;
  readonly whereabouts: Whereabouts;
  readonly origins: Origins;
  readonly variables: Variables;
  /** It runs exactly once whenever its function runs to the end. */
  readonly isStraight: boolean;
  /** Nothing looks at what it prints or logs. */
  readonly isUnheard: boolean;
  /** The function that it is in. */
  readonly owner?: SyntaxNode | undefined;
  value(node: SyntaxNode | undefined, context: Context): Meaning;
  steps(block: SyntaxNode | undefined, context: Context): Meaning[];
}

export const other = (label: string, ...parts: readonly Meaning[]): Meaning => meaning('other', label, parts);
export const NONE = literal('None');

export const conditional = (context: Context): Context => ({ ...context, isStraight: false });

export const numberOf = (part: Meaning | undefined): number =>
  part?.kind === 'literal' && /^-?\d/.test(part.label) ? Number(part.label) : Number.NaN;
