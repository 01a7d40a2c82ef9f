import { child, findAll } from '../../syntax/tree.ts';
import type { Failing } from '../tests.ts';

/** The `if` keeps the compiler from refusing what follows as unreachable. */
export const failing: Failing = ({ root }, { start }, words) => {
  const [test] = findAll(root, (node) => node.type === 'method_declaration' && node.start === start);
  const body = child(test, 'body');
  return body && { start: body.start + 1, end: body.start + 1, put: `if (true) throw new AssertionError("${words}");` };
};
