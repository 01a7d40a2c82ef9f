import * as z from 'zod/mini';
import { listOf, optional, text, validate, wholeNumber } from './fields.ts';
import { failed, type Parsed } from './parsed.ts';
import { readYaml } from './yaml.ts';

const EXCUSES = /expected\s+drift|known\s+difference|will\s+fix\s+later|\btodo\b|expect\s+some\s+drift/i;

const isDate = (value: string): boolean => new Date(value).toJSON()?.slice(0, 10) === value;

const entrySchema = z.object({
  profile: optional(text),
  action: text,
  depth: wholeNumber,
  legacy_artifacts: listOf(text),
  drg_artifacts: listOf(text),
  reason: text.check(z.refine((reason) => !EXCUSES.test(reason), 'must say why the difference is intended')),
  follow_up_issue: optional(text),
  accepted_by: text,
  accepted_at: text.check(z.refine(isDate, 'must be a date such as 2026-01-31')),
});

export const doctrineLedgerSchema = z.object({ schema_version: text, entries: listOf(entrySchema) });

export type LedgerEntry = z.output<typeof entrySchema> & { readonly line: number };

export function parse(source: string): Parsed<readonly LedgerEntry[]> {
  const yaml = readYaml(source, 'failsafe');
  if (!yaml.ok) return yaml;
  const ledger = validate(doctrineLedgerSchema, yaml.value);
  if (!ledger.ok) return ledger;
  const { lineOf } = yaml.value;
  const { schema_version: version, entries } = ledger.value;
  if (Number(version) !== 1) {
    return failed(lineOf(['schema_version']), `format version ${version} is not the one that this troth reads (1.0)`);
  }
  return { ok: true, value: entries.map((entry, index) => ({ ...entry, line: lineOf(['entries', index]) })) };
}
