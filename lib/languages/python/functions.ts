import { type FunctionRules, gathered } from '../../syntax/functions.ts';
import type { Write } from '../../syntax/keeping.ts';
import { child, findAll, partsOf, rewrite, type SyntaxNode, type SyntaxTree } from '../../syntax/tree.ts';
import { calledName } from './outline/nodes.ts';

const STORES = /^(set|add|append|extend|insert|update|setdefault|put)$/;
const CONTAINER = /^(dict|list|set|deque)$|Dict(ionary)?$|dict$|Cache$|Set$/;
/** After their last item a comma means nothing. */
const BRACKETED = /^(argument_list|parameters|list|dictionary|set)$/;

const isFunction = ({ type }: SyntaxNode): boolean => type === 'function_definition';
const namesIn = (node: SyntaxNode | undefined): string[] =>
  node?.type === 'identifier'
    ? [node.value]
    : /attribute|subscript/.test(node?.type ?? '')
      ? []
      : partsOf(node).flatMap(namesIn);

function plain({ root, text }: SyntaxTree): SyntaxNode {
  return rewrite(root, (node) => {
    const { type, children } = node;
    if (type === 'parenthesized_expression' && children.length === 3) return children[1];
    if (type === 'string_start' || type === 'string_end') return { ...node, value: node.value.replaceAll("'", '"') };
    // `f"{a = }"` shows its own spaces.
    if (type === 'interpolation') return { ...node, value: text.slice(node.start, node.end) };
    return BRACKETED.test(type) && children.at(-2)?.value === ','
      ? { ...node, children: children.toSpliced(-2, 1) }
      : node;
  }) as SyntaxNode;
}

function pathOf(node: SyntaxNode | undefined): string[] {
  if (node?.type === 'identifier') return node.field === 'attribute' || node.field === 'name' ? [] : [node.value];
  const start = node?.type === 'attribute' || node?.type === 'subscript' ? pathOf(node.children[0]) : [];
  return start.length > 0 ? [...start, child(node, 'attribute')?.value ?? '[]'] : [];
}

function writesAt(node: SyntaxNode): Write[] {
  if (node.type === 'assignment') {
    const left = child(node, 'left') as SyntaxNode;
    return (/pattern/.test(left.type) ? partsOf(left) : [left]).map((target) => ({ target }));
  }
  const [name, callee] = node.type === 'call' ? [calledName(node), child(node, 'function')] : [''];
  // What `monkeypatch.setattr` sets, it puts back.
  if (name === 'setattr' && callee?.type !== 'attribute')
    return partsOf(child(node, 'arguments'))
      .slice(0, 1)
      .map((target) => ({ target }));
  return callee?.type === 'attribute' && STORES.test(name)
    ? [{ target: callee.children[0] as SyntaxNode, isCall: true, isLazy: name === 'setdefault' }]
    : [];
}

const parametersOf = (node: SyntaxNode): string[] =>
  partsOf(child(node, 'parameters')).flatMap((each) => namesIn(each).slice(0, 1));

function localsOf(node: SyntaxNode, own: readonly SyntaxNode[]): Set<string> {
  const outer = own.filter(({ type }) => type === 'global_statement' || type === 'nonlocal_statement').flatMap(namesIn);
  const bound = own.flatMap((each) => {
    if (/^(assignment|for_statement|for_in_clause)$/.test(each.type)) return namesIn(child(each, 'left'));
    if (each.type === 'as_pattern_target' || each.type === 'lambda_parameters') return namesIn(each);
    return /^(named_expression|\w+_definition)$/.test(each.type) ? namesIn(child(each, 'name')) : [];
  });
  // What is written through `cls` stays with the class.
  return new Set(
    [...parametersOf(node).filter((name) => name !== 'cls'), ...bound].filter((name) => !outer.includes(name)),
  );
}

const lastNameOf = (node: SyntaxNode | undefined): string =>
  node?.type === 'call' ? lastNameOf(child(node, 'function')) : (pathOf(node).at(-1) ?? '');

export const rules: FunctionRules = {
  plain,
  pathOf,
  writesAt,
  isStep: ({ type, children }) =>
    type === 'delete_statement' ||
    (type === 'expression_statement' && /^(call|await|(augmented_)?assignment)$/.test(children[0]?.type ?? '')),
  localsOf,
  bodyOf: (node) => (isFunction(node) ? child(node, 'body') : undefined),
  nameOf: (node) => child(node, 'name')?.value ?? '',
  // Python makes a docstring and a generator of a body as it defines the function.
  outwardOf(body) {
    const [first] = partsOf(body.children[0]);
    const doc =
      body.children[0]?.type === 'expression_statement' && /string$/.test(first?.type ?? '') ? first : undefined;
    return JSON.stringify([
      doc && findAll(doc, ({ children }) => children.length === 0).map(({ value }) => value),
      gathered(body, ({ type }) => type === 'yield' && type),
    ]);
  },
  directivesOf: ({ text }) => String(text.split('\n', 2).filter((line) => /^#(!|.*coding[:=])/.test(line))),
  reportedAt: (node, [parent]) => (parent?.type === 'decorated_definition' ? parent : node).start,
  classOf: (_node, above) =>
    child(
      above.find(({ type }) => type === 'class_definition'),
      'name',
    )?.value,
  selfOf: () => 'self',
  callAt: (node) =>
    node.type === 'call'
      ? {
          name: lastNameOf(node),
          args: partsOf(child(node, 'arguments')),
          isMethod: child(node, 'function')?.type === 'attribute',
        }
      : undefined,
  returnedBy: (node) => (node.type === 'return_statement' ? partsOf(node) : []),
  hasParameters: (node) => parametersOf(node).some((name) => name !== 'self'),
  wrappersOf: (_node, [parent]) =>
    partsOf(parent).flatMap((each) => (each.type === 'decorator' ? lastNameOf(partsOf(each)[0]) : [])),
  isContainer: (name, root) =>
    findAll(
      root,
      (node) => node.type === 'assignment' && child(node, 'left')?.value === name,
      (node) => !isFunction(node),
    ).some((node) => {
      const value = child(node, 'right');
      return /^(dictionary|list|set)/.test(value?.type ?? '') || CONTAINER.test(lastNameOf(value));
    }),
};
