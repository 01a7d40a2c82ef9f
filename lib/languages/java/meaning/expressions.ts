import { literal, type Meaning, meaning, textIn } from '../../../syntax/meaning.ts';
import { isLocalTo } from '../../../syntax/scopes.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { ancestorsOf } from '../outline/bindings.ts';
import { libraryOf, namesIn } from '../outline/names.ts';
import {
  argumentsOf,
  CLASS,
  isTypeName,
  nameOf,
  ofType,
  parameterName,
  pathOf,
  stringOf,
  unescaped,
  unwrapped,
} from '../outline/nodes.ts';
import { type Context, functionOf, NULL } from './context.ts';

const BOX = /^(Integer|Long|Double|Float|Short|Byte|Boolean|Character)$/;
/** No change renames these, so one in the place of another is a wider or a narrower type. */
const WIDE_TYPE = /^(Object|Throwable|Error|(Runtime|IO|IllegalArgument|IndexOutOfBounds)?Exception)$/;
const TAKES_ANY_NUMBER = /\b(Arrays\.asList|(List|Set|Stream)\.of|String\.(format|join)|Collections\.addAll)$/;
const UNWRITTEN_TYPES = /^(type_arguments|type_parameters|throws|modifiers)$/;
/** Methods that only answer, whatever they are called on. */
const ONLY_ANSWERS =
  /^((get|opt|is|has|to|as)([A-Z]\w*)?|\w+Value|valueOf|format(ted)?|size|length|name|count|equals\w*|contains\w*|(starts|ends)With|substring|trim|join|concat|hashCode|deepToString|similar|compareTo|keySet|values|lineSeparator|describe\w*)$/;

/** A number has one spelling, whatever its base and its underscores. */
function numberOf({ type, value }: SyntaxNode): Meaning {
  const text = value.toLowerCase().replaceAll('_', '');
  if (type === 'hex_floating_point_literal') return literal(text);
  if (type === 'decimal_floating_point_literal')
    return literal(Number.parseFloat(text) + (text.endsWith('f') ? 'f' : 'd'));
  const digits = text.replace(/l$/, '').replace(/^0(?=\d)/, '0o');
  return literal(/^0o.*[89]/.test(digits) ? text : BigInt(digits) + (text.endsWith('l') ? 'L' : ''));
}

export const typeNamed = (name: string): Meaning => (WIDE_TYPE.test(name) ? literal(name) : meaning('name', name));

/** A type by its own name, since its import says which one that is. */
export function typeOf(context: Context, node: SyntaxNode): Meaning {
  const path = pathOf(node);
  if (node.type === 'array_type')
    return meaning(
      'other',
      'array',
      partsOf(node).map((part) => typeOf(context, part)),
    );
  if (!path) return literal(context.code.text.slice(node.start, node.end).replace(/\s/g, ''));
  if (path.length === 1)
    return variable(context, node.type === 'generic_type' ? (node.children[0] as SyntaxNode) : node);
  const [first = '', ...inner] = path.slice(Math.max(0, path.findIndex(isTypeName)));
  return inner.reduce((owner, name) => meaning('member', name, [owner]), typeNamed(first));
}

export function variable({ code, root }: Context, node: SyntaxNode): Meaning {
  const binding = code.resolve(node);
  if (binding) return { ...meaning('name', node.value), binding: isLocalTo(root, binding) ? binding : undefined };
  if (isTypeName(node.value)) return typeNamed(node.value);
  const owner = node.type === 'identifier' ? namesIn(code).ownerOf(node) : undefined;
  return { ...meaning('name', node.value), origin: owner && `${owner}.${node.value}` };
}

/** `this.cart`, and `CartTest.RATE` within that class, are the member alone. */
function isOwn({ code }: Context, object: SyntaxNode): boolean {
  if (object.type === 'this') return true;
  const declared = object.type === 'identifier' && isTypeName(object.value) ? code.resolve(object)?.node : undefined;
  return (
    !!declared && ancestorsOf(code, object).some((each) => CLASS.test(each.type) && child(each, 'name') === declared)
  );
}

function member(context: Context, node: SyntaxNode, name: string): Meaning {
  const [object, owner] = [child(node, 'object'), namesIn(context.code).ownerOf(node)];
  // A test library has the same method in several of its classes.
  if (libraryOf(owner)) return { ...meaning('name', name), origin: `${libraryOf(owner)} ${name}` };
  const origin = owner && `${owner}.${name}`;
  if (!object || isOwn(context, object)) return { ...meaning('name', name), origin };
  return { ...meaning('member', name, [owner ? typeOf(context, object) : context.expression(object)]), origin };
}

/** A cast of an argument may choose among overloads. Anywhere else it only names a type, unless it converts a number. */
function cast(context: Context, node: SyntaxNode, isArgument: boolean): Meaning {
  const [type, value] = [child(node, 'type') as SyntaxNode, context.expression(child(node, 'value') as SyntaxNode)];
  const converts = /^(integral|floating_point)_type$/.test(type.type);
  return converts || isArgument ? meaning('other', 'cast', [value, typeOf(context, type)]) : value;
}

export const argumentsIn = (context: Context, call: SyntaxNode): Meaning[] =>
  argumentsOf(call)
    .map(unwrapped)
    .map((each) => (each.type === 'cast_expression' ? cast(context, each, true) : context.expression(each)));

const boxed = (type: string, args: readonly Meaning[]): Meaning | undefined =>
  BOX.test(type) && args.length === 1 ? meaning('other', `boxed ${type}`, args) : undefined;

export function call(context: Context, node: SyntaxNode): Meaning {
  const [name, args] = [nameOf(node), argumentsIn(context, node)];
  const box = name === 'valueOf' ? boxed(child(node, 'object')?.value ?? '', args) : undefined;
  const [callee, last] = [member(context, node, name), argumentsOf(node).at(-1)];
  // An array of objects stands for the arguments that it holds.
  const isOfObjects =
    last?.type === 'array_creation_expression' && !!pathOf(child(last, 'type')) && args.at(-1)?.kind === 'list';
  const given =
    isOfObjects && TAKES_ANY_NUMBER.test(callee.origin ?? '')
      ? [...args.slice(0, -1), ...(args.at(-1)?.parts ?? [])]
      : args;
  return box ?? meaning('call', '', [callee, ...given]);
}

function creation(context: Context, node: SyntaxNode, readBody: (body: SyntaxNode) => Meaning): Meaning {
  const [type, args] = [typeOf(context, child(node, 'type') as SyntaxNode), argumentsIn(context, node)];
  const [body, [first]] = [ofType(node, 'class_body'), partsOf(node)];
  const outer =
    first && first.field === '' && !/^type_|annotation$/.test(first.type) ? [context.expression(first)] : [];
  return (
    boxed(type.label, args) ?? meaning('call', 'new', [type, ...outer, ...args, ...(body ? [readBody(body)] : [])])
  );
}

/** Texts that stand side by side are one, wherever the lines are broken. */
function sum(context: Context, node: SyntaxNode): Meaning {
  const terms: Meaning[] = [];
  let left = node;
  for (
    ;
    left.type === 'binary_expression' && child(left, 'operator')?.value === '+';
    left = unwrapped(child(left, 'left') as SyntaxNode)
  )
    terms.push(context.expression(child(left, 'right') as SyntaxNode));
  const joined: Meaning[] = [];
  for (const term of [context.expression(left), ...terms.reverse()]) {
    const [before, text] = [textIn(joined.at(-1)), textIn(term)];
    if (before !== undefined && text !== undefined) joined[joined.length - 1] = literal(`"${before}${text}`);
    else joined.push(term);
  }
  return joined.length === 1 ? (joined[0] as Meaning) : meaning('other', '+', joined);
}

export const parametersIn = (context: Context, list: SyntaxNode | undefined): Meaning[] =>
  (list?.type === 'identifier' ? [list] : partsOf(list)).flatMap((each) => {
    const name = parameterName(each);
    return name ? variable(context, name) : [];
  });

/** `x -> x.total()` and `x -> { return x.total(); }` are one. */
function lambda(context: Context, node: SyntaxNode): Meaning {
  const body = child(node, 'body') as SyntaxNode;
  const [only, more] = body.type === 'block' ? partsOf(body) : [];
  const value = only?.type === 'return_statement' && !more ? partsOf(only)[0] : undefined;
  return functionOf(context.statements(value ?? body), parametersIn(context, child(node, 'parameters')));
}

/** Equal only to its like. */
export function generic(context: Context, node: SyntaxNode): Meaning {
  const signs = node.children.filter(({ type }) => type === 'token').map(({ value }) => value);
  const parts = partsOf(node).filter(({ type }) => !UNWRITTEN_TYPES.test(type));
  const isStatement = ({ type }: SyntaxNode): boolean => /^(block|local_variable_declaration)$|_statement$/.test(type);
  return meaning(
    'other',
    [node.type, node.value, ...signs].join(' '),
    parts.map((part) =>
      isStatement(part) ? meaning('steps', '', context.statements(part)) : context.expression(part),
    ),
  );
}

/** `readBody` reads the members of an anonymous class. */
export function expression(context: Context, node: SyntaxNode, readBody: (body: SyntaxNode) => Meaning): Meaning {
  const [first, second] = partsOf(node) as [SyntaxNode, SyntaxNode?];
  const sign = child(node, 'operator')?.value;
  switch (node.type) {
    case 'parenthesized_expression':
      return context.expression(first);
    case 'identifier':
      return variable(context, node);
    case 'string_literal':
      return literal(`"${stringOf(node)}`);
    case 'character_literal':
      return literal(`'${unescaped(node.value.slice(1, -1))}`);
    case 'null_literal':
      return NULL;
    case 'true':
    case 'false':
      return literal(node.type);
    case 'class_literal':
      return meaning('member', 'class', [typeOf(context, first)]);
    case 'field_access': {
      const name = child(node, 'field')?.value ?? '';
      if (first.value === 'Boolean' && /^(TRUE|FALSE)$/.test(name))
        return meaning('other', 'boxed Boolean', [literal(name.toLowerCase())]);
      return namesIn(context.code).typeOf(node) ? typeOf(context, node) : member(context, node, name);
    }
    case 'method_invocation':
      return call(context, node);
    case 'object_creation_expression':
      return creation(context, node, readBody);
    case 'method_reference':
      return meaning('other', '::', [meaning('member', second?.value ?? 'new', [context.expression(first)])]);
    case 'lambda_expression':
      return lambda(context, node);
    case 'cast_expression':
      return cast(context, node, false);
    case 'array_initializer':
    case 'element_value_array_initializer':
      return meaning('list', '', partsOf(node).map(context.expression));
    case 'array_creation_expression':
      return child(node, 'value') ? context.expression(child(node, 'value') as SyntaxNode) : generic(context, node);
    case 'assignment_expression':
      return meaning('assign', sign, partsOf(node).map(context.expression));
    case 'update_expression':
      return meaning('assign', node.children.map(({ type, value }) => (type === 'token' ? value : 'x')).join(''), [
        context.expression(first),
      ]);
    case 'class_body':
      return readBody(node);
    default:
      if (/(integer|point)_literal$/.test(node.type)) return numberOf(node);
      if (sign === '-' && !second && /(integer|point)_literal$/.test(first.type))
        return literal(`-${numberOf(first).label}`);
      if (second && /^[!=]=$/.test(sign ?? '') && first.type.endsWith('_literal'))
        return generic(context, { ...node, children: node.children.toReversed() });
      if (node.type === 'binary_expression' && sign === '+') return sum(context, node);
      return /_type$|type_identifier$/.test(node.type) ? typeOf(context, node) : generic(context, node);
  }
}

/** What working out a message or a line of a log does besides. A message that a function gives is made only on a failure. */
export function effectsOf(context: Context, nodes: readonly SyntaxNode[]): Meaning[] {
  const acts = (node: SyntaxNode): boolean =>
    /^(assignment|update)_expression$/.test(node.type) ||
    (node.type === 'method_invocation' && !ONLY_ANSWERS.test(nameOf(node)));
  const enters = (node: SyntaxNode): boolean => !acts(node) && node.type !== 'lambda_expression';
  return nodes.flatMap((node) => findAll(node, acts, enters)).map(context.expression);
}
