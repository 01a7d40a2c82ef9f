import { perObject } from '../../../base/collections.ts';
import { child, findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { declaredBy } from './bindings.ts';
import { checkAt } from './checks.ts';
import { clausesIn } from './modules.ts';
import { argumentsOf, calleeName, chainOf, expressionOf, isCall, isFunction, stringOf } from './nodes.ts';
import { registrarOf, type Script } from './script.ts';

/** Hooks and steps take a sentence and a callback too. */
const NO_TEST = /^(before|after|set-?up|tear-?down|suite|given|when|then|and|but|defineStep|step|bench)/i;
const SENTENCE = /\S+ \S+ \S/;

function ownNamesIn(root: SyntaxNode): Set<string> {
  const own = new Set(root.children.flatMap((statement) => declaredBy(statement)?.map(({ value }) => value) ?? []));
  for (const { direction, specifier, names } of clausesIn(root))
    for (const { alias } of direction === 'import' ? names : [])
      own[specifier?.startsWith('.') ? 'add' : 'delete'](alias);
  return own;
}

/**
 * The calls that register a test through a function of the project, whatever its name: they stand where tests do, and
 * hand it a sentence and a callback with checks, as in `withClock('expires after a day', NOON, () => { … })`.
 */
export const wrapperCallsIn = perObject((script: Script): ReadonlySet<SyntaxNode> => {
  const [own, found] = [ownNamesIn(script.root), new Set<SyntaxNode>()];
  const roleOf = (node: SyntaxNode) => (isCall(node) ? script.roles.get(registrarOf(node).name) : undefined);
  const isWrapper = (call: SyntaxNode, callback: SyntaxNode): boolean =>
    own.has(chainOf(call).head.value) &&
    !NO_TEST.test(calleeName(call)) &&
    SENTENCE.test(stringOf(argumentsOf(call)[0]) ?? '') &&
    findAll(callback, (node) => !!checkAt(script, node, undefined)).length > 0 &&
    findAll(callback, (node) => !!roleOf(node)).length === 0;
  const search = (block: SyntaxNode | undefined): void => {
    for (const call of block?.children.flatMap((statement) => expressionOf(statement) ?? []) ?? []) {
      const [callback, role] = [argumentsOf(call).at(-1), roleOf(call)];
      if (!callback || !isFunction(callback)) continue;
      if (role === 'suite' || (role && registrarOf(call).isSuite)) search(child(callback, 'body'));
      else if (!role && isWrapper(call, callback)) found.add(call);
    }
  };
  search(script.root);
  return found;
});
