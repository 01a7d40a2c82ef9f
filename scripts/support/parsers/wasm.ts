import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Language, Parser as TreeSitter } from 'web-tree-sitter';
import { once } from '../../../lib/base/collections.ts';
import { MAX_DEPTH, type Parser, type SyntaxNode } from '../../../lib/syntax/tree.ts';
import { BUNDLE } from '../build-info.ts';
import { firstErrorLine, loadUnoptimised, parseBounded } from './bounded.ts';
import { type Cursor, cursorOver, type Runtime } from './cursor.ts';

const GRAMMARS = join(BUNDLE, 'grammars');
/** A grammar shows the escapes in these as children, and leaves the text between them out of the tree. */
const WHOLE = /string_(content|literal)$/;

const COMMENT = /^((line|block)_)?comment$/;

const startRuntime = once(async () => {
  const runtime = { wasmBinary: readFileSync(join(GRAMMARS, 'web-tree-sitter.wasm')) };
  // Optimising the runtime takes longer than a hook's parsing does, and the exit would wait for it.
  await loadUnoptimised(() => TreeSitter.init(runtime as never));
  return runtime as unknown as Runtime;
});

/** A grammar's names, by their numbers. */
interface Names {
  readonly types: readonly string[];
  readonly isLeaf: readonly boolean[];
  readonly fields: readonly (string | null)[];
}

function convert(cursor: Cursor, { types, isLeaf, fields }: Names, text: string, comments: SyntaxNode[]): SyntaxNode {
  /** Text that the grammar gives no node is kept too, so that a tree leaves out nothing but layout. */
  function keep(start: number, end: number, children: SyntaxNode[]): void {
    const value = text.slice(start, end);
    if (value !== ' ' && /[^\s\\]/.test(value))
      children.push({ type: 'token', field: '', value, start, end, children: [] });
  }

  let commentsEnd = 0;
  function read(depth: number): SyntaxNode {
    if (depth > MAX_DEPTH) throw new RangeError('too deep');
    const id = cursor.typeId();
    const type = types[id] ?? 'ERROR';
    const field = fields[cursor.fieldId()] ?? '';
    const start = cursor.start();
    const end = cursor.end();
    const children: SyntaxNode[] = [];
    if (isLeaf[id] || !cursor.toFirstChild())
      return { type, field, value: text.slice(start, end), start, end, children };
    let covered = start;
    do {
      const next = read(depth + 1);
      if (next.start > covered) keep(covered, next.start, children);
      covered = Math.max(next.end, commentsEnd);
      if (COMMENT.test(next.type)) {
        comments.push(next);
        commentsEnd = next.end;
      } else if (next.type !== 'line_continuation') children.push(next);
    } while (cursor.toNextSibling());
    if (end > covered) keep(covered, end, children);
    cursor.toParent();
    // The grammar counts the comments that follow a block as part of it.
    return { type, field, value: '', start, end: depth === 0 ? end : (children.at(-1)?.end ?? start), children };
  }

  try {
    return read(0);
  } finally {
    cursor.delete();
  }
}

/** A parser from one of the bundle's tree-sitter grammars. Each keyword and sign is a node of the type `token`. */
export async function loadGrammar(name: string): Promise<Parser> {
  const runtime = await startRuntime();
  const language = await loadUnoptimised(() => Language.load(readFileSync(join(GRAMMARS, `tree-sitter-${name}.wasm`))));
  const parser = new TreeSitter().setLanguage(language);
  const types = language.types.map((type, id) => (language.nodeTypeIsNamed(id) ? type : 'token'));
  const names = { types, isLeaf: types.map((type) => type === 'token' || WHOLE.test(type)), fields: language.fields };
  return (text) => {
    const tree = parseBounded(parser, text);
    if (!tree) return { problem: 'the parser gave up on it' };
    try {
      const comments: SyntaxNode[] = [];
      const root = convert(cursorOver(runtime, tree), names, text, comments);
      if (tree.rootNode.hasError) return { problem: `line ${firstErrorLine(tree.rootNode)}: it does not parse` };
      return { text, root, comments };
    } catch (error) {
      if (error instanceof RangeError) return { problem: 'it is nested more than 200 deep' };
      throw error;
    } finally {
      tree.delete();
    }
  };
}
