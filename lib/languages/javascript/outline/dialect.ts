import { digestOfWords, unlessEmpty, unreadableOutline } from '../../../syntax/content.ts';
import type { Dialect, Outline, Unit } from '../../../syntax/outline.ts';
import { dottedName, inside, readSource, type Source, type Span, textsOf } from '../../../syntax/source.ts';
import { tokenize } from '../imports/lexer.ts';
import {
  commonJsExports,
  type Declared,
  declaredBy,
  type ModuleClause,
  moduleClause,
  requireClause,
} from './bindings.ts';
import { contentOf } from './content.ts';
import { cucumberTraits } from './cucumber.ts';
import { deedsAtLoad, registeredBy } from './load-time.ts';
import { normalise } from './normalise.ts';
import { statementsOf } from './statements.ts';
import { actionOf, runsInPlace } from './steps.ts';
import { mentionsOnly, type TestCall, testCallAt, type Vocabulary, vocabularyOf } from './test-calls.ts';

const ROUTE = /^["'`]\/([\w.-]+)[/"'`]/;

interface File {
  readonly source: Source;
  readonly vocabulary: Vocabulary;
  readonly units: Unit[];
  /** For each loop or condition around tests, the suite that its hooks join. */
  readonly hookScopes: Map<number, number>;
}

/** Each name of an import is a unit, so that a test is not tied to the names that only its neighbours use. */
function addClause(
  { source, units }: File,
  { direction, specifier, bindings }: ModuleClause,
  span: Span,
  scope: number,
): void {
  const place = { scope, line: source.at(span.start).line, endLine: source.at(span.end - 1).endLine };
  for (const { original, alias } of bindings) {
    const digest = digestOfWords([original, alias]);
    const names = direction === 'import' ? { declares: [alias] } : { exports: [alias] };
    const modules = specifier === undefined ? undefined : [{ specifier, name: original }];
    units.push({ role: 'import', ...place, digest, ...names, uses: modules ? [] : [original], modules });
  }
}

function hasOnly({ source, vocabulary }: File, { start, end }: Span): true | undefined {
  for (let index = start; index < end; index++) if (mentionsOnly(source, index, vocabulary)) return true;
  return undefined;
}

function addDeclaration(
  file: File,
  statement: Span,
  scope: number,
  { declares, exports }: Omit<Declared, 'typeOnly'>,
): void {
  const { source, vocabulary, units } = file;
  // To export a helper does not change it.
  const span = source.at(statement.start).text === 'export' ? { ...statement, start: statement.start + 1 } : statement;
  const { addsHook, mocks, writes, mutates, calls } = deedsAtLoad(source, span);
  const isOnlyName = span.end === span.start + 1 && source.at(span.start).text === exports?.[0];
  units.push({
    role: isOnlyName ? 'import' : roleOfDeclaration(addsHook || mocks || writes !== undefined),
    scope,
    ...contentOf(source, span),
    declares,
    exports,
    amends: addsHook || mocks ? undefined : (writes ?? mutates),
    fileWide: mocks || writes !== undefined || undefined,
    isAlias:
      /^\w+ [\w$]+ = (?!\d|(null|undefined|true|false)$)[\w$]+( \. [\w$]+)*$/.test(
        textsOf(source, { ...span, end: Math.min(span.end, span.start + 12) }).join(' '),
      ) || undefined,
    calls: unlessEmpty(calls),
    registers: registeredBy(source, span, vocabulary),
    focused: hasOnly(file, span),
  });
}

function roleOfDeclaration(actsAtLoad: boolean): Unit['role'] {
  return actsAtLoad ? 'effect' : 'declaration';
}

function addEffect(file: File, span: Span, scope: number): void {
  const { source, units } = file;
  const { addsHook, mocks, writes } = deedsAtLoad(source, span);
  const root = source.at(span.start).text === 'await' ? span.start + 1 : span.start;
  const { subject, callee } = actionOf(source, span);
  const isPlain = !addsHook && !mocks;
  units.push({
    role: 'effect',
    scope,
    ...contentOf(source, span),
    amends: isPlain ? (writes ?? subject) : undefined,
    route: isPlain && source.after(root + 3) === span.end ? ROUTE.exec(source.at(root + 4).text)?.[1] : undefined,
    fileWide: mocks || writes !== undefined || undefined,
    calls: isPlain && writes === undefined && callee ? [callee] : undefined,
    hookScope: addsHook ? file.hookScopes.get(scope) : undefined,
    focused: hasOnly(file, span),
    ...cucumberTraits(source, span),
  });
}

/** The first call in a span that registers tests, and the outermost blocks that hold such calls. */
function findRegistrations(
  { source, vocabulary }: File,
  { start, end }: Span,
): { direct: TestCall | undefined; blocks: number[] } {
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

function addTests(file: File, span: Span, scope: number, call: TestCall | undefined, blocks: readonly number[]): void {
  const { source, units } = file;
  const role = call?.role ?? 'suite';
  const ownBody = role === 'suite' && call?.body !== undefined ? [call.body] : [];
  const bodies = call ? ownBody : blocks;
  const naming = {
    title: call?.title,
    titleParts: call?.titleParts,
    focused: call?.focused || undefined,
    tags: unlessEmpty(call?.tags ?? []),
  };
  const index = units.push({ role, scope, ...contentOf(source, span, bodies), ...naming }) - 1;
  if (!call && runsInPlace(source, span)) file.hookScopes.set(index, file.hookScopes.get(scope) ?? scope);
  for (const body of bodies) addStatements(file, inside(source, body), index);
}

function addStatement(file: File, span: Span, scope: number): void {
  const { source } = file;
  const clause = moduleClause(source, span) ?? requireClause(source, span);
  const declared = clause ? undefined : declaredBy(source, span);
  const exported = commonJsExports(source, span);
  const isDirective = span.end === span.start + 1 && /^["']/.test(source.at(span.start).text);
  if (clause?.typeOnly || declared?.typeOnly || isDirective) return;
  if (clause) addClause(file, clause, span, scope);
  else if (declared) addDeclaration(file, span, scope, declared);
  else if (exported)
    for (const { name, value } of exported) addDeclaration(file, value, scope, { declares: [], exports: [name] });
  else {
    const { direct, blocks } = findRegistrations(file, span);
    if (direct || blocks.length > 0) addTests(file, span, scope, direct, blocks);
    else addEffect(file, span, scope);
  }
}

function addStatements(file: File, span: Span, scope: number): void {
  for (const statement of statementsOf(file.source, span)) addStatement(file, statement, scope);
}

/** vitest lifts `vi.mock` to the top of its file from wherever it stands, even from another test. */
function addHoistedMocks({ source, units }: File): void {
  for (let index = 0; index < source.length; index++) {
    const { text, parent } = source.at(index);
    if (text !== 'vi' || parent === -1 || !/^vi\.(mock|unmock|hoisted)$/.test(dottedName(source, index))) continue;
    const span = { start: index, end: source.after(index + 3) };
    units.push({ role: 'effect', scope: -1, ...contentOf(source, span), declares: [] });
    index = span.end - 1;
  }
}

function outline(text: string, extension: string): Outline {
  const source = readSource(tokenize(text, extension));
  if (source.problem) return unreadableOutline(text, source.problem);
  const whole = { start: 0, end: source.length };
  const file: File = { source, vocabulary: vocabularyOf(source), units: [], hookScopes: new Map() };
  addStatements(file, whole, -1);
  addHoistedMocks(file);
  return { units: file.units, digest: digestOfWords(normalise(source, whole)) };
}

export const javascript: Dialect = {
  name: 'javascript',
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  outline,
};
