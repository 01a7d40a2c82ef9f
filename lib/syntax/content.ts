import { digest } from '../base/digest.ts';
import type { Content, Outline } from './outline.ts';

// A dialect turns code into words: its tokens as they stand whichever formatter last ran.

const STRING_MARK = '"';
/** A relative path, a path to a file from the project, or a dotted name in a Python module. */
const POINTER = /^"(\.\.?\/|([\w.-]+\/)+[\w.-]+\.\w+$|[a-z_]\w*(\.\w+)+$)/;
const PATH_LIKE = /^"[\p{L}\p{N}_@.*/-]{1,200}$/u;
const FILE_NAME = /[^/.]\.[a-z]\w*$/i;

/** The word for a string, which no name or operator can be taken for. */
export function stringWord(value: string): string {
  return STRING_MARK + value;
}

/** `'a.json'`, `load('a')`, and the pieces of `join(here, 'fixtures', 'a.json')` or `here / "data" / "a.json"` put together. */
function pathsIn(words: readonly string[]): string[] {
  const paths = new Set<string>();
  let joined = '';
  for (const [index, word] of words.entries()) {
    if (!PATH_LIKE.test(word)) continue;
    const path = word.slice(1);
    const before = words[index - 1] ?? '';
    const continues = /^[,/]$/.test(before) && PATH_LIKE.test(words[index - 2] ?? '') && joined.length < 200;
    joined = continues ? `${joined}/${path}` : path;
    if (FILE_NAME.test(path)) paths.add(path).add(joined);
    else if (path.lastIndexOf('/') > 0 || (/^[(,/]$/.test(before) && path[0] !== '/')) paths.add(path);
  }
  return [...paths];
}

export function unlessEmpty<T>(items: Iterable<T>): T[] | undefined {
  const list = [...items];
  return list.length > 0 ? list : undefined;
}

export function digestOfWords(words: readonly string[]): string {
  return digest(JSON.stringify(words));
}

export function contentOfWords(words: readonly string[]): Pick<Content, 'digest' | 'paths' | 'pointers'> {
  return {
    digest: digestOfWords(words.map((word) => (POINTER.test(word) ? stringWord('./') : word))),
    pointers: unlessEmpty(words.filter((word) => POINTER.test(word)).map((word) => word.slice(1))),
    paths: unlessEmpty(pathsIn(words)),
  };
}

/** A file whose structure is not understood is guarded as text. */
export function unreadableOutline(text: string, problem: string): Outline {
  return { units: [], digest: digest(text.replaceAll('\r\n', '\n').trimEnd()), problem };
}
