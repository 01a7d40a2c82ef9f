import { countBefore } from './collections.ts';

/** A text with each kind of line end as a line feed, for a parser that knows no other. Line numbers are an editor's. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Source code as its parser gets it. In some languages a carriage return alone ends no line. */
export function withSourceLineEnds(text: string, keepsBareReturns: boolean | undefined): string {
  return keepsBareReturns ? text.replaceAll('\r\n', '\n') : withLineFeeds(text);
}

/** Gives the line, counted from 1, on which an offset of a text lies. */
export function lineFinder(text: string): (offset: number) => number {
  const ends: number[] = [];
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) ends.push(at);
  return (offset) => countBefore(ends, (end) => end < offset) + 1;
}
