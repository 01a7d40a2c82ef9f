import type { Code } from '../../../syntax/outline.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { declaredWith } from './bindings.ts';
import { callOf } from './nodes.ts';

export interface Check {
  /** The `if` or the `case` that leads to `t.Error` or its like, or else the call. */
  readonly node: SyntaxNode;
  /** A `failure` calls `t` itself. A `helper` is handed `t`, as testify's functions are. An `asserter` was made from `t`. */
  readonly kind: 'failure' | 'helper' | 'asserter';
}

const FAILS = /^(Errorf?|Fatalf?|Fail(Now)?)$/;

/** Whether a name stands for a `*testing.T`, or another of that package's handles. */
export function isHandle(code: Code, name: SyntaxNode | undefined): boolean {
  const declared = declaredWith(code, name);
  const type = declared?.type === 'pointer_type' ? partsOf(declared)[0] : declared;
  return child(type, 'package')?.value === 'testing' && /^(T|B|F|TB)$/.test(child(type, 'name')?.value ?? '');
}

/** As `assert.New(t)` and `gomega.NewWithT(t)` do. */
function makesAsserter(code: Code, node: SyntaxNode | undefined): boolean {
  const call = node && callOf(node);
  return call?.args.length === 1 && /^New(\w*WithT)?$/.test(call.method) && isHandle(code, call.args[0]);
}

/** The checks in some code, those of its subtests among them. */
export function checksIn(code: Code, root: SyntaxNode): Check[] {
  const checks = new Map<SyntaxNode, Check['kind']>();
  const read = (node: SyntaxNode, guard: SyntaxNode | undefined): void => {
    if (node.type === 'call_expression') {
      const { receiver, method, args } = callOf(node);
      if (FAILS.test(method) && isHandle(code, receiver)) checks.set(guard ?? node, 'failure');
      else if (makesAsserter(code, declaredWith(code, receiver) ?? receiver)) checks.set(node, 'asserter');
      else if (args.some((each) => isHandle(code, each)) && !makesAsserter(code, node)) checks.set(node, 'helper');
    }
    const around = node.type === 'if_statement' || node.type.endsWith('_case') ? node : guard;
    for (const each of node.children) read(each, node.type === 'func_literal' ? undefined : around);
  };
  read(root, undefined);
  return Array.from(checks, ([node, kind]) => ({ node, kind })).sort((a, b) => a.node.start - b.node.start);
}
