import { isProperty, type Source } from '../../../syntax/source.ts';
import { JSX_MARK, NAME, PUNCTUATOR, TEMPLATE_HEAD, TEMPLATE_MIDDLE } from '../../../syntax/tokens.ts';

/** Words after which an expression must go on. */
const PREFIX_WORDS = new Set(
  `await case const default delete do else export extends import in instanceof keyof let new of as satisfies return throw
  typeof var void yield`.split(/\s+/),
);

/** Whether an expression can end with this token. */
export function endsOperand(source: Source, index: number): boolean {
  let last = index;
  // After an operand, `!` is TypeScript's non-null mark.
  if (
    source.at(last).text === '!' &&
    source.at(last).line === source.at(last - 1).endLine &&
    !closesHeader(source, last - 1)
  )
    last--;
  const { kind, text } = source.at(last);
  if (kind === NAME)
    return (
      !PREFIX_WORDS.has(text) || isProperty(source, last) || (text === 'const' && source.at(last - 1).text === 'as')
    );
  if (kind === JSX_MARK) return text.endsWith('>');
  if (kind === PUNCTUATOR) return /^([)\]}]|\+\+|--)$/.test(text);
  return kind !== 0 && kind !== TEMPLATE_HEAD && kind !== TEMPLATE_MIDDLE;
}

/** Whether the `)` at `index` ends the header of an `if` or a loop. */
export function closesHeader(source: Source, index: number): boolean {
  if (source.at(index).text !== ')') return false;
  const before = source.at(index).partner - 1;
  const word = source.at(before).text === 'await' ? before - 1 : before;
  return /^(if|for|while|with)$/.test(source.at(word).text) && !isProperty(source, word);
}

/** The end of an arrow function's body, given its `=>`. */
export function endOfArrow(source: Source, arrow: number, limit: number): number {
  if (source.at(arrow + 1).text === '{') return source.after(arrow + 1);
  let index = source.after(arrow + 1);
  for (; index < limit; index = source.after(index)) {
    const { kind, text, line, partner } = source.at(index);
    const startsStatement = kind === NAME && line > source.at(index - 1).endLine && endsOperand(source, index - 1);
    if (text === ',' || text === ';' || partner < index || startsStatement) break;
  }
  return Math.min(index, limit);
}
