import * as z from 'zod/mini';
import { validate } from './fields.ts';
import { readJson } from './json.ts';
import { failed, type Parsed } from './parsed.ts';

const FORMAT_VERSION = 1;

export const behaviorGraphSchema = z.object({
  version: z.int(),
  behaviors: z.record(
    z.string(),
    z.object({
      locator: z.optional(z.nullable(z.string())),
      coverage: z.enum(['observed', 'static', 'unknown']),
      reason: z.optional(z.nullable(z.string())),
      exercises: z._default(z.array(z.object({ path: z.string() })), []),
    }),
  ),
});

/** The files that a behavior's test exercises, and how that is known. `reason` says why it is not known better. */
export interface Fingerprint {
  readonly coverage: 'observed' | 'static' | 'unknown';
  readonly reason?: string | undefined;
  readonly exercises: readonly string[];
}

export type StoredFingerprints = Readonly<Record<string, Fingerprint>>;

export function parse(source: string): Parsed<StoredFingerprints> {
  const json = readJson(source);
  if (!json.ok) return json;
  const { version } = json.value.data as { version?: unknown };
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    return failed(
      json.value.lineOf(['version']),
      `format version ${version} is newer than this troth reads (${FORMAT_VERSION}); upgrade troth`,
    );
  }
  const graph = validate(behaviorGraphSchema, json.value);
  if (!graph.ok) return graph;
  const entries = Object.entries(graph.value.behaviors).map(([id, { coverage, reason, exercises }]) => [
    id,
    { coverage, reason: reason ?? undefined, exercises: exercises.map((edge) => edge.path) },
  ]);
  return { ok: true, value: Object.fromEntries(entries) };
}
