import { type Mutation, type MutationKind, type NumberOf, OTHER_OPERATORS, type Splice } from './mutation.ts';
import { child, findAll, type SyntaxNode, type SyntaxTree } from './tree.ts';
import { around, insertion, splicesIn, type Visitor, type Wrap } from './weave.ts';

// Switches for a compiled language in which an expression can choose between two values. Each is made of insertions
// alone, and each of those stands between comments, so that one which the compiler refuses can be cut out again.

const piece = (number: number, code: string): string => ` /*<${number}*/${code}/*>*/ `;
const PIECE = /\/\*<(\d+)\*\/.*?\/\*>\*\//g;

export const withoutSwitches = (text: string, numbers: ReadonlySet<number>): string =>
  text.replace(PIECE, (whole, number) => (numbers.has(Number(number)) ? '' : whole));

/** Where a compiler found an error. Both count from 1. */
export interface Spot {
  readonly line: number;
  readonly column?: number | undefined;
}

/** An error may show some lines below its cause, as where a variable is used that a switch left unset. */
const NEAR_LINES = 30;

/** The mutants that may have caused an error: the one that it lies in, or else those of its line, near it, or of its file. */
export function switchesAt(text: string, { line, column = 0 }: Spot): number[] {
  const lines = text.split('\n');
  const piecesOf = (some: readonly string[]) => some.flatMap((each) => [...each.matchAll(PIECE)]);
  const own = piecesOf(lines.slice(line - 1, line));
  const found = [
    own.filter(({ index, 0: whole }) => index < column && column <= index + whole.length),
    own,
    piecesOf(lines.slice(Math.max(0, line - NEAR_LINES), line)),
  ].find(({ length }) => length > 0);
  return [...new Set((found ?? piecesOf(lines)).map(([, number]) => Number(number)))];
}

/** How one language is rewritten. */
export interface Switching {
  /** What is left as it is, with all below it. */
  readonly skips: Visitor<boolean>;
  /** Each puts a statement into a block, takes one out by putting `;` for it, or replaces a value. */
  readonly faultsOf: Visitor<readonly Mutation[]>;
  /** What goes around a node besides, outside its switches. */
  readonly wrapsOf: Visitor<readonly Wrap[]>;
  /** The expression that is true while a mutant is on. */
  ask(number: number, above: readonly SyntaxNode[]): string;
  /** What stands before and after a value, so that another takes its place if `asked` is true. */
  choice(asked: string, other: string): readonly [before: string, after: string];
}

export function switchSplices(tree: SyntaxTree, numberOf: NumberOf, language: Switching): Splice[] {
  return splicesIn(tree, language.skips, (node, above) => [
    ...language.wrapsOf(node, above),
    ...language.faultsOf(node, above).flatMap((fault): Wrap[] => {
      const number = numberOf(fault);
      if (number === undefined) return [];
      const asked = language.ask(number, above);
      if (fault.start === fault.end) {
        const added = [insertion(fault.start, piece(number, `; if (${asked}) { ${fault.put} }`))];
        return [fault.kind === 'function' ? { open: added } : { open: [], close: added }];
      }
      const [before, after] = fault.put === ';' ? [`if (!${asked}) {`, '}'] : language.choice(asked, fault.put);
      return [around(node, piece(number, before), piece(number, after))];
    }),
  ]);
}

export const replacing = ({ start, end }: SyntaxNode, kind: MutationKind, put: string): Mutation => ({
  kind,
  start,
  end,
  put,
});

/** Leaves a function at once. */
export const emptying = ({ text }: SyntaxTree, body: SyntaxNode, exit: string): Mutation => ({
  kind: 'function',
  start: body.start + 1,
  end: body.start + 1,
  put: exit,
  gist: [text.slice(body.start, body.end), `{ ${exit} }`],
});

/** Leaves a loop after its first turn. */
export const cuttingShort = (body: SyntaxNode): Mutation => ({
  kind: 'condition',
  start: body.end - 1,
  end: body.end - 1,
  put: 'break;',
  gist: ['}', 'break; }'],
});

/** Copies of copies would make a file many times its size. */
const MAX_COPY_LENGTH = 300;

/** The code of a node on one line. Nothing, if it is long or has a string of several lines. */
function copyOf({ text }: SyntaxTree, node: SyntaxNode | undefined): string | undefined {
  if (!node || node.end - node.start > MAX_COPY_LENGTH) return undefined;
  const leaves = findAll(node, ({ children }) => children.length === 0);
  if (leaves.some(({ value }) => value.includes('\n'))) return undefined;
  const gapBefore = ({ start }: SyntaxNode, at: number): string => text.slice(leaves[at - 1]?.end ?? start, start);
  return leaves.map((leaf, at) => gapBefore(leaf, at).replace(/^[\s\S]*[\n/][\s\S]*$/, ' ') + leaf.value).join('');
}

const OTHER_JOINS: typeof OTHER_OPERATORS = { '&&': [['||', 'operator']], '||': [['&&', 'operator']] };

/** The faults of an operator, in grammars that name their nodes as C's does. */
export function operatorFaults(tree: SyntaxTree, node: SyntaxNode): Mutation[] {
  const [first, second] = node.children;
  if (node.type === 'unary_expression' && first?.value === '!') {
    const operand = copyOf(tree, second);
    return operand ? [{ ...replacing(node, 'operator', operand), gist: ['!', ''] }] : [];
  }
  const sign = node.type === 'binary_expression' ? (child(node, 'operator')?.value ?? '') : '';
  const others = OTHER_OPERATORS[sign] ?? OTHER_JOINS[sign] ?? [];
  const [left, right] = others.length > 0 ? [copyOf(tree, first), copyOf(tree, node.children.at(-1))] : [];
  return left && right
    ? others.map(([put, kind]) => ({ ...replacing(node, kind, `(${left}) ${put} (${right})`), gist: [sign, put] }))
    : [];
}
