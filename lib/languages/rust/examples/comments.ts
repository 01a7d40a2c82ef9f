import type { Span } from '../../tests.ts';

/** A line of documentation. Its span takes in its `///`, and its text does not. */
export interface DocLine extends Span {
  readonly text: string;
  /** What stands before its text. */
  readonly mark: string;
}

const COMMENT = /\/\/[^\n]*|\/\*/g;

function blockLines(text: string, { start, end }: Span): DocLine[] {
  const lines = [...text.slice(start, end).matchAll(/(?<=^|\n)[^\n]*/g)];
  const hasStars = lines.slice(1).every(([line]) => /^\s*(\*|$)/.test(line));
  return lines.map(({ 0: line, index }) => {
    const mark = (hasStars && index > 0 && /^\s*\*/.exec(line)?.[0]) || '';
    return { text: line.slice(mark.length), mark, start: start + index, end: start + index + line.length };
  });
}

function endOfBlock(text: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start + 2;
  for (let depth = 1, mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return text.length;
}

/** The documentation in a stretch with no token in it: that of what follows, or with `isInner` of what is around. */
export function docLinesIn(text: string, gap: Span, isInner: boolean): DocLine[] {
  const [lines, own, comments] = [[] as DocLine[], text.slice(gap.start, gap.end), new RegExp(COMMENT)];
  const isWanted = isInner ? /^\/[/*]!/ : /^\/\/\/(?!\/)|^\/\*\*(?![*/])/;
  for (let found = comments.exec(own); found; found = comments.exec(own)) {
    const { 0: comment, index } = found;
    if (comment === '/*') comments.lastIndex = endOfBlock(own, index);
    const [start, end] = [gap.start + index, gap.start + comments.lastIndex];
    if (!isWanted.test(own.slice(index, index + 4))) continue;
    if (comment === '/*') lines.push(...blockLines(text, { start: start + 3, end: end - 2 }));
    else lines.push({ text: comment.slice(3), mark: comment.slice(0, 3), start, end });
  }
  return lines;
}
