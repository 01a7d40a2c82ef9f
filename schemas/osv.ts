import * as z from 'zod/mini';
import { errorMessage } from '../lib/base/errors.ts';
import { oneLine } from '../lib/base/output/words.ts';
import { ecosystemNamed, packageKey } from '../lib/base/vocabulary/ecosystems.ts';
import type { Severity } from '../lib/base/vocabulary/security.ts';
import { rateVectors } from './cvss.ts';
import { describeIssue } from './fields.ts';
import { failed, type Parsed } from './parsed.ts';

const MAX_SUMMARY = 200;
const NEWEST_SCHEMA = 1;

const list = <T extends z.ZodMiniType>(item: T) => z.nullish(z.array(item));
const bound = z.optional(z.string());
const eventSchema = z.object({ introduced: bound, fixed: bound, last_affected: bound, limit: bound });
// A rating that cannot be read costs the rating, not the record.
const scores = z.catch(list(z.object({ score: z.coerce.string() })), undefined);
const rated = z.catch(z.optional(z.object({ severity: z.string() })), undefined);
const affectedSchema = z.object({
  severity: scores,
  ecosystem_specific: rated,
  database_specific: rated,
  package: z.nullish(z.object({ ecosystem: z.optional(z.string()), name: z.optional(z.string()) })),
  ranges: list(z.object({ type: z.string(), events: list(eventSchema) })),
  versions: list(z.string()),
});
const recordSchema = z.object({
  schema_version: z.optional(z.string()),
  id: z.string(),
  modified: z.optional(z.string()),
  withdrawn: z.nullish(z.string()),
  aliases: list(z.string()),
  summary: z.nullish(z.string()),
  details: z.nullish(z.string()),
  affected: list(affectedSchema),
  severity: scores,
  database_specific: rated,
});

export type RangeEvent = z.output<typeof eventSchema>;

/** What one OSV record says of one package. */
export interface Advisory {
  readonly id: string;
  /** An RFC 3339 time, or empty. */
  readonly modified: string;
  readonly withdrawn: boolean;
  readonly aliases: readonly string[];
  readonly summary: string;
  readonly severity?: Severity | undefined;
  readonly ranges: readonly (readonly RangeEvent[])[];
  readonly versions: readonly string[];
}

/** The advisories of one record, by `packageKey`. */
export type OsvRecord = ReadonlyMap<string, Advisory>;

const SEVERITIES = new Map<string | undefined, Severity>([
  ['CRITICAL', 'critical'],
  ['HIGH', 'high'],
  ['MODERATE', 'medium'],
  ['MEDIUM', 'medium'],
  ['LOW', 'low'],
]);

type Rated = Pick<z.output<typeof affectedSchema>, 'severity' | 'database_specific' | 'ecosystem_specific'>;

/** A database's own word comes before a vector, since its curators may have weighed more than the vector holds. */
function ratingOf({ severity, database_specific, ecosystem_specific }: Rated): Severity | undefined {
  const word = SEVERITIES.get((database_specific ?? ecosystem_specific)?.severity.trim().toUpperCase());
  return word ?? rateVectors((severity ?? []).map(({ score }) => score));
}

/** Reads an OSV record. Data that is plainly something else, such as an index file, gives an empty one. */
export function readOsv(data: unknown): Parsed<OsvRecord> {
  const listed = Array.isArray(data) ? data : (data as { vulns?: unknown } | null)?.vulns;
  if (Array.isArray(listed) && listed.some((each) => each?.affected))
    return failed(1, 'this is a list of records; give each one a file of its own');
  if (!data || typeof data !== 'object' || !('affected' in data)) return { ok: true, value: new Map() };
  const result = recordSchema.safeParse(data, { reportInput: true });
  if (!result.success) return failed(1, describeIssue(result.error.issues[0] as z.core.$ZodIssue));
  const record = result.data;
  if (Number.parseInt(record.schema_version ?? '', 10) > NEWEST_SCHEMA)
    return failed(
      1,
      `OSV schema ${record.schema_version} is newer than this troth reads (${NEWEST_SCHEMA}); upgrade troth`,
    );
  const summary = oneLine((record.summary || record.details || '').slice(0, MAX_SUMMARY * 2));
  const shared = {
    id: oneLine(record.id),
    modified: record.modified ?? '',
    // YAML is read without types, so its `null` arrives as a word.
    withdrawn: /\d/.test(record.withdrawn ?? ''),
    aliases: (record.aliases ?? []).map(oneLine),
    summary: summary.length > MAX_SUMMARY ? `${summary.slice(0, MAX_SUMMARY)}…` : summary,
  };
  const advisories = new Map<string, Advisory>();
  for (const affected of record.affected ?? []) {
    const [ecosystem, name] = [ecosystemNamed(affected.package?.ecosystem ?? ''), affected.package?.name?.trim()];
    if (!name || !ecosystem) continue;
    const key = packageKey(ecosystem, name);
    const { ranges = [], versions = [], severity } = advisories.get(key) ?? {};
    // A range of commits says nothing of versions.
    const added = (affected.ranges ?? [])
      .filter(({ type }) => type.trim().toUpperCase() !== 'GIT')
      .map(({ events }) => events ?? []);
    advisories.set(key, {
      ...shared,
      // MAL is the database of malicious packages.
      severity: record.id.startsWith('MAL-') ? 'critical' : (severity ?? ratingOf(affected) ?? ratingOf(record)),
      ranges: [...ranges, ...added],
      versions: [...versions, ...(affected.versions ?? [])],
    });
  }
  return { ok: true, value: advisories };
}

/** OSV publishes JSON. Some of its sources keep the same records as YAML. */
export async function readOsvFile(name: string, text: string): Promise<Parsed<OsvRecord>> {
  if (/\.ya?ml$/i.test(name)) {
    const yaml = (await import('./yaml.ts')).readYaml(text, 'failsafe');
    return yaml.ok ? readOsv(yaml.value.data) : yaml;
  }
  try {
    return readOsv(JSON.parse(text));
  } catch (error) {
    return failed(1, `this is not valid JSON: ${oneLine(errorMessage(error))}`);
  }
}
