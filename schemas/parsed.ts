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

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** What spoils a file of any format. */
export function damage(text: string): Parsed<never> | undefined {
  if (text.includes('\0')) return failed(1, 'this file is not UTF-8 text; save it as UTF-8');
  const marker = /^<{7}( |\r?$)/m.exec(text);
  if (marker && /^>{7}( |\r?$)/m.test(text))
    return failed(lineAt(text, marker.index), 'a merge conflict is still marked here');
  return undefined;
}
