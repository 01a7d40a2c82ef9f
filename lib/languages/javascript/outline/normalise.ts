import { stringWord } from '../../../syntax/content.ts';
import { isProperty, type Source, type Span } from '../../../syntax/source.ts';
import {
  JSX_TEXT,
  NAME,
  NUMBER,
  PUNCTUATOR,
  REGEX,
  STRING,
  TEMPLATE,
  TEMPLATE_HEAD,
  TEMPLATE_MIDDLE,
  TEMPLATE_TAIL,
} from '../../../syntax/tokens.ts';
import { stringValue } from '../imports/string-value.ts';
import { closesHeader } from './grammar.ts';
import { isRedundant } from './parentheses.ts';

/** Templates that prettier lays out afresh, as code of another language or as a table. */
const EMBEDDING_TAG = /^(html|css|keyframes|createGlobalStyle|gql|graphql|markdown|md|each)$/;
/** A formatter moves white space in such text, but never joins two words. */
const EMBEDDED_LAYOUT = /(?<![\p{L}\p{N}]) | (?![\p{L}\p{N}])|\/(?= ?>)/gu;
const SNAPSHOT_MATCHER = /InlineSnapshot$/;

/** Whether a member of a type or an object starts at `index`: `name:`, `name?:`, `[key: string]:`, `name(…):`. */
function startsMember(source: Source, index: number): boolean {
  let next = source.after(source.at(index).text === 'readonly' ? index + 1 : index);
  if (source.at(next).text === '?') next++;
  if (source.at(next).text === '(') next = source.after(next);
  return source.at(source.at(index).parent).text === '{' && source.at(next).text === ':';
}

/** A semicolon counts only where leaving it out would join two statements or fill an empty one. */
function semicolonCounts(source: Source, index: number): boolean {
  if (source.at(source.at(index).parent).text === '(') return true;
  if (closesHeader(source, index - 1)) return source.at(source.at(index - 1).partner - 2).text !== '}';
  const next = source.at(index + 1).text;
  const joins = next[0] === '`' || next === '[' || (next === '(' && !isRedundant(source, index + 1));
  return joins && !/^[{};]?$/.test(source.at(index - 1).text) && !startsMember(source, index + 1);
}

function commaCounts(source: Source, index: number): boolean {
  const isTrailing = /^[)\]}>]$/.test(source.at(index + 1).text) && !/^[,[]$/.test(source.at(index - 1).text);
  return !isTrailing && !startsMember(source, index + 1);
}

/** `new Date()` is `new Date`. */
function isEmptyConstruction(source: Source, index: number): boolean {
  let name = index - 1;
  while (isProperty(source, name)) name -= 2;
  return (
    source.at(index + 1).text === ')' &&
    source.at(name - 1).text === 'new' &&
    !/^[.([]$/.test(source.at(index + 2).text)
  );
}

function punctuatorCounts(source: Source, index: number): boolean {
  const { text } = source.at(index);
  if (text === '(') return !isRedundant(source, index) && !isEmptyConstruction(source, index);
  if (text === ';') return semicolonCounts(source, index);
  if (text === ',') return commaCounts(source, index);
  // A union may start with its operator.
  return !(/^[|&]$/.test(text) && /^([=:<(,[?]|=>|as|extends|satisfies)$/.test(source.at(index - 1).text));
}

function templateWords(source: Source, index: number): string[] {
  const { kind, text, partner, parent } = source.at(index);
  const head = kind === TEMPLATE_MIDDLE ? parent : Math.min(index, partner);
  const isOpen = kind === TEMPLATE_HEAD || kind === TEMPLATE_MIDDLE;
  const literal = (isOpen ? text.slice(0, -1) : text).replaceAll('\r\n', '\n');
  const tag = source.at(head - 1).text;
  let value = tag === 'raw' ? literal.slice(1, -1) : stringValue(literal);
  if (EMBEDDING_TAG.test(tag))
    value = value
      .replace(/[\s;]+/g, ' ')
      .replace(EMBEDDED_LAYOUT, '')
      .replaceAll("'", '"');
  else if (SNAPSHOT_MATCHER.test(source.at(head - 2).text)) value = dedent(value);
  return isOpen ? [stringWord(value), '${'] : [stringWord(value)];
}

/** Runners compare an inline snapshot without the indentation of its first line. */
function dedent(text: string): string {
  const indentation = /^\n([ \t]+)/.exec(text)?.[1];
  return indentation ? text.trimEnd().replaceAll(`\n${indentation}`, '\n') : text;
}

function stringWords(source: Source, index: number): string[] {
  const { text } = source.at(index);
  const value = stringValue(text.replaceAll('\r\n', '\n'));
  const startsLine = source.at(index).line > source.at(index - 1).endLine;
  const isKey = (startsLine || /^([{,;]|readonly)$/.test(source.at(index - 1).text)) && startsMember(source, index);
  return [
    isKey && /^[\p{L}\p{N}_$]+$/u.test(value) && !/^(\?|case)$/.test(source.at(index - 1).text)
      ? value
      : stringWord(value),
  ];
}

function wordsOf(source: Source, index: number): string[] {
  const { kind, text, line } = source.at(index);
  if (kind === STRING) return stringWords(source, index);
  if (kind >= TEMPLATE && kind <= TEMPLATE_TAIL) return templateWords(source, index);
  if (kind === NUMBER) return [text.endsWith('n') ? text.toLowerCase() : String(Number(text.replaceAll('_', '')))];
  if (kind === REGEX) return [text.replace(/\w*$/, (flags) => [...flags].sort().join(''))];
  const next = source.at(index + 1);
  // A line break after `return` ends the statement.
  return [kind === NAME && text === 'return' && (next.line > line || /^[;}]$/.test(next.text)) ? 'return;' : text];
}

/** `{' '}`, which is how a formatter keeps a space between elements at the end of a line. */
function isJsxSpace(source: Source, index: number): boolean {
  const isChild = source.at(index - 1).text !== '=' && source.at(index).text === '{';
  return isChild && /^["'] ["']$/.test(source.at(index + 1).text) && source.at(index + 2).text === '}';
}

/** A run of JSX text as the element receives it, but for the number of spaces in a row. */
function jsxTextAt(source: Source, start: number): { text: string; end: number } {
  let text = '';
  let index = start;
  for (; source.at(index).kind === JSX_TEXT || isJsxSpace(source, index); index = source.after(index)) {
    const token = source.at(index);
    text += token.kind === JSX_TEXT ? token.text.replace(/[ \t\r\n]+/g, squeeze(token.text)) : ' ';
  }
  return { text: text.replace(/ +/g, ' '), end: index };
}

const squeeze = (text: string) => (space: string, offset: number) =>
  space.includes('\n') && (offset === 0 || offset + space.length === text.length) ? '' : ' ';

/** The words of a span as they stand whichever formatter last ran. `skip` leaves out what is compared in another way. */
export function normalise(
  source: Source,
  { start, end }: Span,
  skip: (index: number) => number | undefined = () => undefined,
): string[] {
  const words: string[] = [];
  const dropped = new Set<number>();
  for (let index = start; index < end; index++) {
    const { kind, partner } = source.at(index);
    const resume = skip(index);
    if (resume !== undefined) index = resume - 1;
    else if (kind === JSX_TEXT || isJsxSpace(source, index)) {
      const run = jsxTextAt(source, index);
      if (run.text !== '') words.push(`text ${run.text}`);
      index = run.end - 1;
    } else if (kind === PUNCTUATOR && !punctuatorCounts(source, index)) dropped.add(partner);
    else if (!dropped.has(index)) words.push(...wordsOf(source, index));
  }
  return words;
}
