import {
  asCleanUp,
  literal,
  type Meaning,
  type MeaningReader,
  meaning,
  type Whereabouts,
} from '../../../syntax/meaning.ts';
import type { FileCode, Unit } from '../../../syntax/outline.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { doctestsIn } from '../../doctest/docstrings.ts';
import { doctestMeaning, meanings as ofDoctests } from '../../doctest/meaning.ts';
import { parametersOf } from '../outline/bindings.ts';
import { decoratorsOf, definitionOf } from '../outline/nodes.ts';
import { type Context, other } from './context.ts';
import { basesOf, definedBy, fieldOf } from './definitions.ts';
import { otherOf } from './expressions.ts';
import { triedImports } from './fallbacks.ts';
import { contextFor } from './opening.ts';
import { modern } from './origins.ts';
import { simpler } from './simpler.ts';
import { statement } from './statements.ts';
import { rowsOf, tableBehind } from './tables.ts';
import { fixtureOf, optionsOf, testOf } from './test-functions.ts';
import { withoutDeadArms } from './versions.ts';
import { outerParts } from './written-out.ts';

const declared = (value: Meaning): Meaning => meaning('declare', '', [literal(''), value]);

const NEEDS_TEST_CASE = /\b(setUp|tearDown|async def|yield)/;

/** To a class with no hooks and no heirs, `TestCase` gives only methods, and a test that lacks one fails. */
function activeBasesOf(definition: SyntaxNode, context: Context): Meaning[] {
  const { code, origins } = context;
  const bases = basesOf(definition, context);
  const isAlone = origins.placesOf(child(definition, 'name')?.value ?? '').length === 1;
  const isIdle = isAlone && bases.length === 1 && bases[0]?.origin === 'unittest.TestCase';
  return isIdle && !NEEDS_TEST_CASE.test(code.text.slice(definition.start, definition.end)) ? [] : bases;
}

function suiteOf(node: SyntaxNode, context: Context): Meaning {
  const definition = definitionOf(node);
  const parts = definition
    ? [...optionsOf(decoratorsOf(node), context), ...activeBasesOf(definition, context)]
    : [otherOf(node, { ...context, steps: () => [] })];
  // The last part of a test is taken for its body.
  return meaning('test', '', parts.length > 0 ? [...parts, meaning('steps')] : []);
}

function of(code: FileCode, unit: Unit, whereabouts: Whereabouts): Meaning | undefined {
  const { start = -1, end = -1, role } = unit;
  const doctest = unit.standsAlone && doctestsIn(code.parsed, code.text).find(({ spans }) => spans[0]?.start === start);
  if (doctest) return doctestMeaning(code, doctest.text, whereabouts);
  const [node] = findAll(
    code.root,
    (each) => each.start === start && each.end === end && /_(statement|definition)$/.test(each.type),
    (each) => each === code.root || (each.start <= start && each.end >= end),
  );
  if (!node) return undefined;
  if (role === 'import') return declared(other('import'));
  const context = contextFor(code, node, whereabouts);
  if (role === 'suite') return suiteOf(node, context);
  const definition = definitionOf(node);
  if (definition) {
    // What a method does to its instance, other methods see.
    const [first] = parametersOf(definition);
    if (first && /^(self|cls)$/.test(first.value)) context.variables.release(first);
    if (role === 'test') return testOf(node, context);
    const fixture = fixtureOf(node, context);
    if (role === 'declaration') return declared(fixture ?? definedBy(node, context));
    // The name of a hook says when it runs. pytest 8 knows only the longer name of a method's set-up.
    const name = (child(definition, 'name')?.value ?? '').replace(/^setup$/, 'setup_method');
    const hook = fixture ?? other(`hook ${name}`, definedBy(node, context));
    if (fixture || !/^(async)?teardown/i.test(name)) return hook;
    return asCleanUp(hook, /class|module/i.test(name) ? 'all' : 'each');
  }
  const field = role === 'declaration' ? fieldOf(node, context, unit.scope !== -1) : undefined;
  const rows = field && rowsOf(tableBehind(child(partsOf(node)[0], 'left'), context), context);
  if (field) return declared(rows ?? (field.parts[0] as Meaning));
  const steps = statement(node, context);
  const [target, value] = steps[0]?.parts ?? [];
  if (steps.length === 1 && target?.label === 'pytestmark' && value?.kind === 'skip') return value;
  return steps.length === 1 ? steps[0] : other('statement', ...steps);
}

export const meanings: MeaningReader = {
  ...ofDoctests,
  ...outerParts,
  of,
  simpler,
  triedImports,
  withoutDeadArms,
  originOf: (specifier, name) => modern(name === '*' ? specifier : `${specifier}.${name}`),
  hasUntypedVariables: true,
  asksForAny: ({ label, parts: [, expected] }) =>
    label === 'truthy' || (/^(is not|!=)$/.test(label) && expected?.label === 'None'),
  pinsValue: ({ label }) => label === '==' || label === 'is',
  lookUps: {
    joins: /^(or|and)$/,
    subscript: /^subscript /,
    equals: /^(is|==)$/,
    isIn: /^in$/,
    methods: /^get$/,
    sets: /^(frozen)?set$/,
  },
};
