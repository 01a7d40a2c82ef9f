import * as z from 'zod/mini';
import { VOCABULARY } from '../lib/base/vocabulary/knowledge.ts';
import { cleaned, listOf, oneOf, optional } from './fields.ts';
import { amount, type Checked, checkVersioned, mapOf, name, share } from './knowledge-fields.ts';
import { edgeShape } from './knowledge-node.ts';
import type { Parsed } from './parsed.ts';
import { readYaml } from './yaml.ts';

// Objects are loose, so that an update writes back the keys that it does not know.

const experienceSchema = z.looseObject({
  confidence: optional(share),
  activations: optional(amount),
  last_activated: optional(name),
  activated_by_tasks: listOf(name),
  session_refs: listOf(name),
});

const log = listOf(z.looseObject({}));

const knowledgeOverlaySchema = z.looseObject({
  akms_schema: z.string(),
  repo_id: z.optional(z.nullable(z.union([z.string(), name]))),
  nodes: mapOf(cleaned((value) => value ?? {}, experienceSchema)),
  local_edges: listOf(z.looseObject({ from: name, ...edgeShape, source_id: optional(name) })),
  session_nodes: mapOf(
    z.looseObject({
      title: name,
      tags: listOf(name),
      outcome: oneOf(VOCABULARY.SessionOutcome),
      content_ref: name,
      phase: amount,
    }),
  ),
  suppressed_edges: listOf(z.unknown()),
  processed_sources: listOf(name),
  coverage_flags: log,
  dedup_events: log,
  blocked_tasks: log,
});

export type Overlay = z.output<typeof knowledgeOverlaySchema>;
export type Experience = z.output<typeof experienceSchema>;

/** An empty file is an empty overlay, which is told by the lack of both a record and faults. */
export function parse(source: string): Parsed<Checked<Overlay>> {
  const yaml = readYaml(source);
  if (!yaml.ok) return yaml;
  if (yaml.value.data === null) return { ok: true, value: { faults: [] } };
  const checked = checkVersioned(knowledgeOverlaySchema, yaml.value);
  if (!checked.record?.suppressed_edges.length) return { ok: true, value: checked };
  const message = '"suppressed_edges" must be empty: a project adds edges, and removes none';
  return {
    ok: true,
    value: { faults: [{ line: yaml.value.lineOf(['suppressed_edges']), invariant: 'INV-GRAPH-04', message }] },
  };
}
