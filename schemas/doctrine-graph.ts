import { stringify } from 'yaml';
import * as z from 'zod/mini';
import type { Wiring } from '../lib/base/vocabulary/doctrine.ts';
import { listOf, optional, text, validate, word } from './fields.ts';
import { failed, type Parsed } from './parsed.ts';
import { readYaml } from './yaml.ts';

const FORMAT_VERSION = '1.0';

// Kinds, relations and URNs are any text here, so that `validate` can list every wrong one with the graph's other faults.
export const doctrineGraphSchema = z.object({
  schema_version: text,
  generated_at: optional(text),
  generated_by: optional(text),
  nodes: listOf(z.object({ urn: text, kind: word, label: optional(text), tags: listOf(text) })),
  edges: listOf(
    z.object({ source: text, target: text, relation: word, when: optional(z.string()), reason: optional(z.string()) }),
  ),
});

export function parse(source: string) {
  const yaml = readYaml(source, 'failsafe');
  if (!yaml.ok) return yaml;
  const graph = validate(doctrineGraphSchema, yaml.value);
  if (!graph.ok) return graph;
  const { lineOf } = yaml.value;
  const { schema_version: version, generated_by, nodes, edges } = graph.value;
  if (Number(version) !== Number(FORMAT_VERSION)) {
    return failed(lineOf(['schema_version']), `format version ${version} is not the one that this troth reads (1.0)`);
  }
  const value = {
    generated_by,
    nodes: nodes.map(({ urn, kind, label }, index) => ({ urn, kind, label, line: lineOf(['nodes', index]) })),
    edges: edges.map((edge, index) => ({ ...edge, line: lineOf(['edges', index]) })),
  };
  return { ok: true, value } satisfies Parsed<unknown>;
}

export function formatGraph({ nodes, edges }: Wiring, generatedBy: string): string {
  const document = {
    schema_version: FORMAT_VERSION,
    generated_at: 'STATIC',
    generated_by: generatedBy,
    nodes: nodes.map(({ urn, kind, label }) => ({ urn, kind, label })),
    edges: edges.map(({ source, target, relation, when, reason }) => ({ source, target, relation, when, reason })),
  };
  return stringify(document, { compat: 'yaml-1.1', indentSeq: false, lineWidth: 120 });
}
