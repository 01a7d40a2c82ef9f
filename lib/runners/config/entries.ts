import { tokenize } from '../../languages/javascript/imports/lexer.ts';
import { stringValue } from '../../languages/javascript/imports/string-value.ts';
import { statementsOf } from '../../languages/javascript/outline/statements.ts';
import {
  findOutside,
  inside,
  isProperty,
  readSource,
  type Source,
  type Span,
  splitAtCommas,
} from '../../syntax/source.ts';
import { NAME, REGEX, STRING, TEMPLATE, TEMPLATE_TAIL } from '../../syntax/tokens.ts';

// A config is read, never run: of each setting only the texts that it spells out are known.

/** One key of a config file with its value, or one flag of a command. */
export interface Entry {
  /** The key or the section that it stands in. '' at the top. */
  readonly section: string;
  readonly name: string;
  readonly values: readonly string[];
  readonly line: number;
  /** The values that are regular expressions by their syntax. */
  readonly regexes?: readonly string[] | undefined;
  /** Part of its value is computed. */
  readonly isPartial?: boolean | undefined;
  /** Which of the file's `projects` it belongs to. */
  readonly project?: number | undefined;
}

/** The name of the entry that stands for an item of `projects`, with the folder that it names if it is a text. */
export const PROJECT = 'projects[]';
const MAX_INDIRECTIONS = 3;

function keyBefore(source: Source, value: number): string | undefined {
  const { kind, text } = source.at(value - 2);
  if (source.at(value - 1).text !== ':') return undefined;
  return kind === STRING ? stringValue(text) : text;
}

/** The nearest key around a token, and the item of `projects` that holds it. */
function placeOf(source: Source, index: number): Pick<Entry, 'section' | 'project'> {
  let section: string | undefined;
  for (let opener = source.at(index).parent; opener !== -1; opener = source.at(opener).parent) {
    section ??= keyBefore(source, opener);
    const { parent } = source.at(opener);
    if (source.at(parent).text === '[' && keyBefore(source, parent) === 'projects')
      return { section: section ?? 'projects', project: opener };
  }
  return { section: section ?? '' };
}

/** The `'boot.js'` of `join(here, 'tools', 'boot.js')`. */
function continuesPath(source: Source, index: number): boolean {
  const { kind, parent } = source.at(index);
  const followsString = source.at(index - 1).text === ',' && source.at(index - 2).kind === STRING;
  return kind === STRING && followsString && /^(join|resolve)$/.test(source.at(parent - 1).text);
}

function literalsOf(
  source: Source,
  value: Span,
  constants: ReadonlyMap<string, Span>,
): Pick<Entry, 'values' | 'regexes' | 'isPartial'> {
  const found = { values: [] as string[], regexes: [] as string[], isPartial: false };
  const followed = new Set<string>();
  function add({ start, end }: Span, depth: number): void {
    for (let index = start; index < end; index++) {
      const { kind, text } = source.at(index);
      const constant = kind === NAME && !isProperty(source, index) ? constants.get(text) : undefined;
      if (continuesPath(source, index)) found.values.push(`${found.values.pop()}/${stringValue(text)}`);
      else if (kind === STRING || kind === TEMPLATE || kind === TEMPLATE_TAIL) found.values.push(stringValue(text));
      else if (kind === REGEX) found.regexes.push(text.replace(/^\/|\/\w*$/g, ''));
      else if (!constant || depth === MAX_INDIRECTIONS) found.isPartial ||= kind === NAME;
      else if (!followed.has(text) && followed.add(text)) add(constant, depth + 1);
    }
  }
  add(value, 0);
  return found;
}

/** Reads JavaScript, TypeScript and JSON. */
function scriptEntries(text: string, isWanted: (name: string, section: string) => boolean): Entry[] {
  const source = readSource(tokenize(text, '.ts'));
  if (source.problem) return [];
  const constants = new Map<string, Span>();
  for (const statement of statementsOf(source, { start: 0, end: source.length })) {
    const isRequire = findOutside(source, statement, 'require') < statement.end;
    if (source.at(statement.start).text === 'const' && !isRequire)
      constants.set(source.at(statement.start + 1).text, { ...statement, start: findOutside(source, statement, '=') });
  }
  const entries: Entry[] = [];
  for (let opener = 0; opener < source.length; opener++) {
    const isProjects = source.at(opener).text === '[' && keyBefore(source, opener) === 'projects';
    if (source.at(opener).text !== '{' && !isProjects) continue;
    for (const item of splitAtCommas(source, inside(source, opener))) {
      const { line, kind, text: first } = source.at(item.start);
      if (isProjects) {
        const project = first === '{' ? item.start : findOutside(source, item, '(');
        entries.push({
          section: '',
          name: PROJECT,
          values: kind === STRING ? [stringValue(first)] : [],
          line,
          project,
        });
        continue;
      }
      const isShorthand = item.end === item.start + 1;
      const name = isShorthand ? first : keyBefore(source, item.start + 2);
      const place = placeOf(source, item.start);
      const value = isShorthand ? item : { ...item, start: item.start + 2 };
      if (name && isWanted(name, place.section))
        entries.push({ ...place, name, line, ...literalsOf(source, value, constants) });
    }
  }
  return entries;
}

const SECTION = /^\[+([^\]"',]*)\]+\s*$/;
const KEY = /^(\s*)([\w-]+)(?:\s*(?:\+?=|:)\s*|\.(?:append|extend)\((?=.))(.*)$/;
const QUOTED = /"""([\s\S]*?)"""|'''([\s\S]*?)'''|"((?:\\.|[^"\\])*)"|'([^']*)'/g;

function valuesOf(lines: readonly string[]): string[] {
  const text = lines.join('\n').trim();
  if (/^(["']|\[\s*["'\]])/.test(text))
    return Array.from(
      text.matchAll(QUOTED),
      (match) => match[1] ?? match[2] ?? match[3]?.replace(/\\(["\\])/g, '$1') ?? match[4] ?? '',
    );
  const items = text.startsWith('[') ? text.slice(1, -1).split(',') : text.split('\n');
  return items
    .map((item) =>
      item
        .trim()
        .replace(/^- +/, '')
        .replace(/^(["'])(.*)\1$/, '$2'),
    )
    .filter(Boolean);
}

/** Reads INI, TOML, flat YAML and the assignments of a `conftest.py`: a key, and the lines that continue its value. */
function lineEntries(text: string, extension: string, isWanted: (name: string, section: string) => boolean): Entry[] {
  const found: { section: string; name: string; line: number; lines: string[] }[] = [];
  const isYaml = /^\.ya?ml$/.test(extension);
  const indentsKeys = isYaml || extension === '.py';
  let section = extension === '.py' ? 'conftest' : '';
  for (const [index, raw] of text.split(/\r?\n/).entries()) {
    const line = raw.replace(/(^|\s)[#;](\s.*|$)|^\s*#.*/, '');
    const [heading, key] = [SECTION.exec(line), KEY.exec(line)];
    if (heading) section = (heading[1] as string).trim();
    else if (key && (key[1] === '' || indentsKeys)) {
      if (isYaml && key[1] === '') section = '';
      found.push({ section, name: key[2] as string, line: index + 1, lines: [key[3] as string] });
      if (isYaml && key[1] === '') section = key[2] as string;
    } else if (/^[\s\-\]"']/.test(line) && !(extension === '.py' && /[\])]\s*$/.test(found.at(-1)?.lines.at(-1) ?? '')))
      found.at(-1)?.lines.push(line);
  }
  return found
    .filter(({ name, section }) => isWanted(name, section))
    .map(({ lines, ...entry }) => ({ ...entry, values: valuesOf(lines) }));
}

export function readEntries(
  text: string,
  extension: string,
  isWanted: (name: string, section: string) => boolean,
): Entry[] {
  return /^\.([cm]?[jt]s|jsonc?)$/.test(extension)
    ? scriptEntries(text, isWanted)
    : lineEntries(text, extension, isWanted);
}

export function commandWords(command: string): string[] {
  const words = command.match(/(?:[^\s"']+|"[^"]*"|'[^']*')+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** The flags of a command, each with the value that it would have if it takes one. */
export function flagEntries(words: readonly string[], place: Pick<Entry, 'line' | 'project'>): Entry[] {
  return words.flatMap((word, index) => {
    const [, name, value = words[index + 1] ?? ''] = /^(-[\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    return name ? [{ section: '', name, values: [value], line: place.line, project: place.project }] : [];
  });
}
