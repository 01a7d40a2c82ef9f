import type { SyntaxNode } from '../../../syntax/tree.ts';
import { argumentsOf, calleeName, isCall, isFunction, isMember, optionOf } from './nodes.ts';
import type { Script } from './script.ts';
import { testCallOf, titleOf } from './test-calls.ts';

export interface Subtest {
  readonly node: SyntaxNode;
  readonly title: string | undefined;
}

/** The subtest that a node inside a test starts: `t.test(…)`, `t.step(…)`, `test.step(…)` or a nested `it(…)`. */
export function subtestAt(script: Script, node: SyntaxNode): Subtest | undefined {
  if (!isCall(node)) return undefined;
  const args = argumentsOf(node);
  // `pattern.test(text)` is given no function.
  if (!args.some((arg) => isFunction(optionOf(arg, 'fn') ?? arg))) return undefined;
  if (isMember(node.children[0]) && /^(test|step)$/.test(calleeName(node)))
    return { node, title: titleOf(script.text, args)?.title };
  const call = testCallOf(script, node);
  return call?.role === 'test' ? { node, title: call.title } : undefined;
}
