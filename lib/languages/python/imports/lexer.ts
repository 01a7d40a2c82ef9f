import { isDigit, isWordPart, TokenWriter } from '../../../syntax/token-writer.ts';
import {
  LINE_END,
  NAME,
  NUMBER,
  PUNCTUATOR,
  STRING,
  TEMPLATE,
  TEMPLATE_HEAD,
  TEMPLATE_MIDDLE,
  TEMPLATE_TAIL,
  type Tokens,
} from '../../../syntax/tokens.ts';

const OPERATOR = /\.\.\.|->|(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>=!:])=?|./y;
const NUMERAL = /0[box][\da-f_]+|[\d_]*\.?[\d_]*(?:e[+-]?[\d_]+)?j?/iy;
const STRING_PREFIX = /^(?:[rbuft]|r[bft]|[bft]r)$/i;
const NAMED_ESCAPE = /\\N\{[\w -]{1,100}\}/y;

/** An f-string or t-string whose end is still to come. */
interface Template {
  readonly quote: string;
  readonly isRaw: boolean;
  /** How many brackets were open around it. */
  readonly outerDepth: number;
  /** How many of its fields are open and past their `:`. */
  formatSpecs: number;
}

class Lexer extends TokenWriter {
  readonly templates: Template[] = [];

  run(): void {
    const { text } = this;
    while (this.position < text.length) {
      const code = text.charCodeAt(this.position);
      if (code === 10) this.lineBreak();
      else if (code <= 32) this.position++;
      else if (isDigit(code)) this.match(NUMBER, NUMERAL);
      else if (isWordPart(code)) this.word();
      else this.punctuation(code);
    }
    if (this.depth > 0 || this.templates.length > 0) this.fail('the file ends inside a bracket or an f-string');
    if (this.isInLine()) this.emit(LINE_END, text.length);
  }

  isInLine(): boolean {
    return this.length > 0 && this.kinds[this.length - 1] !== LINE_END;
  }

  lineBreak(): void {
    if (this.depth === 0 && this.templates.length === 0 && this.isInLine()) this.emit(LINE_END, this.position + 1);
    else this.position++;
  }

  word(): void {
    const end = this.endOfWord();
    const next = this.text.charCodeAt(end);
    if ((next === 34 || next === 39) && STRING_PREFIX.test(this.text.slice(this.position, end))) this.string(end);
    else this.emit(NAME, end);
  }

  punctuation(code: number): void {
    const { text, position } = this;
    const endsField = this.depth === 0 && this.templates.length > 0 && (code === 125 || code === 58);
    if (endsField) this.afterField(code === 58);
    else if (code === 35) this.skipLine();
    else if (code === 34 || code === 39) this.string(position);
    else if (code === 92) this.continuation();
    else if (code === 46 && isDigit(text.charCodeAt(position + 1))) this.match(NUMBER, NUMERAL);
    else if (!this.bracket(code)) this.match(PUNCTUATOR, OPERATOR);
  }

  continuation(): void {
    const { text, position } = this;
    if (text.startsWith('\n', position + 1)) this.position += 2;
    else if (text.startsWith('\r\n', position + 1)) this.position += 3;
    else {
      this.fail('a backslash does not end its line');
      this.emit(PUNCTUATOR, position + 1);
    }
  }

  /** A string whose prefix, if it has one, runs from `position` to `opening`. */
  string(opening: number): void {
    const mark = this.text[opening] as string;
    const quote = this.text.startsWith(mark.repeat(3), opening) ? mark.repeat(3) : mark;
    const prefix = this.text.slice(this.position, opening);
    const content = opening + quote.length;
    if (!/[ft]/i.test(prefix)) {
      this.emit(STRING, this.endOfQuoted(content, quote, quote.length === 3));
      return;
    }
    const template = { quote, isRaw: /r/i.test(prefix), outerDepth: this.depth, formatSpecs: 0 };
    this.templates.push(template);
    this.depth = 0;
    this.templateText(template, content, TEMPLATE, TEMPLATE_HEAD);
  }

  afterField(startsFormatSpec: boolean): void {
    const template = this.templates.at(-1) as Template;
    if (startsFormatSpec) template.formatSpecs++;
    this.templateText(template, this.position + 1, TEMPLATE_TAIL, TEMPLATE_MIDDLE);
  }

  /** The literal text of a template, format specs included, up to its next field or its end. */
  templateText(template: Template, from: number, closedKind: number, openKind: number): void {
    const { text } = this;
    const { quote } = template;
    let end = from;
    for (; end < text.length && !text.startsWith(quote, end); end++) {
      const character = text[end];
      if (character === '\n' && quote.length === 1) break;
      if (character === '\\') end = this.lastOfEscape(end, template.isRaw);
      else if (character === '}' && template.formatSpecs > 0) template.formatSpecs--;
      else if (character === '{' && template.formatSpecs === 0 && text[end + 1] === '{') end++;
      else if (character === '{') {
        this.emit(openKind, end + 1);
        return;
      }
    }
    const isClosed = text.startsWith(quote, end);
    if (!isClosed) this.fail('a string is not closed');
    this.templates.pop();
    this.depth = template.outerDepth;
    this.emit(closedKind, isClosed ? end + quote.length : Math.min(end, text.length));
  }

  /** A backslash does not escape a brace. */
  lastOfEscape(backslash: number, isRaw: boolean): number {
    const { text } = this;
    NAMED_ESCAPE.lastIndex = backslash;
    if (!isRaw && NAMED_ESCAPE.test(text)) return NAMED_ESCAPE.lastIndex - 1;
    if (text[backslash + 1] === '{' || text[backslash + 1] === '}') return backslash;
    return backslash + (text.startsWith('\r\n', backslash + 1) ? 2 : 1);
  }
}

/**
 * The one Python lexer. It takes linear time and gives tokens for any text. A string token includes its prefix and
 * quotes, and an f-string or t-string is a template with code between its parts. Indentation is no token: ask
 * `columnOf` about the token after a `LINE_END`.
 */
export function tokenize(text: string): Tokens {
  const lexer = new Lexer(text);
  lexer.run();
  return lexer.tokens();
}
