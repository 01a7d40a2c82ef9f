import { lineFinder } from '../lib/base/line-ends.ts';
import type { Reference, ReferenceReader } from './code-references.ts';
import type { Mention } from './markdown.ts';

export interface Prose {
  readonly references: Reference[];
  readonly mentions: Mention[];
}

const DIRECTIVE = /^\.\. +([\w:-]{1,40}) ?::(?:\s+(.*))?$/;
/** What stands below these is code, or tells of the past. */
const NOT_PROSE =
  /^(code|code-block|sourcecode|doctest|test\w+|raw|math|toctree|version(changed|removed)|deprecated)$/i;
const INLINE = /``([^`]{1,300})``|(?::([\w:-]{1,40}):)?`([^`]{1,300})`(?!_)|`[^`]{1,300}`_/g;
const PATH = /^(?:[\w@.-]+\/)+[\w.-]+\.\w+$/;

/** The code that some lines of reStructuredText name or cite, outside their literal blocks and comments. */
export function readRstProse(lines: readonly string[], firstLine: number, reader: ReferenceReader): Prose {
  const prose: Prose = { references: [], mentions: [] };
  let paragraph: string[] = [];
  let skipsBelow: number | undefined;
  let summaryBelow: number | undefined;

  function closeParagraph(nextLine: number): void {
    const [text, start] = [paragraph.join('\n'), nextLine - paragraph.length];
    paragraph = [];
    if (!text.includes('`')) return;
    const lineOf = lineFinder(text);
    for (const { 1: literal, 2: role, 3: target, index } of text.matchAll(INLINE)) {
      const [line, content] = [start + lineOf(index) - 1, literal ?? target ?? ''];
      if ((!role || role === 'file') && PATH.test(content)) prose.mentions.push({ form: 'text', text: content, line });
      prose.references.push(...(role ? reader.role(role, content, line) : reader.code(content, line)));
    }
  }

  for (const [offset, raw] of lines.entries()) {
    const [line, text, indent] = [firstLine + offset, raw.trim(), raw.search(/\S/)];
    const isSkipped = skipsBelow !== undefined && indent > skipsBelow;
    if (text === '' || isSkipped || text.startsWith('..')) closeParagraph(line);
    if (text === '' || isSkipped) continue;
    skipsBelow = undefined;
    if (summaryBelow !== undefined && indent > summaryBelow) {
      prose.references.push(...reader.directive('autodata', text.replace(/^~/, ''), line));
      continue;
    }
    const [, directive, argument = ''] = DIRECTIVE.exec(text) ?? [];
    summaryBelow = directive === 'autosummary' ? indent : undefined;
    if (directive) prose.references.push(...reader.directive(directive, argument, line));
    if (directive === 'literalinclude' && argument) prose.mentions.push({ form: 'link', text: argument, line });
    const isComment = !directive && /^\.\.( (?![_[|])|$)/.test(text);
    if (isComment || NOT_PROSE.test(directive ?? '')) skipsBelow = indent;
    else paragraph.push(text);
    if (!directive && text.endsWith('::')) skipsBelow = indent;
  }
  closeParagraph(firstLine + lines.length);
  return prose;
}
