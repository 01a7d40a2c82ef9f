import { type Parser, rewrite, type SyntaxNode } from '../../../lib/syntax/tree.ts';
import { loadGrammar } from './wasm.ts';

/** A call of `new`, unless what follows can only start a type. */
const NEW = /\bnew(?=\((?![\s*(]*(\[|<-|(map|chan|func|struct|interface)\b)))/g;

/** Go 1.26 lets `new` take any expression, and the grammar only a type. So it is shown an ordinary name in that place. */
export async function loadGo(): Promise<Parser> {
  const parse = await loadGrammar('go');
  return (text, extension) => {
    const shown = text.replace(NEW, 'NEW');
    // The grammar wants the last statement ended.
    const tree = parse(shown.endsWith('\n') ? shown : `${shown}\n`, extension);
    if ('problem' in tree || tree.text === text) return tree;
    const restore = (node: SyntaxNode): SyntaxNode =>
      node.value.includes('NEW') ? { ...node, value: text.slice(node.start, node.end) } : node;
    return { text, root: rewrite(tree.root, restore) as SyntaxNode, comments: tree.comments.map(restore) };
  };
}
