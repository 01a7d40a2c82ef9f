import { isDigit, isWordPart, TokenWriter } from '../../../syntax/token-writer.ts';
import { NAME, NUMBER, PUNCTUATOR, STRING, type Tokens } from '../../../syntax/tokens.ts';

const NUMERAL = /[\w.]+/y;
const WORD = /[\w$\u0080-\uffff]+/y;

/** Names, literals and single marks, which is all that finding the types in a Java file takes. */
export function tokenize(text: string): Tokens {
  const writer = new TokenWriter(text);

  while (writer.position < text.length) {
    const { position } = writer;
    const code = text.charCodeAt(position);
    if (code <= 32) writer.position++;
    else if (isDigit(code)) writer.match(NUMBER, NUMERAL);
    else if (isWordPart(code) || code === 36) writer.match(NAME, WORD);
    else if (code === 34 || code === 39) {
      const quote = text.startsWith('"""', position) ? '"""' : (text[position] as string);
      writer.emit(STRING, writer.endOfQuoted(position + quote.length, quote, quote.length === 3));
    } else if (code !== 47 || !writer.skipSlashComment()) {
      if (!writer.bracket(code)) writer.emit(PUNCTUATOR, position + 1);
    }
  }
  if (writer.depth > 0) writer.fail('the file ends inside a bracket');
  return writer.tokens();
}
