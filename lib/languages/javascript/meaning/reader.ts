import {
  asCleanUp,
  isConstant,
  type Meaning,
  type MeaningReader,
  meaning,
  type Whereabouts,
} from '../../../syntax/meaning.ts';
import type { Code, Unit } from '../../../syntax/outline.ts';
import { child, findAll, type SyntaxNode } from '../../../syntax/tree.ts';
import { declaredBy } from '../outline/bindings.ts';
import { checkAt } from '../outline/checks.ts';
import { bare, isFunction, oneOf } from '../outline/nodes.ts';
import { registrationIn } from '../outline/test-calls.ts';
import { expressionAt } from './expressions.ts';
import { simpler, unpacked } from './simpler.ts';
import { type Reading, type Source, sourceOf } from './source.ts';
import { stepsIn } from './statements.ts';
import { EQUALS, tightens } from './tightens.ts';
import { NOTHING } from './values.ts';
import { outerParts } from './written-out.ts';

const NOWHERE = { start: 0, end: 0 };
const MAY_CHECK_TYPES = /\b(expectTypeOf|assertType|expect(Not)?(Type|Assignable)|(Expect|Assert)(True|False)?\s*<)/;
/** A global's name, a module that has the same, and its name there. */
const GLOBALS =
  /^(process process (default|\*)|Buffer (safe-)?buffer Buffer|(URL(SearchParams)?) url \4|(Text(En|De)coder) util \6)$/;
const writesAll = oneOf('UpdateExpression ArrayPattern RestElement');
const writesLeft = oneOf('AssignmentExpression AssignmentPattern ForOfStatement ForInStatement');

function nodeOf(root: SyntaxNode, { start = -1, end = -1 }: Unit): SyntaxNode | undefined {
  let node: SyntaxNode | undefined = root;
  do node = node.children.find((each) => each.start <= start && each.end >= end);
  while (node && (node.start !== start || node.end !== end));
  return node;
}

/** Whether a check of types stands in a test, or anywhere that can see a unit of another kind. */
function isTypeChecked(source: Source, node: SyntaxNode, { role }: Unit): boolean {
  let around = node;
  while (role !== 'test' && around !== source.root && (around === node || !isFunction(around)))
    around = source.parentOf(around) as SyntaxNode;
  if (!MAY_CHECK_TYPES.test(source.text.slice(around.start, around.end))) return false;
  return findAll(around, (each) => !!checkAt(source, each, source.parentOf(each))?.isStatic).length > 0;
}

function isWritten(source: Source, use: SyntaxNode): boolean {
  const parent = source.parentOf(use);
  if (parent?.type === 'ObjectProperty') return source.parentOf(parent)?.type === 'ObjectPattern';
  return writesAll(parent) || (writesLeft(parent) && bare(child(parent, 'left')) === use);
}

/** A declaration without its name. What is assigned again elsewhere does not stand for its first value. */
function declared(reading: Reading, node: SyntaxNode): Meaning {
  const { source } = reading;
  const isNamed = /Declaration$/.test(node.type) && (node.type === 'VariableDeclaration' || child(node, 'id'));
  if (!isNamed) return meaning('declare', '', [NOTHING, reading.read(node)]);
  const steps = stepsIn(reading, node).flatMap(unpacked);
  const [only] = steps;
  if (steps.length !== 1 || only?.kind !== 'declare' || only.parts[0]?.kind !== 'name')
    return meaning('steps', '', steps);
  const [name] = declaredBy(node) as [SyntaxNode];
  const varies = node.value !== 'const' && source.usesOf(source.resolve(name)).some((use) => isWritten(source, use));
  const values = only.parts.slice(1);
  return { ...only, parts: [NOTHING, ...(varies ? [meaning('other', 'at first', values)] : values)] };
}

function of(code: Code, unit: Unit, { file }: Whereabouts): Meaning | undefined {
  const [source, node] = [sourceOf(code), nodeOf(code.root, unit)];
  if (!node) return undefined;
  const bodies = unit.role === 'suite' ? (registrationIn(source, node)?.bodies ?? []) : [];
  // The tests of a suite know its variables by name.
  const home = unit.role === 'suite' ? NOWHERE : node;
  const reading: Reading = {
    source,
    keepsTypes: isTypeChecked(source, node, unit),
    expectsErrors: unit.role === 'test' && /\.[cm]?tsx?$/.test(file),
    isLeftOut: (each) => bodies.includes(each),
    read: (each) => (each ? expressionAt(reading, each, home) : NOTHING),
    steps: (each) => meaning('steps', '', each ? stepsIn(reading, each) : []),
  };
  if (unit.role === 'declaration' || unit.declares?.length || unit.exports) return declared(reading, node);
  const steps = reading.steps(node);
  const whole = steps.parts.length === 1 ? (steps.parts[0] as Meaning) : steps;
  const isAwaited = whole.kind === 'other' && whole.label === 'await' && whole.parts[0]?.kind === 'test';
  if (isAwaited) return whole.parts[0];
  const [hook, run, ...limits] = whole.kind === 'call' ? whole.parts : [];
  if (/^after(Each|All)?$/.test(hook?.label ?? '') && run?.kind === 'function' && limits.every(isConstant))
    return asCleanUp(whole, hook?.label === 'afterEach' ? 'each' : 'all');
  if (unit.role !== 'suite' || whole.kind !== 'test')
    return unit.role === 'suite' ? meaning('test', '', [whole]) : whole;
  // Which runner a suite is from shows in its tests.
  return { ...whole, label: whole.label.replace(/ ?(node:test|@playwright\/test) ?/, '') };
}

export const meanings: MeaningReader = {
  ...outerParts,
  of,
  tightens,
  simpler,
  asksForAny: ({ label, parts: [, expected] }) =>
    label === 'toBeTruthy' || (label === 'not toBe' && /^(undefined|null)$/.test(expected?.label ?? '')),
  pinsValue: ({ label }) => EQUALS.test(label),
  lookUps: {
    joins: /^LogicalExpression (\|\||&&)$/,
    subscript: /^\[\]/,
    equals: /^BinaryExpression ===?$/,
    isIn: /^BinaryExpression in$/,
    methods: /^(\?\.)?(includes|has|get)$/,
    sets: /^Set$/,
    choice: /^ConditionalExpression$/,
  },
  hasUntypedVariables: true,
  // Express takes a function of four for an error handler.
  maxSpareParameters: 3,
  importsGlobal: ({ declares, modules: [module] = [] }) =>
    GLOBALS.test(`${declares} ${module?.specifier.replace(/^node:/, '')} ${module?.name}`),
  // What is not strictly equal may be loosely equal, so the denials ask for less there.
  isStricterModule: (old, current, mentions) =>
    /^(node:)?assert$/.test(old) &&
    /^(node:)?assert\/strict$/.test(current) &&
    !['notEqual', 'notDeepEqual', 'assert['].some(mentions),
};
