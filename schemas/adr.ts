import * as z from 'zod/mini';
import { TrothError } from '../lib/base/errors.ts';
import { markdownText } from '../lib/base/output/markdown.ts';
import { ADR_STATUSES, type AdrStatus, adrId } from '../lib/base/vocabulary/decisions.ts';
import { cleaned, id, listOf, namesOf, oneOf, optional, path, text, validate } from './fields.ts';
import { editLines, formatList, formatScalar, requireFrontmatter } from './frontmatter.ts';
import { sectionOf } from './markdown-outline.ts';
import { failed, type Parsed } from './parsed.ts';
import { locateRules, type RuleRecord, ruleSchema } from './rule.ts';

const asAdrId = (value: unknown): unknown => (typeof value === 'string' ? adrId(value) : value);
const references = cleaned(
  (value) => (typeof value === 'string' && value.includes(',') ? value.split(',') : value),
  listOf(cleaned(asAdrId, text)),
);

export const adrSchema = z.object({
  id: cleaned(asAdrId, id('ADR')),
  title: text,
  status: oneOf(ADR_STATUSES),
  created: optional(text),
  updated: optional(text),
  tags: namesOf(text),
  related_code: namesOf(path),
  supersedes: references,
  superseded_by: references,
  rules: listOf(ruleSchema),
});

export interface AdrRecord {
  readonly title: string;
  readonly status: AdrStatus;
  readonly created?: string | undefined;
  readonly tags: readonly string[];
  readonly related_code: readonly string[];
  readonly supersedes: readonly string[];
  readonly superseded_by: readonly string[];
  readonly rules: readonly RuleRecord[];
  /** The text of its Decision section; empty when it has none. */
  readonly decision: string;
  readonly lines: { readonly status: number; readonly supersedes: number; readonly superseded_by: number };
}

export function withoutComments(markdown: string): string {
  return markdown.replace(/(?<!\\)<!--[\s\S]*?(-->|$)/g, '').trim();
}

export function parse(source: string): Parsed<AdrRecord & { readonly id: string }> {
  const frontmatter = requireFrontmatter(source, 'a decision record');
  if (!frontmatter.ok) return frontmatter;
  const { body, lineOf, endLine } = frontmatter.value;
  if (/^rules:/m.test(body.split(/^#|^```/m)[0] as string))
    return failed(endLine, 'this "---" ends the frontmatter, but rules follow it');
  const record = validate(adrSchema, frontmatter.value);
  if (!record.ok) return record;
  return {
    ok: true,
    value: {
      ...record.value,
      rules: locateRules(record.value.rules, frontmatter.value),
      decision: withoutComments(sectionOf(body, 'Decision') ?? ''),
      lines: {
        status: lineOf(['status']),
        supersedes: lineOf(['supersedes']),
        superseded_by: lineOf(['superseded_by']),
      },
    },
  };
}

export interface NewAdr {
  readonly id: string;
  readonly title: string;
  readonly status: AdrStatus;
  readonly date: string;
  readonly tags: readonly string[];
  readonly related_code: readonly string[];
  readonly supersedes: string | undefined;
  readonly decision: string | undefined;
}

export function formatAdr(adr: NewAdr): string {
  const sections = {
    Decision: adr.decision ? markdownText(adr.decision) : '<!-- What was decided, in a sentence or two. -->',
    Rationale: '<!-- Why. -->',
    'Rejected Alternatives': '<!-- What else was weighed, and why it lost. -->',
    'Revisit Conditions': '<!-- What would have to change for this to be wrong. -->',
  };
  return [
    '---',
    `id: ${adr.id}`,
    `title: ${formatScalar(adr.title)}`,
    `status: ${adr.status}`,
    `created: ${adr.date}`,
    ...(adr.supersedes ? [`supersedes: ${formatScalar(adr.supersedes)}`] : []),
    ...formatList('tags', adr.tags),
    ...formatList('related_code', adr.related_code),
    '# A rule makes the gates hold the code to this decision:',
    '# rules:',
    '#   - files: src/ui',
    '#     forbid_imports: [src/db]',
    '---',
    '',
    `# ${markdownText(adr.title)}`,
    '',
    ...Object.entries(sections).flatMap(([heading, content]) => [`## ${heading}`, '', content, '']),
  ].join('\n');
}

/** Edits two lines, so that a hand-written record keeps its comments and layout. */
export function markSuperseded(source: string, successor: string): string {
  const read = (version: string) => parse(version.replace(/^\uFEFF/, ''));
  const before = read(source);
  const edited = editLines(source, (lines) => {
    const at = before.ok ? before.value.lines : undefined;
    return lines.flatMap((line, index) => {
      if (index + 1 === at?.superseded_by && line.startsWith('superseded_by:')) return [];
      if (index + 1 !== at?.status) return [line];
      return [line.replace(/^(status:\s*)\S+/, '$1superseded'), `superseded_by: ${successor}`];
    });
  });
  const after = read(edited);
  if (after.ok && after.value.status === 'superseded') return edited;
  throw new TrothError('its layout is one that troth cannot edit safely', 'Edit the file by hand.');
}
