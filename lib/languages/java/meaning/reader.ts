import {
  asCleanUp,
  type CleansUp,
  literal,
  type Meaning,
  type MeaningReader,
  meaning,
  steps,
} from '../../../syntax/meaning.ts';
import type { Code } from '../../../syntax/outline.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import {
  classAround,
  extendsTestCase,
  frameworkOfTest,
  hookOf,
  initializersIn,
  TEST_MARK,
} from '../outline/members.ts';
import {
  annotated,
  annotationsOf,
  CLASS,
  CONSTRUCTOR,
  declaratorsOf,
  FIELD,
  hasModifier,
  interfacesOf,
  membersOf,
  nameOf,
  parametersOf,
  settingsOf,
  superclassOf,
} from '../outline/nodes.ts';
import type { JavaUnit } from '../traits.ts';
import { demandsOf, optionsOf } from './annotations.ts';
import { withClosingFail } from './attempts.ts';
import { specialCall } from './calls.ts';
import { type Context, functionOf } from './context.ts';
import { expression, generic, parametersIn, typeOf } from './expressions.ts';
import { asRows, givesRows, isTable, rowFilesOf, rowsOf, tableOf, withRows } from './rows.ts';
import { block, statements } from './statements.ts';
import { throwing } from './throwing.ts';
import { tightens } from './tightens.ts';

const UNNAMED = literal('');

const declared = (value: Meaning): Meaning => meaning('declare', '', [UNNAMED, value]);
const withOptions = (options: readonly Meaning[], value: Meaning): Meaning =>
  options.length > 0 ? meaning('other', 'annotated', [...options, value]) : value;

function contextOf(code: Code, root: SyntaxNode): Context {
  const readBody = (body: SyntaxNode): Meaning => membersIn(context, partsOf(body), body);
  const context: Context = {
    code,
    root,
    expression(node) {
      const special = node.type === 'method_invocation' ? specialCall(context, node) : undefined;
      return special ? meaning('other', 'checked', special) : expression(context, node, readBody);
    },
    statements: (node) => statements(context, node),
  };
  return context;
}

function functionIn(context: Context, method: SyntaxNode, body = context.statements(child(method, 'body'))): Meaning {
  const marks = parametersOf(method).flatMap((each, at) =>
    optionsOf(context, each).map((option) => meaning('other', `parameter ${at}`, [option])),
  );
  const own = givesRows(context.code, method, nameOf(method)) ? withRows(body) : body;
  // A `return` that ends a method leaves nothing out.
  const last = own.at(-1);
  const kept = last?.label === 'return' && last.parts.length === 0 ? own.slice(0, -1) : own;
  return functionOf([...marks, ...kept], parametersIn(context, child(method, 'parameters')));
}

function testOf(context: Context, method: SyntaxNode, owner: SyntaxNode): Meaning {
  const expected = settingsOf(annotated(method, /^Test$/)[0]).get('expected');
  const written = context.statements(child(method, 'body'));
  const body = expected ? throwing(written, context.expression(expected)) : withClosingFail(written);
  // Only another file can show that such a class descends from `TestCase`.
  const isSupposed = annotated(method, TEST_MARK).length === 0 && !extendsTestCase(owner);
  const options = [
    ...(isSupposed ? [literal('by its name')] : []),
    ...optionsOf(context, method),
    ...rowsOf(context, method),
  ];
  return meaning('test', '', [...options, functionIn(context, method, [...demandsOf(context, method), ...body])]);
}

function hookIn(context: Context, method: SyntaxNode, owner: SyntaxNode, when: string): Meaning {
  const apart = method === context.root ? initializersIn(context.code, method, owner) : new Map();
  const isIdle = (statement: SyntaxNode): boolean =>
    extendsTestCase(owner) &&
    /^super\s*\.\s*(setUp|tearDown)\s*\(/.test(context.code.text.slice(statement.start, statement.end));
  const body = block(
    context,
    partsOf(child(method, 'body')).filter((each) => !apart.has(each) && !isIdle(each)),
  );
  // An empty hook may still take the place of an inherited one.
  const overrides = !!superclassOf(owner) && !extendsTestCase(owner) && apart.size === 0;
  if (body.length === 0 && !overrides && /^(before|after)/.test(when)) return steps([]);
  const run = { ...functionIn(context, method, body), label: when };
  const [moment, often] = when.split(' ');
  return withOptions(optionsOf(context, method), moment === 'after' ? asCleanUp(run, often as CleansUp) : run);
}

function fieldOf(context: Context, field: SyntaxNode, declarator: SyntaxNode): Meaning {
  const given = child(declarator, 'value');
  const value = given ? context.expression(given) : literal('unset');
  const hasRows =
    givesRows(context.code, field, nameOf(declarator)) ||
    (hasModifier(field, 'private') && isTable(context.code, child(declarator, 'name')));
  // The type of a field that a library fills in says what it gets.
  const type = !given && annotationsOf(field).length > 0 ? [typeOf(context, child(field, 'type') as SyntaxNode)] : [];
  const options = optionsOf(context, field);
  return withOptions(options.length > 0 ? [...options, ...type] : [], hasRows ? asRows(value) : value);
}

function headerOf(context: Context, owner: SyntaxNode): Meaning[] {
  const superclass = extendsTestCase(owner) ? undefined : superclassOf(owner);
  const bases = [...(superclass ? [superclass] : []), ...interfacesOf(owner)].map((type) => typeOf(context, type));
  const hasTests = membersOf(owner).some((each) => frameworkOfTest(context.code, each, owner));
  // Surefire passes over such a class unless it is told otherwise.
  const isApart = hasTests && hasModifier(owner, 'static');
  const components = parametersOf(owner).map((each) => literal(nameOf(each)));
  return [...optionsOf(context, owner), ...bases, ...components, ...(isApart ? [literal('static')] : [])];
}

/** `name` tells the variables of a field that declares several. */
function memberOf(context: Context, node: SyntaxNode, owner: SyntaxNode, name?: string): Meaning {
  if (CLASS.test(node.type))
    return meaning('test', '', [...headerOf(context, node), membersIn(context, membersOf(node), node)]);
  if (FIELD.test(node.type)) {
    const own = declaratorsOf(node).filter((each) => name === undefined || nameOf(each) === name);
    const values = own.map((each) => fieldOf(context, node, each));
    return declared(values.length === 1 ? (values[0] as Meaning) : meaning('list', '', values));
  }
  if (CONSTRUCTOR.test(node.type)) {
    const isIdle =
      extendsTestCase(owner) &&
      partsOf(child(node, 'body')).every(({ type }) => type === 'explicit_constructor_invocation');
    const read = functionIn(context, node);
    return isIdle || read.parts.every(({ parts }) => parts.length === 0)
      ? steps([])
      : { ...read, label: 'constructor' };
  }
  if (node.type === 'static_initializer' || node.type === 'block')
    return functionOf(context.statements(node.type === 'block' ? node : partsOf(node)[0]), [], node.type);
  if (node.type === 'expression_statement') return context.statements(node)[0] ?? steps([]);
  if (node.type === 'enum_constant')
    return declared(meaning('list', '', partsOf(node).slice(1).map(context.expression)));
  if (node.type !== 'method_declaration') return declared(generic(context, node));
  if (frameworkOfTest(context.code, node, owner)) return testOf(context, node, owner);
  const hook = hookOf(node, owner);
  return hook
    ? hookIn(context, node, owner, hook.when)
    : declared(withOptions(optionsOf(context, node), functionIn(context, node)));
}

/** The members of a class that is read whole. Its tests may go by any name, and its other members by their own. */
function membersIn(context: Context, members: readonly SyntaxNode[], owner: SyntaxNode): Meaning {
  return steps(
    members.map((member) => {
      const read = memberOf(context, member, owner);
      const names = FIELD.test(member.type) ? declaratorsOf(member).map(nameOf).join() : nameOf(member);
      // To add a method to such a class is to override one.
      return read.kind === 'test'
        ? read
        : meaning(member.type === 'method_declaration' ? 'patch' : 'other', names, [read]);
    }),
  );
}

function of(code: Code, unit: JavaUnit): Meaning | undefined {
  const { start, end } = unit;
  if (unit.role === 'import' || start === undefined || end === undefined) return undefined;
  const [node] = findAll(
    code.root,
    (each) => each !== code.root && each.start === start && each.end === end,
    (each) => each.start <= start && each.end >= end,
  );
  if (!node) return undefined;
  const [context, owner] = [contextOf(code, node), classAround(code, node)];
  if (unit.role !== 'suite') return owner ? memberOf(context, node, owner, unit.declares?.[0]) : generic(context, node);
  const header = headerOf(context, node);
  return meaning('test', '', header.length > 0 ? [...header, steps([])] : []);
}

function isUncalled(
  { signature, isExposed, declares = [] }: JavaUnit,
  users: readonly JavaUnit[],
  isNew: boolean,
): boolean {
  if (signature === undefined || (isExposed && !isNew)) return false;
  if (signature === '')
    return !users.some(({ uses }) => uses.some((use) => use.split('.').some((name) => declares.includes(name))));
  const [name, count] = signature.split('/');
  const fits = (call: string): boolean =>
    call === signature || call === `${name}/*` || (count === '*' && call.startsWith(`${name}/`));
  return !users.some(({ invokes }) => invokes?.some(fits));
}

export const meanings: MeaningReader = {
  of,
  tightens,
  tableOf,
  rowFilesOf,
  isUncalled,
  importsGlobal: ({ isSpare }: JavaUnit) => !!isSpare,
  isSetAnew: ({ isSetAnew }: JavaUnit) => !!isSetAnew,
  givesOrigins: true,
  hasUntypedVariables: true,
};
