import { JSX_MARK, JSX_TEXT, NAME, PUNCTUATOR, STRING, type Tokens } from '../../../syntax/tokens.ts';
import { BLOCK, CHILDREN, CLOSING_TAG, CodeLexer, OBJECT, OPENING_TAG } from './code-lexer.ts';

const JSX_OPENING = /<(?:>|\s*([\p{L}_$][\p{L}\p{N}_$.:-]*)\s*(,|>|=|extends\s+[^\s=>/])?)/uy;
const JSX_NAME = /[\p{L}\p{N}_$:-]+/uy;
const JSX_TYPE_ARGUMENTS = /<(?:[^<>]|=>|<(?:[^<>]|<[^<>]{0,400}>){0,400}>){0,800}>/y;

class Lexer extends CodeLexer {
  readonly allowsJsx: boolean;
  closingTags: Set<string> | undefined;

  constructor(text: string, allowsJsx: boolean) {
    super(text);
    this.allowsJsx = allowsJsx;
  }

  run(): void {
    const { text, open } = this;
    if (text.startsWith('#!')) this.skipLine();
    while (this.position < text.length) {
      const context = open.length > 0 ? (open[open.length - 1] as number) : BLOCK;
      if (context < OPENING_TAG) this.code();
      else if (context === CHILDREN) this.jsxChildren();
      else this.jsxTag();
    }
    if (open.length > 0) this.fail('the file ends inside a bracket, a template or a JSX element');
  }

  /** `<T,>(x) =>` and `<T>(x: T) => void` look like elements. A real `<T>` is closed somewhere in the file. */
  opensElement(): boolean {
    if (!this.allowsJsx) return false;
    if (
      !this.expectsOperand() ||
      (this.tokenText(this.length - 1) === '<' && this.ends[this.length - 1] === this.position)
    )
      return false;
    JSX_OPENING.lastIndex = this.position;
    const [whole, name, after] = JSX_OPENING.exec(this.text) ?? [];
    if (!whole || name === 'const' || (after && after !== '>')) return false;
    if (name && after) {
      this.closingTags ??= new Set(Array.from(this.text.matchAll(/<\/\s*([^\s<>/]+)\s*>/g), (tag) => tag[1] as string));
      if (!this.closingTags.has(name)) return false;
    }
    this.open.push(OPENING_TAG);
    this.emit(JSX_MARK, this.position + 1);
    return true;
  }

  jsxTag(): void {
    const { text, open, position } = this;
    const character = text[position] as string;
    if (character <= ' ') this.position++;
    else if (character === '/' && this.skipSlashComment()) return;
    else if (character === '>' || text.startsWith('/>', position)) {
      if (open.pop() === OPENING_TAG && character === '>') open.push(CHILDREN);
      this.emit(JSX_MARK, position + (character === '>' ? 1 : 2));
    } else if (character === '"' || character === "'") {
      this.emit(STRING, text.indexOf(character, position + 1) + 1 || text.length);
    } else if (character === '{') {
      open.push(OBJECT);
      this.emit(PUNCTUATOR, position + 1);
    } else if (character === '<') this.match(JSX_TEXT, JSX_TYPE_ARGUMENTS);
    else this.match(character === '=' || character === '.' ? PUNCTUATOR : NAME, JSX_NAME);
  }

  jsxChildren(): void {
    const { text, open } = this;
    let end = this.position;
    while (end < text.length && text[end] !== '<' && text[end] !== '{') end++;
    if (end > this.position) this.emit(JSX_TEXT, end);
    else if (text[end] === '{') {
      open.push(OBJECT);
      this.emit(PUNCTUATOR, end + 1);
    } else if (text[end + 1] === '/') {
      open[open.length - 1] = CLOSING_TAG;
      this.emit(JSX_MARK, end + 2);
    } else {
      open.push(OPENING_TAG);
      this.emit(JSX_MARK, end + 1);
    }
  }
}

/** The one JavaScript and TypeScript lexer. It takes linear time and gives tokens for any text. */
export function tokenize(text: string, extension: string): Tokens {
  // In a .ts file `<T>x` is a cast.
  const lexer = new Lexer(text, !/^\.[cm]?ts$/.test(extension));
  lexer.run();
  return lexer.tokens();
}
