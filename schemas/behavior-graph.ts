import * as z from 'zod/mini';
import { validate } from './fields.ts';
import { readVersioned } from './json.ts';
import type { Parsed } from './parsed.ts';

const FORMAT_VERSION = 2;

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
  inputs: z._default(z.record(z.string(), z.object({ uses: z.array(z.string()) })), {}),
});

/** The files that a behavior's test exercises, and how that is known. `reason` says why it is not known better. */
export interface Fingerprint {
  readonly coverage: 'observed' | 'static' | 'unknown';
  readonly reason?: string | undefined;
  readonly exercises: readonly string[];
}

export type StoredFingerprints = Readonly<Record<string, Fingerprint>>;

/** The test-support files that each test file was seen to read, by `<adapter>:<file>`. Version 1 lists all that it used. */
export type StoredInputs = z.output<typeof behaviorGraphSchema>['inputs'];

export function parse(source: string): Parsed<{ fingerprints: StoredFingerprints; inputs: StoredInputs }> {
  const json = readVersioned(source, FORMAT_VERSION);
  if (!json.ok) return json;
  const graph = validate(behaviorGraphSchema, json.value);
  if (!graph.ok) return graph;
  const entries = Object.entries(graph.value.behaviors).map(([id, { coverage, reason, exercises }]) => [
    id,
    { coverage, reason: reason ?? undefined, exercises: exercises.map((edge) => edge.path) },
  ]);
  return { ok: true, value: { fingerprints: Object.fromEntries(entries), inputs: graph.value.inputs } };
}
