const LETTERS: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

/** The code that an escape in the style of C stands for, given without its backslash: `n`, `101`, `x41`. Else `NaN`. */
export function escapedCode(body: string): number {
  return LETTERS[body] ?? (/^\d/.test(body) ? Number.parseInt(body, 8) : Number.parseInt(body.slice(1), 16));
}
