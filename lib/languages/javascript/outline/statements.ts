import type { Source, Span } from '../../../syntax/source.ts';
import { JSX_MARK, JSX_TEXT, NAME, NUMBER, PUNCTUATOR, STRING } from '../../../syntax/tokens.ts';
import { closesHeader, endsOperand } from './grammar.ts';

const BLOCK_STARTERS = /^(if|for|while|try|switch|function|class|interface|enum|namespace|\{)$/;
const CONTINUERS = /^(else|catch|finally|as|satisfies|in|instanceof|extends|implements|from|with)$/;

/** Whether a line break before `index` ends a statement, by the language's rule for missing semicolons. */
function breaksAt(source: Source, index: number): boolean {
  const [previous, next] = [source.at(index - 1), source.at(index)];
  if (next.line === previous.endLine || closesHeader(source, index - 1)) return false;
  // A `>` at the end of a line may close type arguments, and `void` may be a type.
  if (!endsOperand(source, index - 1) && !/^(return|void|>)$/.test(previous.text)) return false;
  if (next.kind === NAME) return !CONTINUERS.test(next.text);
  return (
    next.kind === STRING || next.kind === NUMBER || (next.kind === PUNCTUATOR && /^(\+\+|--|!|@)$/.test(next.text))
  );
}

/** The statements of a file or a block, without their semicolons. */
export function statementsOf(source: Source, { start, end }: Span): Span[] {
  const statements: Span[] = [];
  let from = start;
  let jsxDepth = 0;
  let endsWithBlock: boolean | undefined;
  const close = (at: number, resume: number): void => {
    if (at > from) statements.push({ start: from, end: at });
    [from, endsWithBlock] = [resume, undefined];
  };
  for (let index = start; index < end; index = source.after(index)) {
    const { kind, text } = source.at(index);
    if (jsxDepth === 0 && index > from) {
      const afterBlock =
        endsWithBlock && source.at(index - 1).text === '}' && !CONTINUERS.test(text) && /^[\w$([]/.test(text);
      if (afterBlock || breaksAt(source, index)) close(index, index);
    }
    if (!/^(export|default|async|declare|abstract)$/.test(text)) endsWithBlock ??= BLOCK_STARTERS.test(text);
    if (kind === JSX_MARK) jsxDepth += depthChange(source, index);
    else if (text === ';' && kind !== JSX_TEXT && source.at(index + 1).text !== 'else') close(index, index + 1);
  }
  close(end, end);
  return statements;
}

/** How many JSX elements a tag's mark opens. */
function depthChange(source: Source, mark: number): number {
  const { text } = source.at(mark);
  if (text === '<') return 1;
  return text === '/>' || (text === '>' && isClosingTag(source, mark)) ? -1 : 0;
}

function isClosingTag(source: Source, end: number): boolean {
  let index = end - 1;
  while (index > 0 && source.at(index).kind !== JSX_MARK) index = Math.min(index, source.at(index).partner) - 1;
  return source.at(index).text === '</';
}
