import type { Finding } from '../../base/finding.ts';
import { fileLine, firstLines, sample } from '../../base/output/words.ts';
import { ARTIFACT_KINDS, type DoctrineNode, type Wiring } from '../../base/vocabulary/doctrine.ts';
import type { Artifact } from './artifacts.ts';
import type { Extraction } from './extract.ts';
import { droppedBy, howToExtract, wasExtracted, wouldLoseEdits } from './graph-file.ts';
import { type Doctrine, layersOf } from './load.ts';
import { type DoctrineGraph, describeEdge, kindOf, mergeLayers, referencesOf, urnsOfKind } from './model.ts';
import { doctrineFinding } from './validate.ts';

const MAX_LINES = 8;
const MAX_LINE_LENGTH = 200;

/** Other tools leave profiles out of the graph altogether, and a profile that is asked for is then an error. */
export function belongsIn(graph: DoctrineGraph): (urn: string) => boolean {
  const hasProfiles = urnsOfKind(graph, 'agent_profile').length > 0;
  return (urn) => hasProfiles || kindOf(urn) !== 'agent_profile';
}

/** The project's own nodes that have no text to give. A graph that was written with no artifact files needs none. */
export function missingFiles(
  { own, bases }: Doctrine,
  artifacts: readonly Artifact[],
  extraction: Extraction,
): Finding[] {
  if (artifacts.length === 0 && !wasExtracted(own)) return [];
  const known = new Set([...artifacts.map(({ urn }) => urn), ...mergeLayers(bases).nodes.keys()]);
  const followed = new Set(own.edges.flatMap(({ relation, target }) => (relation === 'replaces' ? [] : target)));
  const replaced = new Set(own.edges.flatMap(({ target }) => (followed.has(target) ? [] : target)));
  const needsFile = ({ urn, kind }: DoctrineNode): boolean =>
    ARTIFACT_KINDS.some((each) => each === kind) && !known.has(urn) && !replaced.has(urn);
  return own.nodes.filter(needsFile).map((node) => {
    const references = extraction.missing.filter(({ urn }) => urn === node.urn).map(fileLine);
    const remove = references.length > 0 ? `remove it from ${sample(references, 3)} and run` : 'drop the node with';
    const otherwise = wouldLoseEdits(extraction, own)
      ? 'remove the node and all that names it, then run: troth doctrine check'
      : `${remove}: troth doctrine extract`;
    const fix = `Put its file in ${own.folder.path}/${node.kind}s, or ${otherwise}`;
    return doctrineFinding('missing-file', node, `${node.urn} is in the graph, but no file has that id`, fix);
  });
}

function reworded(extraction: Wiring, own: Wiring): string[] {
  const wordings = ({ nodes, edges }: Wiring): Map<string, string> =>
    new Map([
      ...nodes.map(({ urn, label }) => [urn, label ?? ''] as const),
      ...edges.map((edge) => [describeEdge(edge), JSON.stringify([edge.when, edge.reason])] as const),
    ]);
  const old = wordings(own);
  return [...wordings(extraction)].flatMap(([name, words]) => (old.has(name) && old.get(name) !== words ? name : []));
}

/**
 * What the graph must share with its files:
 * - `all`, where it is as `extract` wrote it;
 * - `additions`, every node and edge that the files state, where a person keeps it;
 * - `nodes`, where parity and its ledger judge the edges.
 */
type Likeness = 'all' | 'additions' | 'nodes';

export function staleGraph(doctrine: Doctrine, extraction: Extraction, likeness: Likeness): Finding[] {
  const { own, graph } = doctrine;
  const [graphFile] = own.folder.graphFiles;
  const layers = layersOf(doctrine);
  const whole = { nodes: layers.flatMap(({ nodes }) => nodes), edges: layers.flatMap(({ edges }) => edges) };
  const belongs = graphFile ? belongsIn(graph) : () => true;
  const standIns = new Set(extraction.missing.map(({ urn }) => urn));
  const stated = {
    nodes: extraction.nodes.filter(({ urn }) => belongs(urn) && !standIns.has(urn)),
    edges: extraction.edges.filter(
      (edge) => likeness !== 'nodes' && belongs(edge.source) && !extraction.calibrated.includes(edge),
    ),
  };
  const differences =
    likeness === 'all'
      ? [
          ...droppedBy(own, extraction).map((statement) => `+ ${statement}`),
          ...droppedBy(extraction, own).map((statement) => `- ${statement}`),
          ...reworded(extraction, own).map((statement) => `~ ${statement}  (reworded)`),
        ]
      : droppedBy(whole, stated).map((statement) => `+ ${statement}`);
  if (differences.length === 0) return [];
  const finding = graphFile
    ? doctrineFinding('stale-graph', { file: graphFile }, 'the graph is behind the artifact files and action indexes')
    : doctrineFinding(
        'no-graph',
        { file: (stated.nodes[0] ?? extraction.nodes[0] ?? { file: own.folder.path }).file },
        `${own.folder.path} has no graph.yaml, so what its files state reaches no prompt`,
      );
  const detail = firstLines(differences, MAX_LINES, MAX_LINE_LENGTH);
  const byHand = likeness === 'all' && referencesOf(own).length > 0 && referencesOf(extraction).length === 0;
  const keep = byHand ? 'To keep the graph by hand from now on, delete its generated_by line. Otherwise: ' : '';
  return [{ ...finding, detail, fix: keep + howToExtract(extraction, own) }];
}
