import { type Mutation, type NumberOf, neighboursOf, type Splice } from '../../../syntax/mutation.ts';
import { cuttingShort, emptying, operatorFaults, replacing, switchSplices } from '../../../syntax/switches.ts';
import { child, hasNode, partsOf, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { insertion, type Visitor, type Wrap } from '../../../syntax/weave.ts';
import type { Span } from '../../tests.ts';
import { allowing, calleeOf, destroyedBy, fencing, switchFinder } from './switch.ts';

const LOOP = /^(while|loop|for)_expression$/;
const HAS_DEFAULT = /^(bool|char|[iuf](\d+|size)|String|&('\w+ )?str|(Option|Vec)<.*)$/s;

/** What the compiler works out, and so can ask no switch. */
export const isCompileTime = ({ type, field, children }: SyntaxNode): boolean =>
  /^(const_block|token_tree|macro_definition|type_(arguments|parameters)|(const|static|enum|attribute|inner_attribute|foreign_mod)_item)$|_type$/.test(
    type,
  ) ||
  /^(pattern|length)$/.test(field) ||
  (type === 'function_item' &&
    children.some((each) => each.type === 'function_modifiers' && hasNode(each, ({ value }) => value === 'const')));

const condition: Visitor<Mutation[]> = (node, [parent]) => {
  if (node.field !== 'condition' || hasNode(node, ({ type }) => type === 'let_condition')) return [];
  return (parent?.type === 'while_expression' ? ['false'] : ['true', 'false']).map((put) =>
    replacing(node, 'condition', put),
  );
};

const cutShort: Visitor<Mutation[]> = (node, [parent]) =>
  node.field === 'body' && parent?.type === 'for_expression' && partsOf(node).length > 0 ? [cuttingShort(node)] : [];

const literal: Visitor<Mutation[]> = (node, [parent]) => {
  const { type, value } = node;
  if (type === 'boolean_literal')
    return [replacing(node, 'boolean', String(!hasNode(node, (each) => each.value === 'true')))];
  if (type === 'string_literal' && value[0] === '"' && parent?.type !== 'extern_modifier')
    return [replacing(node, 'string', value === '""' ? '"troth"' : '""')];
  if (!/^(integer|float)_literal$/.test(type) || parent?.type === 'field_expression' || node.field === 'field')
    return [];
  if (!/^(0|[1-9]\d{0,8})(\.\d+)?$/.test(value)) return [];
  // Most whole numbers have no sign.
  const others = neighboursOf(Number(value), type === 'float_literal').filter((each) => each !== '(-1)');
  return others.map((each) => replacing(node, 'number', each));
};

export function productSplices(tree: SyntaxTree, file: string, tests: readonly Span[], numberOf: NumberOf): Splice[] {
  const switchAt = switchFinder(file);
  const textOf = (node: SyntaxNode | undefined): string => (node ? tree.text.slice(node.start, node.end) : '');

  const emptied: Visitor<Mutation[]> = (node, [parent]) => {
    if (node.field !== 'body' || parent?.type !== 'function_item' || partsOf(node).length === 0) return [];
    const type = textOf(child(parent, 'return_type'));
    if (type === '') return [emptying(tree, node, 'return;')];
    if (/^(\w+::)*(Result<\(\)|fmt::Result$)/.test(type)) return [emptying(tree, node, 'return Ok(());')];
    return HAS_DEFAULT.test(type) ? [emptying(tree, node, 'return Default::default();')] : [];
  };

  const removed: Visitor<Mutation[]> = (node, above) => {
    const [step] = node.type === 'expression_statement' && node.children.length === 2 ? node.children : [];
    if (/^(call|try|await)_expression$/.test(step?.type ?? '') && !/^process::/.test(calleeOf(step)))
      return [replacing(node, 'call', ';')];
    if (!/^(assignment_expression|compound_assignment_expr)$/.test(step?.type ?? '')) return [];
    // The first value of a variable cannot be left out.
    const isUnset = (each: SyntaxNode): boolean =>
      each.type === 'let_declaration' &&
      !child(each, 'value') &&
      textOf(child(each, 'pattern')) === textOf(child(step, 'left'));
    const owner = above.find(({ type }) => type === 'function_item');
    return owner && hasNode(owner, isUnset) ? [] : [replacing(node, 'assignment', ';')];
  };

  function operators(node: SyntaxNode): Mutation[] {
    const faults = operatorFaults(tree, node);
    return faults.length > 0 && hasNode(node, (each) => destroyedBy(each).length > 0) ? [] : faults;
  }

  const stepping: Visitor<Wrap[]> = (node, above) =>
    node.field === 'body' && LOOP.test(above[0]?.type ?? '')
      ? [{ open: [insertion(node.start + 1, `${switchAt(above)}::step();`)] }]
      : [];

  const wrappers = [allowing, stepping, fencing(switchAt)];
  return switchSplices(tree, numberOf, {
    skips: (node) =>
      isCompileTime(node) ||
      /^(Command::new|args?)$/.test(calleeOf(node)) ||
      tests.some(({ start, end }) => start <= node.start && node.end <= end),
    faultsOf: (node, above) =>
      [emptied, cutShort, removed, condition, operators, literal].flatMap((each) => each(node, above)),
    wrapsOf: (node, above) => wrappers.flatMap((each) => each(node, above)),
    ask: (number, above) => `${switchAt(above)}::on(${number})`,
    choice: (asked, other) => [`(if ${asked} { ${other} } else {`, '})'],
  });
}
