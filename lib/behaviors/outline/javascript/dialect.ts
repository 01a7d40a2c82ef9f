import { stringValue } from '../../../graph/javascript/string-value.ts';
import { NAME, STRING, TEMPLATE } from '../../../graph/tokens.ts';
import { digest } from '../../../store/digest.ts';
import type { Dialect, Outline, Unit } from '../outline.ts';
import { declaredBy, type ModuleClause, moduleClause } from './bindings.ts';
import { normalise } from './normalise.ts';
import { inside, isProperty, readSource, type Source, type Span } from './source.ts';
import { statementsOf } from './statements.ts';
import { type TestCall, testCallAt, vocabularyOf } from './test-calls.ts';

const NAMES_A_MODULE =
  /^(import|require|URL|mock|doMock|unmock|doUnmock|importActual|importMock|requireActual|requireMock)$/;
/** A declaration that calls one of these changes the world for tests that never name it. */
const MOCKING = /^(spyOn|stub|stubGlobal|stubEnv|useFakeTimers|setSystemTime|replaceProperty|method|mock)$/;

function isSpecifier(source: Source, index: number): boolean {
  const { kind, text } = source.at(index);
  if (kind !== STRING && kind !== TEMPLATE) return false;
  const before = source.at(index - 1).text;
  return before === 'import' || (before === '(' && NAMES_A_MODULE.test(source.at(index - 2).text) && text[1] === '.');
}

type Content = Pick<Unit, 'digest' | 'line' | 'endLine' | 'uses' | 'specifiers'>;

/** What a span says, less the insides of the `bodies`, which become units of their own. */
function contentOf(source: Source, span: Span, bodies: readonly number[] = []): Content {
  const uses = new Set<string>();
  const specifiers: string[] = [];
  const words = normalise(source, span, (index) => {
    const { kind, text, partner } = source.at(index);
    if (bodies.includes(index)) return partner + 1;
    if (isSpecifier(source, index)) {
      specifiers.push(stringValue(text));
      return index + 1;
    }
    const isKey = /^[{,]$/.test(source.at(index - 1).text) && source.at(index + 1).text === ':';
    if (kind === NAME && !isKey && !isProperty(source, index)) uses.add(text);
    return undefined;
  });
  const endLine = source.at(bodies[0] ?? span.end - 1).endLine;
  return {
    digest: digest(JSON.stringify(words)),
    line: source.at(span.start).line,
    endLine,
    uses: [...uses],
    specifiers: specifiers.length > 0 ? specifiers : undefined,
  };
}

/** Each name of an import is a unit, so that a test is not tied to the names that only its neighbours use. */
function clauseUnits(
  source: Source,
  { direction, specifier, bindings }: ModuleClause,
  span: Span,
  scope: number,
): Unit[] {
  const place = { scope, line: source.at(span.start).line, endLine: source.at(span.end - 1).endLine };
  return bindings.map(({ original, alias }) => ({
    ...place,
    digest: digest(`${original} as ${alias}`),
    ...(direction === 'import' ? { declares: [alias] } : { exports: [alias] }),
    ...(specifier === undefined
      ? { role: 'declaration', uses: [original] }
      : { role: 'import', uses: [], specifiers: [specifier], imported: original }),
  }));
}

function outline(text: string, extension: string): Outline {
  const source = readSource(text, extension);
  const whole = { start: 0, end: source.length };
  if (source.problem) return { units: [], digest: digest(text.replace(/\s+/g, ' ').trim()), problem: source.problem };
  const vocabulary = vocabularyOf(source);
  const units: Unit[] = [];

  function addSuite(span: Span, scope: number, bodies: readonly number[], call?: TestCall): void {
    const naming = call && { title: call.title, titleParts: call.titleParts, focused: call.focused || undefined };
    const index = units.push({ role: 'suite', scope, ...contentOf(source, span, bodies), ...naming }) - 1;
    for (const body of bodies) addStatements(inside(source, body), index);
  }

  /** The first call in a span that registers tests, and the outermost blocks that hold such calls. */
  function findTests({ start, end }: Span): { direct: TestCall | undefined; blocks: number[] } {
    const blocks: number[] = [];
    let direct: TestCall | undefined;
    let block = -1;
    for (let index = start; index < end; index++) {
      const inBlock = index < source.at(block).partner;
      if (!inBlock && source.at(index).text === '{') block = index;
      const call = testCallAt(source, index, vocabulary);
      if (!call) continue;
      if (inBlock) blocks.push(block);
      else direct ??= call;
      index = inBlock ? source.at(block).partner : call.end - 1;
    }
    return { direct, blocks };
  }

  function addStatement(span: Span, scope: number): void {
    const clause = moduleClause(source, span);
    const declared = clause ? undefined : declaredBy(source, span);
    if (clause?.typeOnly || declared?.typeOnly) return;
    if (clause) {
      units.push(...clauseUnits(source, clause, span, scope));
      return;
    }
    const { direct, blocks } = declared ? { direct: undefined, blocks: [] } : findTests(span);
    if (direct?.role === 'test') {
      units.push({
        role: 'test',
        scope,
        ...contentOf(source, span),
        title: direct.title,
        titleParts: direct.titleParts,
        focused: direct.focused || undefined,
      });
    } else if (direct) addSuite(span, scope, direct.body === undefined ? [] : [direct.body], direct);
    else if (blocks.length > 0) addSuite(span, scope, blocks);
    else if (declared)
      units.push({
        role: mocksAtOnce(source, span) ? 'effect' : 'declaration',
        scope,
        ...contentOf(source, span),
        declares: declared.declares,
        exports: declared.exports,
      });
    else units.push({ role: 'effect', scope, ...contentOf(source, span), ...effectOf(source, span) });
  }

  function addStatements(span: Span, scope: number): void {
    for (const statement of statementsOf(source, span)) addStatement(statement, scope);
  }

  addStatements(whole, -1);
  return { units, digest: digest(JSON.stringify(normalise(source, whole))) };
}

function mocksAtOnce(source: Source, { start, end }: Span): boolean {
  for (let index = start; index < end && source.at(index).text !== '=>'; index = source.after(index)) {
    if (isProperty(source, index) && MOCKING.test(source.at(index).text) && source.at(index + 1).text === '(')
      return true;
  }
  return false;
}

function effectOf(source: Source, { start }: Span): Pick<Unit, 'amends'> {
  const root = source.at(start).text === 'await' ? start + 1 : start;
  return source.at(root).kind === NAME && /^(\.|\[|=)$/.test(source.at(root + 1).text)
    ? { amends: source.at(root).text }
    : {};
}

export const javascript: Dialect = {
  name: 'javascript',
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  outline,
};
