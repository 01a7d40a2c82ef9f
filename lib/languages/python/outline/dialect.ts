import { digest } from '../../../base/digest.ts';
import { lineFinder } from '../../../base/line-ends.ts';
import { unlessEmpty, unreadableOutline } from '../../../syntax/content.ts';
import type { FileCode, Outline, TestBody, TreeReader } from '../../../syntax/outline.ts';
import { child, findAll, partsOf, type SyntaxNode } from '../../../syntax/tree.ts';
import { doctestsIn } from '../../doctest/docstrings.ts';
import { unitsOf } from '../../doctest/examples.ts';
import { isPublic, testNamesBy } from '../naming.ts';
import type { PythonUnit } from '../traits.ts';
import { bindings, boundBy } from './bindings.ts';
import { canonical } from './canonical.ts';
import { checksIn, isStaticCheck } from './checks.ts';
import { contentOf, digestOfFile } from './content.ts';
import { functionTraits } from './functions.ts';
import { joinLines } from './layout.ts';
import { setsUp, simpleTraits } from './load-time.ts';
import { definitionOf, dottedName, importsOf, leadingName, statementsIn, stringOf } from './nodes.ts';
import { rowsIn } from './rows.ts';
import { subtestsIn, subtestTitle } from './subtests.ts';

interface Place {
  readonly scope: number;
  /** Inside a class: whether the runner collects its tests. */
  readonly holder: 'file' | 'block' | 'test-class' | 'class';
  /** pytest's naming does not hold in a `TestCase`. */
  readonly mayBeUnittest?: boolean;
}

/** Statements that run as no part of a test, or that only say which tests to collect. */
function isInert(statement: SyntaxNode): boolean {
  const [first, second, ...rest] = partsOf(statement);
  const [left, sign, right] = first?.children ?? [];
  if (statement.type === 'if_statement' && second && rest.length === 0)
    return (
      /^(\w+\.)?TYPE_CHECKING$/.test(dottedName(first) ?? '') ||
      (dottedName(left) === '__name__' &&
        sign?.value === '==' &&
        stringOf(right) === '__main__' &&
        first?.children.length === 3)
    );
  if (statement.type !== 'expression_statement') return /^(pass|future_import)_statement$/.test(statement.type);
  return first?.type === 'ellipsis' || /^(collect_ignore(_glob)?|__all__)(\.|$)/.test(leadingName(first));
}

function outline(code: FileCode, naming = ''): Outline {
  const names = testNamesBy(naming);
  const { root, text } = code;
  const lineOf = lineFinder(text);
  if (root.type === 'ERROR')
    return unreadableOutline(text, `line ${lineOf(root.start)}: it is not indented or continued as Python requires`);
  const units: PythonUnit[] = [];
  /** For each class of this file, its test methods with those that it inherits here. */
  const testMethods = new Map<string, Map<string, PythonUnit>>();
  const testClasses = new Set<string>();
  // A decorator names what its class holds with no `self`.
  const isRead = (node: SyntaxNode): boolean =>
    node.field === 'attribute' ||
    (node.type === 'identifier' && node.field !== 'left' && code.resolve(node)?.start === node.start);
  const members = new Set(findAll(root, isRead).map(({ value }) => value));

  function add(
    statement: SyntaxNode,
    { scope }: Place,
    traits: Pick<PythonUnit, 'role'> & Partial<PythonUnit>,
  ): number {
    const isSuite = traits.role === 'suite';
    const { requests = [], ...content } = contentOf(code, statement, isSuite);
    const colon = isSuite
      ? (definitionOf(statement) ?? statement).children.find(({ value }) => value === ':')
      : undefined;
    const lines = { line: lineOf(statement.start), endLine: lineOf((colon ?? statement).end - 1) };
    const declares = traits.declares ?? unlessEmpty(boundBy(statement));
    const unit = { scope, ...content, ...lines, declares, exports: scope === -1 ? declares : undefined, ...traits };
    return units.push({ ...unit, requests: unlessEmpty([...requests, ...(traits.requests ?? [])]) }) - 1;
  }

  function bodyOf(test: SyntaxNode): TestBody {
    return {
      checks: checksIn(test).map((node) => ({ line: lineOf(node.start), isStatic: isStaticCheck(node) || undefined })),
      rows: rowsIn(test, code).map(({ node, title }) => ({ line: lineOf(node.start), title })),
      subtests: subtestsIn(test).map((node) => ({ line: lineOf(node.start), title: subtestTitle(node) })),
    };
  }

  function addClass(statement: SyntaxNode, definition: SyntaxNode, place: Place): void {
    const name = child(definition, 'name')?.value as string;
    const bases = partsOf(child(definition, 'superclasses')).flatMap((base) =>
      base.type === 'keyword_argument' ? [] : leadingName(base),
    );
    const mayBeUnittest = bases.some((base) => testClasses.has(base) || /Test|Case/.test(base));
    const isTestClass = names.isClass(name) || mayBeUnittest;
    const scope = add(statement, place, { role: 'suite', title: name, bases: unlessEmpty(bases) });
    for (const each of statementsIn(statement))
      addStatement(each, { scope, holder: isTestClass ? 'test-class' : 'class', mayBeUnittest });
    const own = units.slice(scope).filter((unit) => unit.scope === scope);
    const methods = new Map(bases.toReversed().flatMap((base) => [...(testMethods.get(base) ?? [])]));
    for (const unit of own) for (const declared of unit.declares ?? []) methods.delete(declared);
    if (isTestClass) for (const unit of methods.values()) units.push({ ...unit, role: 'test', scope });
    for (const unit of own) if (unit.title && unit.role !== 'suite') methods.set(unit.title, unit);
    testMethods.set(name, methods);
    if (isTestClass) testClasses.add(name);
  }

  /** pytest-describe runs such a function, and takes what it defines for a module of tests. */
  function addBlock(statement: SyntaxNode, title: string, place: Place): void {
    const scope = add(statement, place, { role: 'suite', title });
    for (const each of statementsIn(statement)) addStatement(each, { scope, holder: 'block' });
  }

  /** An `if`, a `try` or a loop. Python gives it no scope, so only its tests stand inside it. */
  function addCompound(statement: SyntaxNode, place: Place): void {
    const first = units.length;
    const scope = add(statement, place, { role: 'suite', declares: [], exports: undefined });
    for (const each of statementsIn(statement)) addStatement(each, place);
    const added = units.slice(first + 1);
    if (!added.some((unit) => unit.role === 'test')) {
      units.length = first;
      const subjects = [...new Set(added.filter(({ role }) => role === 'effect').map(({ amends }) => amends))];
      // What it does to a loop's own variable, it does to the list behind that.
      const [subject = ''] = subjects;
      const amends = subjects.length === 1 && !boundBy(statement).includes(subject) ? subjects[0] : undefined;
      add(statement, place, { role: subjects.length > 0 ? 'effect' : 'declaration', amends });
      return;
    }
    for (const [offset, unit] of added.entries())
      if (unit.scope === place.scope && /^(test|suite)$/.test(unit.role))
        units[first + 1 + offset] = { ...unit, scope };
  }

  function addSimple(statement: SyntaxNode, place: Place): void {
    const imports = importsOf(statement);
    const { start, end } = statement;
    for (const { specifier, name, alias } of imports ?? []) {
      const where = { scope: place.scope, line: lineOf(start), endLine: lineOf(end - 1), start, end };
      const named = { uses: [], modules: [{ specifier, name }], declares: [alias], exports: [alias] };
      units.push({ role: 'import', digest: digest(`${name} ${alias}`), ...where, ...named });
    }
    if (imports) return;
    const traits = simpleTraits(statement);
    const [name = ''] = boundBy(statement);
    // An attribute that the file never reads is there for the framework: `maxDiff`, `fixtures`, `databases`.
    const isSetting = place.holder === 'test-class' && /^[a-z]/.test(name) && !members.has(name);
    const strings = (): SyntaxNode[] => findAll(statement, ({ type }) => type === 'string');
    const plugins =
      name === 'pytest_plugins' ? { modules: strings().map(({ value }) => ({ specifier: value, name: '' })) } : {};
    add(statement, place, { ...traits, ...plugins, ...(isSetting ? { role: 'effect', calls: undefined } : {}) });
  }

  function addStatement(statement: SyntaxNode, place: Place): void {
    const definition = definitionOf(statement);
    const title = child(definition, 'name')?.value ?? '';
    if (definition?.type === 'class_definition') addClass(statement, definition, place);
    else if (definition && names.isBlock(title)) addBlock(statement, title, place);
    else if (definition) {
      const isTest = (name: string): boolean =>
        place.holder === 'block'
          ? isPublic(name)
          : names.isFunction(name) || (!!place.mayBeUnittest && /^test/.test(name));
      const traits = functionTraits(statement, definition, place.holder.endsWith('class'), isTest);
      const isUncollected = traits.role === 'test' && place.holder === 'class';
      const registers = traits.role === 'declaration' && setsUp(definition) ? 'set-up' : undefined;
      const body = traits.role === 'test' ? bodyOf(statement) : undefined;
      add(statement, place, { ...traits, registers, body, role: isUncollected ? 'declaration' : traits.role });
    } else if (isInert(statement)) return;
    else if (statement.children.some(({ type }) => type === 'block')) addCompound(statement, place);
    else addSimple(statement, place);
  }

  for (const statement of root.children) addStatement(statement, { scope: -1, holder: 'file' });
  const doctests = unitsOf(doctestsIn(code.parsed, text), lineOf);
  // A module of the product may well have a `test_connection`.
  const isProduct = doctests.length > 0 && !units.some(({ body }) => body?.checks.length);
  const own = units.map((unit): PythonUnit => (isProduct && unit.body ? { ...unit, role: 'declaration' } : unit));
  return { units: [...own, ...doctests], digest: digestOfFile(root) };
}

/** Titles are `[function]` or `[Class, method]`, without the `[id]` of a parameterised case. */
export const reader: TreeReader = { grammar: 'python', respell: joinLines, canonical, bindings, outline };
