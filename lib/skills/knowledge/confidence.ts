import type { Evidence } from '../../../schemas/knowledge-evidence.ts';
import type { Experience } from '../../../schemas/knowledge-overlay.ts';
import { groupBy } from '../../base/collections.ts';
import { walk } from '../../base/walk.ts';
import type { Knowledge, KnowledgeNode } from './compile.ts';

export interface ConfidenceEvent {
  readonly node_id: string;
  readonly old: number;
  readonly new: number;
  /** For a loss that spread: the node that it came from. */
  readonly from?: string;
}

interface Reassessment {
  /** The overlay's entry for each node that changed. */
  readonly experiences: ReadonlyMap<string, Experience>;
  readonly direct: readonly ConfidenceEvent[];
  readonly propagated: readonly ConfidenceEvent[];
}

const SMALLEST_LOSS = 1e-6;
export const round6 = (value: number): number => Number(value.toFixed(6));

/** Use raises a node a little. A gap in it lowers the node and, by less, those that lean on it. Gains never spread. */
export function reassess({ nodes, links, sources: { config } }: Knowledge, evidence: Evidence): Reassessment {
  const rules = config.confidence;
  const experiences = new Map<string, Experience>();
  const experienceOf = (node: KnowledgeNode): Experience =>
    experiences.get(node.id) ?? node.experience ?? { activations: 0, activated_by_tasks: [], session_refs: [] };
  const confidenceOf = (node: KnowledgeNode): number => experienceOf(node).confidence ?? node.confidence;

  function setConfidence(node: KnowledgeNode, wanted: number): ConfidenceEvent {
    const old = confidenceOf(node);
    const confidence = round6(
      Math.max(node.written?.confidence_floor ?? rules.min_confidence, Math.min(rules.max_confidence, wanted)),
    );
    experiences.set(node.id, { ...experienceOf(node), confidence });
    return { node_id: node.id, old, new: confidence };
  }

  const direct: ConfidenceEvent[] = [];
  const decays = new Map<string, number>();
  for (const { id, useful, coverage } of evidence.nodes_used) {
    const node = nodes.get(id);
    if (!node?.written || experiences.has(id)) continue;
    const boosted = node.confidence + (useful ? rules.activation_boost : 0);
    const wanted = coverage === 'sufficient' ? boosted : boosted * rules.local_decay;
    if (coverage !== 'sufficient') decays.set(id, Math.abs(node.confidence - wanted));
    direct.push(setConfidence(node, wanted));
    const known = experienceOf(node);
    const refs = [...new Set([...known.session_refs, `sessions/${evidence.source}.md`])];
    experiences.set(id, {
      ...known,
      activations: (known.activations ?? 0) + 1,
      last_activated: evidence.date ?? known.last_activated,
      activated_by_tasks: [...new Set([...known.activated_by_tasks, evidence.source])],
      session_refs: refs.slice(Math.max(0, refs.length - config.graph.max_session_refs)),
    });
  }

  const incoming = groupBy(links, ({ target }) => target);
  const propagated: ConfidenceEvent[] = [];
  for (const [decayed, decay] of decays) {
    const losses = new Map([[decayed, decay]]);
    function* spread(from: string): Generator<string> {
      for (const { source, type, weight } of incoming.get(from) ?? []) {
        const node = nodes.get(source) as KnowledgeNode;
        const loss =
          rules.propagation_factor * (config.edge_type_propagation[type] ?? 0) * weight * (losses.get(from) as number);
        if (!node.written || losses.has(source) || loss < SMALLEST_LOSS) continue;
        losses.set(source, loss);
        propagated.push({ ...setConfidence(node, confidenceOf(node) - loss), from });
        yield source;
      }
    }
    walk([decayed], spread, rules.hop_limit);
  }
  return { experiences, direct, propagated };
}
