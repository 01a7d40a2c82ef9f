import { findOutside, inside, type Source, type Span, splitAtCommas, textsOf } from '../../../syntax/source.ts';
import { NAME, STRING } from '../../../syntax/tokens.ts';
import { stringValue } from '../imports/string-value.ts';

/** One name that an import or an export list binds. */
export interface Binding {
  /** In the module that it comes from: a name, `default` or `*`. */
  readonly original: string;
  readonly alias: string;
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
  return [{ original: inBraces || first === '*' ? first : 'default', alias: source.at(part.end - 1).text }];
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

/** Reads `const a = require('x')`, `const { a, b: c } = await import('x')` and `const a = require('x').b`. */
export function requireClause(source: Source, { start, end }: Span): ModuleClause | undefined {
  const equals = source.after(start + 1);
  if (!/^(const|let|var|import)$/.test(source.at(start).text) || source.at(equals).text !== '=') return undefined;
  const call = source.at(equals + 1).text === 'await' ? equals + 2 : equals + 1;
  const isModule = /^(require|import)$/.test(source.at(call).text) && source.at(call + 1).partner === call + 3;
  if (!isModule || source.at(call + 2).kind !== STRING) return undefined;
  const clause = { direction: 'import', specifier: stringValue(source.at(call + 2).text), typeOnly: false } as const;
  const target = source.at(start + 1);
  const member = end === call + 6 && source.at(call + 4).text === '.' ? source.at(call + 5).text : undefined;
  if (target.kind === NAME && (member || end === call + 4))
    return { ...clause, bindings: [{ original: member ?? '*', alias: target.text }] };
  if (target.text !== '{' || end !== call + 4) return undefined;
  const items = splitAtCommas(source, inside(source, start + 1)).map((item) => textsOf(source, item));
  if (!items.every((item) => item.length === 1 || (item.length === 3 && item[1] === ':'))) return undefined;
  return { ...clause, bindings: items.map((item) => ({ original: item[0] as string, alias: item.at(-1) as string })) };
}

/** One name that a CommonJS module exports, and the code of its value. */
export interface Exported {
  readonly name: string;
  readonly value: Span;
}

/** Reads `exports.a = …`, `module.exports = { a, b() {} }` and `module.exports = …`, whose name is `default`. */
export function commonJsExports(source: Source, { start, end }: Span): Exported[] | undefined {
  const equals = findOutside(source, { start, end: Math.min(end, start + 6) }, '=');
  const target = /^(?:module\.exports|exports(?=\.))(?:\.(\w+))?=$/.exec(
    textsOf(source, { start, end: equals + 1 }).join(''),
  );
  if (!target) return undefined;
  const value = { start: equals + 1, end };
  const isObject = source.at(value.start).text === '{' && source.after(value.start) === end;
  if (target[1] || !isObject) return [{ name: target[1] ?? 'default', value }];
  return splitAtCommas(source, inside(source, value.start)).map((item) => {
    const key =
      /^(async|get|\*)$/.test(source.at(item.start).text) && source.at(item.start + 1).kind === NAME
        ? item.start + 1
        : item.start;
    const { kind, text } = source.at(key);
    if (kind !== NAME) return { name: kind === STRING ? stringValue(text) : 'default', value: item };
    return { name: text, value: source.at(key + 1).text === ':' ? { start: key + 2, end: item.end } : item };
  });
}

/** The names that a parameter or the left side of a declaration binds. */
export function patternNames(source: Source, index: number): string[] {
  const { kind, text } = source.at(index);
  if (text === '...') return patternNames(source, index + 1);
  if (text !== '{' && text !== '[') return kind === NAME ? [text] : [];
  return splitAtCommas(source, inside(source, index)).flatMap((part) => {
    const afterKey = source.after(part.start);
    return patternNames(source, text === '{' && source.at(afterKey).text === ':' ? afterKey + 1 : part.start);
  });
}

/** The variables of `a = 1, { b } = c`. A comma between type arguments starts none. */
function variablesOf(source: Source, span: Span): string[] {
  return splitAtCommas(source, span)
    .filter(
      (part, index) =>
        index === 0 || source.after(part.start) === part.end || /^[=:]$/.test(source.at(source.after(part.start)).text),
    )
    .flatMap((part) => patternNames(source, part.start));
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
    declares = variablesOf(source, { start: index + 1, end });
  } else if (/^(function|class|enum|const|namespace|interface|type|import)$/.test(keyword) && name.kind === NAME)
    declares = [name.text];
  else if (!modifiers.has('default') && !modifiers.has('declare')) return undefined;
  const exported = modifiers.has('default') ? ['default'] : declares;
  const exports = modifiers.has('export') ? exported : undefined;
  return { declares, exports, typeOnly: modifiers.has('declare') || keyword === 'type' || keyword === 'interface' };
}
