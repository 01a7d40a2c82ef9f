import { append } from '../../../base/collections.ts';
import { findOutside, inside, type Locals, type Source, type Span, splitAtCommas } from '../../../syntax/source.ts';
import { LINE_END, NAME } from '../../../syntax/tokens.ts';

/** Where the statement or the clause around `index` ends, blocks included. */
function endOfStatement(source: Source, index: number, limit: number): number {
  let at = index;
  while (at < limit && source.at(at).kind !== LINE_END && source.at(at).text !== ';') at = source.after(at);
  return Math.min(at, limit);
}

/** The names in a list of parameters or results. A list names all of them or none. */
function namesIn(source: Source, opener: number): number[] {
  const items = splitAtCommas(source, inside(source, opener)).filter(({ start }) => source.at(start).kind === NAME);
  const isNamed = items.some(({ start, end }) => end - start > 1 && source.at(start + 1).text !== '.');
  return isNamed ? items.map(({ start }) => start) : [];
}

/** The variables and parameters that a declaration has inside itself. One that this misses only makes an outer name count. */
export function localsOf(source: Source, { start, end }: Span): Locals {
  const locals = new Map<string, Span[]>();
  const declare = (index: number, span: Span): void => {
    append(locals, source.at(index).text, { start: index, end: index + 1 });
    append(locals, source.at(index).text, span);
  };

  function addShortDeclaration(operator: number, blockEnd: number): void {
    let first = operator - 1;
    while (source.at(first - 1).text === ',') first -= 2;
    const clauseEnd = endOfStatement(source, operator, blockEnd);
    const keyword = source.at(first - 1).text;
    const body = /^(if|for|switch)$/.test(keyword) ? findOutside(source, { start: operator, end: blockEnd }, '{') : -1;
    const inBlock = { start: clauseEnd, end: keyword === 'case' ? clauseEnd : blockEnd };
    const span =
      body === -1 ? inBlock : { start: Math.min(clauseEnd, body), end: endOfStatement(source, body, blockEnd) };
    for (let name = first; name < operator; name += 2) declare(name, span);
  }

  function addSignature(keyword: number, blockEnd: number): void {
    const limit = endOfStatement(source, keyword, blockEnd);
    const body = findOutside(source, { start: keyword, end: limit }, '{');
    for (let at = keyword; at < body && body < limit; at = source.after(at))
      if (source.at(at).text === '(') for (const name of namesIn(source, at)) declare(name, inside(source, body));
  }

  for (let index = start; index < end; index++) {
    const { text, parent } = source.at(index);
    const blockEnd = parent < start ? end : source.at(parent).partner;
    if (text === ':=') addShortDeclaration(index, blockEnd);
    else if (text === 'func') addSignature(index, blockEnd);
    else if (text === 'var' && parent >= start)
      declare(index + 1, { start: endOfStatement(source, index, blockEnd), end: blockEnd });
  }
  return locals;
}
