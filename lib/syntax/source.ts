import { lineFinder } from '../base/line-ends.ts';
import { NAME, PUNCTUATOR, TEMPLATE_HEAD, TEMPLATE_TAIL, type Tokens, textOf } from './tokens.ts';

export interface Token {
  readonly kind: number;
  readonly text: string;
  readonly offset: number;
  readonly line: number;
  readonly endLine: number;
  /** The index of the bracket that it stands in, or -1. */
  readonly parent: number;
  /** For a bracket, the index of the other one of its pair. For any other token, its own index. */
  partner: number;
}

/** The tokens from `start` up to, not including, `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A file's tokens, in any language, with their lines and with brackets paired. */
export interface Source {
  readonly text: string;
  readonly problem: string | undefined;
  readonly length: number;
  /** An empty token past either end. */
  at(index: number): Token;
  /** The index after a token, or after the whole group that it opens. */
  after(index: number): number;
}

export const MAX_DEPTH = 200;
const MAX_MEMBERS = 4;
const NOTHING: Token = { kind: 0, text: '', offset: 0, line: 0, endLine: 0, parent: -1, partner: -1 };
const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);

export function readSource(lexed: Tokens): Source {
  const lineAt = lineFinder(lexed.text);
  let problem = lexed.problem && `line ${lineAt(lexed.problem.offset)}: ${lexed.problem.message}`;
  const tokens: Token[] = [];
  const open: number[] = [];
  for (let index = 0; index < lexed.length; index++) {
    const [kind, text, offset] = [lexed.kinds[index] as number, textOf(lexed, index), lexed.starts[index] as number];
    const line = lineAt(offset);
    let partner = index;
    if (kind === TEMPLATE_TAIL || (kind === PUNCTUATOR && (text === ')' || text === ']' || text === '}'))) {
      const opener = tokens[open.pop() ?? -1];
      const matches =
        kind === TEMPLATE_TAIL ? opener?.kind === TEMPLATE_HEAD : CLOSERS.get(opener?.text ?? '') === text;
      if (opener && matches) [partner, opener.partner] = [opener.partner, index];
      else problem ??= `line ${line}: brackets do not match`;
    }
    tokens.push({
      kind,
      text,
      offset,
      line,
      endLine: lineAt(offset + text.length),
      parent: open.at(-1) ?? -1,
      partner,
    });
    if (kind === TEMPLATE_HEAD || (kind === PUNCTUATOR && CLOSERS.has(text))) open.push(index);
    if (open.length > MAX_DEPTH) problem ??= `line ${line}: nested more than ${MAX_DEPTH} deep`;
  }
  if (open.length > 0) problem ??= 'a bracket is not closed';
  const at = (index: number): Token => tokens[index] ?? NOTHING;
  const after = (index: number): number => Math.max(index, at(index).partner) + 1;
  return { text: lexed.text, problem, length: tokens.length, at, after };
}

export function isProperty(source: Source, index: number): boolean {
  const before = source.at(index - 1).text;
  return before === '.' || before === '?.';
}

/** A name with the members that follow it: `helpers.login`. */
export function dottedName(source: Source, index: number): string {
  const names = [source.at(index).text];
  for (let at = index + 2; isProperty(source, at) && source.at(at).kind === NAME; at += 2) {
    if (names.push(source.at(at).text) > MAX_MEMBERS) break;
  }
  return names.join('.');
}

export function inside(source: Source, opener: number): Span {
  return { start: opener + 1, end: source.at(opener).partner };
}

/** The first index in a span, outside any bracket, whose token is this text. Else the span's end. */
export function findOutside(source: Source, { start, end }: Span, text: string): number {
  let index = start;
  while (index < end && source.at(index).text !== text) index = source.after(index);
  return Math.min(index, end);
}

/** The parts of a span between the separators that stand outside any bracket. Empty parts are left out. */
export function split(source: Source, { start, end }: Span, separates: (token: Token) => boolean): Span[] {
  const parts: Span[] = [];
  let from = start;
  for (let index = start; index < end; index = source.after(index)) {
    if (!separates(source.at(index))) continue;
    if (index > from) parts.push({ start: from, end: index });
    from = index + 1;
  }
  return from < end ? [...parts, { start: from, end }] : parts;
}

export function splitAtCommas(source: Source, span: Span): Span[] {
  return split(source, span, (token) => token.text === ',');
}

export function textsOf(source: Source, { start, end }: Span): string[] {
  return Array.from({ length: Math.max(0, end - start) }, (_, offset) => source.at(start + offset).text);
}

/** The names that some code declares for itself, each with the tokens in which it hides an outer one. */
export type Locals = ReadonlyMap<string, readonly Span[]>;

export function isLocal(locals: Locals, name: string, index: number): boolean {
  return locals.get(name)?.some(({ start, end }) => index >= start && index < end) ?? false;
}
