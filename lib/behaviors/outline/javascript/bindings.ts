import { stringValue } from '../../../graph/javascript/string-value.ts';
import { NAME, STRING } from '../../../graph/tokens.ts';
import { inside, type Source, type Span, splitAtCommas } from './source.ts';

/** One name that an import or an export list binds. */
export interface Binding {
  /** In the module that it comes from: a name, `default` or `*`. */
  readonly original: string;
  readonly alias: string;
  readonly index: number;
}

export interface ModuleClause {
  readonly direction: 'import' | 'export';
  readonly specifier: string | undefined;
  readonly bindings: readonly Binding[];
  readonly typeOnly: boolean;
}

function bindingsIn(source: Source, part: Span, inBraces: boolean): Binding[] {
  const first = source.at(part.start).text;
  if (first === '{')
    return splitAtCommas(source, inside(source, part.start)).flatMap((item) => bindingsIn(source, item, true));
  if (inBraces && first === 'type' && (part.end - part.start) % 2 === 0) return [];
  return [
    { original: inBraces || first === '*' ? first : 'default', alias: source.at(part.end - 1).text, index: part.start },
  ];
}

/** Reads `import … from`, `export … from` and `export { … }`. A bare `import 'x'` binds nothing and is not one. */
export function moduleClause(source: Source, { start, end }: Span): ModuleClause | undefined {
  const direction = source.at(start).text;
  const typeOnly = source.at(start + 1).text === 'type' && !/^(from|,)$/.test(source.at(start + 2).text);
  const first = start + (typeOnly ? 2 : 1);
  const isList = /^[{*]$/.test(source.at(first).text);
  if (!(direction === 'export' && isList) && !(direction === 'import' && (isList || source.at(first).kind === NAME)))
    return undefined;
  let from = first;
  while (from < end && !(source.at(from).text === 'from' && source.at(from + 1).kind === STRING))
    from = source.after(from);
  if (from >= end && direction === 'import') return undefined;
  const bindings = splitAtCommas(source, { start: first, end: from }).flatMap((part) =>
    bindingsIn(source, part, false),
  );
  return { direction, specifier: from < end ? stringValue(source.at(from + 1).text) : undefined, bindings, typeOnly };
}

function patternNames(source: Source, index: number): string[] {
  const { kind, text } = source.at(index);
  if (text === '...') return patternNames(source, index + 1);
  if (text !== '{' && text !== '[') return kind === NAME ? [text] : [];
  return splitAtCommas(source, inside(source, index)).flatMap((part) => {
    const afterKey = source.after(part.start);
    return patternNames(source, text === '{' && source.at(afterKey).text === ':' ? afterKey + 1 : part.start);
  });
}

export interface Declared {
  readonly declares: readonly string[];
  readonly exports: readonly string[] | undefined;
  /** A type, which no test can observe. */
  readonly typeOnly: boolean;
}

/** What a statement declares, if it is a declaration. */
export function declaredBy(source: Source, { start, end }: Span): Declared | undefined {
  let index = start;
  const modifiers = new Set<string>();
  while (/^(export|default|async|declare|abstract)$/.test(source.at(index).text))
    modifiers.add(source.at(index++).text);
  const keyword = source.at(index).text;
  const name = source.at(index + (/^(\*|enum)$/.test(source.at(index + 1).text) ? 2 : 1));
  let declares: string[] = [];
  if (/^(const|let|var)$/.test(keyword) && source.at(index + 1).text !== 'enum') {
    declares = splitAtCommas(source, { start: index + 1, end }).flatMap((part) => patternNames(source, part.start));
  } else if (/^(function|class|enum|const|namespace|interface|type|import)$/.test(keyword) && name.kind === NAME)
    declares = [name.text];
  else if (!modifiers.has('default') && !modifiers.has('declare')) return undefined;
  const exports = modifiers.has('default') ? ['default'] : modifiers.has('export') ? declares : undefined;
  return { declares, exports, typeOnly: modifiers.has('declare') || keyword === 'type' || keyword === 'interface' };
}
