import { PUNCTUATOR, type Tokens } from './tokens.ts';

/** What every lexer stands on: one pass over one text. A class, because V8 keeps fields in registers better than a closure's variables. */
export class TokenWriter {
  readonly text: string;
  kinds!: Uint8Array;
  starts!: Uint32Array;
  ends!: Uint32Array;
  length = 0;
  position = 0;
  /** How many brackets `bracket` has left open. */
  depth = 0;
  problem: Tokens['problem'];

  constructor(text: string) {
    this.text = text;
    this.allocate(16 + (text.length >> 3));
  }

  /** Adds the token from `position` to `end`, and moves past it. */
  emit(kind: number, end: number): void {
    if (this.length === this.kinds.length) this.grow();
    this.kinds[this.length] = kind;
    this.starts[this.length] = this.position;
    this.ends[this.length++] = end;
    this.position = end;
  }

  /** One buffer for all three, since each costs an allocation outside the heap. */
  allocate(capacity: number): void {
    const buffer = new ArrayBuffer(capacity * 9);
    this.starts = new Uint32Array(buffer, 0, capacity);
    this.ends = new Uint32Array(buffer, capacity * 4, capacity);
    this.kinds = new Uint8Array(buffer, capacity * 8, capacity);
  }

  grow(): void {
    const { kinds, starts, ends } = this;
    this.allocate(kinds.length * 3);
    this.kinds.set(kinds);
    this.starts.set(starts);
    this.ends.set(ends);
  }

  /** Adds what a sticky pattern matches here, or else one character. */
  match(kind: number, pattern: RegExp): void {
    pattern.lastIndex = this.position;
    this.emit(kind, pattern.test(this.text) ? pattern.lastIndex : this.position + 1);
  }

  /** Adds the character here if it is a bracket of any kind. */
  bracket(code: number): boolean {
    if (code === 40 || code === 91 || code === 123) this.depth++;
    else if (code !== 41 && code !== 93 && code !== 125) return false;
    else if (this.depth > 0) this.depth--;
    else this.fail(`"${this.text[this.position]}" closes nothing`);
    this.emit(PUNCTUATOR, this.position + 1);
    return true;
  }

  fail(message: string): void {
    this.problem ??= { offset: this.position, message };
  }

  tokenText(index: number): string {
    return index < 0 ? '' : this.text.slice(this.starts[index], this.ends[index]);
  }

  skipLine(): void {
    const end = this.text.indexOf('\n', this.position);
    this.position = end === -1 ? this.text.length : end;
  }

  /** At a `/`, passes over a line or block comment in the style of C, if one starts here. */
  skipSlashComment(): boolean {
    const next = this.text.charCodeAt(this.position + 1);
    if (next === 47) this.skipLine();
    if (next !== 42) return next === 47;
    const end = this.text.indexOf('*/', this.position + 2);
    if (end === -1) this.fail('a comment is not closed');
    this.position = end === -1 ? this.text.length : end + 2;
    return true;
  }

  /** Where the literal whose content starts at `from` ends: past its closing quote or, if it has none, at the end of its line. */
  endOfQuoted(from: number, quote: string, spansLines = false): number {
    const { text } = this;
    const first = quote.charCodeAt(0);
    let end = from;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (code === first && text.startsWith(quote, end)) return end + quote.length;
      if (code === 10 && !spansLines) break;
      if (code === 92) end += text.startsWith('\r\n', end + 1) ? 2 : 1;
    }
    this.fail('a string is not closed');
    return Math.min(end, text.length);
  }

  /** Where the run of letters, digits, `_` and non-ASCII characters that starts here ends. */
  endOfWord(): number {
    const { text } = this;
    let end = this.position + 1;
    while (end < text.length && isWordPart(text.charCodeAt(end))) end++;
    return end;
  }

  tokens(): Tokens {
    const { text, length, kinds, starts, ends, problem } = this;
    return { text, length, kinds, starts, ends, problem };
  }
}

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

export function isWordPart(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || isDigit(code) || code >= 128;
}
