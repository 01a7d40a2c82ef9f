import { escaped, inLine } from '../lib/base/output/terminal.ts';
import { damage, failed, type Located, lineAt, type Parsed } from './parsed.ts';
import { readYaml, withPlainSpaces } from './yaml.ts';

export interface Frontmatter extends Located {
  readonly body: string;
  /** The line of the closing `---`. */
  readonly endLine: number;
}

const FENCE = /^---[ \t]*$/;
const ENTRY = /^(\s*(?:- +)?[\w.$-]+:[ \t]+|\s*- +(?![\w.$-]+:(?:\s|$)))(\S.*)$/;
/** Trimming by pattern takes time in the square of such a run, which could hold up a hook. */
const LONG_FILLER = /(?<![\s#:])[\s#:]{2001}/;
/** Any other backslash is text, as in a Windows path. */
const ESCAPE = /\\(["\\]|u[\da-fA-F]{4})/g;
/** A list item as a word processor marks it, or with no space after its dash. */
const BULLET = /^( *)(?:[•◦‣–—*]\s+|-(?=[\p{L}.]))/u;
const COMMENT = /(^|\s)#.*$/;

/** Prose on one line of YAML. */
export function formatScalar(value: string): string {
  return formatExact(value.replace(/\s*[\r\n\u0085\u2028\u2029]\s*/g, ' '));
}

/** A value that reads back as it is, quoted only if it would otherwise be read as something else. */
export function formatExact(text: string): string {
  if (inLine(text) !== text) return `"${inLine(text.replace(/["\\]/g, '\\$&').replace(/[\r\n]/g, escaped))}"`;
  const isPlain = /^[\p{L}\p{N}_(/]/u.test(text) && !/:(\s|$)|\s#|\s$|^(true|false|null|yes|no|[\d.]+)$/i.test(text);
  return isPlain ? text : quote(text);
}

export function formatList(key: string, items: readonly string[], format = formatScalar): string[] {
  return items.length === 0 ? [`${key}: []`] : [`${key}:`, ...items.map((item) => `  - ${format(item)}`)];
}

function quote(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** A value as people write it in these records, where all after the first colon is text, made into valid YAML. */
function mendValue(value: string): string {
  const double = /^"(.*)"(\s+#.*|\s*)$/.exec(value);
  if (double) return JSON.stringify((double[1] as string).replace(ESCAPE, (written) => JSON.parse(`"${written}"`)));
  const single = /^'(.*)'(\s+#.*|\s*)$/.exec(value);
  if (single) return quote((single[1] as string).replaceAll("''", "'"));
  const text = value.replace(COMMENT, '').trim();
  const opensLongerValue = /^("[^"]*|'[^']*|\[[^\]]*|\{[^}]*)$/.test(text);
  if (opensLongerValue || /^(\[[^\]]*\]|\[.*["'].*\]|\{.*:.*\})$/.test(text)) return value;
  return /^[`@*&!%|>,?"'[\]{}]|^- |:(\s|$)/.test(text) ? quote(text) : value;
}

function mend(lines: readonly string[]): string[] {
  let blockIndent = Number.POSITIVE_INFINITY;
  const listIndents = new Set<number>();
  let followsBareKey = false;
  return lines.map((original) => {
    const typed = withPlainSpaces(original.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length)));
    const indent = typed.search(/\S/);
    if (indent === -1 || indent > blockIndent) return typed;
    const line = followsBareKey || listIndents.has(indent) ? typed.replace(BULLET, '$1- ') : typed;
    for (const open of listIndents) if (open >= indent) listIndents.delete(open);
    if (line.startsWith('- ', indent)) listIndents.add(indent);
    followsBareKey = /^\s*(- +)?[\w.$-]+:\s*$/.test(line);
    const [, lead, value] = ENTRY.exec(line) ?? [];
    const opensBlock = value !== undefined && /^[|>][+\-\d]*\s*(#.*)?$/.test(value);
    blockIndent = opensBlock ? line.search(lead?.includes(':') ? /[^\s-]/ : /\S/) : Number.POSITIVE_INFINITY;
    return lead && value && !opensBlock ? lead + mendValue(value) : line;
  });
}

/**
 * The one frontmatter reader. Gives nothing for a file without frontmatter. In the `records` dialect every scalar is
 * text and may hold `: ` or start with a backtick unquoted; the `yaml` dialect is strict YAML with its types.
 */
export function readFrontmatter(text: string, dialect: 'records' | 'yaml' = 'records'): Parsed<Frontmatter | null> {
  const damaged = damage(text);
  if (damaged) return damaged;
  const filler = LONG_FILLER.exec(text);
  if (filler) return failed(lineAt(text, filler.index), 'over 2,000 spaces, line breaks or marks in a row start here');
  const lines = text.split(/\r\n?|\n/);
  const start = lines.findIndex((line) => line.trim() !== '');
  if (!FENCE.test(lines[start] ?? '')) return { ok: true, value: null };
  const end = lines.findIndex((line, index) => index > start && FENCE.test(line));
  if (end === -1) return failed(start + 1, 'the frontmatter that opens here has no closing "---"');
  // Blank lines stand in for the fence, so that YAML's line numbers are the file's.
  const head = lines.slice(0, end).map((line, index) => (index <= start ? '' : line));
  const yaml = dialect === 'records' ? readYaml(mend(head).join('\n'), 'failsafe') : readYaml(head.join('\n'));
  if (!yaml.ok) return yaml;
  return {
    ok: true,
    value: {
      data: yaml.value.data ?? {},
      lineOf: yaml.value.lineOf,
      body: lines.slice(end + 1).join('\n'),
      endLine: end + 1,
    },
  };
}

/** The same, for a kind of file that must have frontmatter. */
export function requireFrontmatter(text: string, kind: string, dialect?: 'yaml'): Parsed<Frontmatter> {
  const read = readFrontmatter(text, dialect);
  if (!read.ok) return read;
  return read.value ? { ok: true, value: read.value } : failed(1, `${kind} must start with "---"`);
}

/** Changes a file's lines, keeping its kind of line end. */
export function editLines(source: string, edit: (lines: readonly string[]) => readonly string[]): string {
  const lineEnd = /\r\n?|\n/.exec(source)?.[0] ?? '\n';
  return edit(source.split(/\r\n?|\n/)).join(lineEnd);
}
