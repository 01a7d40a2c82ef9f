import { once } from '../../../base/collections.ts';
import { type Mutation, type NumberOf, neighboursOf, type Splice } from '../../../syntax/mutation.ts';
import { resolver } from '../../../syntax/scopes.ts';
import { cuttingShort, emptying, operatorFaults, replacing, switchSplices } from '../../../syntax/switches.ts';
import { child, hasNode, partsOf, type SyntaxNode, type SyntaxTree } from '../../../syntax/tree.ts';
import { around, insertion, type Visitor, type Wrap } from '../../../syntax/weave.ts';
import { LOGS } from '../meaning/calls.ts';
import { sortOf } from '../meaning/types.ts';
import { bindings } from '../outline/bindings.ts';
import { declaratorsOf, FIELD, hasModifier, nameOf, pathOf, simpleNameOf, unwrapped } from '../outline/nodes.ts';
import { destroyedBy, SWITCH } from './switch.ts';

// Each refusal by the compiler costs a start of the build, so these keep clear of what its rules rest on: constants,
// and conditions that declare or set a variable.

/** A method's code may not pass 64 kB. */
const MAX_ITEMS = 40;
const LOOP = /^(while|do|for|enhanced_for)_statement$/;
const OWNER = /^(method_declaration|lambda_expression|(compact_)?constructor_declaration|class_body)$/;
const WIDE_NUMBER = /^(int|long|double)$/;

const isSetting = ({ type }: SyntaxNode): boolean => type === 'assignment_expression';
const binds = (node: SyntaxNode): boolean =>
  isSetting(node) || (node.type === 'instanceof_expression' && partsOf(node).length > 2) || /_pattern$/.test(node.type);
const varies = (node: SyntaxNode): boolean =>
  hasNode(node, ({ type, value }) => type === 'identifier' && /^\p{Ll}/u.test(value));
const isPlainType = (type: SyntaxNode | undefined): boolean =>
  /^(integral|floating_point|boolean)_type$/.test(type?.type ?? '') || simpleNameOf(type) === 'String';

const mayBeConstant = (node: SyntaxNode): boolean =>
  (node.type === 'constant_declaration' || (declaratorsOf(node).length > 0 && hasModifier(node, 'final'))) &&
  isPlainType(child(node, 'type')) &&
  !hasNode(node, ({ type }) => type === 'method_invocation');

const skips: Visitor<boolean> = (node) =>
  /^(import_declaration|modifiers|switch_label|assert_statement|annotation_type_declaration)$|annotation$/.test(
    node.type,
  ) ||
  mayBeConstant(node) ||
  (node.type === 'array_initializer' && partsOf(node).length > MAX_ITEMS) ||
  (node.type === 'method_invocation' &&
    (nameOf(node) === 'exec' || LOGS.test([...(pathOf(child(node, 'object')) ?? []), nameOf(node)].join('.')))) ||
  (node.type === 'object_creation_expression' && simpleNameOf(child(node, 'type')) === 'ProcessBuilder');

/** Whether code runs as its class loads, and so for whichever test comes first. */
function isLoading(above: readonly SyntaxNode[]): boolean {
  const owner = above.find(
    ({ type }) => OWNER.test(type) || FIELD.test(type) || /^(static_init|enum_constant)/.test(type),
  );
  return !!owner && !OWNER.test(owner.type) && (owner.type !== 'field_declaration' || hasModifier(owner, 'static'));
}

function exitOf(method: SyntaxNode): string {
  const type = child(method, 'type');
  if (type?.type === 'void_type') return 'return;';
  if (child(method, 'dimensions') || !isPlainType(type)) return 'return null;';
  return `return ${type?.type === 'boolean_type' ? 'false' : simpleNameOf(type) === 'String' ? '""' : '0'};`;
}

export function productSplices(tree: SyntaxTree, numberOf: NumberOf): Splice[] {
  const code = once(() => ({ ...tree, resolve: resolver(bindings(tree.root)) }));
  const textOf = (node: SyntaxNode | undefined): string => (node ? tree.text.slice(node.start, node.end) : '');

  /** The first value of a variable, and that of a final field, cannot be left out. */
  function isOptional(setting: SyntaxNode, owner: SyntaxNode | undefined): boolean {
    const target = child(setting, 'left');
    if (child(setting, 'operator')?.value !== '=' || target?.type === 'array_access') return true;
    const isUnset = (each: SyntaxNode): boolean =>
      each.type === 'variable_declarator' && !child(each, 'value') && nameOf(each) === target?.value;
    return owner?.type === 'method_declaration' && !hasNode(owner, isUnset);
  }

  const removed: Visitor<Mutation[]> = (node, above) => {
    const [step] = node.type === 'expression_statement' ? partsOf(node) : [];
    if (!step || !/^(block|constructor_body|switch_block_statement_group)$/.test(above[0]?.type ?? '')) return [];
    if (skips(step, above) || step.children.some((each) => hasNode(each, isSetting))) return [];
    if (step.type === 'method_invocation') return [replacing(node, 'call', ';')];
    const owner = above.find(({ type }) => OWNER.test(type));
    const isAssignment = step.type === 'update_expression' || (isSetting(step) && isOptional(step, owner));
    return isAssignment ? [replacing(node, 'assignment', ';')] : [];
  };

  const condition: Visitor<Mutation[]> = (node, [parent, outer]) => {
    const isBare = node.field === 'condition' && node.type !== 'parenthesized_expression';
    const isInside =
      parent?.field === 'condition' && parent.type === 'parenthesized_expression' && node.type !== 'token';
    const owner = (isInside ? outer : isBare ? parent : undefined)?.type ?? '';
    if (!/^(if_statement|ternary_expression)$/.test(owner) && !LOOP.test(owner)) return [];
    if (!varies(node) || hasNode(node, binds)) return [];
    return (LOOP.test(owner) ? ['false'] : ['true', 'false']).map((put) => replacing(node, 'condition', put));
  };

  function operators(node: SyntaxNode): Mutation[] {
    if (!/^(binary|unary)_expression$/.test(node.type)) return [];
    const faults = operatorFaults(tree, node);
    if (faults.length === 0 || !varies(node)) return [];
    if (hasNode(node, (each) => binds(each) || destroyedBy(each).length > 0)) return [];
    const isSum = child(node, 'operator')?.value === '+';
    return isSum && sortOf(code(), node) !== 'number' ? [] : faults;
  }

  /** A whole number that is no longer constant does not fit a `byte`, a `short` or a `char`. */
  function takesAnyNumber([parent, outer, ...rest]: readonly SyntaxNode[]): boolean {
    if (parent?.type === 'binary_expression') return varies(parent);
    if (parent?.type === 'variable_declarator') return WIDE_NUMBER.test(textOf(child(outer, 'type')));
    if (parent?.type !== 'return_statement') return /^(argument_list|array_access)$/.test(parent?.type ?? '');
    const owner = [outer, ...rest].find((each) => OWNER.test(each?.type ?? ''));
    return WIDE_NUMBER.test(textOf(child(owner, 'type')));
  }

  const literal: Visitor<Mutation[]> = (node, above) => {
    const { type, value } = node;
    if (type === 'string_literal') return [replacing(node, 'string', value === '""' ? '"troth"' : '""')];
    if (type === 'true' || type === 'false') {
      const isCondition = [node, above[0]].some((each) => each?.field === 'condition' && unwrapped(each) === node);
      return isCondition ? [] : [replacing(node, 'boolean', type === 'true' ? 'false' : 'true')];
    }
    if (!/^decimal_/.test(type) || !/^(0|[1-9]\d{0,8})(\.\d+)?$/.test(value) || !takesAnyNumber(above)) return [];
    return neighboursOf(Number(value), value.includes('.')).map((each) => replacing(node, 'number', each));
  };

  const emptied: Visitor<Mutation[]> = (node, [parent]) =>
    node.field === 'body' && parent?.type === 'method_declaration' && partsOf(node).length > 0
      ? [emptying(tree, node, exitOf(parent))]
      : [];

  // Nothing may follow a statement that never comes to its end.
  const cutShort: Visitor<Mutation[]> = (node, [parent]) => {
    const last = node.type === 'block' && parent?.type === 'enhanced_for_statement' ? partsOf(node).at(-1) : undefined;
    const mayLeave = (each: SyntaxNode): boolean => /^(return|throw|break|continue)_statement$/.test(each.type);
    const isPlainIf = last?.type === 'if_statement' && !child(last, 'alternative');
    return last && (isPlainIf || !hasNode(last, mayLeave)) ? [cuttingShort(node)] : [];
  };

  return switchSplices(tree, numberOf, {
    skips,
    faultsOf: (node, above) =>
      [emptied, cutShort, removed, condition, operators, literal].flatMap((each) => each(node, above)),
    wrapsOf: (node, above) => [...stepIn(node, above), ...fenceAround(node, above)],
    ask: (number, above) => `${SWITCH}.on(${isLoading(above) ? -number : number})`,
    choice: (asked, other) => [`(${asked} ? ${other} : `, ')'],
  });
}

const stepIn: Visitor<Wrap[]> = (node, [parent]) =>
  node.type === 'block' && LOOP.test(parent?.type ?? '')
    ? [{ open: [insertion(node.start + 1, `${SWITCH}.step();`)] }]
    : [];

/** Has the switch look at each file that is about to be destroyed. */
export const fenceAround: Visitor<Wrap[]> = (node, [parent, outer]) =>
  destroyedBy(parent?.type === 'argument_list' ? outer : parent).includes(node) && node.type !== 'null_literal'
    ? [around(node, `${SWITCH}.own(`, ')')]
    : [];
