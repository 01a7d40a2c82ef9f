export const NAME = 1;
export const PUNCTUATOR = 2;
export const STRING = 3;
export const NUMBER = 4;
export const REGEX = 5;
/** A template literal without substitutions. One with them is a head, any middles and a tail, with code between. */
export const TEMPLATE = 6;
export const TEMPLATE_HEAD = 7;
export const TEMPLATE_MIDDLE = 8;
export const TEMPLATE_TAIL = 9;
export const JSX_TEXT = 10;
/** The `<`, `</`, `>` and `/>` of a JSX tag. */
export const JSX_MARK = 11;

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

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', 0: '\0' };

/** What a string literal or a template without substitutions stands for. */
export function stringValue(literal: string): string {
  const raw = literal.slice(1, -1);
  if (!raw.includes('\\')) return raw;
  return raw.replace(
    /\\(?:u\{(10[\da-f]{4}|[\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(\r\n?|\n)|(.))/gis,
    (_, long, short, byte, lineEnd, other) => {
      const code = long ?? short ?? byte;
      return code ? String.fromCodePoint(Number.parseInt(code, 16)) : lineEnd ? '' : (ESCAPES[other] ?? other);
    },
  );
}

/** Gives the line of an offset, in time linear overall while offsets do not decrease. */
export function lineFinder(text: string): (offset: number) => number {
  let [line, lineStart, nextBreak] = [1, 0, text.indexOf('\n')];
  return (offset) => {
    if (offset < lineStart) [line, lineStart, nextBreak] = [1, 0, text.indexOf('\n')];
    while (nextBreak !== -1 && nextBreak < offset) {
      line++;
      lineStart = nextBreak + 1;
      nextBreak = text.indexOf('\n', lineStart);
    }
    return line;
  };
}
