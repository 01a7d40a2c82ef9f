export interface Problem {
  readonly line: number;
  readonly message: string;
}

export type Parsed<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly problems: readonly Problem[] };

/** Keys and indexes that lead to a value in a document. */
export type KeyPath = readonly PropertyKey[];

/** A document's data, with a way back from a value to its line. */
export interface Located {
  readonly data: unknown;
  lineOf(path: KeyPath): number;
}

export function failed(line: number, message: string): Parsed<never> {
  return { ok: false, problems: [{ line, message }] };
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  !!value && typeof value === 'object' && !Array.isArray(value);

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

/** The parsers recurse, and no real record nests a tenth as deep. */
export const MAX_NESTING = 100;

/** What spoils a file of any format. `maxMegabytes` is set by how fast its parser is. */
export function damage(text: string, maxMegabytes = 8): Parsed<never> | undefined {
  if (text.length > maxMegabytes * 1e6) return failed(1, `this file is over the limit of ${maxMegabytes} MB`);
  if (text.includes('\0'))
    return failed(
      lineAt(text, text.indexOf('\0')),
      'this file is not UTF-8 text (this line holds a NUL byte); save it as UTF-8',
    );
  const marker = /^<{7}( |\r?$)/m.exec(text);
  if (marker && /^>{7}( |\r?$)/m.test(text))
    return failed(lineAt(text, marker.index), 'a merge conflict is still marked here');
  return undefined;
}

export function tooNew(line: number, version: unknown, newest: number): Parsed<never> {
  return failed(line, `format version ${version} is newer than this troth reads (${newest}); upgrade troth`);
}
