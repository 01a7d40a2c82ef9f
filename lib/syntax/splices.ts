import type { Splice } from './mutation.ts';

export const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;

/** A splice that lies within an earlier one is left out. */
export function spliced(text: string, splices: readonly Splice[]): string {
  let [result, position] = ['', 0];
  for (const { start, end, put } of splices.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start < position) continue;
    result += text.slice(position, start) + put;
    position = end;
  }
  return result + text.slice(position);
}

/** An import statement less one of its several names, in any of the languages' spellings. */
export function withoutName(statement: string, name: string): string {
  const item = String.raw`(?:type\s+)?(?:[\w$.]+(?:\s+as\s+|\s*:\s*))?(?<![\w$./'"-])${name.replaceAll('$', '\\$')}(?![\w$./'"-])`;
  const ways = [String.raw`${item}\s*,`, String.raw`,\s*${item}`, String.raw`(?<=[{(]\s*)${item}(?=\s*[})])`];
  const found = ways.map((way) => new RegExp(way)).find((way) => way.test(statement));
  return found ? statement.replace(found, '') : statement;
}
