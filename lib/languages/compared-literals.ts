const LITERAL = String.raw`"[^"\\]*"|'[^'\\]*'|\x60[^\x60$\\]*\x60|(?<![\w.])\d+(?:\.\d+)?(?![\w.])`;
const COMPARES = String.raw`[!=]==?|\bcase\b|\bin *[([{]|\.(?:includes|startsWith|endsWith|startswith|endswith)\(|\b(?:HasPrefix|HasSuffix|Contains|EqualFold)\([\w.]+,`;
const COMPARISON = new RegExp(`(?:${COMPARES}) *(${LITERAL})|(${LITERAL}) *(?:[!=]=|(?:not )?in )`, 'g');

/** Words of languages and protocols, which any program may come to compare with. */
const COMMON =
  /^(string|number|boolean|object|function|undefined|symbol|bigint|true|false|null|none|default|__\w+__|https?:?\/*|localhost|utf-?8|head|post|patch|delete|options|connect|trace|(text|application|image|multipart)\/[\w.+*-]*)$/i;

/** Not a short word, a status code, a round number or a limit of some bits. */
function isDistinctive(literal: string): boolean {
  if (!/^\d/.test(literal))
    return /[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(literal) && literal.length > 5 && !COMMON.test(literal.slice(1, -1));
  const number = Number(literal);
  const isOfBits = [number, number + 1].some((each) => Number.isInteger(Math.log2(each)));
  const isStatus = Number.isInteger(number) && number < 600;
  return literal.replace(/\.|^[0.]+|0+$/g, '').length > 2 && !isOfBits && !isStatus;
}

/** The distinctive strings and numbers that a line of code compares something with, less their quotes. */
export function comparedLiterals(line: string): string[] {
  return Array.from(line.matchAll(COMPARISON), ([, after, before]) => (after ?? before) as string)
    .filter(isDistinctive)
    .map((literal) => (/^\d/.test(literal) ? literal : literal.slice(1, -1)));
}

const SPECIAL_CASE = /\bif\b[^;{]*?(?<![!<>])===? *([1-9]\d)(?![\w.])[)\s]*[:{]?\s*return\b/;

/** A number of two digits for which a line, or the next, gives an answer of its own. Any other use of one is too common to tell. */
export const specialCaseIn = (line: string, next = ''): string | undefined =>
  /\bif\b/.test(line) ? SPECIAL_CASE.exec(`${line} ${/^\s*return\b/.test(next) ? next : ''}`)?.[1] : undefined;
