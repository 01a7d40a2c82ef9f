// Rust's own token trees. The arguments of a macro have no other form, and items can be told apart without a grammar,
// so a file is cut up whatever newer syntax its product code has.

export interface Token {
  /** For a group, its opening bracket. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** What stands between the brackets of a group. */
  readonly inner?: readonly Token[];
}

export interface Lexed {
  readonly tokens: readonly Token[];
  /** Where a bracket has no partner or is nested too deeply, or a string or a comment has no end. */
  readonly broken: number | undefined;
}

const MAX_DEPTH = 200;
const CLOSER: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
const NEXT =
  /\s+|\/\/[^\n]*|\/\*|[bc]?r#*"|[bc]?"|b?'(?:\\.[^'\n]{0,9}|[^\\'])'|(?:r#|['$])?[\p{L}_][\p{L}\p{M}\p{N}_]*|\d\w*(?:\.\d\w*)?|::|->|=>|[=!]=|&&|\|\||\.\.=?|[\s\S]/uy;

/** The end of the comment or the string that `opening` starts, or -1. */
function endOf(text: string, opening: string, from: number): number {
  if (opening.includes('r')) {
    const closing = `"${opening.replace(/[^#]/g, '')}`;
    const at = text.indexOf(closing, from);
    return at === -1 ? -1 : at + closing.length;
  }
  const marks = opening === '/*' ? /\/\*|\*\//g : /\\[\s\S]|"/g;
  marks.lastIndex = from;
  for (let depth = 1, mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0][0] !== '\\') depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return -1;
}

/** Comments are left out. The tokens before a fault are still given. */
export function lex(text: string): Lexed {
  const open: { text: string; start: number; outer: Token[] }[] = [];
  let tokens: Token[] = [];
  const broken = (offset: number): Lexed => ({ tokens: open[0]?.outer ?? tokens, broken: offset });
  for (let end = /^#!(?!\s*\[).*/.exec(text)?.[0].length ?? 0; end < text.length; ) {
    const start = end;
    NEXT.lastIndex = start;
    const word = NEXT.exec(text)?.[0] as string;
    end =
      word === '/*' || (word.endsWith('"') && word[0] !== '/')
        ? endOf(text, word, start + word.length)
        : start + word.length;
    if (end === -1) return broken(start);
    if (/^(\s|\/[/*])/.test(word)) continue;
    if (word.length === 1 && CLOSER[word]) {
      if (open.push({ text: word, start, outer: tokens }) > MAX_DEPTH) return broken(start);
      tokens = [];
    } else if (word === ')' || word === ']' || word === '}') {
      const group = open.at(-1);
      if (!group || CLOSER[group.text] !== word) return broken(start);
      open.pop();
      group.outer.push({ text: group.text, start: group.start, end, inner: tokens });
      tokens = group.outer;
    } else tokens.push({ text: text.slice(start, end), start, end });
  }
  return open.length > 0 ? broken(open.at(-1)?.start as number) : { tokens, broken: undefined };
}

export const isWord = (token: Token | undefined): boolean => /^(r#)?[\p{L}_][^'"]*$/u.test(token?.text ?? '');

export const wordOf = (token: Token | undefined): string => token?.text.replace(/^r#/, '') ?? '';

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', 0: '\0' };

/** The value of a string literal, raw or not. */
export function stringIn(literal: string | undefined): string | undefined {
  const [opening, hashes] = /^[bc]?(?:r(#*))?"/.exec(literal ?? '') ?? [];
  if (!literal || !opening) return undefined;
  const body = literal.slice(opening.length, -1 - (hashes?.length ?? 0));
  if (hashes !== undefined) return body;
  return body.replace(/\\(?:x(\w\w)|u\{(\w+)\}|\n\s*|(.))/g, (all, byte, point, letter) => {
    const code = Number.parseInt((byte ?? point ?? '').replaceAll('_', ''), 16);
    if (byte ?? point) return code <= 0x10ffff ? String.fromCodePoint(code) : all;
    return letter === undefined ? '' : (ESCAPES[letter] ?? letter);
  });
}

/** Tokens as one text, which is the same however they are laid out. */
export function spell(tokens: readonly Token[]): string {
  const kept = tokens.at(-1)?.text === ',' ? tokens.slice(0, -1) : tokens;
  return kept.map(({ text, inner }) => (inner ? `${text}${spell(inner)}${CLOSER[text]}` : text)).join(' ');
}

/** The stretches between some signs. An empty one is left out. */
export function split(tokens: readonly Token[], ...signs: readonly string[]): Token[][] {
  const pieces: Token[][] = [[]];
  for (const token of tokens) {
    if (signs.includes(token.text)) pieces.push([]);
    else pieces.at(-1)?.push(token);
  }
  return pieces.filter(({ length }) => length > 0);
}

/** Some tokens and the contents of each group among them, at any depth. */
export function listsIn(tokens: readonly Token[], found: (readonly Token[])[] = []): (readonly Token[])[] {
  found.push(tokens);
  for (const { inner } of tokens) if (inner) listsIn(inner, found);
  return found;
}

export const sourceOf = (text: string, tokens: readonly Token[]): string =>
  tokens.length > 0 ? text.slice(tokens[0]?.start, tokens.at(-1)?.end) : '';
