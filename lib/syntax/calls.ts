import {
  LINE_END,
  NAME,
  PUNCTUATOR,
  STRING,
  TEMPLATE,
  TEMPLATE_HEAD,
  TEMPLATE_MIDDLE,
  TEMPLATE_TAIL,
  type Tokens,
  textOf,
} from './tokens.ts';

/** The tokens from `start` up to `end`. */
type Span = readonly [start: number, end: number];

export interface Value {
  /** Its tokens with nothing between them, and each string as `""`. */
  readonly code: string;
  /** The text of its strings, with `HOLE` wherever something else is put in. */
  readonly wording: string;
  /** Made of strings and UPPER_CASE names alone. */
  readonly isConstant: boolean;
  /** Put together from strings and other values. */
  readonly isBuilt: boolean;
}

export interface Call {
  /** Dotted, and under the module's own name where an import gave it another. A method of an expression starts with a dot. */
  readonly callee: string;
  /** An argument by position. A plain name stands for what was last assigned to it nearby. */
  argument(position: number): Value | undefined;
  /** All of its arguments as written. */
  written(): Value;
}

export const HOLE = '\0';

/** Limits on how far one call is read, which keep a scan linear. */
const MAX_EXPRESSION_TOKENS = 300;
const MAX_ARGUMENTS = 20;
const MAX_NAMES = 8;
const MAX_TOKENS_BACK = 300;
const MAX_TOKENS_BACK_WHEN_THOROUGH = 50_000;
const CONSTANT_NAME = /^(_*[A-Z][A-Z\d_]+|__\w+)$/;
const FORMAT_FIELD = /(?<!%)%(\(\w+\))?[svq]|\{\w*\}/g;
const TEXT_KINDS = [STRING, TEMPLATE, TEMPLATE_HEAD, TEMPLATE_MIDDLE, TEMPLATE_TAIL];

/** A token's first character. */
function markAt(tokens: Tokens, index: number): string | undefined {
  return tokens.text[tokens.starts[index] as number];
}

function depthChange(tokens: Tokens, index: number): number {
  const kind = tokens.kinds[index];
  if (kind === TEMPLATE_HEAD) return 1;
  if (kind === TEMPLATE_TAIL) return -1;
  if (kind !== PUNCTUATOR) return 0;
  const mark = markAt(tokens, index) as string;
  return Number('([{'.includes(mark)) - Number(')]}'.includes(mark));
}

/** JavaScript without semicolons: a new line starts a statement unless an operator joins it to the last. */
function startsStatement(tokens: Tokens, index: number): boolean {
  const gap = tokens.text.slice(tokens.ends[index - 1], tokens.starts[index]);
  const follows = tokens.kinds[index - 1] !== PUNCTUATOR || depthChange(tokens, index - 1) < 0;
  return tokens.kinds[index] === NAME && follows && gap.includes('\n');
}

function isSeparator(tokens: Tokens, index: number): boolean {
  return tokens.kinds[index] === LINE_END || /^[,;]$/.test(textOf(tokens, index));
}

function endOfExpression(tokens: Tokens, start: number, isStatement: boolean): number {
  const limit = Math.min(tokens.length, start + MAX_EXPRESSION_TOKENS);
  let depth = 0;
  for (let index = start; index < limit; index++) {
    if (depth === 0 && (isSeparator(tokens, index) || (isStatement && startsStatement(tokens, index)))) return index;
    depth += depthChange(tokens, index);
    if (depth < 0) return index;
  }
  return limit;
}

function argumentSpans(tokens: Tokens, opening: number): Span[] {
  const spans: Span[] = [];
  for (let end = opening; end === opening || (textOf(tokens, end) === ',' && spans.length < MAX_ARGUMENTS); ) {
    const start = end + 1;
    end = endOfExpression(tokens, start, false);
    if (end > start) spans.push([start, end]);
  }
  return spans;
}

/** What a lone name was last given, with all that `+=` has added since. */
function assignedSpans(tokens: Tokens, [start, end]: Span, isThorough: boolean): Span[] {
  const reach = isThorough ? MAX_TOKENS_BACK_WHEN_THOROUGH : MAX_TOKENS_BACK;
  const name = end === start + 1 && tokens.kinds[start] === NAME ? textOf(tokens, start) : undefined;
  const spans: Span[] = [];
  for (let index = start - 1; name && index >= Math.max(0, start - reach); index--) {
    if (markAt(tokens, index) !== name[0] || textOf(tokens, index) !== name || textOf(tokens, index - 1) === '.')
      continue;
    const operator = textOf(tokens, index + 1);
    if (/^[:+]?=$/.test(operator)) spans.unshift([index + 2, endOfExpression(tokens, index + 2, true)]);
    const keepsValue = isThorough && textOf(tokens, index + 2) === name;
    if (/^:?=$/.test(operator) && !keepsValue) return spans;
    // It is a parameter, so an earlier assignment belongs to another function.
    if (isParameter(tokens, index)) break;
  }
  return [[start, end], ...spans];
}

function isParameter(tokens: Tokens, index: number): boolean {
  let opening = index - 1;
  while (opening > 0 && opening > index - 30 && depthChange(tokens, opening) === 0) opening--;
  if (textOf(tokens, opening) !== '(') return false;
  const before = [1, 2].map((distance) => textOf(tokens, opening - distance));
  const closing = argumentSpans(tokens, opening).at(-1)?.[1] ?? opening;
  return before.some((word) => /^(def|func|function)$/.test(word)) || textOf(tokens, closing + 1) === '=>';
}

function readValue(tokens: Tokens, spans: readonly Span[]): Value {
  let [code, wording, hasText, hasVariable, hasTemplate] = ['', '', false, false, false];
  for (const [position, [start, end]] of spans.entries()) {
    if (position > 0) code += '+';
    for (let index = start; index < end; index++) {
      const [kind, text] = [tokens.kinds[index] as number, textOf(tokens, index)];
      const isText = TEXT_KINDS.includes(kind);
      const isVariable = kind === NAME && !CONSTANT_NAME.test(text);
      code += isText ? '""' : text;
      if (isText) wording += text.replace(/^(\}|\w{0,2}("""|'''|["'`]))|("""|'''|["'`]|\$?\{)$/g, '');
      else if (isVariable && !wording.endsWith(HOLE)) wording += HOLE;
      hasText ||= isText;
      hasVariable ||= isVariable;
      // A tag, as in sql`…`, gets the values apart from the text.
      hasTemplate ||= kind === TEMPLATE_HEAD && tokens.kinds[index - 1] !== NAME;
    }
  }
  const isFormatted = /""\)?(%|\.format\()|Sprintf\(/.test(code);
  return {
    code,
    wording: isFormatted ? wording.replace(FORMAT_FIELD, HOLE) : wording,
    isConstant: !hasVariable,
    isBuilt: hasText && hasVariable && (hasTemplate || isFormatted || /""\)?\+|\+""/.test(code)),
  };
}

/** The dotted name that ends at `last`, and the token before it. */
function calleeAt(tokens: Tokens, last: number): { names: string[]; before: string } {
  const names = [textOf(tokens, last)];
  let index = last - 1;
  for (; /^\??\.$/.test(textOf(tokens, index)); index -= 2) {
    const isRequired = textOf(tokens, index - 4) === 'require' && tokens.kinds[index - 2] === STRING;
    if (isRequired) return { names: [textOf(tokens, index - 2).slice(1, -1), ...names], before: '' };
    if (tokens.kinds[index - 1] !== NAME || names.length === MAX_NAMES) return { names: ['', ...names], before: '' };
    names.unshift(textOf(tokens, index - 1));
  }
  return { names, before: textOf(tokens, index) };
}

/**
 * Each call in a file, by the index of its last name. `aliases` gives the full name behind a local one. A thorough
 * reading follows a name far back and through `a = a…`, which would raise false alarms if it could open a finding.
 */
export function* callsIn(
  tokens: Tokens,
  aliases: ReadonlyMap<string, string>,
  isThorough: boolean,
): Generator<[number, Call]> {
  for (let index = 0; index < tokens.length; index++) {
    if (tokens.kinds[index] !== NAME || markAt(tokens, index + 1) !== '(') continue;
    const { names, before } = calleeAt(tokens, index);
    if (/^(def|func|function)$/.test(before)) continue;
    const [first = '', ...rest] = names;
    const spans = (): Span[] => {
      const found = argumentSpans(tokens, index + 1);
      const isMethodHead = names.length === 1 && textOf(tokens, (found.at(-1)?.[1] ?? 0) + 1) === '{';
      return isMethodHead || textOf(tokens, index + 3) === ':' ? [] : found;
    };
    const argument = (position: number): Value | undefined => {
      const span = spans()[position];
      return span && readValue(tokens, assignedSpans(tokens, span, isThorough));
    };
    const written = (): Value => readValue(tokens, [[index + 2, spans().at(-1)?.[1] ?? index]]);
    yield [
      index,
      { callee: [aliases.get(first) ?? first, ...rest].join('.').replace(/^node:/, ''), argument, written },
    ];
  }
}

/** What the name at `index` is set to, if `:` or `=` follows it. */
export function settingAt(tokens: Tokens, index: number): Value | undefined {
  if (!/^[:=]$/.test(textOf(tokens, index + 1))) return undefined;
  return readValue(tokens, [[index + 2, endOfExpression(tokens, index + 2, true)]]);
}
