/** A text with each kind of line end as a line feed, for a parser that knows no other. Line numbers are an editor's. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Gives the line of an offset, in time linear overall while offsets do not decrease. */
export function lineFinder(text: string): (offset: number) => number {
  let [line, lineStart, nextBreak] = [1, 0, text.indexOf('\n')];
  return (offset) => {
    if (offset < lineStart) [line, lineStart, nextBreak] = [1, 0, text.indexOf('\n')];
    while (nextBreak !== -1 && nextBreak < offset) {
      line++;
      lineStart = nextBreak + 1;
      nextBreak = text.indexOf('\n', lineStart);
    }
    return line;
  };
}
