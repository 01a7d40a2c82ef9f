import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Language, type TreeCursor, Parser as TreeSitter } from 'web-tree-sitter';
import { once } from '../../../lib/base/collections.ts';
import { MAX_DEPTH, type Parser, type SyntaxNode } from '../../../lib/syntax/tree.ts';
import { BUNDLE } from '../build-info.ts';
import { firstErrorLine, loadUnoptimised, parseBounded } from './bounded.ts';

const GRAMMARS = join(BUNDLE, 'grammars');
/** A grammar shows the escapes in these as children, and leaves the text between them out of the tree. */
const WHOLE = /string_(content|literal)$/;

const start = once(() =>
  TreeSitter.init({ wasmBinary: readFileSync(join(GRAMMARS, 'web-tree-sitter.wasm')) } as never),
);

function convert(cursor: TreeCursor, text: string, comments: SyntaxNode[], depth: number): SyntaxNode {
  if (depth > MAX_DEPTH) throw new RangeError('too deep');
  const [type, field] = [cursor.nodeIsNamed ? cursor.nodeType : 'token', cursor.currentFieldName ?? ''];
  const { startIndex: start, endIndex: end } = cursor;
  const children: SyntaxNode[] = [];
  if (type === 'token' || WHOLE.test(type) || !cursor.gotoFirstChild())
    return { type, field, value: text.slice(start, end), start, end, children };
  let covered = start;
  // Text that the grammar gives no node is kept too, so that a tree leaves out nothing but layout.
  const keepUpTo = (offset: number): void => {
    const value = offset > covered ? text.slice(covered, offset) : '';
    if (/[^\s\\]/.test(value))
      children.push({ type: 'token', field: '', value, start: covered, end: offset, children: [] });
  };
  do {
    const next = convert(cursor, text, comments, depth + 1);
    keepUpTo(next.start);
    covered = Math.max(next.end, comments.at(-1)?.end ?? 0);
    if (next.type === 'comment') comments.push(next);
    else if (next.type !== 'line_continuation') children.push(next);
  } while (cursor.gotoNextSibling());
  keepUpTo(end);
  cursor.gotoParent();
  // The grammar counts the comments that follow a block as part of it.
  return { type, field, value: '', start, end: depth === 0 ? end : (children.at(-1)?.end ?? start), children };
}

/** A parser from one of the bundle's tree-sitter grammars. Each keyword and sign is a node of the type `token`. */
export async function loadGrammar(name: string): Promise<Parser> {
  await start();
  const parser = new TreeSitter().setLanguage(
    await loadUnoptimised(() => Language.load(readFileSync(join(GRAMMARS, `tree-sitter-${name}.wasm`)))),
  );
  return (text) => {
    const tree = parseBounded(parser, text);
    if (!tree) return { problem: 'the parser gave up on it' };
    const cursor = tree.walk();
    try {
      const comments: SyntaxNode[] = [];
      const root = convert(cursor, text, comments, 0);
      if (tree.rootNode.hasError) return { problem: `line ${firstErrorLine(tree.rootNode)}: it does not parse` };
      return { text, root, comments };
    } catch (error) {
      if (error instanceof RangeError) return { problem: 'it is nested more than 200 deep' };
      throw error;
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}
