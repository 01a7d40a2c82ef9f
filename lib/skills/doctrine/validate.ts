import { digest } from '../../base/digest.ts';
import { TrothError } from '../../base/errors.ts';
import type { Finding } from '../../base/finding.ts';
import { didYouMean } from '../../base/output/closest.ts';
import { count, lines } from '../../base/output/words.ts';
import type { DoctrineEdge, DoctrineNode, Wiring } from '../../base/vocabulary/doctrine.ts';
import { trail, walk } from '../../base/walk.ts';
import { remember } from '../../repo/cache.ts';
import type { Project } from '../../repo/project.ts';
import { type Doctrine, layersOf, requireGraph } from './load.ts';
import { along, compareEdges, type DoctrineGraph, describeEdge, KINDS, kindOf, RELATIONS, URN_SHAPE } from './model.ts';

const PROFILE_RELATIONS = ['specializes_from', 'delegates_to'];
const ACYCLIC_RELATIONS = ['requires', 'specializes_from'];
/** Looking for a near miss costs a pass over every URN, which a graph that lacks its base layer would pay for each edge. */
const MAX_GUESSES = 20;

export function doctrineFinding(
  rule: string,
  at: { file: string; line?: number },
  message: string,
  fix?: string,
): Finding {
  return { gate: 'doctrine', rule, message, file: at.file, line: at.line, fix };
}

const malformed = (urn: string): string => `"${urn}" is not a URN such as tactic:small-steps`;

function* nodeFaults(nodes: readonly DoctrineNode[]): Generator<Finding> {
  const seen = new Map<string, DoctrineNode>();
  for (const node of nodes) {
    const { urn, kind } = node;
    const first = seen.get(urn);
    if (first) yield doctrineFinding('repeated-urn', node, `${urn} is already defined at ${first.file}:${first.line}`);
    else seen.set(urn, node);
    if (!KINDS.includes(kind))
      yield doctrineFinding('unknown-kind', node, `unknown kind "${kind}"${didYouMean(kind, KINDS)}`);
    if (!URN_SHAPE.test(urn)) yield doctrineFinding('malformed-urn', node, malformed(urn));
    else if (KINDS.includes(kind) && kindOf(urn) !== kind)
      yield doctrineFinding('malformed-urn', node, `${urn} must start with its kind, "${kind}:"`);
  }
}

function* edgeFaults(edges: readonly DoctrineEdge[], graph: DoctrineGraph): Generator<Finding> {
  const seen = new Set<string>();
  let guesses = 0;
  for (const edge of edges) {
    const { source, target, relation } = edge;
    const name = describeEdge(edge);
    if (seen.has(name)) yield doctrineFinding('repeated-edge', edge, `"${name}" is stated twice`);
    seen.add(name);
    if (!RELATIONS.includes(relation))
      yield doctrineFinding(
        'unknown-relation',
        edge,
        `unknown relation "${relation}"${didYouMean(relation, RELATIONS)}`,
      );
    for (const urn of [source, target]) {
      if (graph.nodes.has(urn)) continue;
      const guess = guesses++ < MAX_GUESSES ? didYouMean(urn, graph.nodes.keys()) : '';
      if (URN_SHAPE.test(urn))
        yield doctrineFinding('dangling-reference', edge, `${name}, but no node is ${urn}${guess}`);
      else yield doctrineFinding('malformed-urn', edge, malformed(urn));
    }
    if (PROFILE_RELATIONS.includes(relation) && [source, target].some((urn) => kindOf(urn) !== 'agent_profile'))
      yield doctrineFinding('wrong-kind', edge, `${name}, but ${relation} joins two agent profiles`);
    if (relation === 'rejects' && kindOf(target) !== 'anti_pattern')
      yield doctrineFinding('wrong-kind', edge, `${name}, but only an anti_pattern can be rejected`);
  }
}

/** The edges that lie on a cycle or lead out of one: what is left when nodes that nothing points at are peeled off. */
function tangled(edges: readonly DoctrineEdge[], graph: DoctrineGraph, relation: string): DoctrineEdge[] {
  const incoming = new Map<string, number>();
  for (const { target } of edges) incoming.set(target, (incoming.get(target) ?? 0) + 1);
  const roots = edges.map(({ source }) => source).filter((urn) => !incoming.has(urn));
  const peeled = walk(roots, function* (urn) {
    for (const edge of graph.leaving.get(urn) ?? []) {
      if (edge.relation !== relation) continue;
      incoming.set(edge.target, (incoming.get(edge.target) as number) - 1);
      if (incoming.get(edge.target) === 0) yield edge.target;
    }
  });
  return edges.filter(({ source }) => !peeled.has(source));
}

/** Every edge that lies on a cycle is shown in one, the shortest. */
function* cycles(all: readonly DoctrineEdge[], graph: DoctrineGraph, relation: string): Generator<Finding> {
  const shown = new Set<string>();
  const edges = all.filter((edge) => edge.relation === relation);
  for (const edge of tangled(edges, graph, relation).sort(compareEdges)) {
    if (shown.has(`${edge.source} ${edge.target}`)) continue;
    const reached = walk([edge.target], along(graph, relation));
    if (!reached.has(edge.source)) continue;
    const cycle = [edge.source, ...trail(reached, edge.source)];
    for (const [index, urn] of cycle.slice(1).entries()) shown.add(`${cycle[index]} ${urn}`);
    const rule = `${relation.replace('_', '-')}-cycle`;
    yield doctrineFinding(
      rule,
      edge,
      `a ${relation} cycle: ${cycle.join(' → ')}`,
      'Remove one of these edges, or make it "suggests".',
    );
  }
}

/** Every fault of some layers, given the graph that they merge into. A layer may restate what a lower one says. */
export function findFaults(layers: readonly Wiring[], graph: DoctrineGraph): Finding[] {
  const edges = layers.flatMap((layer) => layer.edges);
  const rejected = new Set(edges.filter(({ relation }) => relation === 'rejects').map(({ target }) => target));
  const unrejected = [...graph.nodes.values()].filter(({ kind, urn }) => kind === 'anti_pattern' && !rejected.has(urn));
  return [
    ...layers.flatMap((layer) => [...nodeFaults(layer.nodes), ...edgeFaults(layer.edges, graph)]),
    ...ACYCLIC_RELATIONS.flatMap((relation) => [...cycles(edges, graph, relation)]),
    ...unrejected.map((node) => doctrineFinding('unrejected-anti-pattern', node, `nothing rejects ${node.urn}`)),
  ];
}

export function validateDoctrine(doctrine: Doctrine): Finding[] {
  const layers = layersOf(doctrine);
  const problems = layers.flatMap((layer) => layer.problems);
  // With a file unread, each edge into it would seem to dangle.
  const findings =
    problems.length > 0
      ? problems.map((problem) => doctrineFinding('unreadable-graph', problem, problem.message))
      : findFaults(layers, doctrine.graph);
  return findings.map((finding) => ({
    ...finding,
    fix: finding.fix ?? 'Correct that line, then run: troth doctrine validate',
  }));
}

/** An answer from a broken graph would be short by an unknown amount. */
export function requireValid({ cache }: Project, doctrine: Doctrine): Doctrine {
  const contents = layersOf(requireGraph(doctrine)).map(({ folder }) =>
    folder.graphFiles.map((file) => [file, folder.snapshot.files.get(file)]),
  );
  const faults = remember(cache, 'doctrine-faults', digest(JSON.stringify(contents)), () => validateDoctrine(doctrine));
  if (faults.length === 0) return doctrine;
  const first = faults.slice(0, 3).map(({ file, line, message }) => `  ${file}:${line}  ${message}`);
  throw new TrothError(
    lines(`the doctrine graph has ${count(faults.length, 'fault')}`, first),
    'troth doctrine validate',
  );
}
