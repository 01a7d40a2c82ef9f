import { stringWord } from '../../../syntax/content.ts';
import { findOutside, inside, type Source, type Span } from '../../../syntax/source.ts';
import {
  NAME,
  NUMBER,
  PUNCTUATOR,
  STRING,
  TEMPLATE,
  TEMPLATE_HEAD,
  TEMPLATE_MIDDLE,
  TEMPLATE_TAIL,
} from '../../../syntax/tokens.ts';

export const KEYWORDS = new Set(
  `and as assert async await break class continue def del elif else except finally for from global if import in is
  lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

const OPENING = /^([a-z]*)("""|'''|"|')/i;
const BEFORE_SLOT =
  /^([([{,:]|->|([-+*/%&|^@:]|\*\*|\/\/|<<|>>)?=|return|assert|if|elif|while|for|del|with|except|case)$/;
const AFTER_SLOT = /^([)\]},:=]|as|for|async)$/;

/** The text between a string's quotes, spelled the same for any quotes and for a raw string. */
function canonical(content: string, isRaw: boolean): string {
  const text = content.replaceAll('\r\n', '\n');
  if (isRaw) return text.replaceAll('\\', '\\\\');
  return text.replace(/\\(x[\da-f]{2}|u[\da-f]{4,8}|.)/gis, (whole, escaped: string) => {
    if (escaped === '"' || escaped === "'") return escaped;
    return escaped === '\n' ? '' : whole.slice(0, 2) + whole.slice(2).toLowerCase();
  });
}

/** A string literal's text, with each backslash still doubled. */
function literalOf(text: string): string {
  const [opening = '', prefix = '', quote = ''] = OPENING.exec(text) ?? [];
  return canonical(text.slice(opening.length, -quote.length), /r/i.test(prefix));
}

export function stringValue(literal: string): string {
  return literalOf(literal).replaceAll('\\\\', '\\');
}

function templateWords(source: Source, index: number): string[] {
  const { kind, text, partner, parent } = source.at(index);
  const head = source.at(kind === TEMPLATE_MIDDLE ? parent : Math.min(index, partner)).text;
  const [opening = '', prefix = '', quote = ''] = OPENING.exec(head) ?? [];
  const content = text.slice(kind === TEMPLATE_HEAD ? opening.length : 1, kind === TEMPLATE_TAIL ? -quote.length : -1);
  return [kind === TEMPLATE_HEAD ? 'f"' : `f${text[0]}`, stringWord(canonical(content, /r/i.test(prefix))), 'f{'];
}

function numberWord(text: string): string {
  return text
    .toLowerCase()
    .replace(/^\./, '0.')
    .replace(/\.(?!\d)/, '.0')
    .replace('e+', 'e');
}

/** Whether the bracket at `index` calls or subscripts what stands before it. */
function followsOperand(source: Source, index: number, line: Span): boolean {
  const { kind, text } = source.at(index - 1);
  if (index === line.start || (index === line.start + 1 && text === 'case')) return false;
  if (kind === NAME) return !KEYWORDS.has(text);
  return kind === PUNCTUATOR ? /^[)\]}]$/.test(text) : kind !== TEMPLATE_HEAD && kind !== TEMPLATE_MIDDLE;
}

function holds(source: Source, opener: number, text: string): boolean {
  const content = inside(source, opener);
  return findOutside(source, content, text) < content.end;
}

/** A name, a literal, or a call or member of one. */
function isPrimary(source: Source, { start, end }: Span): boolean {
  for (let index = start; index < end; index = source.after(index)) {
    const { kind, text } = source.at(index);
    if (kind === PUNCTUATOR ? !/^[.([{]$/.test(text) : KEYWORDS.has(text)) return false;
  }
  return true;
}

/** Whether the parentheses that open at `index` change nothing, so that a formatter may add or drop them. */
function isRedundant(source: Source, index: number, line: Span): boolean {
  const { partner: close, parent } = source.at(index);
  const keyword = source.at(line.start).text;
  if (close === index + 1) return keyword === 'class' && parent === -1;
  if (followsOperand(source, index, line)) return false;
  if (isPrimary(source, inside(source, index))) return true;
  if (holds(source, index, 'for')) return false;
  const [before, after] = [source.at(index - 1).text, source.at(close + 1).text];
  const isLoopSource =
    before === 'in' && (parent === -1 ? /^(for|async)$/.test(keyword) : holds(source, parent, 'for'));
  const opensSlot = index === line.start || BEFORE_SLOT.test(before) || isLoopSource;
  const endsSlot = close + 1 === line.end || AFTER_SLOT.test(after) || (before === 'for' && after === 'in');
  if (!opensSlot || !(endsSlot || (isLoopSource && after === 'if'))) return false;
  if (!holds(source, index, ',')) return true;
  // A tuple keeps them where they set it apart from its neighbours. `assert (a, b)` is always true.
  const isNested = parent !== -1 && source.at(parent).partner !== close + 1;
  const isInner = parent !== -1 && !(parent === index - 1 && before === '(' && !followsOperand(source, parent, line));
  return before === 'for' || !(isNested || isInner || before === ',' || after === ',' || keyword === 'assert');
}

/** A trailing comma counts only where it makes a tuple of one. */
function commaCounts(source: Source, index: number, line: Span): boolean {
  const { parent } = source.at(index);
  const span = parent === -1 ? line : inside(source, parent);
  if (index + 1 < span.end) return source.at(index + 1).text !== ':';
  if (findOutside(source, span, ',') < index) return false;
  if (parent === -1) return true;
  const isApplied = followsOperand(source, parent, line);
  const opener = source.at(parent).text;
  return opener === '(' ? !isApplied && source.at(parent - 1).text !== 'with' : opener === '[' && isApplied;
}

/** The words of a simple statement or a header, as they stand whichever formatter last ran. */
export function normalise(source: Source, line: Span): string[] {
  const words: string[] = [];
  const dropped = new Set<number>();
  for (let index = line.start; index < line.end; index++) {
    const { kind, text, partner } = source.at(index);
    if (text === '(' && isRedundant(source, index, line)) dropped.add(index).add(partner);
    if (dropped.has(index) || (text === ',' && !commaCounts(source, index, line))) continue;
    if (kind === STRING && source.at(index - 1).kind === STRING && index > line.start)
      words.push(`${words.pop()}${literalOf(text)}`);
    else if (kind === STRING || kind === TEMPLATE)
      words.push(
        ...(/^r?[bft]/i.test(text) ? [text.match(/[bft]/i)?.[0].toLowerCase() ?? ''] : []),
        stringWord(literalOf(text)),
      );
    else if (kind >= TEMPLATE_HEAD && kind <= TEMPLATE_TAIL) words.push(...templateWords(source, index));
    else words.push(kind === NUMBER ? numberWord(text) : text);
  }
  return words;
}
