import { digest } from '../../../base/digest.ts';
import { unlessEmpty } from '../../../syntax/content.ts';
import type { Code, Outline, TreeReader } from '../../../syntax/outline.ts';
import { child, digestOf, type SyntaxNode } from '../../../syntax/tree.ts';
import type { ScriptUnit } from '../traits.ts';
import { bindings, declaredBy } from './bindings.ts';
import { bodyOf } from './body.ts';
import { canonical } from './canonical.ts';
import { contentOf, linesOf } from './content.ts';
import { cucumberTraits } from './cucumber.ts';
import { functionBodyOf } from './helpers.ts';
import { deedsAtLoad, registeredBy } from './load-time.ts';
import { clauseOf, commonJsExports, type ModuleClause } from './modules.ts';
import { dottedName, isMarked, oneOf } from './nodes.ts';
import { type Script, scriptOf } from './script.ts';
import { actionOf, routeOf, runsInPlace } from './steps.ts';
import { holdsTests, mentionsOnly, registrationIn, statementsOf } from './test-calls.ts';

interface File extends Script {
  readonly units: ScriptUnit[];
  /** For each loop or condition around tests, the suite that its hooks join. */
  readonly hookScopes: Map<number, number>;
}

/** What no test can observe. */
const isInert = oneOf(
  'Directive TSTypeAliasDeclaration TSInterfaceDeclaration TypeAlias OpaqueType InterfaceDeclaration',
);
const isDefaultExport = oneOf('ExportDefaultDeclaration TSExportAssignment');

/** Each name of an import is a unit, so that a test is not tied to the names that only its neighbours use. */
function addClause(file: File, node: SyntaxNode, scope: number, { direction, specifier, names }: ModuleClause): void {
  for (const { original, alias } of names) {
    const modules = specifier === undefined ? undefined : [{ specifier, name: original }];
    file.units.push({
      role: 'import',
      scope,
      ...linesOf(file, node),
      start: node.start,
      end: node.end,
      digest: digest(JSON.stringify([original, alias])),
      [direction === 'import' ? 'declares' : 'exports']: [alias],
      uses: modules ? [] : [original],
      modules,
    });
  }
}

function addDeclaration(file: File, node: SyntaxNode, scope: number, declares: string[], exports?: string[]): void {
  const { addsHook, mocks, writes, mutates, calls } = deedsAtLoad(file, node);
  const fileWide = mocks || writes !== undefined || undefined;
  const isOnlyName = node.type === 'Identifier' && node.value === exports?.[0];
  const [variable, more] = node.type === 'VariableDeclaration' ? node.children : [];
  const original = !more && child(variable, 'id')?.type === 'Identifier' && dottedName(child(variable, 'init'));
  const bodies = [functionBodyOf(node) ?? []].flat().filter((body) => holdsTests(file, body));
  const next = file.units.push({
    role: isOnlyName ? 'import' : addsHook || fileWide ? 'effect' : 'declaration',
    scope,
    ...contentOf(file, node, bodies),
    declares,
    exports,
    amends: addsHook || mocks ? undefined : (writes ?? mutates),
    fileWide,
    isAlias: (!!original && original !== 'undefined') || undefined,
    calls: unlessEmpty(calls),
    registers: registeredBy(file, node),
    focused: bodies.length > 0 ? undefined : mentionsOnly(file, node),
  });
  for (const body of bodies) for (const each of statementsOf(body)) addStatement(file, each, next - 1);
}

function addEffect(file: File, node: SyntaxNode, scope: number): void {
  const { addsHook, mocks, writes } = deedsAtLoad(file, node);
  const { subject, callee } = actionOf(file, node);
  const isPlain = !addsHook && !mocks;
  file.units.push({
    role: 'effect',
    scope,
    ...contentOf(file, node),
    amends: isPlain ? (writes ?? subject) : undefined,
    route: isPlain ? routeOf(node) : undefined,
    fileWide: mocks || writes !== undefined || undefined,
    calls: isPlain && writes === undefined && callee ? [callee] : undefined,
    hookScope: addsHook ? file.hookScopes.get(scope) : undefined,
    focused: mentionsOnly(file, node),
    ...cucumberTraits(node),
  });
}

/** Adds a statement that registers a test or a suite, or whose blocks do, as those of a loop may. Any other is an effect. */
function addTestsOrEffect(file: File, statement: SyntaxNode, scope: number): void {
  const registration = registrationIn(file, statement);
  if (registration) {
    const { call, bodies } = registration;
    const { node, block: _, ...naming } = call ?? { role: 'suite' as const, node: statement, block: undefined };
    const body = naming.role === 'test' ? bodyOf(file, statement, node) : undefined;
    const index = file.units.push({ ...naming, scope, ...contentOf(file, statement, bodies), body }) - 1;
    if (!call && runsInPlace(statement)) file.hookScopes.set(index, file.hookScopes.get(scope) ?? scope);
    for (const each of bodies.flatMap(statementsOf)) addStatement(file, each, index);
  } else addEffect(file, statement, scope);
}

function addStatement(file: File, statement: SyntaxNode, scope: number): void {
  const isDefault = isDefaultExport(statement);
  // To export a helper does not change it.
  const node = (isDefault ? statement.children[0] : child(statement, 'declaration')) ?? statement;
  if (isInert(node) || node.type.startsWith('Declare')) return;
  const declares = declaredBy(node)?.map(({ value }) => value);
  if (declares && isMarked(node, 'declare')) return;
  const [clause, exported] = [clauseOf(statement), commonJsExports(statement)];
  if (clause) addClause(file, statement, scope, clause);
  else if (isDefault) addDeclaration(file, node, scope, declares ?? [], ['default']);
  else if (declares) addDeclaration(file, node, scope, declares, node === statement ? undefined : declares);
  else if (exported) for (const { name, value } of exported) addDeclaration(file, value, scope, [], [name]);
  else addTestsOrEffect(file, statement, scope);
}

function outline(code: Code): Outline {
  const file: File = { ...scriptOf(code), units: [], hookScopes: new Map() };
  for (const statement of code.root.children) addStatement(file, statement, -1);
  for (const call of file.hoisted)
    file.units.push({ role: 'effect', scope: -1, ...contentOf(file, call), declares: [] });
  return { units: file.units, digest: digestOf(code.root) };
}

export const reader: TreeReader = { grammar: 'javascript', canonical, bindings, outline };
