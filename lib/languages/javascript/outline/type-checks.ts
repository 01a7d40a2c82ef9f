import type { Unit } from '../../../syntax/outline.ts';
import { isProperty, readSource } from '../../../syntax/source.ts';
import { NAME } from '../../../syntax/tokens.ts';
import { tokenize } from '../imports/lexer.ts';

const TYPE_CHECK = /^(expectTypeOf|assertType|expectType|expectAssignable|expectNotAssignable)$/;
const TYPE_COMMENT = /^\s*(\/\/|\/\*)\s*@ts-expect-error\b/m;
const RUN_TIME_CHECK = /^(expect|assert|should|verify|check|throw$)/;
const RUN_TIME_METHOD = /^(expect|assert|should|ok|fail|throws|rejects|match|is|(deep|strict|not)?\w*[eE]quals?)$/;

/**
 * Whether a test checks types and nothing else, so that running it proves nothing. `text` is that of its file, and
 * `extension` has its dot.
 */
export function checksOnlyTypes(text: string, extension: string, test: Pick<Unit, 'line' | 'endLine'>): boolean {
  if (!/^\.[cm]?[jt]sx?$/.test(extension) || !/expect(Not)?(Type|Assignable)|assertType|@ts-expect-error/.test(text))
    return false;
  const own = text
    .split(/\r\n?|\n/)
    .slice(test.line - 1, test.endLine)
    .join('\n');
  const source = readSource(tokenize(own, extension));
  let checksTypes = TYPE_COMMENT.test(own);
  for (let index = 0; index < source.length; index++) {
    const { kind, text: name } = source.at(index);
    if (kind !== NAME) continue;
    if (TYPE_CHECK.test(name)) checksTypes = true;
    else if (RUN_TIME_CHECK.test(name) && /^[(.<]|^new$/.test(source.at(index + 1).text)) return false;
    else if (isProperty(source, index) && RUN_TIME_METHOD.test(name) && source.at(index + 1).text === '(') return false;
  }
  return checksTypes;
}
