import Slugger from 'github-slugger';
import MarkdownIt from 'markdown-it';
import { digest } from '../lib/base/digest.ts';
import { withLineFeeds } from '../lib/base/line-ends.ts';
import { oneLine } from '../lib/base/output/words.ts';
import { cleanPath } from '../lib/base/paths.ts';
import { distinct, type Reference, type ReferenceReader, referenceReader } from './code-references.ts';
import { unquoted } from './fields.ts';
import { readFrontmatter } from './frontmatter.ts';
import { damage, failed, type Parsed } from './parsed.ts';
import { readRstProse } from './rst-prose.ts';

/** `code` is a path in backticks, `text` one in running text or a code block, `link` the target of a link or image. */
export interface Mention {
  readonly form: 'code' | 'text' | 'link' | 'related_code';
  readonly text: string;
  readonly line: number;
}

export interface Section {
  /** Empty, at level 0, for what comes before the first heading. */
  readonly title: string;
  readonly slug: string;
  readonly level: number;
  readonly line: number;
  readonly endLine: number;
  /** Of its words, so that it can be found again after the lines above it have changed. */
  readonly digest: string;
  readonly mentions: Mention[];
  /** The identifiers that it shows in backticks. */
  readonly names: string[];
  readonly references: Reference[];
}

export interface MarkdownRecord {
  readonly sections: readonly Section[];
  readonly anchors: readonly string[];
  /** The document says `<!-- troth: example paths -->`: its paths are a reader's, not this project's. */
  readonly examplePaths: boolean;
}

type OpenSection = Omit<Section, 'endLine' | 'digest'>;
type Token = ReturnType<typeof parser.parse>[number];

const MAX_WORD = 300;
const PATH = /^(?:[\p{L}\p{N}_@.$+()[\]-]+\/)*(?:[\p{L}\p{N}_@.$+[\]-]*\.[A-Za-z]\w*(?::\d+(?:-\d+)?)?)?$/u;
const NAME = /^(?:[\w$]+\.)*([A-Za-z_$][\w$]{2,})(?:\(.*\))?$/;

const parser = new MarkdownIt({ html: true });
parser.normalizeLink = (url) => url;

function isPath(word: string): boolean {
  return word.length > 2 && word.length < MAX_WORD && PATH.test(word.replaceAll('\\', '/'));
}

function pathsIn(text: string): string[] {
  const words = text.split(/[\s"'`,;|<>=]+/).filter((word) => word.length < MAX_WORD);
  return words.map((word) => word.replace(/^\(+|[.:)]+$/g, '')).filter((word) => word.includes('/') && isPath(word));
}

function htmlAttribute(html: string, names: string): string[] {
  const attributes = html
    .replace(/<!--[\s\S]*?(-->|$)/g, '')
    .matchAll(new RegExp(`\\s(?:${names})=["']([^"']+)["']`, 'g'));
  return Array.from(attributes, (match) => match[1] as string);
}

function readInline(block: Token, startLine: number, section: OpenSection, anchors: string[]): void {
  let line = startLine;
  let inLink = false;
  const mention = (form: Mention['form'], texts: readonly string[]): void => {
    for (const text of texts) section.mentions.push({ form, text, line });
  };
  for (const token of block.children ?? [block]) {
    if (token.type === 'softbreak' || token.type === 'hardbreak') line++;
    else if (token.type === 'link_open' || token.type === 'image')
      mention('link', [String(token.attrGet('href') ?? token.attrGet('src') ?? '')]);
    else if (token.type === 'text' && !inLink) mention('text', pathsIn(token.content));
    else if (token.type === 'code_inline') {
      if (!inLink && isPath(token.content)) mention('code', [token.content]);
      else if (!inLink) mention('text', pathsIn(token.content));
      section.names.push(...(NAME.exec(token.content.slice(0, MAX_WORD))?.slice(1) ?? []));
    } else if (token.type.startsWith('html')) {
      mention('link', htmlAttribute(token.content, 'href|src'));
      anchors.push(...htmlAttribute(token.content, 'id|name'));
    }
    if (token.type.startsWith('link_')) inLink = token.type === 'link_open';
  }
}

/** The names in a paragraph: in backticks, in a MyST role, and in the blocks and links of mkdocstrings. */
function inlineReferences(block: Token, startLine: number, reader: ReferenceReader): Reference[] {
  const tokens = block.children ?? [];
  const textAt = (index: number): string => (tokens[index]?.type === 'text' ? (tokens[index]?.content ?? '') : '');
  let line = startLine;
  let leadsAway = false;
  return tokens.flatMap((token, index) => {
    if (token.type === 'softbreak' || token.type === 'hardbreak') line++;
    if (token.type.startsWith('link_')) leadsAway = /^https?:/i.test(String(token.attrGet('href') ?? ''));
    if (token.type === 'text') {
      const [, directive, argument = ''] = /^:{3,9}\{([\w:-]+)\}(.*)/.exec(token.content) ?? [];
      if (directive) return reader.directive(directive, argument, line);
      const generated = /^::: +(\w+\.[\w.]+)$/.exec(token.content)?.[1];
      if (generated) return reader.directive('autodata', generated, line);
      const links = token.content.matchAll(/\]\[(\w{1,99}\.[\w.]{1,200})\]|\[(\w{1,99}\.[\w.]{1,200})\]\[\]/g);
      return [...links].flatMap(([, target, own]) => reader.role('obj', target ?? own ?? '', line));
    }
    if (token.type !== 'code_inline' || leadsAway) return [];
    const role = /\{([\w:-]+)\}$/.exec(textAt(index - 1).slice(-40))?.[1];
    if (role || textAt(index + 1).startsWith('][]')) return reader.role(role ?? 'obj', token.content, line);
    return /^\]\[\w+\./.test(textAt(index + 1)) ? [] : reader.code(token.content, line);
  });
}

/** The names in a fence that is a MyST directive. */
function fenceReferences({ info, content }: Token, line: number, reader: ReferenceReader): Reference[] {
  const [, directive, argument = ''] = /^\{([\w:-]+)\}(.*)/.exec(info.trim()) ?? [];
  if (!directive) return [];
  if (directive === 'eval-rst') return readRstProse(content.split('\n'), line + 1, reader).references;
  const isProse = /^(note|tip|hint|warning|important|caution|attention|danger|seealso|admonition)$/.test(directive);
  const blocks = isProse ? parser.parseInline(content, {}) : [];
  return [
    ...reader.directive(directive, argument, line),
    ...blocks.flatMap((block) => inlineReferences(block, line + 1, reader)),
  ];
}

function relatedCode(data: unknown): Mention[] {
  const listed = [(data as { related_code?: unknown } | undefined)?.related_code].flat();
  return listed.flatMap((path) =>
    typeof path === 'string' && path
      ? [{ form: 'related_code', text: cleanPath(unquoted(path)), line: 1 } as const]
      : [],
  );
}

/** A Markdown document cut at its headings, with the paths and links in each section. */
export function parse(written: string): Parsed<MarkdownRecord> {
  const source = withLineFeeds(written);
  const damaged = damage(source.replace(/^```[\s\S]*?^```/gm, (fence) => fence.replace(/.+/g, '')));
  if (damaged) return damaged;
  // A page may open with a rule, or with frontmatter in a dialect of its own. Neither is a fault unless it hides links.
  const read = readFrontmatter(source);
  if (!read.ok && /^related_code\s*:/m.test(source.split(/^---[ \t]*$/m, 2)[1] ?? '')) return read;
  const frontmatter = read.ok ? read.value : null;
  const text = frontmatter ? '\n'.repeat(frontmatter.endLine) + frontmatter.body : source;
  const tokens = parser.parse(text, {});
  const slugger = new Slugger();
  const anchors: string[] = [];
  const sections: OpenSection[] = [
    { title: '', slug: '', level: 0, line: 1, mentions: relatedCode(frontmatter?.data), names: [], references: [] },
  ];
  const reader = referenceReader();
  let line = 1;
  let derivedFrom: number | undefined;
  for (const [index, token] of tokens.entries()) {
    line = token.map ? token.map[0] + 1 : line;
    if (token.type === 'heading_open') {
      const words = (tokens[index + 1]?.children ?? []).filter(({ type }) => type === 'text' || type === 'code_inline');
      const title = words.map((word) => word.content).join('');
      sections.push({
        title: title.trim(),
        slug: slugger.slug(title),
        level: Number(token.tag.slice(1)),
        line,
        mentions: [],
        names: [],
        references: [],
      });
      anchors.push(...(/\{#([\w-]+)\}\s*$/.exec(title)?.slice(1) ?? []));
    }
    // What troth derives is refreshed from the code, so it cannot go stale as prose does.
    const marker = token.type === 'html_block' ? /^<!-- troth:(derived|end) /.exec(token.content)?.[1] : undefined;
    if (marker === 'derived' && derivedFrom) break;
    if (marker) derivedFrom = marker === 'derived' ? line : undefined;
    if (derivedFrom) continue;
    const section = sections.at(-1) as OpenSection;
    if (token.type === 'inline' || token.type === 'html_block') readInline(token, line, section, anchors);
    const read = token.type === 'fence' ? fenceReferences : inlineReferences;
    for (const reference of read(token, line, reader)) section.references.push(reference);
    // A block with no language is mostly a program's output, whose paths are samples.
    if (token.type !== 'fence' || /^(mermaid|text|txt|)$/.test(token.info.trim())) continue;
    for (const [offset, code] of token.content.split('\n').entries()) {
      for (const path of pathsIn(code)) section.mentions.push({ form: 'text', text: path, line: line + offset + 1 });
    }
  }
  if (derivedFrom) return failed(derivedFrom, 'the derived part that opens here has no "<!-- troth:end -->"');
  const lines = text.trimEnd().split('\n');
  const closed = sections.map((section, index) => {
    const endLine = (sections[index + 1]?.line ?? lines.length + 1) - 1;
    const words = oneLine(lines.slice(section.line - 1, endLine).join(' '));
    return {
      ...section,
      endLine,
      digest: digest(words),
      names: [...new Set(section.names)],
      references: distinct(section.references),
    };
  });
  return {
    ok: true,
    value: {
      sections: closed.filter((section) => section.endLine >= section.line),
      anchors: [...sections.map((section) => section.slug), ...anchors],
      examplePaths: tokens.some(
        (token) => token.type === 'html_block' && /<!--\s*troth: example paths\s*-->/i.test(token.content),
      ),
    },
  };
}
