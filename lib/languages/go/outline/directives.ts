import type { SyntaxNode, SyntaxTree } from '../../../syntax/tree.ts';

// The comments that the toolchain reads.

const OUTPUT = /^\/[/*]\s*(unordered )?output:/i;

function between(comments: readonly SyntaxNode[], start: number, end: number): SyntaxNode[] {
  return comments.filter((comment) => comment.start >= start && comment.end <= end);
}

/** gofmt adds a `//go:build` line beside an old `// +build` one, and parentheses around `a && b`. */
export function buildConstraint({ root, comments }: SyntaxTree): string {
  const preamble = between(comments, 0, root.children[0]?.start ?? 0);
  const linesOf = (pattern: RegExp): string[] =>
    preamble.flatMap(({ value }) => pattern.exec(value)?.[1]?.trim() ?? []);
  const old = linesOf(/^\/\/ *\+build (.*)/).map((line) => line.replace(/ +/g, '||').replaceAll(',', '&&'));
  const constraint = linesOf(/^\/\/go:build\s(.*)/)[0] ?? (old.length > 1 ? `(${old.join(')&&(')})` : old.join());
  return constraint.replace(/\s/g, '').replace(/(?<!!)\(([^()|]*)\)/g, '$1');
}

/** The patterns of the `//go:embed` lines between two offsets. */
export function embeddedFiles(embeds: readonly SyntaxNode[], start: number, end: number): string[] {
  return between(embeds, start, end).flatMap(({ value }) => value.match(/[^\s"`]+/g)?.slice(1) ?? []);
}

/** An example's assertion: its last group of comments, if that starts with `Output:`. Without one it is not run. */
export function expectedOutput({ comments, text }: SyntaxTree, example: SyntaxNode): SyntaxNode[] {
  const inside = between(comments, example.start, example.end);
  const followsCode = ({ start }: SyntaxNode): boolean =>
    text.slice(text.lastIndexOf('\n', start), start).trim() !== '';
  const last = inside.findLastIndex((comment, at) => {
    const before = inside[at - 1];
    return !before || followsCode(before) || !/^[ \t]*\n?[ \t]*$/.test(text.slice(before.end, comment.start));
  });
  const group = inside.slice(Math.max(last, 0));
  const first = group.findIndex(({ value }) => value.trim() !== '//');
  return OUTPUT.test(group[first]?.value ?? '') ? group.slice(first) : [];
}
