import { compareText } from '../../base/collections.ts';
import { count, lines, oneLine } from '../../base/output/words.ts';
import { describeProblems } from '../../repo/derive.ts';
import type { Knowledge } from './compile.ts';
import { ownText } from './content.ts';
import { sortedLinks } from './graph-file.ts';
import { staleMirrors } from './mirror.ts';
import { brokenRoutes, everyRoutedNode, type RouteIndex } from './routes.ts';

const DEGRADED_BELOW = 0.5;
const PREVIEW_LENGTH = 600;
const DAY_MS = 86_400_000;
const MAX_LISTED = 20;

export function assessHealth(knowledge: Knowledge, routes: RouteIndex | undefined, today: string) {
  const { config, overlay, place } = knowledge.sources;
  const nodes = [...knowledge.nodes.values()].sort((a, b) => compareText(a.id, b.id));
  const authored = nodes.filter(({ written }) => written);
  const connected = new Set([
    ...knowledge.links.flatMap(({ source, target }) => [source, target]),
    ...authored.flatMap(({ id, written }) => (written?.load_with.length ? [id, ...written.load_with] : [])),
    ...(routes ? everyRoutedNode(routes) : []),
  ]);
  const idle = authored.flatMap(({ id, experience }) => {
    const last = experience?.last_activated?.slice(0, 10);
    return last ? { id, last_activated: last, days_inactive: (Date.parse(today) - Date.parse(last)) / DAY_MS } : [];
  });
  return {
    total_nodes: nodes.length,
    total_edges: knowledge.links.length,
    degraded_nodes: authored
      .filter(({ confidence }) => confidence < DEGRADED_BELOW)
      .map(({ id, confidence, domain }) => ({ id, confidence, domain })),
    tentative_nodes: authored
      .filter(({ status }) => status === 'tentative')
      .map((node) => {
        const { id, domain, confidence, origin } = node;
        return {
          id,
          domain,
          confidence,
          node_origin: origin,
          preview: ownText(knowledge, node).slice(0, PREVIEW_LENGTH),
        };
      }),
    id_collisions: knowledge.collisions,
    orphaned_nodes: authored
      .filter(({ id }) => config.graph.orphan_warning && !connected.has(id))
      .map(({ id, domain }) => ({ id, domain })),
    stale_nodes: idle.filter(({ days_inactive: days }) => days > config.graph.stale_node_days),
    orphaned_overlay_entries: Object.keys(overlay.nodes)
      .filter((id) => !knowledge.nodes.has(id))
      .sort(),
    dangling_edges: sortedLinks(knowledge.dangling).map(({ source, target, type }) => ({ source, target, type })),
    nodes_without_summary: authored.filter(({ written }) => !written?.hasSummary).map(({ id }) => id),
    coverage_flags: overlay.coverage_flags,
    dedup_events: overlay.dedup_events,
    blocked_tasks: overlay.blocked_tasks,
    skipped_files: knowledge.skipped,
    route_index_warnings: routes ? brokenRoutes(knowledge, routes) : [],
    stale_mirrors: staleMirrors(place, nodes),
    mirror_provider: 'troth',
    drift_warnings: [],
    /** The lists above that are empty because nothing looked. */
    not_checked: ['drift_warnings', ...(routes ? [] : ['route_index_warnings'])],
  };
}

export function describeHealth(health: ReturnType<typeof assessHealth>): string {
  const sections: Record<string, readonly string[]> = {
    'Files that were skipped': describeProblems(health.skipped_files),
    'Broken routes': health.route_index_warnings,
    'Ids used twice': health.id_collisions.map(({ id, kept, skipped }) => `${id}  ${kept} hides ${skipped}`),
    'Blocked tasks': health.blocked_tasks.map(({ task, reason }) => `${task}  ${reason}`),
    'Confidence below 0.5': health.degraded_nodes.map(({ id, confidence }) => `${id}  ${confidence.toFixed(2)}`),
    'Reported as thin or outdated': health.coverage_flags.map(
      (flag) => `${flag.node_id}  ${flag.coverage}, in ${flag.source_id}`,
    ),
    'Tentative, for a person to judge': health.tentative_nodes.map(
      ({ id, node_origin: origin }) => `${id}  (${origin})`,
    ),
    'Drafts that repeated a node': health.dedup_events.map((event) => `${event.node_id}  like ${event.merged_into}`),
    'Mirrors behind their source': health.stale_mirrors.map(({ source_file: file }) => file),
    'Long unused': health.stale_nodes.map(({ id, days_inactive: days }) => `${id}  ${count(days, 'day')}`),
    'Linked to nothing': health.orphaned_nodes.map(({ id }) => id),
    'Edges with a missing end': health.dangling_edges.map(({ source, type, target }) => `${source} ${type} ${target}`),
    'Overlay entries for no node': health.orphaned_overlay_entries,
    'No Summary section': health.nodes_without_summary,
  };
  const found = Object.entries(sections).filter(([, items]) => items.length > 0);
  return [
    `${count(health.total_nodes, 'node')} and ${count(health.total_edges, 'edge')}${found.length > 0 ? '' : '; nothing needs attention'}.`,
    ...found.map(([heading, items]) =>
      lines(
        `${heading} (${items.length})`,
        items.slice(0, MAX_LISTED).map((item) => `  ${item.includes('\n') ? oneLine(item) : item}`),
        items.length > MAX_LISTED && '  … --format json has the rest',
      ),
    ),
  ].join('\n\n');
}
