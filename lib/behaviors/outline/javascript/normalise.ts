import { stringValue } from '../../../graph/javascript/string-value.ts';
import { JSX_TEXT, NAME, NUMBER, PUNCTUATOR, STRING, TEMPLATE } from '../../../graph/tokens.ts';
import { closesHeader, endsOperand, isProperty, type Source, type Span } from './source.ts';

const LEVELS = [
  ', ;',
  '= += -= *= /= %= **= &&= ||= ??= &= |= ^= => ? : ... yield',
  '??',
  '||',
  '&&',
  '|',
  '^',
  '&',
  '== != === !==',
  '< > <= in instanceof as satisfies',
  '+ -',
  '* / %',
  '**',
];
const BINARY = new Map(
  LEVELS.flatMap((level, index) => level.split(' ').map((operator) => [operator, index + 1] as const)),
);
const ASSIGNMENT = 2;
const UNARY = LEVELS.length + 1;
const MEMBER = UNARY + 1;

/** How tightly the token at `index` binds as an operator; 0 if it is none. */
function bindingOf(source: Source, index: number): number {
  const { kind, text } = source.at(index);
  if ((kind !== PUNCTUATOR && kind !== NAME) || isProperty(source, index)) return 0;
  if (/^(await|typeof|void|delete|~|\+\+|--)$/.test(text) || (/^[-+!]$/.test(text) && !endsOperand(source, index - 1)))
    return UNARY;
  return BINARY.get(text) ?? 0;
}

/** Whether the parentheses that open at `index` change nothing, so that a formatter may add or drop them. */
function isRedundant(source: Source, index: number): boolean {
  const close = source.at(index).partner;
  const [before, next] = [source.at(index - 1).text, source.at(close + 1)];
  if (next.text === '=>') return close === index + 2;
  if (close === index + 1 || closesHeader(source, close) || /^(\?\.|>|new|import)$/.test(before)) return false;
  if (endsOperand(source, index - 1) && !closesHeader(source, index - 1)) return false;
  let inner = MEMBER;
  for (let at = index + 1; at < close; at = source.after(at))
    inner = Math.min(inner, bindingOf(source, at) || (source.at(at).text === '?.' ? UNARY : MEMBER));
  const left = bindingOf(source, index - 1);
  const right =
    /^([.([!]|\?\.|`)/.test(next.text) && !next.text.startsWith('!=')
      ? MEMBER
      : next.text === ':'
        ? 0
        : bindingOf(source, close + 1);
  if (inner === 1) return false;
  if (inner === ASSIGNMENT) return left <= ASSIGNMENT && right < ASSIGNMENT;
  return inner > left && (inner > right || (inner === right && next.text !== '**'));
}

/** A semicolon counts only where leaving it out would join two statements or fill an empty one. */
function semicolonCounts(source: Source, index: number, inHeader: boolean): boolean {
  return (
    inHeader ||
    closesHeader(source, index - 1) ||
    (!/^[{};]$/.test(source.at(index - 1).text) && /^[([`]/.test(source.at(index + 1).text))
  );
}

function spelling(source: Source, index: number): string {
  const { kind, text } = source.at(index);
  if (kind === STRING || kind === TEMPLATE) {
    const value = stringValue(text.replaceAll('\r\n', '\n'));
    const isKey =
      kind === STRING &&
      /^[{,;]$/.test(source.at(index - 1).text) &&
      source.at(index + 1).text === ':' &&
      /^[\w$]+$/.test(value);
    return isKey ? value : `"${value}`;
  }
  if (kind === NUMBER) return text.endsWith('n') ? text.toLowerCase() : String(Number(text.replaceAll('_', '')));
  if (kind === JSX_TEXT) return text.replace(/\s+/g, ' ').trim();
  // A line break after `return` ends the statement.
  if (
    text === 'return' &&
    (source.at(index + 1).line > source.at(index).line || /^[;}]$/.test(source.at(index + 1).text))
  )
    return 'return;';
  return text.replaceAll('\r\n', '\n');
}

/** The words of a span as they stand whichever formatter last ran. `skip` leaves out what is compared in another way. */
export function normalise(
  source: Source,
  { start, end }: Span,
  skip: (index: number) => number | undefined = () => undefined,
): string[] {
  const words: string[] = [];
  const dropped = new Set<number>();
  const openers: number[] = [];
  for (let index = start; index < end; index++) {
    const resume = skip(index);
    if (resume !== undefined) {
      index = resume - 1;
      continue;
    }
    const { kind, text, partner } = source.at(index);
    if (partner > index) openers.push(index);
    else if (partner < index) openers.pop();
    if (kind === PUNCTUATOR) {
      if (text === '(' && isRedundant(source, index)) dropped.add(partner).add(index);
      if (dropped.has(index)) continue;
      if (text === ';' && !semicolonCounts(source, index, source.at(openers.at(-1) ?? -1).text === '(')) continue;
      if (text === ',' && /^[)\]}>]$/.test(source.at(index + 1).text) && !/^[,[]$/.test(source.at(index - 1).text))
        continue;
      if (/^[|&]$/.test(text) && /^[=:<(,]$/.test(source.at(index - 1).text)) continue;
    }
    const word = spelling(source, index);
    if (word !== '') words.push(word);
  }
  return words;
}
