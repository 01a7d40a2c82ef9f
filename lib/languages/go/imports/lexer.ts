import { isDigit, isWordPart, TokenWriter } from '../../../syntax/token-writer.ts';
import { LINE_END, NAME, NUMBER, PUNCTUATOR, STRING, type Tokens } from '../../../syntax/tokens.ts';

const OPERATOR = /\.\.\.|<-|\+\+|--|&&|\|\||(?:<<|>>|&\^|[-+*/%&|^<>=!:])=?|./y;
const NUMERAL = /0x[\da-f_]*\.?[\da-f_]*(?:p[+-]?[\d_]+)?i?|0[bo][\d_]+i?|[\d_]*\.?[\d_]*(?:e[+-]?[\d_]+)?i?/iy;
/** The keywords after which a line break ends no statement. */
const NEEDS_MORE = new Set(
  'case chan const default defer else for func go goto if import interface map package range select struct switch type var'.split(
    ' ',
  ),
);
const ENDS_STATEMENT = new Set([')', ']', '}', '++', '--']);

class Lexer extends TokenWriter {
  run(): void {
    const { text } = this;
    while (this.position < text.length) {
      const code = text.charCodeAt(this.position);
      if (code === 10 && this.canEndStatement()) this.emit(LINE_END, this.position + 1);
      else if (code <= 32) this.position++;
      else if (isDigit(code)) this.match(NUMBER, NUMERAL);
      else if (isWordPart(code)) this.emit(NAME, this.endOfWord());
      else this.punctuation(code);
    }
    if (this.depth > 0) this.fail('the file ends inside a bracket');
    if (this.canEndStatement()) this.emit(LINE_END, text.length);
  }

  canEndStatement(): boolean {
    const last = this.length - 1;
    const kind = this.kinds[last];
    if (kind === NAME) return !NEEDS_MORE.has(this.tokenText(last));
    if (kind === PUNCTUATOR) return ENDS_STATEMENT.has(this.tokenText(last));
    return kind === STRING || kind === NUMBER;
  }

  punctuation(code: number): void {
    const { text, position } = this;
    if (code === 34 || code === 39) this.emit(STRING, this.endOfQuoted(position + 1, text[position] as string));
    else if (code === 96) this.rawString();
    else if (code === 47 && this.skipSlashComment()) this.afterComment(position);
    else if (code === 46 && isDigit(text.charCodeAt(position + 1))) this.match(NUMBER, NUMERAL);
    else if (!this.bracket(code)) this.match(PUNCTUATOR, OPERATOR);
  }

  rawString(): void {
    const close = this.text.indexOf('`', this.position + 1);
    if (close === -1) this.fail('a string is not closed');
    this.emit(STRING, close === -1 ? this.text.length : close + 1);
  }

  /** A comment that spans lines acts as a line break. */
  afterComment(start: number): void {
    if (this.canEndStatement() && this.text.slice(start, this.position).includes('\n'))
      this.emit(LINE_END, this.position);
  }
}

/**
 * The one Go lexer. It takes linear time and gives tokens for any text. Interpreted strings, raw strings and runes
 * are all `STRING`, with their quotes. A `LINE_END` stands wherever the language inserts a semicolon.
 */
export function tokenize(text: string): Tokens {
  const lexer = new Lexer(text);
  lexer.run();
  return lexer.tokens();
}
