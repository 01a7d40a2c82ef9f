import * as z from 'zod/mini';
import { inGroups } from '../lib/base/collections.ts';
import { markdownCode, markdownFence, markdownText } from '../lib/base/output/markdown.ts';
import { firstLines, paragraphs } from '../lib/base/output/words.ts';
import { cleaned, id, listOf, optional, text, validate } from './fields.ts';
import { formatExact, formatList, formatScalar, requireFrontmatter } from './frontmatter.ts';
import { sectionOf } from './markdown-outline.ts';
import { failed, type Parsed } from './parsed.ts';

const asWords = (value: unknown): unknown =>
  typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : value;

export const intentSchema = z.object({
  id: optional(text),
  behaviors: z._default(cleaned(asWords, listOf(id('BEH'))), []),
  tests: listOf(text),
  settings: z._default(cleaned(asWords, listOf(text)), []),
  approver: optional(text),
  date: optional(text),
});

export type IntentRecord = z.output<typeof intentSchema> & {
  readonly rationale: string;
  /** Digests of exactly what it allows. One that was written with no change to show has none, and allows any. */
  readonly stamps: readonly string[];
};

/** One edit, as the record shows it. */
export interface Evidence {
  readonly heading: string;
  readonly place: string;
  readonly text: string;
  readonly diff: readonly string[];
}

const STAMPS_LEAD = 'troth: bound to';
/** At the start of a line, where no line of a diff and nothing of a rationale can put it. */
const STAMPS = new RegExp(`^<!--\\s*${STAMPS_LEAD}([^>]*)-->`, 'm');
const STAMPS_IN_LINE = 5;
const MAX_DIFF_LINES = 200;
const MAX_LINE_LENGTH = 400;

export function parse(source: string): Parsed<IntentRecord> {
  const frontmatter = requireFrontmatter(source, 'an intent record');
  if (!frontmatter.ok) return frontmatter;
  // A key of the user's own that is nearly "tests" must not make a record that names a behavior unreadable.
  const { data } = frontmatter.value;
  const isMap = typeof data === 'object' && !Array.isArray(data);
  const record = validate(intentSchema, { ...frontmatter.value, data: isMap ? { tests: [], ...data } : data });
  if (!record.ok) return record;
  if (record.value.behaviors.length + record.value.tests.length + record.value.settings.length === 0)
    return failed(
      frontmatter.value.lineOf(['behaviors']),
      '"behaviors" must name at least one behavior, "tests" one test, or "settings" one setting',
    );
  const section = sectionOf(frontmatter.value.body, 'Rationale') ?? '';
  const rationale = section
    .replace(/(?<!\\)<!--[\s\S]*?-->/g, '')
    .replace(/\\([\\#<`~=-])/g, '$1')
    .trim();
  const stamps = STAMPS.exec(frontmatter.value.body)?.[1]?.match(/\w+/g) ?? [];
  return { ok: true, value: { ...record.value, rationale, stamps } };
}

function formatEvidence({ heading, place, text, diff }: Evidence): string {
  return paragraphs(
    `### ${markdownText(heading)}`,
    `${markdownCode(place)}: ${markdownText(text)}`,
    diff.length > 0 && markdownFence(firstLines(diff, MAX_DIFF_LINES, MAX_LINE_LENGTH), 'diff'),
  );
}

function formatStamps(stamps: readonly string[]): string {
  const rows = inGroups(stamps, STAMPS_IN_LINE, () => 1).map((row) => row.join(' '));
  return [`<!-- ${STAMPS_LEAD}`, ...rows, '-->'].join('\n');
}

export function formatIntent(
  record: Partial<IntentRecord> & { readonly id: string; readonly rationale: string },
  evidence: readonly Evidence[] = [],
): string {
  // The rationale is the user's text: it must open no heading, fence, tag or conflict marker.
  const rationale = record.rationale
    .trim()
    .replace(/\r\n?/g, '\n')
    .replace(/\\(?=[\\#<`~=-])|<|(?<=^ *)(#|`(?=``)|~(?=~~)|[=-](?=[=-]* *$))/gm, '\\$&');
  return [
    '---',
    `id: ${record.id}`,
    ...(['behaviors', 'settings'] as const).flatMap((key) =>
      record[key]?.length ? [`${key}: [${record[key].join(', ')}]`] : [],
    ),
    ...(record.tests?.length ? formatList('tests', record.tests, formatExact) : []),
    ...(record.approver ? [`approver: ${formatScalar(record.approver)}`] : []),
    ...(record.date ? [`date: ${record.date}`] : []),
    '---',
    '',
    '## Rationale',
    '',
    paragraphs(
      rationale,
      evidence.length > 0 && '## Evidence',
      ...evidence.map(formatEvidence),
      !!record.stamps?.length && formatStamps(record.stamps),
    ),
    '',
  ].join('\n');
}
