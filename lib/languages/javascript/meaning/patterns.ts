import { type Meaning, textIn } from '../../../syntax/meaning.ts';
import { regExpOf } from '../outline/nodes.ts';

const patternIn = (part: Meaning | undefined): RegExp | undefined =>
  part?.kind === 'literal' && part.label[0] === '/' ? regExpOf(part.label.slice(1)) : undefined;

/** Whether a pattern matches a text, where both are written out. */
export function matchesText(pattern: Meaning | undefined, value: Meaning | undefined): boolean {
  const text = textIn(value);
  return text !== undefined && !!patternIn(pattern)?.test(text);
}

/** Whether it matches no other, as with `/^a\.b$/`. */
export function matchesOnly(pattern: Meaning | undefined, value: Meaning | undefined): boolean {
  const { source = '', flags = '' } = patternIn(pattern) ?? {};
  return /^\^([^\\^$.*+?()[\]{}|]|\\\W)*\$$/.test(source) && !/[im]/.test(flags) && matchesText(pattern, value);
}
