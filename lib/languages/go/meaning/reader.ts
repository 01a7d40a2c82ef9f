import { once } from '../../../base/collections.ts';
import { foldersAbove, joinPath } from '../../../base/paths.ts';
import { literal, type Meaning, type MeaningReader, meaning, type Whereabouts } from '../../../syntax/meaning.ts';
import type { Code, Unit } from '../../../syntax/outline.ts';
import { child, childrenIn, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { buildConstraint, expectedOutput } from '../outline/directives.ts';
import { TEST_NAME } from '../outline/nodes.ts';
import type { Context, Table } from './context.ts';
import { expression, functionOf, generic } from './expressions.ts';
import { isGocheck, isSuiteType } from './handles.ts';
import { simpler } from './simpler.ts';
import { statements, typeOfSpec, valueOfSpec } from './statements.ts';
import { tablesOf, usageIn } from './tables.ts';
import { tightens } from './tightens.ts';
import { variablesOf } from './variables.ts';

const UNNAMED = literal('');

/** A module that names no version is taken for one of Go 1.16. */
function sharesLoopVariables({ file, read }: Whereabouts): boolean {
  const manifest = foldersAbove(file)
    .map((folder) => read(joinPath(folder, 'go.mod')))
    .find((text) => text !== undefined);
  return Number(/^\s*go\s+1\.(\d+)/m.exec(manifest ?? '')?.[1] ?? 16) < 22;
}

function contextOf(code: Code, unit: SyntaxNode, whereabouts: Whereabouts): Context {
  const traits = {
    code,
    sharesLoopVariables: once(() => sharesLoopVariables(whereabouts)),
    titlesMatter: /\b(t|tb|T\(\))\.Name\(\)/.test(code.text.slice(unit.start, unit.end)),
    printsAreLogs: /^Test/.test(child(unit, 'name')?.value ?? '') && !/stdout|capture/i.test(code.text),
  };
  function reading(root: SyntaxNode, tables: readonly Table[]): Context {
    const context: Context = {
      ...traits,
      tables,
      variables: variablesOf(code, root),
      usageIn: (loop) => usageIn(context, loop),
      expression: (node) => expression(context, node),
      statements: (node) => statements(context, node),
    };
    return context;
  }
  return reading(
    unit,
    tablesOf(code, unit, (root) => reading(root, [])),
  );
}

/** What an example must print. The runner trims it as a whole, and each line of a comment loses one space. */
function outputOf(code: Code, example: SyntaxNode): Meaning[] {
  const text = expectedOutput(code, example)
    .map(({ value }) => value.replace(/^\/\/ ?|^\/\*|\*\/$/g, '').trimEnd())
    .join('\n');
  const [, unordered, output] = /^\s*(unordered )?output:(.*)$/is.exec(text) ?? [];
  if (output === undefined) return [];
  const label = unordered ? 'unordered output' : 'output';
  return [meaning('check', label, [literal('stdout'), literal(`"${output.trim()}`)])];
}

function method(context: Context, node: SyntaxNode): Meaning {
  const receiver = child(partsOf(child(node, 'receiver'))[0], 'type') as SyntaxNode;
  const name = child(node, 'name')?.value ?? '';
  const [first, more] = partsOf(child(node, 'parameters'));
  const isOfSuite = first
    ? !more && isGocheck(context.code, child(first, 'type'))
    : isSuiteType(context.code, receiver);
  if (name.startsWith('Test') && isOfSuite)
    return meaning('test', '', [context.expression(receiver), functionOf(context, node)]);
  // Its types decide which interfaces its receiver has.
  const signature = [receiver, ...childrenIn(node, 'parameters'), ...childrenIn(node, 'result')].map(
    context.expression,
  );
  return meaning('declare', '', [UNNAMED, meaning('other', 'method', [...signature, functionOf(context, node)])]);
}

function of(code: Code, unit: Unit, whereabouts: Whereabouts): Meaning | undefined {
  if (unit.role === 'suite') return meaning('test', '', [meaning('check', 'builds', [literal(buildConstraint(code))])]);
  const [node] = findAll(
    code.root,
    (each) => each !== code.root && each.start === unit.start && each.end === unit.end && !each.type.endsWith('_list'),
    ({ start, end }) => start <= (unit.start ?? 0) && end >= (unit.end ?? 0),
  );
  if (!node || node.type === 'import_spec') return undefined;
  const context = contextOf(code, node, whereabouts);
  const declare = (value: Meaning): Meaning => meaning('declare', '', [UNNAMED, value]);
  if (node.type === 'method_declaration') return method(context, node);
  if (node.type === 'function_declaration') {
    const kind = TEST_NAME.exec(unit.title ?? '')?.[1];
    const read = functionOf(context, node, kind === 'Example' ? outputOf(code, node) : []);
    return unit.role === 'test' ? meaning('test', kind, [read]) : unit.role === 'effect' ? read : declare(read);
  }
  if (node.type.startsWith('type_')) return declare(typeOfSpec(context, node));
  if (!node.type.endsWith('_spec')) return declare(generic(context, node));
  // Several names are told apart only by their order, and a variable with no value may embed files.
  const names = childrenIn(node, 'name').map(({ value }) => value);
  const marks = [...(names.length > 1 ? names : []), ...(child(node, 'value') ? [] : (unit.paths ?? []))];
  const value = valueOfSpec(context, node);
  if (value.kind === 'test') return value;
  return declare(marks.length > 0 ? meaning('other', marks.join(' '), [value]) : value);
}

export const meanings: MeaningReader = {
  of,
  tightens,
  simpler,
  asksForAny: ({ label, parts: [, expected] }) =>
    label === 'NotNil' || (label === 'not ==' && expected?.label === 'nil'),
  lookUps: { joins: /^(\|\||&&)$/, subscript: /^index_expression /, equals: /^==$/, functions: /^Contains$/ },
  alwaysRunsSubtests: true,
};
