import { append } from '../../../base/collections.ts';
import { lineFinder } from '../../../base/line-ends.ts';
import { NAME, type Tokens, textOf } from '../../../syntax/tokens.ts';
import { problemOf, type Scan } from '../../imports.ts';
import { tokenize } from './lexer.ts';

export type Mention = readonly [name: string, line: number];

/** Its `exports` are its top-level types. */
export interface JavaScan extends Scan {
  readonly package: string;
  /** Each imported name, static or not. One on demand ends in `.*`. */
  readonly imports: readonly Mention[];
  /** The first use of each name that may be a type from another file: `Order`, or `com.shop.Order` in full. */
  readonly uses: readonly Mention[];
}

const TYPE_KEYWORDS = new Set(['class', 'interface', 'enum', 'record']);
const TYPE_NAME = /^[\p{Lu}$_]/u;

/** Reads `a.b.c` or `a.b.*`. Returns its parts, and its last token. */
function dottedName(tokens: Tokens, start: number): [parts: string[], last: number] {
  const parts = [textOf(tokens, start)];
  let last = start;
  while (textOf(tokens, last + 1) === '.' && (tokens.kinds[last + 2] === NAME || textOf(tokens, last + 2) === '*')) {
    last += 2;
    parts.push(textOf(tokens, last));
  }
  return [parts, last];
}

function declaresType(tokens: Tokens, index: number, word: string): boolean {
  // `record` is a keyword only before a name and its components.
  return (
    TYPE_KEYWORDS.has(word) &&
    tokens.kinds[index + 1] === NAME &&
    (word !== 'record' || /^[(<]$/.test(textOf(tokens, index + 2)))
  );
}

/** A run of tokens. */
interface Span {
  readonly first: number;
  last: number;
}

export function scanJava(text: string): JavaScan {
  const tokens = tokenize(text);
  const lineAt = lineFinder(text);
  const imports: Mention[] = [];
  const uses = new Map<string, Span & { readonly line: number }>();
  const file: Span = { first: 0, last: tokens.length };
  const blocks: Span[] = [];
  /** The blocks in which each type that this file declares hides any other of its name. */
  const declared = new Map<string, Span[]>();
  let packageName = '';
  for (let index = 0; index < tokens.length; index++) {
    const word = textOf(tokens, index);
    if (word === '{') blocks.push({ first: index, last: tokens.length });
    const closed = word === '}' ? blocks.pop() : undefined;
    if (closed) closed.last = index;
    if (tokens.kinds[index] !== NAME) continue;
    if (declaresType(tokens, index, word)) {
      append(declared, textOf(tokens, ++index), blocks.at(-1) ?? file);
      continue;
    }
    const line = lineAt(tokens.starts[index] as number);
    const isHeader = word === 'package' || word === 'import';
    const isMember = textOf(tokens, index - 1) === '.' && textOf(tokens, index - 2) !== '.';
    if (isHeader) index += textOf(tokens, index + 1) === 'static' ? 2 : 1;
    const [parts, last] = dottedName(tokens, index);
    index = last;
    if (word === 'package') packageName = parts.join('.');
    else if (word === 'import') imports.push([parts.join('.'), line]);
    else if (!isMember) {
      const name = parts.slice(0, parts.findIndex((part) => TYPE_NAME.test(part)) + 1).join('.');
      if (name) uses.set(name, { first: index, line, ...uses.get(name), last: index });
    }
  }
  const isHidden = (name: string, { first, last }: Span): boolean =>
    (declared.get(name) ?? []).some((block) => block.first <= first && last <= block.last);
  const exports = [...declared].flatMap(([name, scopes]) => (scopes.includes(file) ? [name] : [])).sort();
  return {
    package: packageName,
    imports,
    uses: [...uses].flatMap(([name, span]) => (isHidden(name, span) ? [] : [[name, span.line] as const])),
    exports,
    declares: [packageName, ...exports].join(' '),
    problem: problemOf(tokens),
  };
}
