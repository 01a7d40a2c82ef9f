import * as z from 'zod/mini';
import { parseJson } from '../lib/base/text.ts';
import { LOG_VERSION, VERDICTS } from '../lib/base/vocabulary/answers.ts';
import { describeIssue, listOf, oneOf, optional, path, text, wholeNumber } from './fields.ts';
import { type Parsed, type Problem, tooNew } from './parsed.ts';

/** What was flagged, in a form that lets troth find it again. */
const anchorSchema = z.object({
  /** The finding's id, which its later lines repeat. */
  id: text,
  digest: text,
  path: optional(path),
  /** The file's content id, for following a rename. */
  blob: optional(text),
  /** The length of the flagged text without its layout. */
  size: optional(z.int()),
  /** Absent when a whole file is flagged. */
  line: optional(z.int()),
  /** Digests of the lines on each side, where those are unique in the file. */
  before: optional(text),
  after: optional(text),
  /** The length and a digest of each flagged statement, by which they are known when others are put among them. */
  parts: optional(text),
});

export const resolutionSchema = z.object({
  version: optional(z.int()),
  date: optional(text),
  verdict: oneOf(VERDICTS),
  reason: z._default(z.string(), ''),
  commit: optional(text),
  ref: optional(text),
  principle: optional(wholeNumber),
  spec: optional(text),
  against: optional(text),
  item: optional(text),
  paths: listOf(path),
  flagged: listOf(anchorSchema),
  /** A digest of the principle or decision as it then read. */
  authority: optional(text),
});

export type Anchor = z.output<typeof anchorSchema>;
export type LogEntry = z.output<typeof resolutionSchema>;

interface LogRecord {
  readonly entries: readonly (LogEntry & { readonly line: number })[];
  readonly skipped: readonly Problem[];
}

/** A damaged line, a conflict marker among them, costs that line alone. */
export function parse(source: string): Parsed<LogRecord> {
  const entries: (LogEntry & { line: number })[] = [];
  const skipped: Problem[] = [];
  for (const [index, content] of source.split(/\r\n?|\n/).entries()) {
    const line = index + 1;
    if (content.trim() === '') continue;
    const data = parseJson(content.trim()) as { version?: unknown } | undefined;
    if (typeof data?.version === 'number' && data.version > LOG_VERSION) return tooNew(line, data.version, LOG_VERSION);
    const result = resolutionSchema.safeParse(data, { reportInput: true });
    const [issue] = result.error?.issues ?? [];
    if (result.success) entries.push({ ...result.data, line });
    else skipped.push({ line, message: issue?.path.length ? describeIssue(issue) : 'it is not a JSON object' });
  }
  return { ok: true, value: { entries, skipped } };
}
