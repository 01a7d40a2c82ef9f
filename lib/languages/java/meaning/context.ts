import { literal, type Meaning, meaning, steps } from '../../../syntax/meaning.ts';
import type { Code } from '../../../syntax/outline.ts';
import type { SyntaxNode } from '../../../syntax/tree.ts';

/** What is known while one unit is read. Its two functions let statements and expressions hold each other. */
export interface Context {
  readonly code: Code;
  /** The variables inside it are its own. */
  readonly root: SyntaxNode;
  expression(node: SyntaxNode): Meaning;
  statements(node: SyntaxNode | undefined): Meaning[];
}

export const NULL = literal('null');
export const FAILS = meaning('check', 'fails');

export const check = (label: string, holds: boolean, parts: readonly Meaning[]): Meaning =>
  meaning('check', holds ? label : `not ${label}`, parts);

export const functionOf = (body: readonly Meaning[], parameters: readonly Meaning[] = [], label = ''): Meaning =>
  meaning('function', label, [meaning('parameters', '', parameters), steps(body)]);

export const methodCall = (receiver: Meaning, name: string, args: readonly Meaning[] = []): Meaning =>
  meaning('call', '', [meaning('member', name, [receiver]), ...args]);

/** A variable that the text does not declare. */
export const unwritten = (label: string, node: SyntaxNode): Meaning => ({
  ...meaning('name', label),
  binding: { node, start: node.start, end: node.end },
});

export const areEqual = (a: Meaning | undefined, b: Meaning | undefined): boolean =>
  !!a &&
  !!b &&
  a.kind === b.kind &&
  a.label === b.label &&
  a.binding === b.binding &&
  a.parts.length === b.parts.length &&
  a.parts.every((part, at) => areEqual(part, b.parts[at]));
