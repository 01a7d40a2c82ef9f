import { lineFinder } from '../base/line-ends.ts';
import { nameOf } from '../base/paths.ts';
import type { Outline } from './outline.ts';
import type { SyntaxTree } from './tree.ts';

/** The kinds of fault, the most telling first: a survivor of an early kind says more about the tests. */
export const MUTATION_KINDS = [
  'function',
  'condition',
  'boundary',
  'operator',
  'return',
  'number',
  'boolean',
  'call',
  'assignment',
  'list',
  'string',
] as const;
export type MutationKind = (typeof MUTATION_KINDS)[number];

/** Puts a text in the place of a stretch of another. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly put: string;
}

/** A small fault, as the edit that would write it into the source. */
export interface Mutation extends Splice {
  readonly kind: MutationKind;
  /** The part that changes, where that is less than the whole edit: `>` and `>=`. */
  readonly gist?: readonly [from: string, to: string] | undefined;
  /** No switch can stand there, as in a constant of a compiled language. Its trial builds the edited source. */
  readonly isWritten?: true | undefined;
}

/** Where rewritten code finds what keeps the switch. */
export interface Runtime {
  /** The absolute path of one of the bundle's probes. */
  probe(name: string): string;
  /** The text of a file of the project. */
  read(path: string): string | undefined;
  /** Puts a probe into the copy of the project, for a language that loads nothing from outside it. */
  add(path: string, probe: string): void;
}

/** Asked once for each mutation of a file, in a fixed order. One that gets no number is left out. */
export type NumberOf = (mutation: Mutation) => number | undefined;

/**
 * Rewrites one language so that its mutants stand behind a switch, and its tests tell what they ran.
 * `lib/runners/shared/trial.ts` says what the rewritten code reads and writes.
 */
export interface Instrumenter {
  /** The name of its parser. The trees are as that gave them. */
  readonly grammar: string;
  product(tree: SyntaxTree, file: string, numberOf: NumberOf, runtime: Runtime): string;
  /** For a test file or a support file: marks its tests and its checks. */
  tests(tree: SyntaxTree, file: string, outline: Outline, runtime: Runtime): string;
}

/** How a trial names a test. A suite's mark is the start of its tests' marks. */
export const markOf = (titles: readonly string[]): string => titles.join(' > ');
export const suiteMarkOf = (titles: readonly string[]): string => markOf([...titles, '']);
/** The mark of any test whose titles its text does not give, as when a helper registers it. */
export const UNTITLED = '?';

/** The numbers next to a number. With `isFloat`, a whole one is written with its point. */
export const neighboursOf = (value: number, isFloat = false): string[] =>
  [1, -1].map((step) => {
    const near = Number((value + step).toPrecision(15));
    const text = isFloat ? String(near).replace(/^-?\d+$/, '$&.0') : String(near);
    return near < 0 ? `(${text})` : text;
  });

/** What may stand for each operator that the languages share. */
export const OTHER_OPERATORS: Readonly<Record<string, readonly (readonly [string, MutationKind])[]>> = {
  '>': [
    ['>=', 'boundary'],
    ['<=', 'operator'],
  ],
  '>=': [
    ['>', 'boundary'],
    ['<', 'operator'],
  ],
  '<': [
    ['<=', 'boundary'],
    ['>=', 'operator'],
  ],
  '<=': [
    ['<', 'boundary'],
    ['>', 'operator'],
  ],
  '==': [['!=', 'operator']],
  '!=': [['==', 'operator']],
  '+': [['-', 'operator']],
  '-': [['+', 'operator']],
  '*': [['/', 'operator']],
  '/': [['*', 'operator']],
  '%': [['*', 'operator']],
};

/** Gives, as a string in code, how a trial names the place of a check: `cart.test.js:12-14`. */
export function placeSpeller(
  { text }: SyntaxTree,
  file: string,
): (node: { readonly start: number; readonly end: number }) => string {
  const lineOf = lineFinder(text);
  return ({ start, end }) => JSON.stringify(`${nameOf(file)}:${lineOf(start)}-${lineOf(end)}`);
}

/** The name of such a place's file, without its folder. */
export const fileAt = (place: string): string => place.slice(0, place.lastIndexOf(':'));

/** The lines of such a place, if it is in this file. */
export function linesAt(place: string, file: string): number[] {
  const [, name, first, last] = /^(.*):(\d+)-(\d+)$/s.exec(place) ?? [];
  return name === nameOf(file)
    ? Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index)
    : [];
}
