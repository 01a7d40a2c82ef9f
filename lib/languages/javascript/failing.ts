import { child, findAll, type SyntaxNode } from '../../syntax/tree.ts';
import type { Failing } from '../tests.ts';

const isFunction = ({ type }: SyntaxNode): boolean => /^(Arrow)?FunctionExpression$|^ObjectMethod$/.test(type);

/** The condition keeps a compiler from calling the rest of the test unreachable. */
export const failing: Failing = ({ root, text }, { start = 0, end = 0 }, words) => {
  const isInside = (node: SyntaxNode): boolean => start <= node.start && node.end <= end && isFunction(node);
  const callback = findAll(root, isInside, (node) => node.start < end && start < node.end && !isInside(node)).at(-1);
  const body = child(callback, 'body');
  if (!body) return undefined;
  const failure = `if (Date.now()) throw Object.assign(new Error('${words}'), { name: 'AssertionError', code: 'ERR_ASSERTION' });`;
  return body.type === 'BlockStatement'
    ? { start: body.start + 1, end: body.start + 1, put: failure }
    : { start: body.start, end: body.end, put: `((() => { ${failure} })(), ${text.slice(body.start, body.end)})` };
};
