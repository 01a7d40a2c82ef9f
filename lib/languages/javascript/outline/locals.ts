import { append } from '../../../base/collections.ts';
import { inside, isProperty, type Locals, type Source, type Span, splitAtCommas } from '../../../syntax/source.ts';
import { NAME } from '../../../syntax/tokens.ts';
import { patternNames } from './bindings.ts';
import { closesHeader, endOfArrow } from './grammar.ts';

/**
 * The variables and parameters that a statement declares inside itself. One that this misses only makes an outer
 * declaration of the same name count as named.
 */
export function localsOf(source: Source, { start, end }: Span): Locals {
  const locals = new Map<string, Span[]>();
  const declare = (pattern: number, span: Span): void => {
    for (const name of patternNames(source, pattern)) append(locals, name, span);
  };
  const declareParameters = (opener: number, bodyEnd: number): void => {
    for (const parameter of splitAtCommas(source, inside(source, opener)))
      declare(parameter.start, { start: opener, end: bodyEnd });
  };
  for (let index = start; index < end; index++) {
    const { text, parent, partner } = source.at(index);
    if (/^(const|let|var|function|class)$/.test(text) && parent >= start && !isProperty(source, index)) {
      const close = source.at(parent).partner;
      const isVariable = text !== 'function' && text !== 'class';
      if (isVariable && closesHeader(source, close))
        declare(index + 1, { start: parent, end: source.after(close + 1) });
      else if (source.at(parent).text === '{' && (isVariable || source.at(index + 1).kind === NAME))
        declare(index + 1, inside(source, parent));
    } else if (text === '=>') {
      const before = source.at(index - 1);
      const bodyEnd = endOfArrow(source, index, end);
      const isReturnType = source.at(index - 3).text === ')' && source.at(index - 2).text === ':';
      if (before.text === ')') declareParameters(before.partner, bodyEnd);
      else if (isReturnType) declareParameters(source.at(index - 3).partner, bodyEnd);
      else if (/^([(,=:?[{]|=>|async|return)$/.test(source.at(index - 2).text))
        declare(index - 1, { start: index - 1, end: bodyEnd });
    } else if (text === ')' && source.at(index + 1).text === '{') {
      if (
        !closesHeader(source, index) &&
        !/^(switch|extends)$/.test(source.at(partner - 1).text) &&
        source.at(partner - 2).text !== 'extends'
      )
        declareParameters(partner, source.after(index + 1));
    }
  }
  return locals;
}
