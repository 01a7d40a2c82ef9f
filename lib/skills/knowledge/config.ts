import type { ConfigRecord, Role } from '../../../schemas/knowledge-config.ts';
import { MIRROR_DOMAIN, type Word } from '../../base/vocabulary/knowledge.ts';

export const BY_USE = 'confidence * activations';

const CODING: Role = {
  edge_types: ['requires', 'feeds-into', 'pitfall'],
  rank_formula: BY_USE,
  prefer_domains: [],
  exclude_domains: [],
};

const ROLES: Readonly<Record<string, Role>> = {
  implementer: CODING,
  code_reviewer: CODING,
  physics_reviewer: {
    edge_types: ['requires', 'contradicts'],
    rank_formula: 'confidence',
    prefer_domains: ['computational-mechanics', 'fft-galerkin'],
    exclude_domains: [MIRROR_DOMAIN, 'project-meta'],
  },
} satisfies Record<Word<'AgentRole'>, Role>;

const PROPAGATION: Readonly<Record<string, number>> = { requires: 1, refines: 0.7, 'feeds-into': 0.5 };

/** The roles and the propagation table are replaced whole. Every other block has a default for each key. */
export function withDefaults(given: Partial<ConfigRecord> = {}) {
  return {
    global_vault: given.global_vault,
    confidence: {
      local_decay: 0.85,
      propagation_factor: 0.3,
      activation_boost: 0.02,
      min_confidence: 0.1,
      max_confidence: 0.99,
      hop_limit: 1,
      ...given.confidence,
    },
    edge_type_propagation: given.edge_type_propagation ?? PROPAGATION,
    loadout: {
      max_nodes_per_loadout: 8,
      max_pitfall_nodes: 4,
      min_confidence_threshold: 0.3,
      max_loadout_tokens: 12_000,
      routing_tokens_per_node: 200,
      coactivated_reading_priority: 'summary' as const,
      coactivate_from_advisory: false,
      full_mode_max_tokens: 40_000,
      ...given.loadout,
      context_size_tokens: { small: 500, medium: 1500, large: 3000, ...given.loadout?.context_size_tokens },
      mode_selection: {
        budget_fraction: 0.15,
        low_threshold: 8000,
        default_mode: 'routing' as const,
        ...given.loadout?.mode_selection,
      },
    },
    graph: { stale_node_days: 90, orphan_warning: true, max_session_refs: 10, dedup_threshold: 0.75, ...given.graph },
    query_roles: given.query_roles ?? ROLES,
    tag_derivation: { min_tag_length: 2, title_match: 'whole_word' as const, ...given.tag_derivation },
  };
}

export type Config = ReturnType<typeof withDefaults>;
