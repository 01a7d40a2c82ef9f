import { type Meaning, textIn } from '../../../syntax/meaning.ts';

const partsOf = (pattern: Meaning | undefined): string[] =>
  (pattern?.kind === 'literal' && /^\/(.*) (\w*)$/s.exec(pattern.label)?.slice(1)) || [];

/** Whether a pattern matches a text, where both are written out. */
export function matchesText(pattern: Meaning | undefined, value: Meaning | undefined): boolean {
  const [[source, flags], text] = [partsOf(pattern), textIn(value)];
  try {
    return source !== undefined && text !== undefined && new RegExp(source, flags).test(text);
  } catch {
    // Its syntax is newer than this runtime.
    return false;
  }
}

/** Whether it matches no other, as with `/^a\.b$/`. */
export function matchesOnly(pattern: Meaning | undefined, value: Meaning | undefined): boolean {
  const [source = '', flags = ''] = partsOf(pattern);
  return /^\^([^\\^$.*+?()[\]{}|]|\\\W)*\$$/.test(source) && !/[im]/.test(flags) && matchesText(pattern, value);
}
