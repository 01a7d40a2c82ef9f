import type { Task } from '../../../schemas/knowledge-task.ts';
import { append } from '../../base/collections.ts';
import { canonicalJson, fingerprintOf } from './canonical-json.ts';
import type { Knowledge, KnowledgeNode } from './compile.ts';
import { hasText } from './content.ts';
import { graphVersion, timestampOf } from './graph-file.ts';
import { byClassThenId } from './loadout.ts';
import { companions, rank, type Selected, unknownTags } from './query.ts';
import { everyRoutedNode, type RouteIndex, routedNodes, whyUnavailable } from './routes.ts';
import { indexOf } from './search-index.ts';
import { deriveTags } from './tags.ts';
import { isDocumentation, looksLikePath, matcherOf, type PathPattern, ResolutionError, toPatterns } from './task.ts';

interface TaskQuestion {
  readonly task: Task;
  readonly changed: readonly string[];
  readonly routes: RouteIndex;
  readonly role: string;
  readonly depth: number;
  readonly date?: string | undefined;
}

interface TaskResolution {
  readonly selected: readonly Selected[];
  readonly tags: readonly string[];
  readonly fingerprint: string;
  readonly graphVersion: string;
  readonly routeIndexHash: string;
  readonly manifest: string;
  readonly notes: readonly string[];
}

/** All of the nodes, or an error that names each one that cannot be had. */
export function requireNodes(knowledge: Knowledge, reasons: ReadonlyMap<string, readonly string[]>): Selected[] {
  const required = [...reasons.keys()]
    .sort()
    .map((id) => ({ id, node: knowledge.nodes.get(id) as KnowledgeNode, reasons: reasons.get(id) ?? [] }));
  const failures = required.flatMap(({ id, node, reasons }) => {
    const cause = whyUnavailable(knowledge, id) ?? (hasText(knowledge, node) ? undefined : 'has no text');
    return cause ? `the required node ${id} ${cause} (${reasons[0]})` : [];
  });
  if (failures.length > 0)
    throw new ResolutionError(
      'required_node_unavailable',
      failures.join('\n'),
      'Restore the node, or change the route.',
    );
  return required.map(({ node, reasons }) => ({ node, kind: 'required', reasons }));
}

/** A fault that leaves the required set in doubt, although it touches no node that this task is known to need. */
function requireCertainty({ nodes, sources }: Knowledge, routes: RouteIndex): void {
  const unknown = everyRoutedNode(routes).filter((id) => !nodes.has(id));
  if (unknown.length > 0)
    throw new ResolutionError(
      'resolve_error',
      `${routes.file} names nodes that are not in the graph: ${unknown.join(', ')}`,
    );
  const [unread] = sources['code-mirror'].skipped;
  if (unread)
    throw new ResolutionError(
      'resolve_error',
      `${unread.file}:${unread.line}  ${unread.message}; it may mirror a file of this task`,
      'troth knowledge mirror',
    );
}

/** What a task must read, what comes with that, and what may help. It fails rather than leave out anything required. */
export function resolveTask(
  knowledge: Knowledge,
  { task, changed, routes, role, depth, date }: TaskQuestion,
): TaskResolution {
  const declared = { scope: toPatterns(task.scope), deliverables: toPatterns(task.deliverables.filter(looksLikePath)) };
  const changedPatterns = changed.map((value): PathPattern => ({ kind: 'exact', value }));
  const patterns = [...declared.scope, ...declared.deliverables, ...changedPatterns];
  const matchers = task.symbols.length === 0 && patterns.every(isDocumentation) ? [] : patterns.map(matcherOf);
  const isTouched = (path: string): boolean => matchers.some((matches) => matches(path));

  const reasons = routedNodes(routes, isTouched, (symbol) => task.symbols.includes(symbol));
  const routed = [...reasons.keys()].sort();
  const mirrors = [...knowledge.nodes.values()].filter(({ mirror }) => mirror && isTouched(mirror.source_file));
  for (const { id, mirror } of mirrors) append(reasons, id, `mirrors ${mirror?.source_file}`);
  const required = requireNodes(knowledge, reasons);
  requireCertainty(knowledge, routes);

  const tags = deriveTags(knowledge, task);
  const searchable = indexOf(knowledge);
  const ranked = rank(searchable, { tags, role, depth });
  const hosts = knowledge.sources.config.loadout.coactivate_from_advisory ? [...required, ...ranked] : required;
  const bound = [...required, ...companions(searchable, hosts, required)];
  const selected = [...bound, ...ranked.filter(({ node }) => !bound.some((other) => other.node === node))];

  const { title = '', objective = '', implementation_steps, symbols, akms_tags } = task;
  const { file: _file, ...index } = routes;
  const inputs = {
    declared_paths: declared,
    changed_paths: changedPatterns,
    task_fields: { title, objective, implementation_steps, symbols, akms_tags },
    role,
    graph_version: graphVersion(knowledge),
    route_index_hash: fingerprintOf(index),
    resolver_version: 'task-knowledge-resolver-v1',
  };
  const fingerprint = fingerprintOf(inputs);
  const manifest = canonicalJson({
    schema_version: 'v1',
    generated_at: timestampOf(date),
    fingerprint,
    inputs,
    resolved_seeds: {
      advisory_tags: tags,
      exact_mirror_node_ids: mirrors.map(({ id }) => id).sort(),
      required_route_node_ids: routed,
      reasons: Object.fromEntries(reasons),
    },
    selected_nodes: selected
      .toSorted(byClassThenId)
      .map(({ node, kind, reasons }) => ({ node_id: node.id, selection_class: kind, reasons })),
  });
  return {
    selected,
    tags,
    fingerprint,
    graphVersion: inputs.graph_version,
    routeIndexHash: inputs.route_index_hash,
    manifest,
    notes: unknownTags(searchable, tags),
  };
}
