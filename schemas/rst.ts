import Slugger from 'github-slugger';
import { digest } from '../lib/base/digest.ts';
import { withLineFeeds } from '../lib/base/line-ends.ts';
import { oneLine } from '../lib/base/output/words.ts';
import { distinct, referenceReader } from './code-references.ts';
import type { MarkdownRecord } from './markdown.ts';
import { damage, type Parsed } from './parsed.ts';
import { type Prose, readRstProse } from './rst-prose.ts';

const ADORNMENT = /^([!-/:-@[-`{-~])\1+$/;

const isAdornment = (line = ''): boolean => line.length < 1000 && ADORNMENT.test(line);

/** The heading that starts at a line, with the style that gives its level. */
function headingAt(lines: readonly string[], at: number): { title: string; style: string } | undefined {
  const [first = '', second = '', third = ''] = lines.slice(at, at + 3);
  if (first === '' || (lines[at - 1] && !isAdornment(lines[at - 1]))) return undefined;
  if (isAdornment(first))
    return !lines[at - 1] && second && third === first ? { title: second, style: first.slice(0, 2) } : undefined;
  const isOverlined = lines[at - 1] === second && !lines[at - 2];
  const isUnderlined = /^\S/.test(first) && isAdornment(second) && second.length >= Math.min(first.length, 4);
  return isUnderlined && !isOverlined ? { title: first, style: second.charAt(0) } : undefined;
}

/** A reStructuredText document cut at its headings, in the shape of a Markdown one. */
export function parse(written: string): Parsed<MarkdownRecord> {
  const source = withLineFeeds(written).replace(/^\uFEFF/, '');
  const damaged = damage(source);
  if (damaged) return damaged;
  const lines = source
    .trimEnd()
    .split('\n')
    .map((line) => line.trimEnd());
  const [slugger, reader, styles] = [new Slugger(), referenceReader(), [] as string[]];
  const headings = [{ title: '', slug: '', level: 0, line: 1 }];
  for (const at of lines.keys()) {
    const heading = headingAt(lines, at);
    if (!heading) continue;
    if (!styles.includes(heading.style)) styles.push(heading.style);
    const title = heading.title.replace(/:[\w:]{1,30}:`~?|`/g, '').trim();
    headings.push({ title, slug: slugger.slug(title), level: styles.indexOf(heading.style) + 1, line: at + 1 });
  }
  const sections = headings.flatMap((heading, index) => {
    const endLine = (headings[index + 1]?.line ?? lines.length + 1) - 1;
    if (endLine < heading.line) return [];
    const own = lines.slice(heading.line - 1, endLine);
    const prose: Prose = readRstProse(
      own.map((line) => (isAdornment(line) && line !== '::' ? '' : line)),
      heading.line,
      reader,
    );
    const references = distinct(prose.references);
    const names = [...new Set(references.map(({ name }) => name.slice(name.lastIndexOf('.') + 1)))];
    return [
      { ...heading, endLine, digest: digest(oneLine(own.join(' '))), mentions: prose.mentions, names, references },
    ];
  });
  const examplePaths = lines.some((line) => /^\.\. +troth: example paths$/i.test(line));
  return { ok: true, value: { sections, anchors: headings.map(({ slug }) => slug), examplePaths } };
}
