import * as z from 'zod/mini';
import { LENSES, SEVERITIES } from '../lib/base/vocabulary/security.ts';
import { cleaned, id, listOf, oneOf, optional, path, text, validate, wholeNumber, word } from './fields.ts';
import { readVersioned } from './json.ts';
import { failed, type Parsed } from './parsed.ts';

const FORMAT_VERSION = 1;

const closedOrOpen = (value: unknown): unknown => (/^\s*(resolved|intentional)\s*$/i.test(`${value}`) ? value : 'open');
const upperCase = (value: unknown): unknown => (typeof value === 'string' ? value.toUpperCase() : value);

const voteSchema = z.object({ lens: oneOf(LENSES), verdict: oneOf(['upheld', 'refuted', 'no-answer']), reason: text });

const resolutionSchema = z.object({
  kind: oneOf(['gone', 'fixed', 'false-positive', 'intentional', 'reopened']),
  by: oneOf(['scan', 'challenger', 'scanner', 'person']),
  date: text,
  reason: text,
});

const findingShape = {
  id: id('SEC'),
  title: text,
  severity: oneOf(SEVERITIES),
  status: z._default(cleaned(closedOrOpen, oneOf(['open', 'resolved', 'intentional'])), 'open'),
  /** Empty when the finding names no file of the project. */
  file: z._default(path, ''),
  line: optional(wholeNumber),
  spec_ref: optional(text),
  behavior_ref: optional(cleaned(upperCase, text)),
  /** A behavior that was cited while only confirmed. It excuses nothing. */
  confirmed_ref: optional(text),
  category: optional(word),
  /** `offline`, `worker` or `sarif:<tool>`. Only its own source closes a finding. */
  source: z._default(text, 'worker'),
  rule: optional(text),
  description: optional(text),
  recommendation: optional(text),
  /** Absent when no challenger has seen it. */
  review: optional(oneOf(['confirmed', 'needs-review'])),
  votes: optional(z.array(voteSchema)),
  note: optional(text),
  /** Hashes of the flagged line and of its neighbours, by which it is known again. */
  anchor: optional(text),
  first_seen: optional(text),
  resolution: optional(resolutionSchema),
};

// Keys that troth does not know are written back as they were.
export const securityLedgerSchema = z.looseObject({
  version: z._default(z.int(), FORMAT_VERSION),
  scanned_commit: optional(text),
  /** Files that differed from that commit when they were scanned. */
  uncommitted: optional(listOf(path)),
  report: optional(path),
  findings: z.array(z.looseObject(findingShape)),
});

export type Vote = z.output<typeof voteSchema>;
export type Resolution = z.output<typeof resolutionSchema>;
export type StoredFinding = Readonly<z.output<z.ZodMiniObject<typeof findingShape>>>;

export interface Ledger {
  readonly version: number;
  readonly scanned_commit?: string | undefined;
  readonly uncommitted?: readonly string[] | undefined;
  readonly report?: string | undefined;
  readonly findings: readonly StoredFinding[];
}

export function parse(source: string): Parsed<Ledger> {
  const json = readVersioned(source, FORMAT_VERSION);
  if (!json.ok) return json;
  const ledger = validate(securityLedgerSchema, json.value);
  const seen = new Set<string>();
  for (const [index, finding] of ledger.ok ? ledger.value.findings.entries() : []) {
    if (seen.has(finding.id))
      return failed(
        json.value.lineOf(['findings', index, 'id']),
        `${finding.id} is used twice; give one of them a new number`,
      );
    seen.add(finding.id);
  }
  return ledger;
}
