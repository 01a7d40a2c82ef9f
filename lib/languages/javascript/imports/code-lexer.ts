import { isDigit, isWordPart, TokenWriter } from '../../../syntax/token-writer.ts';
import {
  JSX_TEXT,
  NAME,
  NUMBER,
  PUNCTUATOR,
  REGEX,
  STRING,
  TEMPLATE,
  TEMPLATE_HEAD,
  TEMPLATE_MIDDLE,
  TEMPLATE_TAIL,
} from '../../../syntax/tokens.ts';

// What an open bracket, template or JSX element is waiting for. The stack is an array, so nesting costs no call depth.
const PAREN = 0;
const CONTROL_PAREN = 1;
export const BLOCK = 2;
export const OBJECT = 3;
const SUBSTITUTION = 4;
export const OPENING_TAG = 5;
export const CLOSING_TAG = 6;
export const CHILDREN = 7;

const IS_NAME_PART = new Uint8Array(128).map((_, code) => (/[\w$\\#]/.test(String.fromCharCode(code)) ? 1 : 0));
const BEFORE_OPERAND = new Set(
  'await case default delete do else in instanceof new of return throw typeof void yield'.split(' '),
);
const CONTROL = new Set(['if', 'for', 'while', 'with']);
const OPERATOR = /\.\.\.|=>|[=!]==?|\?\.(?!\d)|\+\+|--|(?:\*\*|&&|\|\||\?\?|[-+*/%&|^<])=?|./y;
const NUMERAL = /0[box]\w*|[\d_]*\.?[\d_]*(?:e[+-]?[\d_]+)?\w*/iy;

function isWideSpace(code: number): boolean {
  return (
    code === 0xa0 ||
    code === 0xfeff ||
    code === 0x2028 ||
    code === 0x2029 ||
    code === 0x3000 ||
    (code >= 0x2000 && code <= 0x200a)
  );
}

/** Lexes all but JSX, and stops wherever that may begin. */
export abstract class CodeLexer extends TokenWriter {
  readonly open: number[] = [];
  /** Whether the last `)` or `}` ended a statement's header or block, so that an operand may follow. */
  closedStatement = false;
  /** A slash before this offset has been seen not to close on its line. Saves a quadratic search. */
  noRegexBefore = 0;

  /** A word at `index` that is not a property name. */
  keywordAt(index: number): string {
    const before = this.tokenText(index - 1);
    return this.kinds[index] === NAME && before !== '.' && before !== '?.' ? this.tokenText(index) : '';
  }

  /** Whether a `/` or `<` here starts a regular expression or an element, rather than being an operator. */
  expectsOperand(): boolean {
    let last = this.length - 1;
    // A `!` straight after an operand is TypeScript's non-null mark.
    while (last > 0 && this.tokenText(last) === '!' && this.ends[last - 1] === this.starts[last]) last--;
    if (last < 0) return true;
    const kind = this.kinds[last];
    if (kind === NAME) return BEFORE_OPERAND.has(this.keywordAt(last));
    if (kind !== PUNCTUATOR) return kind === TEMPLATE_HEAD || kind === TEMPLATE_MIDDLE;
    const previous = this.tokenText(last);
    if (previous === ')' || previous === '}') return this.closedStatement;
    return previous !== ']' && previous !== '++' && previous !== '--';
  }

  /** Lexes up to the next token that may lead into JSX. */
  code(): void {
    const { text } = this;
    const size = text.length;
    for (let at = this.position; at < size; at = this.position) {
      let code = text.charCodeAt(at);
      while (code <= 32 && ++at < size) code = text.charCodeAt(at);
      this.position = at;
      if (at === size) return;
      if (isDigit(code)) this.number();
      else if (code < 128 ? IS_NAME_PART[code] : !isWideSpace(code)) this.name();
      else if (code >= 128) this.position++;
      else if (this.punctuation(code)) return;
    }
  }

  /** The code of a character, or 0 past the end. Reading past the end would make V8 throw its compiled code away. */
  peek(offset: number): number {
    return offset < this.text.length ? this.text.charCodeAt(offset) : 0;
  }

  /** Most numbers are plain decimals, which need no pattern. */
  number(): void {
    let end = this.position + 1;
    while (isDigit(this.peek(end))) end++;
    if (this.peek(end) === 46) end++;
    while (isDigit(this.peek(end))) end++;
    if (isWordPart(this.peek(end))) this.match(NUMBER, NUMERAL);
    else this.emit(NUMBER, end);
  }

  /** Nor does an operator of one character. */
  operator(): void {
    const next = this.peek(this.position + 1);
    if (next <= 32 || isWordPart(next)) this.emit(PUNCTUATOR, this.position + 1);
    else this.match(PUNCTUATOR, OPERATOR);
  }

  /** Returns true when the context may have changed to JSX. */
  punctuation(code: number): boolean {
    const { text, open, position } = this;
    switch (code) {
      case 34:
      case 39:
        this.string(code);
        return false;
      case 96:
        this.template(TEMPLATE, TEMPLATE_HEAD);
        return false;
      case 47:
        if (!this.skipSlashComment() && !(this.expectsOperand() && this.regex())) this.operator();
        return false;
      case 60:
        if (this.opensElement()) return true;
        this.operator();
        return false;
      case 40:
        open.push(this.followsControlWord() ? CONTROL_PAREN : PAREN);
        break;
      case 41:
        if ((open.at(-1) ?? BLOCK) > CONTROL_PAREN) this.fail('")" closes nothing');
        else this.closedStatement = open.pop() === CONTROL_PAREN;
        break;
      case 123:
        open.push(this.opensObject() ? OBJECT : BLOCK);
        break;
      case 125:
        return this.closeBrace();
      case 46: {
        const next = this.peek(position + 1);
        if (isDigit(next)) this.match(NUMBER, NUMERAL);
        else this.emit(PUNCTUATOR, position + (next === 46 && text.startsWith('...', position) ? 3 : 1));
        return false;
      }
      case 44:
      case 58:
      case 59:
      case 62:
      case 91:
      case 93:
        break;
      default:
        this.operator();
        return false;
    }
    this.emit(PUNCTUATOR, position + 1);
    return false;
  }

  followsControlWord(): boolean {
    const last = this.length - 1;
    if (last < 0 || this.kinds[last] !== NAME || (this.ends[last] as number) - (this.starts[last] as number) > 5)
      return false;
    const first = this.text.charCodeAt(this.starts[last] as number);
    return (first === 105 || first === 102 || first === 119) && CONTROL.has(this.keywordAt(last));
  }

  opensObject(): boolean {
    const last = this.length - 1;
    if (last < 0 || this.kinds[last] !== PUNCTUATOR) return false;
    const code = this.text.charCodeAt((this.ends[last] as number) - 1);
    return code !== 41 && code !== 59 && code !== 62 && code !== 123 && code !== 125 && code !== 93;
  }

  closeBrace(): boolean {
    const { open } = this;
    while (open.length > 0 && (open.at(-1) as number) <= CONTROL_PAREN) {
      this.fail('a "(" is not closed');
      open.pop();
    }
    const closed = open.pop();
    if (closed === undefined) this.fail('"}" closes nothing');
    if (closed === SUBSTITUTION) this.template(TEMPLATE_TAIL, TEMPLATE_MIDDLE);
    else this.emit(PUNCTUATOR, this.position + 1);
    this.closedStatement = closed === BLOCK;
    return (open.at(-1) ?? BLOCK) >= OPENING_TAG;
  }

  name(): void {
    const { text } = this;
    let end = this.position + 1;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (code < 128 ? !IS_NAME_PART[code] : isWideSpace(code)) break;
    }
    this.emit(NAME, end);
  }

  string(quote: number): void {
    const { text } = this;
    let end = this.position + 1;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (code === quote) {
        this.emit(STRING, end + 1);
        return;
      }
      if (code === 10) break;
      if (code === 92) end += text.startsWith('\r\n', end + 1) ? 2 : 1;
    }
    this.fail('a string is not closed');
    this.emit(JSX_TEXT, Math.min(end, text.length));
  }

  template(closedKind: number, openKind: number): void {
    const { text } = this;
    for (let end = this.position + 1; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (code === 92) end++;
      else if (code === 96) {
        this.emit(closedKind, end + 1);
        return;
      } else if (code === 36 && text.charCodeAt(end + 1) === 123) {
        this.open.push(SUBSTITUTION);
        this.emit(openKind, end + 2);
        return;
      }
    }
    this.fail('a template is not closed');
    this.emit(JSX_TEXT, text.length);
  }

  regex(): boolean {
    const { text } = this;
    if (this.position < this.noRegexBefore) return false;
    let inClass = false;
    let end = this.position + 1;
    for (; end < text.length && text.charCodeAt(end) !== 10; end++) {
      const code = text.charCodeAt(end);
      if (code === 92) end++;
      else if (code === 91 || code === 93) inClass = code === 91;
      else if (code === 47 && !inClass) {
        do end++;
        while (IS_NAME_PART[text.charCodeAt(end)]);
        this.emit(REGEX, end);
        return true;
      }
    }
    this.noRegexBefore = end;
    return false;
  }

  /** At a `<`, opens a JSX element if one starts here. */
  abstract opensElement(): boolean;
}
