import { digest } from '../base/digest.ts';
import type { Content, Outline } from './outline.ts';
import { digestOf, type SyntaxNode } from './tree.ts';

/** A relative path, a path to a file from the project, or a dotted name in a Python module. */
const POINTER = /^(\.\.?\/|([\w.-]+\/)+[\w.-]+\.\w+$|[a-z_]\w*(\.\w+)+$)/;
const PATH_LIKE = /^[\p{L}\p{N}_@.*/-]{1,200}$/u;
const FILE_NAME = /[^/.]\.[a-z]\w*$/i;

export function unlessEmpty<T>(items: Iterable<T>): T[] | undefined {
  const list = [...items];
  return list.length > 0 ? list : undefined;
}

/** How a language's nodes are read for their content. */
export interface Spelling {
  /** The value of a node that is a string with nothing filled in. */
  stringOf(node: SyntaxNode): string | undefined;
  /** Shown each node in the order of the text. A text stands for the node and all below it, as for a suite's body. */
  standIn?(node: SyntaxNode): string | undefined;
}

/**
 * What a node of a text says, from one pass. Its paths are `'a.json'`, `load('a')`, `['a', 'b']`, and the pieces of
 * `join(here, 'fixtures', 'a.json')` or `here / "data" / "a.json"` put together.
 */
export function contentOfNode(
  text: string,
  root: SyntaxNode,
  { stringOf, standIn }: Spelling,
): Pick<Content, 'digest' | 'paths' | 'pointers' | 'start' | 'end'> {
  const pointers: string[] = [];
  const paths = new Set<string>();
  let joined = '';
  let joinedEnd = -1;
  const digest = digestOf(root, (node) => {
    const other = standIn?.(node);
    const value = other === undefined ? stringOf(node) : undefined;
    if (value === undefined) return other;
    if (PATH_LIKE.test(value)) {
      let sign = lastBefore(text, node.start);
      // Parentheses that follow no callee are a formatter's to add.
      while (text[sign] === '(' && !followsValue(text, sign)) sign = lastBefore(text, sign);
      // A formatter may put a key in quotes, and the comma before one joins no path.
      const before = node.field === 'key' ? '' : text.charAt(sign);
      const isItem = /[(,/]/.test(before) || (before === '[' && !followsValue(text, sign));
      const continues = /[,/]/.test(before) && lastBefore(text, sign) + 1 === joinedEnd && joined.length < 200;
      [joined, joinedEnd] = [continues ? `${joined}/${value}` : value, node.end];
      if (FILE_NAME.test(value)) paths.add(value).add(joined);
      else if (value.lastIndexOf('/') > 0 || (isItem && value[0] !== '/')) paths.add(value);
    }
    if (!POINTER.test(value)) return undefined;
    pointers.push(value);
    return '"./';
  });
  return { digest, pointers: unlessEmpty(pointers), paths: unlessEmpty(paths), start: root.start, end: root.end };
}

/** The offset of the last character before another that is not white space. */
function lastBefore(text: string, offset: number): number {
  let at = offset - 1;
  while (at > 0 && text.charCodeAt(at) <= 32) at--;
  return at;
}

const followsValue = (text: string, offset: number): boolean => /[\w$)\]>]/.test(text.charAt(lastBefore(text, offset)));

/** A file whose structure is not understood is guarded as text. */
export function unreadableOutline(text: string, problem: string): Outline {
  return { units: [], digest: digest(text.replaceAll('\r\n', '\n').trimEnd()), problem };
}
