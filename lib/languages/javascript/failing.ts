import type { Splice } from '../../syntax/mutation.ts';
import { child, findAll, type SyntaxNode } from '../../syntax/tree.ts';
import type { Failing, Tripwire } from '../tests.ts';

const isFunction = ({ type }: SyntaxNode): boolean => /^(Arrow)?FunctionExpression$|^ObjectMethod$/.test(type);

/** The condition keeps a compiler from calling the rest of the function unreachable. */
const failure = (words: string): string =>
  `if (Date.now()) throw Object.assign(new Error('${words}'), { name: 'AssertionError', code: 'ERR_ASSERTION' });`;

function atEntry(text: string, run: SyntaxNode | undefined, statement: string): Splice | undefined {
  const body = child(run, 'body');
  if (!body) return undefined;
  return body.type === 'BlockStatement'
    ? { start: body.start + 1, end: body.start + 1, put: statement }
    : { start: body.start, end: body.end, put: `((() => { ${statement} })(), ${text.slice(body.start, body.end)})` };
}

export const failing: Failing = ({ root, text }, { start = 0, end = 0 }, words) => {
  const isInside = (node: SyntaxNode): boolean => start <= node.start && node.end <= end && isFunction(node);
  const callback = findAll(root, isInside, (node) => node.start < end && start < node.end && !isInside(node)).at(-1);
  return atEntry(text, callback, failure(words));
};

/** No caller can catch a rejection that nothing waits for. The throw serves a runner that ignores those. */
export const tripwire: Tripwire = ({ root, text }, start, words) => {
  const [run] = findAll(
    root,
    (node) => node.start === start && (isFunction(node) || node.type === 'FunctionDeclaration'),
    (node) => node.start <= start && start < node.end,
  );
  const error = `new Error('${words}')`;
  return atEntry(text, run, `if (Promise.reject(${error})) throw ${error};`);
};
