import { child, findAll } from '../../syntax/tree.ts';
import { failing as failingExample } from '../doctest/failing.ts';
import type { Failing } from '../tests.ts';

/** A test that relies on `assert` fails by one, since the interpreter can be told to leave those out. */
export const failing: Failing = (tree, unit, words) => {
  if (unit.standsAlone) return failingExample(tree, unit, words);
  const [{ root, text }, { start = 0, end = 0 }] = [tree, unit];
  const [definition] = findAll(
    root,
    (node) => node.type === 'function_definition' && start <= node.start,
    (node) => node.start < end && start < node.end,
  ).filter((node) => node.start < end);
  const body = child(definition, 'body');
  const first = body?.children[0];
  if (!body || !first) return undefined;
  const hasAssert = findAll(body, ({ type }) => type === 'assert_statement').length > 0;
  const failure = hasAssert ? `assert False, '${words}'` : `raise AssertionError('${words}')`;
  const before = text.slice(text.lastIndexOf('\n', first.start - 1) + 1, first.start);
  return { start: first.start, end: first.start, put: failure + (before.trim() ? '; ' : `\n${before}`) };
};
