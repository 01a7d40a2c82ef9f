import { literal, type Meaning, meaning, steps } from '../../../syntax/meaning.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { type Attribute, isInert, makesTest } from '../syntax/attributes.ts';
import { bodyOf } from '../syntax/items.ts';
import { lex } from '../syntax/tokens.ts';
import { callsChecker } from './checkers.ts';
import { apart, methodOf } from './checks.ts';
import { type Context, check, inner, other, pathOf, unparsed } from './context.ts';
import { returning } from './control.ts';
import { expression, generic } from './expressions.ts';
import { definitionOf, isLog } from './macros.ts';
import { ANYTHING, declareItems, parametersOf, patternOf } from './patterns.ts';
import { asTable, isOnlyTried } from './tables.ts';
import { optionsOf, parameterMarker, withExpectedPanic } from './test-attributes.ts';

/** What these give depends on the type that is asked of them. */
const TAKES_TYPE =
  /^(parse|into|try_into|default|from_str|from_slice|from_reader|from_value|deserialize|sum|product|transmute)$/;
const STANDARD_DERIVE = /^(Debug|Clone|Copy|Default|PartialEq|Eq|PartialOrd|Ord|Hash|,)$/;

/** Attributes that have a say, as values. A derive of the language's own is missed by the compiler if it is needed. */
export const marksOf = (context: Context, attributes: readonly Attribute[]): Meaning[] =>
  attributes
    .filter((each) => !isInert(each))
    .map(({ name, args }) =>
      other(name, unparsed(context, name === 'derive' ? args.filter(({ text }) => !STANDARD_DERIVE.test(text)) : args)),
    )
    .filter(({ label, parts }) => label !== 'derive' || parts.length > 0);

/** `let n: u8 = text.parse()?` is `text.parse::<u8>()?`. Any other type is only the compiler's business. */
function typed(value: Meaning, type: Meaning): Meaning {
  const [first, ...rest] = value.parts;
  if (first && value.kind === 'check') return { ...value, parts: [typed(first, type), ...rest] };
  const isOpen =
    value.kind === 'call' && first && TAKES_TYPE.test(first.label) && !rest[0]?.label.startsWith('type_arguments');
  const hasOwner = first?.kind === 'member' && value.label === 'new' && first.parts[0]?.label !== 'Default';
  return isOpen && !hasOwner ? { ...value, parts: [first, other('type_arguments  < >', [type]), ...rest] } : value;
}

function letOf(context: Context, node: SyntaxNode): Meaning {
  const [pattern, written, type, otherwise] = ['pattern', 'value', 'type', 'alternative'].map((field) =>
    child(node, field),
  );
  let value = written && expression(context, written);
  if (value && type) value = typed(value, expression(context, type));
  if (value && pattern?.type === 'identifier' && isOnlyTried(context.tokens, pattern.value)) value = asTable(value);
  if (value && otherwise) value = other('or else', [value, steps(statements(inner(context), otherwise, false))]);
  const isMutable =
    node.children.some((each) => each.type === 'mutable_specifier') ||
    value?.kind === 'mutation' ||
    /mut/.test((value && methodOf(value)?.[1]) ?? '');
  const target = patternOf(context, pattern as SyntaxNode, !isMutable);
  if (target === ANYTHING && value) return type ? check('has the type', value, expression(context, type)) : value;
  return meaning('declare', '', value ? [target, value] : [target]);
}

/** The steps of a test, in which a `Result` at the end is one more check. */
function testSteps(context: Context, node: SyntaxNode): Meaning {
  const all = statements(context, child(node, 'body') as SyntaxNode, !!child(node, 'return_type'));
  return steps(
    all.flatMap((step) => {
      const value = step.kind === 'other' && step.label === 'value' ? (step.parts[0] as Meaning) : undefined;
      if (!value) return step;
      const isFine =
        value.kind === 'call' &&
        value.parts[0]?.label === 'Ok' &&
        value.parts[1]?.kind === 'list' &&
        value.parts[1].parts.length === 0;
      return isFine ? [] : check('unwraps', value);
    }),
  );
}

/** `source` is the text that the attributes are from. */
export function testOf(outer: Context, node: SyntaxNode, attributes: readonly Attribute[], source: string): Meaning {
  const context = inner(outer, 'test');
  const options = optionsOf(context, attributes, source);
  const parameters = parametersOf(context, child(node, 'parameters'), parameterMarker(context, attributes));
  // A test that is given what it returns compares it, as under `test_case`.
  const isCompared = attributes.some(({ args }) => args.some(({ text }) => text === '=>'));
  const body = isCompared
    ? returning(statements(inner(context, 'other'), child(node, 'body') as SyntaxNode, true))
    : testSteps(context, node);
  return meaning('test', '', [...options, meaning('function', '', [parameters, withExpectedPanic(body, attributes)])]);
}

export function functionOf(outer: Context, node: SyntaxNode, attributes: readonly Attribute[]): Meaning {
  const [result, body] = [child(node, 'return_type'), child(node, 'body')];
  const context = inner(
    outer,
    result && /^[\w:]*Result\b/.test(outer.text.slice(result.start, result.end)) ? 'result' : 'other',
  );
  const parameters = parametersOf(context, child(node, 'parameters'), parameterMarker(context, attributes));
  const all = body ? statements(context, body, !!result) : [];
  const isAsync = node.children.some(
    (each) => each.type === 'function_modifiers' && each.children.some(({ value }) => value === 'async'),
  );
  const run = meaning('function', isAsync ? 'async' : '', [parameters, returning(all)]);
  // A function with no steps is there for what it asks of its types, as `fn assert_send<T: Send>() {}` is.
  const types =
    all.length === 0 && (child(node, 'type_parameters') || parameters.parts.every(({ label }) => label[0] === '_'))
      ? partsOf(node)
          .filter(({ field }) => field !== 'name' && field !== 'body')
          .map((each) => generic(context, each))
      : [];
  const marks = [...marksOf(context, attributes), ...types];
  return marks.length > 0
    ? other('marked', [
        ...marks,
        types.length > 0 ? meaning('function', '', [parameters, steps([check('compiles', literal(''))])]) : run,
      ])
    : run;
}

/** What an item that is no test stands for, without its name. */
export function itemValue(context: Context, node: SyntaxNode, attributes: readonly Attribute[]): Meaning {
  if (node.type === 'function_item') return functionOf(context, node, attributes);
  if (node.type === 'macro_definition') {
    const source = context.text.slice(node.start, node.end);
    return definitionOf(context, source, lex(source).tokens[3]?.inner ?? []);
  }
  const [value, body] = [
    /^(const|static)_item$/.test(node.type) ? child(node, 'value') : undefined,
    child(node, 'body'),
  ];
  const rest = { ...node, children: node.children.filter(({ field }) => field !== 'name') };
  const read = value
    ? expression(context, value)
    : body?.type === 'declaration_list'
      ? other('members', [
          generic(context, { ...rest, children: rest.children.filter((each) => each !== body) }),
          ...statements(inner(context), body, false),
        ])
      : generic(context, rest);
  const marks = marksOf(context, attributes);
  return marks.length > 0 ? other('marked', [...marks, read]) : read;
}

function statementOf(context: Context, whole: SyntaxNode, isValue: boolean): readonly Meaning[] {
  const node = whole.type === 'expression_statement' ? (whole.children[0] as SyntaxNode) : whole;
  if (node.type === 'let_declaration') return [letOf(context, node)];
  if (node.type === 'unit_expression' || (node.type === 'macro_invocation' && isLog(context, node))) return [];
  const read = expression(context, node, isValue);
  const isStatement =
    /^(loop|exit|skip|assign)$/.test(read.kind) || (read.kind === 'check' && !/^(unwraps|hands)/.test(read.label));
  // The caller of a macro may drop its value.
  if (isValue && !isStatement)
    return [{ ...other('value', [read]), isResult: context.within !== 'macro' || undefined }];
  if (callsChecker(context, read)) return [{ ...read, isOfChecker: true }];
  return read.kind === 'block' && read.parts[0]?.parts.length === 0 ? [] : apart(read);
}

/** The steps of a block, or of an expression in the place of one. With `isValue`, the last is marked as its value. */
export function statements(context: Context, block: SyntaxNode, isValue: boolean): Meaning[] {
  if (block.type !== 'block' && block.type !== 'declaration_list') return [...statementOf(context, block, isValue)];
  // The methods of an `impl` are no names in each other.
  if (block.type === 'block') declareItems(context, block);
  const nodes = partsOf(block).filter(({ type }) => type !== 'empty_statement');
  const found: Meaning[] = [];
  let source = '';
  for (const node of nodes) {
    if (node.type.endsWith('attribute_item')) {
      source += `${context.text.slice(node.start, node.end).replace(/^#\s*!/, '#')}\n`;
      continue;
    }
    const [{ attributes = [] } = {}] = source ? bodyOf(lex(`${source}fn f();`).tokens).items : [];
    const name = child(node, 'name');
    if (node.type === 'function_item' && name && attributes.some(makesTest))
      found.push(testOf(context, node, attributes, source));
    else if (/_item$|^macro_definition$/.test(node.type)) {
      const target =
        name && block.type === 'block'
          ? pathOf(context, [name.value], node.type === 'macro_definition' ? '!' : '')
          : literal(name?.value ?? '');
      const value = itemValue(context, node, attributes);
      found.push(
        node.type === 'impl_item' ? meaning('patch', 'impl', [value]) : meaning('declare', '', [target, value]),
      );
    } else if (!/^(use|extern_crate)_declaration$/.test(node.type)) {
      const isLast = node === nodes.at(-1) && !/^\s*;/.test(context.text.slice(node.end - 1).replace(/^[^;]/, ''));
      const [own, marks] = [statementOf(context, node, isValue && isLast), marksOf(context, attributes)];
      found.push(...(marks.length > 0 ? [meaning('branch', '', [other('marked', marks), steps(own)])] : own));
    }
    source = '';
  }
  return found;
}
