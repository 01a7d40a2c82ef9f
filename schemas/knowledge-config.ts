import * as z from 'zod/mini';
import { VOCABULARY } from '../lib/base/vocabulary/knowledge.ts';
import { listOf, oneOf, optional, text } from './fields.ts';
import { amount, type Checked, checkVersioned, flag, name, share } from './knowledge-fields.ts';
import type { Parsed } from './parsed.ts';
import { readYaml } from './yaml.ts';

const block = <T extends z.core.$ZodShape>(shape: T) => optional(z.partial(z.object(shape)));

const roleSchema = z.object({
  edge_types: listOf(oneOf(VOCABULARY.EdgeType)),
  rank_formula: optional(text),
  prefer_domains: listOf(name),
  exclude_domains: listOf(name),
});

export const knowledgeConfigSchema = z.object({
  akms_schema: z.string(),
  global_vault: optional(text),
  confidence: block({
    local_decay: share,
    propagation_factor: share,
    activation_boost: share,
    min_confidence: share,
    max_confidence: share,
    hop_limit: amount,
  }),
  edge_type_propagation: optional(z.record(z.string(), share)),
  loadout: block({
    max_nodes_per_loadout: amount,
    max_pitfall_nodes: amount,
    min_confidence_threshold: share,
    max_loadout_tokens: amount,
    routing_tokens_per_node: amount,
    context_size_tokens: block({ small: amount, medium: amount, large: amount }),
    mode_selection: block({
      budget_fraction: share,
      low_threshold: amount,
      default_mode: oneOf(VOCABULARY.LoadoutMode),
    }),
    coactivated_reading_priority: oneOf(VOCABULARY.ReadingPriority),
    coactivate_from_advisory: flag,
    full_mode_max_tokens: z.nullable(amount),
  }),
  graph: block({ stale_node_days: amount, orphan_warning: flag, max_session_refs: amount, dedup_threshold: share }),
  query_roles: optional(z.record(z.string(), roleSchema)),
  tag_derivation: block({ min_tag_length: amount, title_match: oneOf(VOCABULARY.TitleMatch) }),
});

export type ConfigRecord = z.output<typeof knowledgeConfigSchema>;
export type Role = z.output<typeof roleSchema>;

export function parse(source: string): Parsed<Checked<ConfigRecord>> {
  const yaml = readYaml(source);
  return yaml.ok ? { ok: true, value: checkVersioned(knowledgeConfigSchema, yaml.value) } : yaml;
}
