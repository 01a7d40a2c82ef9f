import { LINE_END } from '../../../syntax/tokens.ts';
import { type SyntaxNode, type SyntaxTree, visit } from '../../../syntax/tree.ts';
import { tokenize } from '../imports/lexer.ts';

const HOLDS_LINES = /^(module|block|decorated_definition)$/;
const BRANCH = /^(elif|else|except|finally)_clause$/;

/** The grammar accepts indentation and line breaks that Python refuses. Gives the offset of the first. */
export function misplacedAt({ root, text }: SyntaxTree): number | undefined {
  const indents = new Map<SyntaxNode | undefined, string | undefined>([[root, '']]);
  let [end, depth, statementStart] = [0, 0, 0];
  let found: number | undefined;
  /** The white space before a node that starts a line. */
  const indentOf = ({ start }: SyntaxNode): string | undefined => {
    const gap = text.slice(end, start).replace(/#[^\n]*|\\\n|\ufeff/g, '');
    return end === 0 || gap.includes('\n') ? gap.split(/[\n\f]/).at(-1) : undefined;
  };
  visit(root, (node, parent) => {
    if (!parent) return true;
    if (HOLDS_LINES.test(parent.type) || BRANCH.test(node.type)) {
      const indent = indentOf(node);
      if (!indents.has(parent)) indents.set(parent, indent);
      if (indent !== undefined && indent !== indents.get(parent)) found ??= node.start;
      indents.set(node, indent);
      statementStart = node.start;
    }
    if (node.children.length > 0 && node.type !== 'string') return true;
    const isBroken = depth === 0 && node.start > end && node.start !== statementStart && indentOf(node) !== undefined;
    if (isBroken || node.type === 'block') found ??= node.start;
    if (node.type === 'token') depth += Number('([{'.includes(node.value)) - Number(')]}'.includes(node.value));
    end = node.end;
    return false;
  });
  return found;
}

/** Inside brackets, the grammar refuses a line that stands left of its statement. This puts each statement on one line. */
export function joinLines(text: string): string {
  const { kinds, starts, ends, length, problem } = tokenize(text);
  if (problem) return text;
  let joined = '';
  for (let index = 0; index < length; index++) {
    const gap = text.slice(ends[index - 1] ?? 0, starts[index]);
    joined += index === 0 || kinds[index - 1] === LINE_END ? gap : ' '.repeat(gap.length);
    joined += text.slice(starts[index], ends[index]);
  }
  return joined;
}
