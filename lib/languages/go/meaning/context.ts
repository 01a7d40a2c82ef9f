import { literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import type { Code } from '../../../syntax/outline.ts';
import type { Binding } from '../../../syntax/scopes.ts';
import type { SyntaxNode } from '../../../syntax/tree.ts';

/** The variables of one unit. */
export interface Variables {
  nameOf(node: SyntaxNode): Meaning;
  /** Whether a statement gives each of its targets a first value, or one that has nothing to do with its last. */
  declares(statement: SyntaxNode): boolean;
  /** Whether a statement only copies a loop's variable, as `tc := tc` does. */
  isCopy(statement: SyntaxNode): boolean;
}

/** A literal whose rows are tried one by one. */
export interface Table {
  readonly literal: SyntaxNode;
  readonly loops: readonly SyntaxNode[];
  /** The struct that its rows are of, if the file declares it. */
  readonly struct: SyntaxNode | undefined;
  /** Whether more than titles and messages are made of a map's keys, and of a field. */
  readonly readsKey: boolean;
  reads(field: string): boolean;
  /** Set if its one loop takes only fields from a row. Each is then a variable. */
  readonly columns?: { readonly row: Binding; readonly names: ReadonlyMap<string, Meaning> } | undefined;
}

/** What is known while one unit is read. Its two functions let statements and expressions hold each other. */
export interface Context {
  readonly code: Code;
  readonly variables: Variables;
  readonly tables: readonly Table[];
  /** Before Go 1.22, all turns of a loop have one variable. */
  sharesLoopVariables(): boolean;
  /** Set if the unit asks for its name, by which it may choose a file. */
  readonly titlesMatter: boolean;
  /** Set if nothing reads what it prints. */
  readonly printsAreLogs: boolean;
  /** Nothing, for a loop that does not try its rows one by one. */
  usageIn(loop: SyntaxNode): { readonly readsKey: boolean } | undefined;
  expression(node: SyntaxNode): Meaning;
  statements(node: SyntaxNode | undefined): Meaning[];
}

export const NIL = literal('nil');

/** A variable that the text does not declare, or not under a name. */
export const unwritten = (label: string, node: SyntaxNode): Meaning => ({
  ...meaning('name', label),
  binding: { node, start: node.start, end: node.end },
});
