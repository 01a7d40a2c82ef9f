import type { Tokens } from '../../../syntax/tokens.ts';

/** `/// <reference path="…">`, and JSDoc's `@import … from '…'` and `{import('…').Type}`. */
const REFERENCE = /^\/\/\/[ \t]*<reference[ \t]+path[ \t]*=[ \t]*["']([^"'\n]{1,500})["']/gm;
const JSDOC_IMPORT = /(?:@import\s[^@'"]{1,500}?\bfrom |[{<|&(, ]import\()["']([^"'\n]{1,500})["'](?:\)[.}>]|(?!\)))/g;

const MAY_IMPORT_TYPES = /@import\s|[{<|&(, ]import\(["']/;

export interface CommentImport {
  readonly specifier: string;
  readonly offset: number;
}

/** The files that reference directives name. They count only above the first token. */
export function referencedFiles({ text, starts, length }: Tokens): CommentImport[] {
  const preamble = text.slice(0, length > 0 ? starts[0] : text.length);
  return Array.from(preamble.matchAll(REFERENCE), (match) => ({ specifier: match[1] as string, offset: match.index }));
}

/** The modules that JSDoc comments take types from. */
export function documentedTypes({ text, starts, ends, length }: Tokens): CommentImport[] {
  if (!MAY_IMPORT_TYPES.test(text)) return [];
  const found: CommentImport[] = [];
  for (let index = 0; index <= length; index++) {
    const start = index === 0 ? 0 : (ends[index - 1] as number);
    const end = index === length ? text.length : (starts[index] as number);
    // What lies between two tokens is comments and white space.
    const gap = end - start > 16 ? text.slice(start, end) : '';
    if (!gap.includes('/**') || gap.includes('@example')) continue;
    for (const match of gap.matchAll(JSDOC_IMPORT))
      found.push({ specifier: match[1] as string, offset: start + match.index });
  }
  return found;
}
