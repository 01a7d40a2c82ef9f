import { append } from '../../../collections.ts';
import { LINE_END, NAME, NUMBER, STRING } from '../../../graph/tokens.ts';
import { contentOfWords, stringWord } from '../content.ts';
import type { Content } from '../outline.ts';
import {
  dottedName,
  findOutside,
  inside,
  isLocal,
  isProperty,
  type Locals,
  type Source,
  type Span,
  splitAtCommas,
} from '../source.ts';

const HEADER = /^(if|for|switch|range|;)$/;

/** The parentheses that gofmt drops: around a condition, around a single result, and doubled ones. */
function isRedundant(source: Source, index: number): boolean {
  const close = source.at(index).partner;
  const [before, after] = [source.at(index - 1).text, source.at(close + 1).text];
  if (findOutside(source, inside(source, index), ',') < close) return false;
  if (source.at(index + 1).text === '(' && source.at(index + 1).partner === close - 1)
    return !/^[\w)\]]/.test(before) || HEADER.test(before) || before === 'return';
  return after === '{' ? HEADER.test(before) || before === ')' : after === ';' && HEADER.test(before);
}

/** The words of a span as they stand before or after gofmt. */
export function normalise(source: Source, { start, end }: Span): string[] {
  const words: string[] = [];
  const dropped = new Set<number>();
  for (let index = start; index < end; index++) {
    const { kind, text, partner } = source.at(index);
    const isLast = /^[)\]}]$/.test(source.at(index + 1).text);
    if (text === '(' && isRedundant(source, index)) dropped.add(index).add(partner);
    if (dropped.has(index) || (text === ',' && isLast)) continue;
    if (kind === LINE_END || text === ';') {
      if (!isLast && !/^[;{:]$/.test(words.at(-1) ?? ';')) words.push(';');
    } else if (kind === STRING) {
      if (text[0] !== '"') words.push(text[0] as string);
      words.push(stringWord(text.slice(1, -1).replaceAll('\r', '')));
    } else words.push(kind === NUMBER ? text.toLowerCase() : text);
  }
  return words;
}

/** Where the statement around `index` ends, blocks included. */
function endOfStatement(source: Source, index: number, limit: number): number {
  let at = index;
  while (at < limit && source.at(at).kind !== LINE_END) at = source.after(at);
  return Math.min(at, limit);
}

function localsOf(source: Source, { start, end }: Span): Locals {
  const locals = new Map<string, Span[]>();
  const declare = (index: number, span: Span): void => {
    append(locals, source.at(index).text, { start: index, end: index + 1 });
    append(locals, source.at(index).text, span);
  };
  for (let index = start; index < end; index++) {
    const { text, parent } = source.at(index);
    if (text !== ':=' && text !== 'var' && text !== 'func') continue;
    const blockEnd = parent === -1 ? end : source.at(parent).partner;
    const statementEnd = endOfStatement(source, index, blockEnd);
    if (text === 'var' && parent !== -1) declare(index + 1, { start: statementEnd, end: blockEnd });
    else if (text === ':=') {
      let first = index - 1;
      while (source.at(first - 1).text === ',') first -= 2;
      const inHeader = /^(if|for|switch|case)$/.test(source.at(first - 1).text);
      const body = findOutside(source, { start: index, end: statementEnd }, '{');
      const span = inHeader ? { start: body, end: statementEnd } : { start: statementEnd, end: blockEnd };
      for (let name = first; name < index; name += 2) declare(name, span);
    } else if (text === 'func') {
      const body = findOutside(source, { start: index, end: statementEnd }, '{');
      const opener = findOutside(source, { start: index, end: body }, '(');
      for (const parameter of body < statementEnd && opener < body ? splitAtCommas(source, inside(source, opener)) : [])
        if (parameter.end - parameter.start > 1 && source.at(parameter.start + 1).text !== '.')
          declare(parameter.start, inside(source, body));
    }
  }
  return locals;
}

/** What a declaration says. `comments` are the words of those of its comments that the toolchain reads. */
export function contentOf(source: Source, span: Span, comments: readonly string[]): Content {
  const locals = localsOf(source, span);
  const uses = new Set<string>();
  for (let index = span.start; index < span.end; index++) {
    const { kind, text } = source.at(index);
    if (kind !== NAME) continue;
    const next = source.at(index + 1).text;
    if (isProperty(source, index)) {
      if (next === '(') uses.add(`.${text}`);
    } else if (!isLocal(locals, text, index)) uses.add(dottedName(source, index));
  }
  return {
    ...contentOfWords([...normalise(source, span), ...comments]),
    line: source.at(span.start).line,
    endLine: source.at(span.end - 1).endLine,
    uses: [...uses],
  };
}
