import type { Reference } from '../../../syntax/outline.ts';
import {
  findOutside,
  inside,
  isProperty,
  type Source,
  type Span,
  split,
  splitAtCommas,
  textsOf,
} from '../../../syntax/source.ts';
import { NAME } from '../../../syntax/tokens.ts';
import { childrenOf, definitionOf, type Statement } from './statements.ts';

export interface Import extends Reference {
  /** The name that it binds: `a.b` for `import a.b`, and `*` for `from a import *`. */
  readonly alias: string;
}

/** What an import statement binds. Nothing for any other statement. */
export function importsOf(source: Source, { start, end }: Span): Import[] | undefined {
  const keyword = source.at(start).text;
  const isPlain = (text: string): boolean => !/["']/.test(text);
  if ((keyword !== 'import' && keyword !== 'from') || !textsOf(source, { start, end }).every(isPlain)) return undefined;
  const first = findOutside(source, { start, end }, 'import') + 1;
  const list = source.at(first).text === '(' ? inside(source, first) : { start: first, end };
  const from = textsOf(source, { start: start + 1, end: first - 1 }).join('');
  return splitAtCommas(source, list).map((item) => {
    const renamed = findOutside(source, item, 'as');
    const name = textsOf(source, { start: item.start, end: renamed }).join('');
    const alias = renamed < item.end ? source.at(renamed + 1).text : name;
    return keyword === 'from' ? { specifier: from, name, alias } : { specifier: name, name: '*', alias };
  });
}

/** The plain names among the targets of an assignment or a loop. */
function targetNames(source: Source, span: Span): string[] {
  return splitAtCommas(source, span).flatMap(({ start, end }) => {
    const first = source.at(start).text === '*' ? start + 1 : start;
    const { kind, text, partner } = source.at(first);
    if (partner === end - 1 && partner > first) return targetNames(source, inside(source, first));
    return kind === NAME && (first + 1 === end || source.at(first + 1).text === ':') ? [text] : [];
  });
}

/** The names that a simple statement or a header gives a value. */
export function assignedBy(source: Source, header: Span): string[] {
  const { start, end } = header;
  if (source.at(start).text === 'for')
    return targetNames(source, { start: start + 1, end: findOutside(source, header, 'in') });
  if (/^(with|except)$/.test(source.at(start).text))
    return textsOf(source, header).filter((_, offset) => source.at(start + offset - 1).text === 'as');
  const parts = split(source, { start, end: findOutside(source, header, 'lambda') }, (token) => token.text === '=');
  const isAnnotation = source.at(start + 1).text === ':' && start + 1 < end;
  const targets = parts.filter((part) => source.at(part.end).text === '=' || isAnnotation);
  return (isAnnotation ? targets.slice(0, 1) : targets).flatMap((part) => targetNames(source, part));
}

/** The names that a statement binds in the function, class or file that holds it. */
export function boundBy(source: Source, statement: Statement): string[] {
  const definition = definitionOf(source, statement);
  if (definition) return [source.at(definition.name).text];
  return [
    ...statement.clauses.flatMap(
      ({ header }) => importsOf(source, header)?.map(({ alias }) => alias) ?? assignedBy(source, header),
    ),
    ...childrenOf(statement).flatMap((child) => boundBy(source, child)),
  ];
}

/** What stands in the parentheses after the name of a function or a class. */
export function argumentsOf(source: Source, name: number): Span[] {
  const opener = source.at(name + 1).text === '[' ? source.after(name + 1) : name + 1;
  return source.at(opener).text === '(' ? splitAtCommas(source, inside(source, opener)) : [];
}

/** The index of each parameter's name. */
export function parametersOf(source: Source, name: number): number[] {
  return argumentsOf(source, name)
    .map(({ start }) => (source.at(start).kind === NAME ? start : start + 1))
    .filter((index) => source.at(index).kind === NAME && !isProperty(source, index));
}
