import { holds, isConstant, literal, type Meaning, meaning, textIn } from '../../../syntax/meaning.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { methodOf } from './checks.ts';
import { type Context, check, FAILS, literalOf, other, pathOf } from './context.ts';
import { bodyOf, branchOf, closureOf, loopOf, matchOf } from './control.ts';
import { macroOf } from './macros.ts';
import { byLabel, patternOf } from './patterns.ts';
import { asTable, triesArgument } from './tables.ts';

/** The names of methods that may change a value through a shared reference. */
const CHANGES =
  /^(add|append|apply|borrow_mut|clear|close|delete|dec|exec|fetch|flush|inc|init|insert|lock|next|pop|push|put|recv|register|remove|replace|reset|run|save|send|set|start|stop|store|swap|take|update|write)/;
const PATCHES = /^(set_var|remove_var|set_hook|set_current_dir)$/;

/** The steps of a path that has no type arguments. */
function stepsOf(node: SyntaxNode | undefined): string[] | undefined {
  if (!node) return [];
  if (node.children.length === 0) return [node.value.replace(/^r#/, '')];
  const above = /^scoped_(type_)?identifier$/.test(node.type) ? stepsOf(child(node, 'path')) : undefined;
  return above && [...above, child(node, 'name')?.value.replace(/^r#/, '') ?? ''];
}

/** A node that is equal only to its like. */
export function generic(context: Context, node: SyntaxNode): Meaning {
  const kept = node.children.filter(
    ({ type, value }) => !/^(visibility_modifier|lifetime)$/.test(type) && value !== ',',
  );
  const signs = kept.flatMap(({ type, value }) => (type === 'token' ? value : []));
  return other(
    [node.type, node.value, ...signs].join(' '),
    kept.flatMap((each) => (each.type === 'token' ? [] : expression(context, each))),
  );
}

function methodCall(receiver: Meaning, name: string, types: readonly Meaning[], args: readonly Meaning[]): Meaning {
  const isPlainMessage = !args.some((each) => holds(each, 'exit', 'skip', 'assign', 'mutation', 'patch'));
  if (/^(unwrap|expect)(_err)?$/.test(name) && args.length === Number(name.startsWith('expect')) && isPlainMessage) {
    const [result, step] = methodOf(receiver) ?? [];
    if (result && step === 'err' && !name.endsWith('_err')) return check('unwraps the error', result);
    return check(name.endsWith('_err') ? 'unwraps the error' : 'unwraps', receiver);
  }
  if (name === 'unwrap_or_else' && args[0]?.parts[1]?.parts.length === 1 && args[0].parts[1].parts[0] === FAILS)
    return check('unwraps', receiver);
  if (args.length === 0 && textIn(receiver) !== undefined && /^(to_string|to_owned|into)$/.test(name)) return receiver;
  if (args.length === 0 && receiver.kind === 'list' && /^(to_vec|as_slice)$/.test(name)) return receiver;
  const owner = receiver.isReadOnly && CHANGES.test(name) ? { ...receiver, isReadOnly: undefined } : receiver;
  return meaning('call', '', [meaning('member', name, [owner]), ...(name === 'collect' ? [] : types), ...args]);
}

function callOf(context: Context, node: SyntaxNode): Meaning {
  const written = child(node, 'function') as SyntaxNode;
  const callee = written.type === 'generic_function' ? (child(written, 'function') as SyntaxNode) : written;
  const types = callee === written ? [] : [expression(context, child(written, 'type_arguments') as SyntaxNode)];
  // A generic function runs other code for a `String` than for a `&str`. A variant holds only one of them.
  const mayTakeBoth = !/^(\p{Lu}|expect)/u.test((child(callee, 'name') ?? child(callee, 'field') ?? callee).value);
  const argument = (each: SyntaxNode): Meaning => {
    const read = expression(context, each);
    const isOwned = textIn(read) !== undefined && /^(call_expression|macro_invocation)$/.test(each.type);
    return isOwned && mayTakeBoth ? other('owned', [read]) : read;
  };
  // An argument is the same whether it is handed over or copied first.
  const args = partsOf(child(node, 'arguments'))
    .map(argument)
    .map((each) => {
      const [source, name] = methodOf(each) ?? [];
      return name === 'clone' && source?.kind === 'name' ? source : each;
    });
  if (callee.type === 'field_expression')
    return methodCall(
      expression(context, child(callee, 'value') as SyntaxNode),
      child(callee, 'field')?.value ?? '',
      types,
      args,
    );
  const path = stepsOf(callee) ?? [];
  const [name = '', owner = '', called] = [path.at(-1), path.at(-2), expression(context, callee)];
  const [only] = args;
  if (name === 'exit' && /^(process|libc|)$/.test(owner)) return meaning('skip', name, args);
  if (PATCHES.test(name)) return meaning('patch', '', [called, ...args]);
  if (name === 'AssertUnwindSafe' && only) return only;
  if (name === 'catch_unwind' && only)
    return meaning('attempt', '', [only.kind === 'function' ? (only.parts[1] as Meaning) : only]);
  if (owner === 'String' && (name === 'new' || (name === 'from' && textIn(only) !== undefined)))
    return only ?? literal('"');
  if (owner === 'Vec' && name === 'new') return meaning('list');
  if (/^(max|min)_value$/.test(name) && /^[iu](\d+|size)$/.test(owner))
    return { ...called, label: name.slice(0, 3).toUpperCase() };
  const given = args.map((each, at) =>
    each.kind === 'list' && each.label === '' && /^[a-z_]/.test(name) && triesArgument(context, name, at)
      ? asTable(each)
      : each,
  );
  return meaning('call', path.some((step) => /^\p{Lu}/u.test(step)) ? 'new' : '', [called, ...types, ...given]);
}

function structOf(context: Context, node: SyntaxNode): Meaning {
  const fields = partsOf(child(node, 'body')).map((field) => {
    const value = child(field, 'value') ?? partsOf(field).at(-1);
    const name = field.type === 'base_field_initializer' ? '..' : (child(field, 'field') ?? value)?.value;
    const marks = field.children.filter(({ type }) => type === 'attribute_item').map((each) => generic(context, each));
    return meaning('named', name, [expression(context, value ?? field), ...marks]);
  });
  if (fields.length === 0) return expression(context, child(node, 'name') as SyntaxNode);
  const sorted = fields.some((each) => holds(each, 'mutation', 'assign')) ? fields : fields.sort(byLabel);
  return other('struct', [expression(context, child(node, 'name') as SyntaxNode), meaning('record', '', sorted)]);
}

/** `isValue` is false where nothing takes the value of a block. A borrow is what it borrows, unless it may change that. */
export function expression(context: Context, node: SyntaxNode, isValue = true): Meaning {
  const { type } = node;
  const parts = (): Meaning[] => partsOf(node).map((each) => expression(context, each));
  const read = (field: string): Meaning => expression(context, child(node, field) as SyntaxNode);
  if (type.endsWith('_literal') && type !== 'negative_literal')
    return literalOf(context.text.slice(node.start, node.end));
  switch (type) {
    case 'field_identifier':
      return meaning('member', node.value, [literal('')]);
    case 'identifier':
    case 'type_identifier':
    case 'primitive_type':
    case 'metavariable':
    case 'self':
    case 'scoped_identifier':
    case 'scoped_type_identifier': {
      const path = stepsOf(node);
      return path ? pathOf(context, path) : meaning('member', child(node, 'name')?.value, [read('path')]);
    }
    case 'parenthesized_expression':
      return parts()[0] as Meaning;
    case 'reference_expression':
      return node.children.some((each) => each.type === 'mutable_specifier')
        ? meaning('mutation', '&mut', [read('value')])
        : read('value');
    case 'unary_expression': {
      const [sign, value] = [node.children[0]?.value ?? '', parts()[0] as Meaning];
      return sign === '*'
        ? value
        : sign === '-' && value.kind === 'literal'
          ? literal(`-${value.label}`)
          : other(sign, [value]);
    }
    case 'binary_expression':
      return other(child(node, 'operator')?.value ?? '', parts());
    case 'assignment_expression':
    case 'compound_assignment_expr': {
      const [value, target] = [read('right'), child(node, 'left') as SyntaxNode];
      const written = target.type === 'unary_expression' ? meaning('member', '*', [read('left')]) : read('left');
      return meaning('assign', child(node, 'operator')?.value ?? '=', [written, value]);
    }
    case 'field_expression':
      return meaning('member', child(node, 'field')?.value, [read('value')]);
    case 'index_expression': {
      const [owner, index] = parts() as [Meaning, Meaning];
      return index.kind === 'other' && index.label.startsWith('range') && index.parts.length === 0
        ? owner
        : other('index', [owner, index]);
    }
    case 'array_expression':
      return child(node, 'length') ? other('repeated', parts()) : meaning('list', '', parts());
    case 'tuple_expression':
    case 'unit_expression':
      return meaning('list', 'tuple', parts());
    case 'struct_expression':
      return structOf(context, node);
    case 'call_expression':
      return callOf(context, node);
    case 'macro_invocation':
      return macroOf(context, node);
    case 'try_expression':
      if (context.within === 'test' || context.within === 'result')
        return check(context.within === 'test' ? 'unwraps' : 'hands on the error', ...parts());
      return meaning(context.within === 'macro' ? 'skip' : 'exit', 'return', [other('?', parts())]);
    case 'return_expression': {
      const [value] = parts();
      const isError =
        value?.kind === 'call' && value.parts[0]?.label === 'Err' && value.parts.slice(1).every(isConstant);
      return isError && context.within === 'test'
        ? FAILS
        : meaning(context.within === 'macro' ? 'skip' : 'exit', 'return', value ? [value] : []);
    }
    case 'break_expression':
    case 'continue_expression':
      return meaning('exit', type.replace('_expression', ''), parts());
    case 'let_condition':
      return other('let', [read('value'), patternOf(context, child(node, 'pattern') as SyntaxNode)]);
    case 'if_expression':
      return branchOf(context, node, isValue);
    case 'match_expression':
      return matchOf(context, node, isValue);
    case 'for_expression':
    case 'while_expression':
    case 'loop_expression':
      return loopOf(context, node);
    case 'closure_expression':
    case 'async_block':
      return closureOf(context, node);
    case 'unsafe_block':
      return expression(context, partsOf(node)[0] as SyntaxNode, isValue);
    case 'block': {
      const body = bodyOf(context, node, isValue);
      const [only, more] = body.parts;
      return only && !more && only.kind === 'other' && only.label === 'value'
        ? (only.parts[0] as Meaning)
        : meaning('block', '', [body]);
    }
    default:
      return generic(context, node);
  }
}
