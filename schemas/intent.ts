import * as z from 'zod/mini';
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

export type IntentRecord = z.output<typeof intentSchema> & { readonly rationale: string };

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
  return { ok: true, value: { ...record.value, rationale } };
}

export function formatIntent(
  record: Partial<IntentRecord> & { readonly id: string; readonly rationale: string },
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
    rationale,
    '',
  ].join('\n');
}
