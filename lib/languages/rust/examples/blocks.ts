import type { Span } from '../../tests.ts';
import type { DocLine } from './comments.ts';

/** A block of code that rustdoc runs, or requires not to compile. */
export interface Block extends Span {
  /** As the compiler gets it, hidden lines included. */
  readonly code: string;
  /** The words of its fence that have a say in its verdict, such as `should_panic`. */
  readonly flags: readonly string[];
  /** It as a fenced block, with no marks and no margin. */
  readonly lines: readonly string[];
  /** What stands before its first line. */
  readonly mark: string;
}

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const OF_RUST = /^(rust|should_panic|no_run|ignore(-.+)?|compile_fail|test_harness|standalone_crate)$/;
const NEUTRAL = /^(edition\d+|E\d{4})$/;
const LIST_ITEM = /^\s*([-*+]|\d+[.)]|\[\^.*\]:)\s/;
const CODE_MARGIN = 4;
const LONG_FENCE = '~'.repeat(12);

/** Nothing, for another language and for code that is not run. */
function flagsOf(info: string): string[] | undefined {
  const words = (info.replace(/\{.*?\}|\(.*?\)/g, ' ').match(/[^\s,]+/g) ?? []).filter((word) => !NEUTRAL.test(word));
  const isRust = words.length === 0 || words.includes('rust') || OF_RUST.test(words[0] as string);
  if (!isRust || words.some((word) => /^(ignore|custom)$/.test(word))) return undefined;
  if (words.includes('no_run') && !words.includes('compile_fail')) return undefined;
  return words.filter((word) => OF_RUST.test(word) && !/^(rust|standalone_crate)$/.test(word)).sort();
}

const marginOf = (line: string): number => line.search(/\S/);
const shown = (line: string): string => line.replace(/^(\s*)#(?=#)|^\s*#(?:[ \t]|$)/, '$1');

/** The blocks in the Markdown of one item. Those in a quotation, and indented ones in a list, are not found. */
export function blocksIn(doc: readonly DocLine[]): Block[] {
  const margin = doc.reduce((least, { text }) => (text.trim() ? Math.min(least, marginOf(text)) : least), Infinity);
  const [lines, blocks] = [doc.map(({ text }) => text.slice(margin)), [] as Block[]];
  function add(first: number, last: number, body: readonly string[], indent: number, info: string): void {
    const [{ start, mark }, { end }] = [doc[first] as DocLine, doc[last] as DocLine];
    const unindented = (line: string): string => line.slice(line.trim() ? Math.min(indent, marginOf(line)) : indent);
    const [own, flags] = [body.map(unindented), flagsOf(info)];
    const fenced = [LONG_FENCE + info, ...own, LONG_FENCE];
    if (flags) blocks.push({ start, end, mark, flags, code: own.map(shown).join('\n'), lines: fenced });
  }
  let [isInList, isInParagraph] = [false, false];
  for (let at = 0; at < lines.length; at++) {
    const [line, first] = [lines[at] as string, at];
    const [, fence, info = ''] = FENCE.exec(line) ?? [];
    const isIndented = marginOf(line) >= CODE_MARGIN && !isInList;
    if (marginOf(line) === 0 && (!isInParagraph || fence)) isInList = false;
    if (isIndented && !isInParagraph) {
      for (let next = at; next < lines.length && !/^ {0,3}\S/.test(lines[next] as string); next++)
        if (lines[next]?.trim()) at = next;
      add(first, at, lines.slice(first, at + 1), CODE_MARGIN, '');
    } else if (fence && !isIndented) {
      const closing = new RegExp(String.raw`^\s*${fence}+\s*$`);
      for (at++; at < lines.length && !closing.test(lines[at] as string); ) at++;
      add(first, Math.min(at, lines.length - 1), lines.slice(first + 1, at), marginOf(line), info);
      isInParagraph = false;
    } else {
      isInList ||= LIST_ITEM.test(line);
      isInParagraph = line.trim() !== '' && !/^#+ /.test(line);
    }
  }
  return blocks;
}
