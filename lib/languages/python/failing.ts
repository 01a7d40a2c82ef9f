import type { Splice } from '../../syntax/mutation.ts';
import type { Unit } from '../../syntax/outline.ts';
import { child, findAll, hasNode, type SyntaxNode, type SyntaxTree } from '../../syntax/tree.ts';
import { failing as failingExample } from '../doctest/failing.ts';
import type { Failing } from '../tests.ts';

function opening(
  { root, text }: SyntaxTree,
  { start = 0, end = 0 }: Unit,
  statementFor: (body: SyntaxNode) => string,
): Splice | undefined {
  const [definition] = findAll(
    root,
    (node) => node.type === 'function_definition' && start <= node.start,
    (node) => node.start < end && start < node.end,
  ).filter((node) => node.start < end);
  const body = child(definition, 'body');
  const first = body?.children[0];
  if (!body || !first) return undefined;
  const before = text.slice(text.lastIndexOf('\n', first.start - 1) + 1, first.start);
  return { start: first.start, end: first.start, put: statementFor(body) + (before.trim() ? '; ' : `\n${before}`) };
}

/** A test that relies on `assert` fails by one, since the interpreter can be told to leave those out. */
export const failing: Failing = (tree, unit, words) =>
  unit.standsAlone
    ? failingExample(tree, unit, words)
    : opening(tree, unit, (body) =>
        hasNode(body, ({ type }) => type === 'assert_statement')
          ? `assert False, '${words}'`
          : `raise AssertionError('${words}')`,
      );

/** It is of no particular kind, so that only a filter for all warnings applies to it. */
export const warning: Failing = (tree, unit, words) =>
  unit.standsAlone ? undefined : opening(tree, unit, () => `__import__('warnings').warn('${words}', Warning)`);
