import { tokenize } from '../../../lib/languages/go/imports/lexer.ts';
import { textOf } from '../../../lib/syntax/tokens.ts';
import { type Parser, rewrite, type SyntaxNode } from '../../../lib/syntax/tree.ts';
import { loadGrammar } from './wasm.ts';

/** A call of `new`, unless what follows starts a type and is no value such as `[]int{1}`. */
const NEW =
  /\bnew(?=\(((map)?\[\w*\](?!struct|interface|func)[\w.*]+[({]|(?![\s*(]*(\[|<-|(map|chan|func|struct|interface)\b))))/g;
/** A call of a function that is named `make`, and is given what can be no type. */
const MAKE = /\bmake(?=\((?!chan\b|func\b)([\d"'`&!-]|[\w.]+\s*[-+*/%(]))/g;
const MAX_BREAKS = 100;

/** Where each `var (…)` and `const (…)` closes, if not at the start of a line. */
function groupEnds(text: string): number[] {
  const tokens = tokenize(text);
  const open: boolean[] = [];
  const ends: number[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const [word, start] = [textOf(tokens, index), tokens.starts[index] as number];
    if (word === '(') open.push(/^(var|const)$/.test(textOf(tokens, index - 1)));
    else if (word === ')' && open.pop() && text[start - 1] !== '\n') ends.push(start);
  }
  return ends.slice(0, MAX_BREAKS);
}

/**
 * The grammar refuses some valid Go, so it is shown other text. An ordinary name stands for `new`, which takes any
 * expression since Go 1.26, and for a `make` of the project's own. A line break ends the file, and if need be the last
 * item of a group, as in `var (a = 1)`.
 */
export async function loadGo(): Promise<Parser> {
  const parse = await loadGrammar('go');

  function attempt(text: string, breaks: readonly number[]): ReturnType<Parser> {
    const named = text.replace(NEW, 'NEW').replace(MAKE, 'MAKE');
    const shown = [0, ...breaks].map((from, index) => named.slice(from, breaks[index])).join('\n');
    const tree = parse(shown, '.go');
    if ('problem' in tree || shown === text) return tree;
    const inText = (offset: number): number => offset - breaks.filter((at, index) => at + index < offset).length;
    const restore = (node: SyntaxNode): SyntaxNode => {
      const [start, end] = [inText(node.start), inText(node.end)];
      return { ...node, start, end, value: node.value && text.slice(start, end) };
    };
    return { text, root: rewrite(tree.root, restore) as SyntaxNode, comments: tree.comments.map(restore) };
  }

  return (text) => {
    const last = text.endsWith('\n') ? [] : [text.length];
    const tree = attempt(text, last);
    const ends = 'problem' in tree ? groupEnds(text) : [];
    const mended = ends.length > 0 ? attempt(text, [...ends, ...last]) : tree;
    return 'problem' in mended ? tree : mended;
  };
}
