import { unlessEmpty } from '../../../syntax/content.ts';
import type { Unit } from '../../../syntax/outline.ts';
import { dottedName, findOutside, isProperty, type Source, type Span, textsOf } from '../../../syntax/source.ts';
import { NAME } from '../../../syntax/tokens.ts';
import { assignedBy, boundBy } from './bindings.ts';
import { childrenOf, type Statement, spanOf } from './statements.ts';

// What a statement does as its file loads decides which tests it can affect.

/** Names whose value the runner reads. */
const RUNNER_NAME =
  /^(pytestmark|pytest_plugins|failureException|__test__|__unittest\w*|(setUp|tearDown|setup|teardown)\w*)$/;
/** A call to one of these changes the world for tests that never name its result. */
const ALTERING =
  /^((pytest\.)?(importorskip|exit)|pytest\.skip|sys\.exit|setattr|exec|globals|os\.(putenv|environ\.(update|setdefault|pop)))$/;
const MUTATING =
  /^\w+(\.\w+)*\.(append|extend|insert|pop|remove|clear|update|add|discard|setdefault|popitem|sort|reverse)$/;

/** The dotted names that a span calls, up to any lambda. */
function callsIn(source: Source, span: Span): string[] {
  const calls: string[] = [];
  for (let index = span.start; index < span.end && source.at(index).text !== 'lambda'; index++) {
    if (source.at(index).kind !== NAME || isProperty(source, index)) continue;
    const name = dottedName(source, index);
    if (source.at(index + name.split('.').length * 2 - 1).text === '(') calls.push(name);
  }
  return calls;
}

function alters(source: Source, span: Span): boolean {
  const startsPatch = /\bpatch\b.* \. start \(/.test(textsOf(source, span).join(' '));
  return startsPatch || callsIn(source, span).some((name) => ALTERING.test(name));
}

/** The first name of which a simple statement sets a member or an item. */
function writtenBy(source: Source, { start, end }: Span): string | undefined {
  for (let from = start; from < end; ) {
    const equals = findOutside(source, { start: from, end }, '=');
    if (equals < end && /^[.[]$/.test(source.at(from + 1).text)) return source.at(from).text;
    from = equals + 1;
  }
  return undefined;
}

export function simpleTraits(
  source: Source,
  header: Span,
): Pick<Unit, 'role' | 'amends' | 'isAlias' | 'calls' | 'fileWide'> {
  const names = assignedBy(source, header);
  if (names.some((name) => RUNNER_NAME.test(name))) return { role: 'effect' };
  // The body of a class runs as its file loads, so what it does there reaches the tests of other classes.
  if (alters(source, header)) return { role: 'effect', fileWide: true };
  const written = writtenBy(source, header);
  if (written) return { role: 'effect', amends: written, fileWide: true };
  const calls = callsIn(source, header);
  if (names.length > 0) {
    const value = textsOf(source, { start: findOutside(source, header, '=') + 1, end: header.end }).join('');
    return {
      role: 'declaration',
      amends: calls.find((name) => MUTATING.test(name))?.split('.')[0],
      isAlias: /^(?!None$|True$|False$)[a-z_][\w.]*$/i.test(value) || undefined,
      calls: unlessEmpty(calls),
    };
  }
  // It only adds the tests of a feature.
  if (/(^|\.)scenarios$/.test(calls[0] ?? '')) return { role: 'declaration' };
  const root = source.at(header.start).text === 'del' ? header.start + 1 : header.start;
  return {
    role: 'effect',
    amends: source.at(root + 1).text === '(' ? undefined : source.at(root).text,
    fileWide: true,
  };
}

/** Whether calling a function patches something outside it. */
export function setsUp(source: Source, definition: Statement): boolean {
  const body = childrenOf(definition);
  const own = new Set([
    ...textsOf(source, definition.clauses[0].header),
    ...body.flatMap((child) => boundBy(source, child)),
  ]);
  return body.some((child) => {
    const written = writtenBy(source, child.clauses[0].header);
    return (written !== undefined && !own.has(written)) || alters(source, spanOf(child));
  });
}
