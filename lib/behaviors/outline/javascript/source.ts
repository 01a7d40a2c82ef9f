import { tokenize } from '../../../graph/javascript/lexer.ts';
import {
  JSX_MARK,
  lineFinder,
  NAME,
  PUNCTUATOR,
  TEMPLATE_HEAD,
  TEMPLATE_MIDDLE,
  TEMPLATE_TAIL,
  textOf,
} from '../../../graph/tokens.ts';

export interface Token {
  readonly kind: number;
  readonly text: string;
  readonly line: number;
  readonly endLine: number;
  /** For a bracket, the index of the other one of its pair. For any other token, its own index. */
  partner: number;
}

/** The tokens from `start` up to, not including, `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Source {
  readonly problem: string | undefined;
  readonly length: number;
  /** An empty token past either end. */
  at(index: number): Token;
  /** The index after a token, or after the whole group that it opens. */
  after(index: number): number;
}

const NOTHING: Token = { kind: 0, text: '', line: 0, endLine: 0, partner: -1 };
const MAX_DEPTH = 500;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

/** Words after which an expression must go on. */
export const PREFIX_WORDS = new Set(
  'await case const delete do else export extends import in instanceof let new of as satisfies return throw typeof var void yield'.split(
    ' ',
  ),
);

/** A file's tokens with their lines, and with brackets paired. */
export function readSource(text: string, extension: string): Source {
  const lexed = tokenize(text, extension);
  const lineAt = lineFinder(text);
  let problem = lexed.problem && `line ${lineAt(lexed.problem.offset)}: ${lexed.problem.message}`;
  const tokens: Token[] = [];
  const open: number[] = [];
  for (let index = 0; index < lexed.length; index++) {
    const kind = lexed.kinds[index] as number;
    const token = {
      kind,
      text: textOf(lexed, index),
      line: lineAt(lexed.starts[index] as number),
      endLine: lineAt(lexed.ends[index] as number),
      partner: index,
    };
    tokens.push(token);
    if (kind === TEMPLATE_HEAD || (kind === PUNCTUATOR && token.text in CLOSERS)) open.push(index);
    else if (kind === TEMPLATE_TAIL || (kind === PUNCTUATOR && /^[)\]}]$/.test(token.text))) {
      const opener = tokens[open.pop() ?? -1];
      if (!opener || (kind === PUNCTUATOR && CLOSERS[opener.text] !== token.text))
        problem ??= `line ${token.line}: brackets do not match`;
      else [token.partner, opener.partner] = [opener.partner, index];
    }
    if (open.length > MAX_DEPTH) problem ??= `line ${token.line}: nested more than ${MAX_DEPTH} deep`;
  }
  if (open.length > 0) problem ??= 'a bracket is not closed';
  const at = (index: number): Token => tokens[index] ?? NOTHING;
  return { problem, length: tokens.length, at, after: (index) => Math.max(index, at(index).partner) + 1 };
}

export function isProperty(source: Source, index: number): boolean {
  return /^\??\.$/.test(source.at(index - 1).text);
}

/** Whether an expression can end with this token. */
export function endsOperand(source: Source, index: number): boolean {
  const { kind, text } = source.at(index);
  if (kind === NAME)
    return (
      !PREFIX_WORDS.has(text) || isProperty(source, index) || (text === 'const' && source.at(index - 1).text === 'as')
    );
  if (kind === JSX_MARK) return text.endsWith('>');
  if (kind !== PUNCTUATOR) return kind !== 0 && kind !== TEMPLATE_HEAD && kind !== TEMPLATE_MIDDLE;
  return (
    /^([)\]}]|\+\+|--)$/.test(text) ||
    (text === '!' && source.at(index - 1).text !== '!' && endsOperand(source, index - 1))
  );
}

/** Whether the `)` at `index` ends the header of an `if` or a loop. */
export function closesHeader(source: Source, index: number): boolean {
  const word = source.at(index).partner - 1;
  return (
    source.at(index).text === ')' && /^(if|for|while|with)$/.test(source.at(word).text) && !isProperty(source, word)
  );
}

/** The parts of a span between its top-level commas. */
export function splitAtCommas(source: Source, { start, end }: Span): Span[] {
  const parts: Span[] = [];
  let from = start;
  for (let index = start; index < end; index = source.after(index)) {
    if (source.at(index).text !== ',') continue;
    parts.push({ start: from, end: index });
    from = index + 1;
  }
  return from < end ? [...parts, { start: from, end }] : parts;
}

export function inside(source: Source, opener: number): Span {
  return { start: opener + 1, end: source.at(opener).partner };
}
