import {
  asCleanUp,
  asSetting,
  isConstant,
  literal,
  type Meaning,
  meaning,
  partsIn,
  textIn,
} from '../../../syntax/meaning.ts';
import { child, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { parametersOf } from '../outline/bindings.ts';
import { argumentOf, decoratorsOf, definitionOf } from '../outline/nodes.ts';
import { argumentsOf, onlyNames } from './calls.ts';
import { type Context, other } from './context.ts';
import { activeTypesOf, marksOf, signatureOf } from './definitions.ts';
import { isLabel, useOfTag } from './marks.ts';
import { columnsOf, isParametrize, rowsOf, tableBehind } from './tables.ts';

/** To ask for one of these changes nothing until it is used. */
const IDLE_FIXTURE =
  /^(monkeypatch|mocker|tmp_path(_factory)?|tmpdir(_factory)?|cap(sys|fd)(binary)?|caplog|request|pytestconfig|subtests|record_property)$/;
/** Fixtures of pytest and its plug-ins that replace something as soon as they are asked for. */
const PATCHING_FIXTURE = /^(recwarn|freezer|time_machine|fs|fp|responses|\w+_mock)$/;
const LISTENS = /cap(sys|fd|log)|std(out|err)|assert(No)?Logs|getvalue|[oO]utput|[hH]andler|print["']/;

const TAG = /^django\.test\.(utils\.)?tag$/;

/** These hand a test no argument. */
const HANDS_NOTHING = /^(django\.test\.(\w+\.)?(tag|skip\w+DBFeature)|unittest\.(skip\w*|expectedFailure))$/;

const originOf = (decorator: SyntaxNode, { origins }: Context): string =>
  origins.of(child(decorator, 'function') ?? decorator);

/** The step that a fixture stands for. What it gives may be shared with other fixtures. */
function requested(name: string, variable: Meaning): Meaning {
  const fixture = meaning('name', name);
  const made = PATCHING_FIXTURE.test(name)
    ? asSetting(meaning('patch', '', [fixture]), /^(freezer|time_machine)$/.test(name))
    : meaning('call', '', [fixture]);
  const value = other('fixture', literal(''), made);
  return meaning('declare', '', [variable, value]);
}

function table(call: SyntaxNode, context: Context, variableOf: (name: string) => Meaning): Meaning[] {
  const [columns, source] = [columnsOf(call), argumentOf(call, 1, 'argvalues')];
  const ids = argumentOf(call, -1, 'ids');
  const given = [
    argumentOf(call, 0, 'argnames'),
    source,
    ...(ids && onlyNames(context.value(ids, context)) ? [ids] : []),
  ].filter(Boolean);
  const rest = partsOf(child(call, 'arguments')).filter(
    (each) => !given.includes(each) && !given.includes(child(each, 'value')),
  );
  if (!columns) return [context.value(call, context)];
  const rows =
    rowsOf(tableBehind(source, context) ?? source, context, columns.length) ?? context.value(source, context);
  // Under `indirect` a column is the name of a fixture.
  const names = columns.map(rest.length > 0 ? literal : variableOf);
  return [other('columns', ...names, ...rest.map((each) => context.value(each, context))), rows];
}

function tagged(tag: Meaning, { whereabouts }: Context): Meaning[] {
  const text = textIn(tag);
  const use = text === undefined ? 'chosen' : useOfTag(text, whereabouts);
  return use ? [use === 'excluded' ? meaning('skip', 'tag', [tag]) : other('tag', tag)] : [];
}

/** What the decorators of a test or a class say. `@mark()` is `@mark`. */
export function optionsOf(decorators: readonly SyntaxNode[], context: Context, variableOf = literal): Meaning[] {
  return decorators.flatMap((each) => {
    if (isParametrize(each, context)) return table(each, context, variableOf);
    const [origin, option] = [originOf(each, context), context.value(each, context)];
    if (TAG.test(origin)) return argumentsOf(each, context).flatMap((tag) => tagged(tag, context));
    if (option.kind === 'skip' || !origin.startsWith('pytest.mark.')) return option;
    const given = argumentsOf(each, context);
    return given.length === 0 && isLabel(origin.slice('pytest.mark.'.length), context.whereabouts)
      ? []
      : other(origin, ...given);
  });
}

/** A mark that makes a warning fail the test is a check. */
const forbidsWarnings = (mark: SyntaxNode, context: Context): boolean =>
  originOf(mark, context) === 'pytest.mark.filterwarnings' &&
  argumentsOf(mark, context).length === 1 &&
  /^error(:|$)/.test(textIn(argumentsOf(mark, context)[0]) ?? '');

/** The options and the function of a test or a fixture, which gets its arguments by their names and in any order. */
function injected(statement: SyntaxNode, decorators: readonly SyntaxNode[], context: Context): Meaning[] {
  const definition = definitionOf(statement) as SyntaxNode;
  const { variables } = context;
  const parameters = parametersOf(definition).filter(({ value }) => value !== 'self');
  const isUse = (each: SyntaxNode): boolean =>
    originOf(each, context) === 'pytest.mark.usefixtures' && argumentsOf(each, context).every(isConstant);
  const strict = decorators.filter((each) => forbidsWarnings(each, context));
  const marks = decorators.filter((each) => !isUse(each) && !strict.includes(each));
  const variableOf = (name: string): Meaning => {
    const node = parameters.find(({ value }) => value === name);
    return node ? variables.read(node) : literal(name);
  };
  const isDirect = (each: SyntaxNode): boolean => isParametrize(each, context) && !argumentOf(each, 2, 'indirect');
  const columns = marks.filter(isDirect).flatMap((each) => columnsOf(each) ?? []);
  const fixtures = parameters.filter(({ value }) => !columns.includes(value));
  for (const each of fixtures) if (IDLE_FIXTURE.test(each.value)) variables.release(each);
  const used = decorators.filter(isUse).flatMap((each) => argumentsOf(each, context).map((name) => textIn(name) ?? ''));
  const unnamed = (name: string): Meaning => ({
    ...meaning('name', name),
    binding: { node: statement, start: 0, end: 0 },
  });
  const requests = [...new Set([...fixtures.map(({ value }) => value), ...used])]
    .filter((name) => !IDLE_FIXTURE.test(name))
    .sort()
    .map((name) => requested(name, fixtures.some(({ value }) => value === name) ? variableOf(name) : unnamed(name)));
  const options = optionsOf(marks, context, variableOf);
  // Another decorator may hand over arguments by their place, as `mock.patch` does, and a default is no request.
  const isByName =
    marks.every(
      (each) => originOf(each, context).startsWith('pytest.mark.') || HANDS_NOTHING.test(originOf(each, context)),
    ) &&
    partsOf(child(definition, 'parameters')).every(({ type }) => type === 'identifier' || type === 'typed_parameter');
  const signature = isByName ? [] : [signatureOf(definition, context)];
  const isUnheard = context.isUnheard && !LISTENS.test(context.code.text.slice(statement.start, statement.end));
  const steps = context.steps(child(definition, 'body'), {
    ...context,
    isStraight: true,
    isUnheard,
    owner: definition,
  });
  const body = [
    meaning('parameters'),
    meaning('steps', '', [
      ...requests,
      ...strict.map((each) => meaning('check', 'noWarning', argumentsOf(each, context))),
      ...steps,
    ]),
  ];
  return [
    ...signature,
    ...activeTypesOf(definition, context),
    ...options,
    meaning('function', marksOf(definition), body),
  ];
}

export function testOf(statement: SyntaxNode, context: Context): Meaning {
  return meaning('test', '', injected(statement, decoratorsOf(statement), { ...context, isUnheard: true }));
}

/** What follows the `yield` of a fixture is its clean-up. One that just ends, or ends by returning, is one with none. */
function withTeardown(run: Meaning): Meaning {
  const [parameters, body] = run.parts as [Meaning, Meaning];
  const isExit = ({ kind }: Meaning): boolean => kind === 'exit';
  const [exit, another] = partsIn(body, isExit, ({ kind }) => kind !== 'function');
  const at = another ? -1 : body.parts.indexOf(exit as Meaning);
  if (exit?.label === 'yield' && at !== -1) return asCleanUp(run, 'each', () => at + 1);
  if (run.label !== '' || (exit && (exit.label !== 'return' || at !== body.parts.length - 1))) return run;
  const parts = [...body.parts.filter((step) => step !== exit), meaning('exit', 'yield', exit?.parts)];
  return meaning('function', 'generator', [parameters, { ...body, parts }]);
}

/** Nothing, for a function that is no fixture of pytest's. */
export function fixtureOf(statement: SyntaxNode, context: Context): Meaning | undefined {
  const [first, ...rest] = decoratorsOf(statement);
  if (!first || originOf(first, context) !== 'pytest.fixture') return undefined;
  const rows = rowsOf(argumentOf(first, -1, 'params'), context);
  const isDefault = ({ label, parts: [value] }: Meaning): boolean =>
    (label === 'ids' && !!value && onlyNames(value)) ||
    (label === 'scope' && textIn(value) === 'function') ||
    (label === 'autouse' && value?.label === 'False');
  const options = argumentsOf(first, context)
    .filter((each) => each.kind !== 'named' || !isDefault(each))
    .map((each) => (each.label === 'params' && rows) || each);
  const parts = injected(statement, rest, context);
  return other('fixture', ...options, ...parts.slice(0, -1), withTeardown(parts.at(-1) as Meaning));
}
