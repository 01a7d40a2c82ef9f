import { digestOfWords, unlessEmpty, unreadableOutline } from '../../../syntax/content.ts';
import type { Dialect, Outline, Unit } from '../../../syntax/outline.ts';
import { dottedName, isProperty, readSource, type Source, type Span, textsOf } from '../../../syntax/source.ts';
import { STRING } from '../../../syntax/tokens.ts';
import { tokenize } from '../imports/lexer.ts';
import { argumentsOf, assignedBy, boundBy, importsOf } from './bindings.ts';
import { contentOf } from './content.ts';
import { functionTraits } from './functions.ts';
import { setsUp, simpleTraits } from './load-time.ts';
import { stringValue } from './normalise.ts';
import { childrenOf, definitionOf, readStatements, type Statement, spanOf } from './statements.ts';

interface Place {
  readonly scope: number;
  /** Inside a class: whether the runner collects its tests. */
  readonly holder: 'file' | 'test-class' | 'class';
}

/** Statements that run as no part of a test, or that only say which tests to collect. */
function isInert(source: Source, statement: Statement): boolean {
  const text = textsOf(source, statement.clauses[0].header).join(' ');
  const isGuard = /^if (\( )?(__name__ == ["']__main__["']|(\w+ \. )?TYPE_CHECKING)( \))?$/.test(text);
  return (
    (isGuard && statement.clauses.length === 1) ||
    /^(pass$|\.\.\.$|from __future__ |(collect_ignore(_glob)?|__all__) )/.test(text)
  );
}

function outline(text: string): Outline {
  const source = readSource(tokenize(text));
  const statements = source.problem ?? readStatements(source);
  if (typeof statements === 'string') return unreadableOutline(text, statements);
  const units: Unit[] = [];
  /** For each class of this file, its test methods with those that it inherits here. */
  const testMethods = new Map<string, Map<string, Unit>>();
  const testClasses = new Set<string>();
  const members = new Set(
    Array.from({ length: source.length }, (_, index) => isProperty(source, index) && source.at(index).text),
  );

  function add(statement: Statement, { scope }: Place, traits: Pick<Unit, 'role'> & Partial<Unit>): number {
    const { words: _, requests = [], ...content } = contentOf(source, statement, traits.role === 'suite');
    const declares = traits.declares ?? unlessEmpty(boundBy(source, statement));
    const unit = { scope, ...content, declares, exports: scope === -1 ? declares : undefined, ...traits };
    return units.push({ ...unit, requests: unlessEmpty([...requests, ...(traits.requests ?? [])]) }) - 1;
  }

  function addClass(statement: Statement, nameIndex: number, place: Place): void {
    const name = source.at(nameIndex).text;
    const bases = argumentsOf(source, nameIndex)
      .filter(({ start }) => source.at(start + 1).text !== '=')
      .map(({ start }) => dottedName(source, start));
    const isTestClass =
      name.startsWith('Test') || bases.some((base) => testClasses.has(base) || /Test|Case/.test(base));
    const scope = add(statement, place, { role: 'suite', title: name, bases: unlessEmpty(bases) });
    for (const child of childrenOf(statement))
      addStatement(child, { scope, holder: isTestClass ? 'test-class' : 'class' });
    const own = units.slice(scope).filter((unit) => unit.scope === scope);
    const methods = new Map(bases.toReversed().flatMap((base) => [...(testMethods.get(base) ?? [])]));
    for (const unit of own) for (const declared of unit.declares ?? []) methods.delete(declared);
    if (isTestClass) for (const unit of methods.values()) units.push({ ...unit, role: 'test', scope });
    for (const unit of own) if (unit.title && unit.role !== 'suite') methods.set(unit.title, unit);
    testMethods.set(name, methods);
    if (isTestClass) testClasses.add(name);
  }

  /** An `if`, a `try` or a loop. Python gives it no scope, so only its tests stand inside it. */
  function addCompound(statement: Statement, place: Place): void {
    const first = units.length;
    const scope = add(statement, place, { role: 'suite', declares: [], exports: undefined });
    for (const child of childrenOf(statement)) addStatement(child, place);
    const added = units.slice(first + 1);
    if (!added.some((unit) => unit.role === 'test')) {
      units.length = first;
      const subjects = [...new Set(added.filter(({ role }) => role === 'effect').map(({ amends }) => amends))];
      // What it does to a loop's own variable, it does to the list behind that.
      const [subject = ''] = subjects;
      const amends = subjects.length === 1 && !boundBy(source, statement).includes(subject) ? subjects[0] : undefined;
      add(statement, place, { role: subjects.length > 0 ? 'effect' : 'declaration', amends });
      return;
    }
    for (const [offset, unit] of added.entries())
      if (unit.scope === place.scope && /^(test|suite)$/.test(unit.role))
        units[first + 1 + offset] = { ...unit, scope };
  }

  function addSimple(statement: Statement, place: Place): void {
    const { header } = statement.clauses[0];
    const imports = importsOf(source, header);
    const lines = { line: source.at(header.start).line, endLine: source.at(header.end - 1).endLine };
    for (const { specifier, name, alias } of imports ?? []) {
      const digest = digestOfWords([name, alias]);
      const names = { declares: [alias], exports: [alias] };
      units.push({
        role: 'import',
        scope: place.scope,
        digest,
        ...lines,
        uses: [],
        modules: [{ specifier, name }],
        ...names,
      });
    }
    if (imports) return;
    const traits = simpleTraits(source, header);
    const [name = ''] = assignedBy(source, header);
    // An attribute that the file never reads is there for the framework: `maxDiff`, `fixtures`, `databases`.
    const isSetting = place.holder === 'test-class' && /^[a-z]/.test(name) && !members.has(name);
    const plugins = name === 'pytest_plugins' ? { modules: stringsIn(source, spanOf(statement)) } : {};
    add(statement, place, { ...traits, ...plugins, ...(isSetting ? { role: 'effect', calls: undefined } : {}) });
  }

  function addStatement(statement: Statement, place: Place): void {
    const definition = definitionOf(source, statement);
    if (definition?.keyword === 'class') addClass(statement, definition.name, place);
    else if (definition) {
      const traits = functionTraits(source, statement, definition.name, place.holder !== 'file');
      const isUncollected = traits.role === 'test' && place.holder === 'class';
      const registers = traits.role === 'declaration' && setsUp(source, statement) ? 'set-up' : undefined;
      add(statement, place, { ...traits, registers, role: isUncollected ? 'declaration' : traits.role });
    } else if (isInert(source, statement)) return;
    else if (statement.clauses[0].body) addCompound(statement, place);
    else addSimple(statement, place);
  }

  for (const statement of statements) addStatement(statement, { scope: -1, holder: 'file' });
  const wordsOf = (statement: Statement): string[] => {
    const { words, modules = [] } = contentOf(source, statement);
    return [...words, ...modules.map((module) => module.specifier)];
  };
  return { units, digest: digestOfWords(statements.flatMap(wordsOf)) };
}

function stringsIn(source: Source, span: Span): Unit['modules'] {
  return textsOf(source, span)
    .filter((_, offset) => source.at(span.start + offset).kind === STRING)
    .map((literal) => ({ specifier: stringValue(literal), name: '' }));
}

/** Titles are `[function]` or `[Class, method]`, without the `[id]` of a parameterised case. */
export const python: Dialect = { name: 'python', extensions: ['.py'], outline };
