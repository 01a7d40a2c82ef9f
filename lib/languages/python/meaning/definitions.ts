import { literal, type Meaning, meaning } from '../../../syntax/meaning.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { boundBy } from '../outline/bindings.ts';
import { argumentOf, decoratorsOf, definitionOf, stringOf } from '../outline/nodes.ts';
import { argumentsOf } from './calls.ts';
import { type Context, other } from './context.ts';

const ROUTES = /^(route|get|post|put|patch|delete)$/;
/** These take no notice of annotations, as a decorator of FastAPI or Typer does. */
const PLAIN_DECORATOR = /^(staticmethod|classmethod|property|contextlib\.\w+|functools\.(wraps|cache|lru_cache))$/;

const runs = (type: SyntaxNode): boolean =>
  findAll(type, (each) => /^(call|named_expression)$/.test(each.type)).length > 0;

/** `async` and `generator`, either of which keeps a call from running the body. */
export function marksOf(definition: SyntaxNode): string {
  const isOwn = (node: SyntaxNode): boolean => node === definition || !/^(function_definition|lambda)$/.test(node.type);
  const yields = findAll(definition, ({ type }) => type === 'yield', isOwn).length > 0;
  return [definition.children[0]?.value === 'async' && 'async', yields && 'generator'].filter(Boolean).join(' ');
}

function parameter(node: SyntaxNode, context: Context, keepsTypes: boolean): Meaning {
  const read = (each: SyntaxNode | undefined): Meaning => context.value(each, context);
  const type = keepsTypes ? child(node, 'type') : undefined;
  if (type) return { ...other('typed', parameter(node, context, false), read(type)), isHint: !runs(type) || undefined };
  if (node.type === 'typed_parameter') return read(node.children[0]);
  if (!node.type.endsWith('default_parameter')) return read(node);
  // Its callers may well give it by name.
  return meaning('optional', child(node, 'name')?.value, [read(child(node, 'name')), read(child(node, 'value'))]);
}

/** The annotations that hold a call, which is made as the function is defined. */
export function activeTypesOf(definition: SyntaxNode, context: Context): Meaning[] {
  const types = [
    ...partsOf(child(definition, 'parameters')).map((each) => child(each, 'type')),
    child(definition, 'return_type'),
  ];
  return types.flatMap((each) => (each && runs(each) ? context.value(each, context) : []));
}

export function signatureOf(definition: SyntaxNode, context: Context, keepsTypes = false): Meaning {
  const parameters = partsOf(child(definition, 'parameters'));
  return meaning(
    'parameters',
    '',
    parameters.map((each) => parameter(each, context, keepsTypes)),
  );
}

export function functionOf(definition: SyntaxNode, context: Context, keepsTypes = false): Meaning {
  const signature = signatureOf(definition, context, keepsTypes);
  const inner = { ...context, isStraight: true, isUnheard: false, owner: definition };
  const body = child(definition, 'body');
  const steps =
    definition.type === 'lambda'
      ? [meaning('exit', 'return', [context.value(body, inner)])]
      : context.steps(body, inner);
  const made = meaning('function', marksOf(definition), [signature, meaning('steps', '', steps)]);
  const types = activeTypesOf(definition, context);
  return types.length > 0 ? other('annotated', made, ...types) : made;
}

export function basesOf(definition: SyntaxNode, context: Context): Meaning[] {
  // A star import may bring in any name, but none brings another `object`.
  const isObject = (base: SyntaxNode): boolean => base.value === 'object' && !context.code.resolve(base);
  const bases = partsOf(child(definition, 'superclasses')).filter((base) => !isObject(base));
  return bases.map((base) => context.value(base, context));
}

/** The value in `name = value`. The annotation of a field is part of it, since dataclasses and their like act on it. */
export function fieldOf(statement: SyntaxNode, context: Context, keepsType: boolean): Meaning | undefined {
  const [node] = partsOf(statement);
  const [name, type, source] = ['left', 'type', 'right'].map((field) => child(node, field));
  if (node?.type !== 'assignment' || name?.type !== 'identifier' || source?.type === 'assignment') return undefined;
  const value = source ? context.value(source, context) : other('unset');
  return meaning('named', name.value, [
    type && (keepsType || runs(type)) ? other('typed', value, context.value(type, context)) : value,
  ]);
}

function classOf(definition: SyntaxNode, context: Context): Meaning {
  const body = partsOf(child(definition, 'body'));
  const names = body.flatMap((each) => boundBy(each));
  // A second method of one name would take the place of the first.
  const isTest = (each: SyntaxNode): boolean => {
    const [method, [name = '']] = [definitionOf(each), boundBy(each)];
    return (
      method?.type === 'function_definition' && /^test/.test(name) && names.indexOf(name) === names.lastIndexOf(name)
    );
  };
  const tests = body.filter(isTest).map((each) => {
    const options = decoratorsOf(each).map((decorator) => context.value(decorator, context));
    const run = functionOf(definitionOf(each) as SyntaxNode, context);
    return { ...meaning('test', 'spec', [...options, run]), title: boundBy(each)[0] };
  });
  const members = body
    .filter((each) => !isTest(each))
    .flatMap((each) => {
      const name = child(definitionOf(each), 'name');
      if (name) return meaning('named', name.value, [definedBy(each, context)]);
      return (
        fieldOf(each, context, true) ?? context.steps({ ...each, children: [each] }, { ...context, isStraight: false })
      );
    });
  return other(
    'class',
    other('bases', ...basesOf(definition, context)),
    ...members,
    ...(tests.length > 0 ? [meaning('steps', '', tests)] : []),
  );
}

/** `@app.route("/cart")` and `@app.before_request` add the function to `app`. */
function decorated(value: Meaning, decorator: SyntaxNode, context: Context): Meaning {
  const callee = child(decorator, 'function') ?? decorator;
  const method = child(callee, 'attribute')?.value;
  if (
    method === undefined ||
    /^(pytest|unittest|functools|contextlib|dataclasses|click)\./.test(context.origins.of(callee))
  )
    return meaning('call', '', [context.value(decorator, context), value]);
  const given = callee === decorator ? literal('bare') : other('given', ...argumentsOf(decorator, context));
  const parts = [context.value(child(callee, 'object'), context), literal(method), given, value];
  const step = ROUTES.test(method)
    ? /^\/([\w.-]+)(\/|$)/.exec(stringOf(argumentOf(decorator, 0)) ?? '')?.[1]
    : undefined;
  return step === undefined ? meaning('mutation', method, parts) : meaning('route', step, parts);
}

/** What a `def` or a `class` gives its name. */
export function definedBy(statement: SyntaxNode, context: Context): Meaning {
  const [definition, decorators] = [definitionOf(statement) as SyntaxNode, decoratorsOf(statement)];
  const keepsTypes = decorators.some(
    (each) => !PLAIN_DECORATOR.test(context.origins.of(child(each, 'function') ?? each)),
  );
  const value =
    definition.type === 'class_definition' ? classOf(definition, context) : functionOf(definition, context, keepsTypes);
  return decorators.reduceRight((inner, decorator) => decorated(inner, decorator, context), value);
}
