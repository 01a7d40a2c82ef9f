/** A text with each kind of line end as a line feed, for a parser that knows no other. Line numbers are an editor's. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
