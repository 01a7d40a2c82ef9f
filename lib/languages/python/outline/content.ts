import { contentOfWords, unlessEmpty } from '../../../syntax/content.ts';
import type { Content, Reference, Unit } from '../../../syntax/outline.ts';
import { dottedName, isProperty, type Source, type Span } from '../../../syntax/source.ts';
import { NAME, STRING } from '../../../syntax/tokens.ts';
import { boundBy, importsOf, parametersOf } from './bindings.ts';
import { KEYWORDS, normalise, stringValue } from './normalise.ts';
import { childrenOf, definitionOf, type Statement, spanOf } from './statements.ts';

const NAMES_FIXTURES = /^(usefixtures|getfixturevalue|lazy_fixture|lf)$/;

function stepsIn(text: string): string[] {
  return text.split(/\n|\\n/).map((line) => line.trim().replace(/^\S+ +/, ''));
}

/** The names that hide outer ones inside a function: its parameters, and what it assigns without `global`. */
function localsOf(source: Source, statement: Statement, name: number): string[] {
  const { start, end } = spanOf(statement);
  for (let index = start; index < end; index++) if (source.at(index).text === 'global') return [];
  return [
    ...parametersOf(source, name).map((index) => source.at(index).text),
    ...childrenOf(statement).flatMap((child) => boundBy(source, child)),
  ];
}

export interface PythonContent extends Content, Pick<Unit, 'requests' | 'steps'> {
  readonly words: readonly string[];
}

/** What a statement says. `headerOnly` leaves out its blocks, whose statements become units of their own. */
export function contentOf(source: Source, root: Statement, headerOnly = false): PythonContent {
  const words: string[] = [];
  const uses = new Set<string>();
  const requests = new Set<string>();
  const modules: Reference[] = [];
  const steps: string[] = [];

  function addNames({ start, end }: Span, hidden: ReadonlySet<string>, declared: readonly number[]): void {
    for (let index = start; index < end; index++) {
      const { kind, text, parent } = source.at(index);
      if (kind === STRING && NAMES_FIXTURES.test(source.at(parent - 1).text)) requests.add(stringValue(text));
      if (kind === STRING && source.at(parent - 1).text === 'execute_steps') steps.push(...stepsIn(stringValue(text)));
      if (kind !== NAME || KEYWORDS.has(text) || declared.includes(index)) continue;
      const isKeywordArgument = parent !== -1 && source.at(index + 1).text === '=';
      if (text === 'super' && isProperty(source, index + 4)) uses.add(`super.${source.at(index + 4).text}`);
      else if (isProperty(source, index) || isKeywordArgument) continue;
      else if (text === 'self' || text === 'cls') uses.add(dottedName(source, index).replace(/^cls/, 'self'));
      else if (!hidden.has(text)) uses.add(dottedName(source, index));
    }
  }

  function addLine(line: Span, hidden: ReadonlySet<string>, declared: readonly number[] = []): void {
    const imports = importsOf(source, line);
    for (const { specifier, name, alias } of imports?.toSorted((a, b) => (a.alias < b.alias ? -1 : 1)) ?? []) {
      modules.push({ specifier, name });
      words.push('import', name, alias);
    }
    if (imports) return;
    for (const word of normalise(source, line)) words.push(word);
    words.push(';');
    addNames(line, hidden, declared);
  }

  function addStatement(statement: Statement, hidden: ReadonlySet<string>): void {
    const definition = definitionOf(source, statement);
    const isFunction = definition?.keyword === 'def';
    const declared = definition ? [definition.name, ...(isFunction ? parametersOf(source, definition.name) : [])] : [];
    const inner = isFunction ? new Set([...hidden, ...localsOf(source, statement, definition.name)]) : hidden;
    for (const decorator of statement.decorators) {
      words.push('@');
      addLine(decorator, hidden);
    }
    for (const { header, body } of statement.clauses) {
      addLine(header, hidden, declared);
      if (!body || headerOnly) continue;
      words.push('indent');
      for (const child of body) addStatement(child, inner);
      words.push('dedent');
    }
  }

  addStatement(root, new Set());
  const { start, end } = spanOf(root);
  return {
    ...contentOfWords(words),
    words,
    line: source.at(start).line,
    endLine: source.at((headerOnly ? root.clauses[0].header.end : end) - 1).endLine,
    uses: [...uses],
    modules: unlessEmpty(modules),
    requests: unlessEmpty(requests),
    steps: unlessEmpty(steps),
  };
}
