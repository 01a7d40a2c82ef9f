import type { Binding } from '../../../syntax/scopes.ts';
import { child, childrenIn, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { importsOf } from './nodes.ts';

const COMPREHENSION = /_comprehension$|^generator_expression$/;
const OWN_SCOPE = /^(function_definition|class_definition|lambda)$/;

/** The plain names in a target or a parameter. */
function namesIn(node: SyntaxNode | undefined): SyntaxNode[] {
  if (node?.type === 'identifier') return [node];
  if (
    /^(tuple|list|list_splat|dictionary_splat_pattern|as_pattern_target|(lambda_)?parameters|type_parameter)$/.test(
      node?.type ?? '',
    )
  )
    return partsOf(node).flatMap(namesIn);
  return /_parameter$|^slice$/.test(node?.type ?? '') ? namesIn(node?.children[0]) : [];
}

/** The names that a `case` captures. A dotted name is a value to compare with. */
function capturedBy(pattern: SyntaxNode): SyntaxNode[] {
  if (pattern.type === 'identifier') return [pattern];
  if (pattern.type === 'dotted_name' && pattern.children.length > 1) return [];
  return partsOf(pattern)
    .slice(/^(class|keyword)_pattern$/.test(pattern.type) ? 1 : 0)
    .flatMap(capturedBy);
}

/** The names to which a node itself gives a value, in the scope around it. */
export function targetsOf(node: SyntaxNode): SyntaxNode[] {
  switch (node.type) {
    case 'assignment':
    case 'augmented_assignment':
    case 'for_statement':
      return namesIn(child(node, 'left'));
    case 'type_alias_statement':
      return namesIn(child(child(node, 'left'), 'value') ?? child(node, 'left'));
    case 'function_definition':
    case 'class_definition':
    case 'named_expression':
      return namesIn(child(node, 'name'));
    case 'as_pattern':
      return namesIn(child(node, 'alias'));
    case 'delete_statement':
      return partsOf(node).flatMap(namesIn);
    case 'case_clause':
      return partsOf(node).slice(0, 1).flatMap(capturedBy);
    case 'import_statement':
    case 'import_from_statement':
      return childrenIn(node, 'name').flatMap((item) => namesIn(child(item, 'alias') ?? item.children[0]));
    default:
      return [];
  }
}

export function parametersOf(definition: SyntaxNode): SyntaxNode[] {
  return namesIn(child(definition, 'parameters'));
}

/** The names that a statement declares in the function, class or file that holds it. To add to one or delete it is to act on it. */
export function boundBy(statement: SyntaxNode): string[] {
  const declares = ({ type }: SyntaxNode): boolean => type !== 'augmented_assignment' && type !== 'delete_statement';
  return findAll(statement, declares, ({ type }) => !OWN_SCOPE.test(type)).flatMap(
    (node) => importsOf(node)?.map(({ alias }) => alias) ?? targetsOf(node).map(({ value }) => value),
  );
}

interface Scope {
  readonly targets: SyntaxNode[];
  /** The names that stand in it, and not in a function within it. */
  readonly names: SyntaxNode[];
  /** For each name that it leaves to an outer scope, `global_statement` or `nonlocal_statement`. */
  readonly outer: Map<string, string>;
  readonly globals: SyntaxNode[];
}

/** A function does not see the names of the class around it, so those have a binding for each place that does see them. */
export function bindings(root: SyntaxNode): Binding[] {
  const found: Binding[] = [];
  const bind = (nodes: readonly SyntaxNode[], start: number, end: number): void => {
    for (const node of nodes) found.push({ node, start, end });
  };

  function enter(body: SyntaxNode, owner: SyntaxNode): void {
    const scope: Scope = { targets: parametersOf(owner), names: [], outer: new Map(), globals: [] };
    for (const each of body === root ? root.children : [body]) walk(each, scope);
    const declaredAs = (kind?: string): SyntaxNode[] =>
      scope.targets.filter(({ value }) => scope.outer.get(value) === kind);
    bind(declaredAs('global_statement'), 0, Number.POSITIVE_INFINITY);
    if (owner.type === 'function_definition')
      for (const node of scope.globals) found.push({ node, start: body.start, end: owner.end, isGlobal: true });
    if (owner === root) bind(declaredAs(), 0, Number.POSITIVE_INFINITY);
    else if (owner.type !== 'class_definition')
      bind(declaredAs(), (owner.children.at(-2) as SyntaxNode).start, owner.end);
    else {
      const firsts = new Map(
        declaredAs()
          .toReversed()
          .map((node) => [node.value, node]),
      );
      for (const { value, start, end } of scope.names) bind(namesIn(firsts.get(value)), start, end);
    }
  }

  function walk(node: SyntaxNode, scope: Scope): void {
    if (node.type === 'identifier') scope.names.push(node);
    if (node.children.length === 0) return;
    for (const target of targetsOf(node)) scope.targets.push(target);
    if (/^(global|nonlocal)_statement$/.test(node.type))
      for (const { value } of partsOf(node)) scope.outer.set(value, node.type);
    if (node.type === 'global_statement') scope.globals.push(...partsOf(node));
    if (COMPREHENSION.test(node.type)) {
      // What its first loop runs over is read outside it.
      const loops = node.children.filter(({ type }) => type === 'for_in_clause');
      const variables = loops.flatMap((loop) => namesIn(child(loop, 'left')));
      const { start, end } = child(loops[0], 'right') ?? node;
      bind(variables, node.start, start);
      bind(variables, end, node.end);
      const inner = { ...scope, names: [] as SyntaxNode[] };
      for (const each of node.children) walk(each, inner);
      for (const name of inner.names) if (name.start >= start && name.end <= end) scope.names.push(name);
      return;
    }
    const body = OWN_SCOPE.test(node.type) ? child(node, 'body') : undefined;
    const generics = body && child(node, 'type_parameters');
    if (generics) bind(namesIn(generics), generics.start, node.end);
    for (const each of node.children) each === body ? enter(each, node) : walk(each, scope);
  }

  enter(root, root);
  return found;
}
