export const NAME = 1;
export const PUNCTUATOR = 2;
export const STRING = 3;
export const NUMBER = 4;
export const REGEX = 5;
/** A template literal or f-string without substitutions. One with them is a head, any middles and a tail, with code between. */
export const TEMPLATE = 6;
export const TEMPLATE_HEAD = 7;
export const TEMPLATE_MIDDLE = 8;
export const TEMPLATE_TAIL = 9;
export const JSX_TEXT = 10;
/** The `<`, `</`, `>` and `/>` of a JSX tag. */
export const JSX_MARK = 11;
/** The end of a logical line in Python, or a semicolon that Go inserts. Its text is the line break, or empty. */
export const LINE_END = 12;

/** A file's tokens as parallel arrays, which spares an object for each. Comments and white space are not tokens. */
export interface Tokens {
  readonly text: string;
  readonly length: number;
  readonly kinds: Uint8Array;
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
  /** The first thing that did not lex. Tokens go on past it. */
  readonly problem: { readonly offset: number; readonly message: string } | undefined;
}

/** Empty past either end. */
export function textOf(tokens: Tokens, index: number): string {
  return index >= 0 && index < tokens.length ? tokens.text.slice(tokens.starts[index], tokens.ends[index]) : '';
}

/** How many characters stand before a token on its line. */
export function columnOf(tokens: Tokens, index: number): number {
  const start = tokens.starts[index] as number;
  return start === 0 ? 0 : start - tokens.text.lastIndexOf('\n', start - 1) - 1;
}
