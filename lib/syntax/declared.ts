import { digestOf, type SyntaxNode } from './tree.ts';

/** A name that a source file declares, and by which a document may call it. */
export interface Declared {
  /** `parse`, a member as `Command.parse`, or a flag as `--force`. */
  readonly name: string;
  /** An `option` is a flag, a key of settings, or a member of a type. */
  readonly kind: 'function' | 'class' | 'type' | 'value' | 'option';
  /** As a caller sees them. A class has those of its constructor. */
  readonly parameters?: readonly string[] | undefined;
  /** What of its parameters binds a caller, where their names do not. */
  readonly binding?: string | undefined;
  /** The classes from which it inherits. */
  readonly bases?: readonly string[] | undefined;
  /** The name under which it is imported, where its path does not say. */
  readonly package?: string | undefined;
  /** Of what it holds, by which it is known again under another name. */
  readonly content?: string | undefined;
}

export type DeclaredReader = (root: SyntaxNode, text: string) => Declared[];

export const contentOf = (node: SyntaxNode | undefined): string | undefined => node && digestOf(node).slice(0, 8);

/** A node's text, without what a formatter may change. */
export function spelling(node: SyntaxNode | undefined, text: string): string {
  return (node ? text.slice(node.start, node.end) : '')
    .replace(/\s+/g, ' ')
    .replace(/,? ?([)\]}])/g, '$1')
    .replace(/([([{]) /g, '$1')
    .replace(/ ?, ?/g, ', ')
    .replaceAll("'", '"');
}

/** The long flags in the text by which a program declares one, such as `-f, --force <how>`. */
export function flagsIn(text: string): Declared[] {
  const flags = text.startsWith('-') ? (text.match(/(?<![\w-])--[a-z][\w-]+/gi) ?? []) : [];
  return flags.map((name) => ({ name, kind: 'option' }));
}
