import { TrothError } from './errors.ts';

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

const MARK = '\ufeff';

export function encodingOf([first, second]: Uint8Array): Encoding {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

/** The one way from a file's bytes to its text: UTF-8, or the UTF-16 that a byte order mark names. The mark is dropped. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** Text that is to be changed and written back. It keeps its mark, and bytes that would be lost are refused. */
export function decodeForEdit(path: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new TrothError(`${path} is not UTF-8 text`, 'Save it as UTF-8, then run this again.');
  }
}

/** The bytes of an edited text. One that still has its mark keeps the encoding of the bytes that it replaces. */
export function encodeOver(replaced: Uint8Array, text: string): Buffer {
  const encoding = text.startsWith(MARK) ? encodingOf(replaced) : 'utf-8';
  if (encoding === 'utf-8') return Buffer.from(text);
  const bytes = Buffer.from(text, 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

/** The value of a JSON text, or nothing. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The words of a title, a name in code or a sentence, in lower case. */
export const wordsIn = (text: string): string[] =>
  text
    .normalize('NFKC')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
