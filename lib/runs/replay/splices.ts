import { withLineFeeds } from '../../base/line-ends.ts';
import { testsOf } from '../../languages/languages.ts';
import type { Splice } from '../../languages/tests.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';

export const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;

/** The text in which the offsets of a file's outline count. */
export function outlinedText(snapshot: Snapshot, file: string): string {
  const text = readText(snapshot, file) ?? '';
  return testsOf(file).keepsBareReturns ? text.replaceAll('\r\n', '\n') : withLineFeeds(text);
}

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
