import { MAX_DEPTH, type Source, type Span, split } from '../../../syntax/source.ts';
import { LINE_END, STRING } from '../../../syntax/tokens.ts';

/** A simple statement, or one branch of a compound one: its header without the colon, and its block. */
export interface Clause {
  readonly header: Span;
  readonly body: Statement[] | undefined;
}

export interface Statement {
  /** Without their `@`. */
  readonly decorators: readonly Span[];
  readonly clauses: [Clause, ...Clause[]];
}

const OPENS_BLOCK = /^(if|elif|else|for|while|try|except|finally|with|def|class|async)$/;
const CONTINUES = /^(elif|else|except|finally)$/;

/** The colon that ends a header, or -1 if the line is a simple statement. */
function headerColon(source: Source, { start, end }: Span, inMatch: boolean): number {
  if (!inMatch && !OPENS_BLOCK.test(source.at(start).text)) return source.at(end - 1).text === ':' ? end - 1 : -1;
  let lambdas = 0;
  for (let index = start; index < end; index = source.after(index)) {
    const { text } = source.at(index);
    if (text === 'lambda') lambdas++;
    else if (text === ':' && lambdas-- === 0) return index;
  }
  return -1;
}

/** A docstring is a comment, and formatters indent it afresh. */
function simpleStatements(source: Source, span: Span): Statement[] {
  return split(source, span, (token) => token.text === ';')
    .filter(({ start, end }) => end - start > 1 || source.at(start).kind !== STRING)
    .map((header) => ({ decorators: [], clauses: [{ header, body: undefined }] }));
}

interface OpenBlock {
  /** The column of its header. */
  readonly column: number;
  readonly statements: Statement[];
  readonly isMatch: boolean;
}

/** The statements of a file as a tree, or why there is none. */
export function readStatements(source: Source): Statement[] | string {
  const file: Statement[] = [];
  const open: OpenBlock[] = [{ column: -1, statements: file, isMatch: false }];
  let decorators: Span[] = [];
  for (const line of split(source, { start: 0, end: source.length }, (token) => token.kind === LINE_END)) {
    const first = source.at(line.start);
    const column = first.offset - source.text.lastIndexOf('\n', first.offset) - 1;
    while ((open.at(-1) as OpenBlock).column >= column) open.pop();
    const { statements, isMatch } = open.at(-1) as OpenBlock;
    if (first.text === '@') {
      decorators.push({ start: line.start + 1, end: line.end });
      continue;
    }
    const colon = headerColon(source, line, isMatch);
    if (colon === -1) {
      if (decorators.length > 0) return `line ${first.line}: a decorator stands before no function or class`;
      for (const statement of simpleStatements(source, line)) statements.push(statement);
      continue;
    }
    const body = simpleStatements(source, { start: colon + 1, end: line.end });
    const clause = { header: { start: line.start, end: colon }, body };
    const previous = statements.at(-1);
    if (previous && CONTINUES.test(first.text)) previous.clauses.push(clause);
    else statements.push({ decorators, clauses: [clause] });
    decorators = [];
    if (open.push({ column, statements: body, isMatch: first.text === 'match' }) > MAX_DEPTH)
      return `line ${first.line}: nested more than ${MAX_DEPTH} deep`;
  }
  return file;
}

/** The keyword of a `def` or a `class`, with the index of its name. */
export function definitionOf(source: Source, { clauses }: Statement): { keyword: string; name: number } | undefined {
  const { start } = clauses[0].header;
  const index = source.at(start).text === 'async' ? start + 1 : start;
  const keyword = source.at(index).text;
  return clauses[0].body && (keyword === 'def' || keyword === 'class') ? { keyword, name: index + 1 } : undefined;
}

export function childrenOf({ clauses }: Statement): Statement[] {
  return clauses.flatMap((clause) => clause.body ?? []);
}

export function spanOf(statement: Statement): Span {
  const last = statement.clauses.at(-1) as Clause;
  const lastChild = last.body?.at(-1);
  return {
    start: (statement.decorators[0] ?? statement.clauses[0].header).start,
    end: lastChild ? spanOf(lastChild).end : last.header.end,
  };
}
