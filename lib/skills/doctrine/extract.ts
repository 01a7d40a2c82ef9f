import type { Reference } from '../../../schemas/doctrine-artifact.ts';
import { compareText } from '../../base/collections.ts';
import { TrothError } from '../../base/errors.ts';
import type { FileProblem } from '../../base/finding.ts';
import { didYouMean } from '../../base/output/closest.ts';
import { cleanPath, nameOf } from '../../base/paths.ts';
import { ARTIFACT_KINDS, type DoctrineEdge, type DoctrineNode, type Wiring } from '../../base/vocabulary/doctrine.ts';
import { describeProblems } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { type Artifact, readActionIndexes, readArtifacts, toUrn } from './artifacts.ts';
import { widenReview } from './calibrate.ts';
import type { DoctrineFolder } from './folder.ts';
import type { Doctrine } from './load.ts';
import { compareEdges, describeEdge, KINDS, kindOf, mergeLayers } from './model.ts';

export interface Extraction extends Wiring {
  /** The edges that no reference states, added to bring review up to implement. */
  readonly calibrated: readonly DoctrineEdge[];
  /** Targets that neither a file nor a base layer defines. Each has become a node without a label. */
  readonly missing: readonly (FileProblem & { readonly urn: string })[];
  /** References that name nothing which a graph can hold. */
  readonly skipped: readonly FileProblem[];
}

/** Only what binds can bind further: a tactic's reference to a directive stays a suggestion. */
const BINDING_KINDS = ['directive', 'paradigm', 'procedure'];

function relationOf(from: string, { field }: Reference, target: string): string {
  if (field === 'refs') return 'requires';
  if (field === 'opposed_by') return 'replaces';
  if (field === 'specializes-from') return 'specializes_from';
  return BINDING_KINDS.includes(from) && kindOf(target) === 'directive' ? 'requires' : 'suggests';
}

function followReferences(artifacts: readonly Artifact[]): { edges: DoctrineEdge[]; skipped: FileProblem[] } {
  const byFileName = new Map(artifacts.map(({ file, urn }) => [nameOf(file), urn]));
  const edges: DoctrineEdge[] = [];
  const skipped: FileProblem[] = [];
  for (const { urn: source, kind, file, references } of artifacts) {
    for (const reference of references) {
      const { type, id, path, when, reason, line } = reference;
      // A template or a web page is something to open, and no part of the guidance.
      if (type === 'template' || (path && !id && !/\.ya?ml$/i.test(path))) continue;
      const target =
        type && id && KINDS.includes(type) ? toUrn(type, id) : byFileName.get(nameOf(cleanPath(path ?? '')));
      if (target)
        edges.push({ source, target, relation: relationOf(kind, reference, target), when, reason, file, line });
      else skipped.push({ file, line, message: whyUnusable(reference) });
    }
  }
  return { edges, skipped };
}

function whyUnusable({ type, id, path }: Reference): string {
  if (type && id) return `a reference has the unknown type "${type}"${didYouMean(type, ARTIFACT_KINDS)}`;
  return path ? `no artifact has the file ${path}` : 'a reference needs both "type" and "id"';
}

function firstOfEach(edges: readonly DoctrineEdge[]): DoctrineEdge[] {
  return [...new Map(edges.toReversed().map((edge) => [describeEdge(edge), edge])).values()].sort(compareEdges);
}

/** The graph that a folder's inline references and action indexes describe, above the doctrine's base layers. */
export async function extract(
  project: Project,
  folder: DoctrineFolder,
  { bases, threshold }: Doctrine,
): Promise<Extraction> {
  const artifacts = await readArtifacts(project, folder);
  const actions = await readActionIndexes(project, folder);
  const problems = [...artifacts.problems, ...actions.problems];
  if (problems.length > 0) throw new TrothError(describeProblems(problems).join('\n'));
  const defined: DoctrineNode[] = [
    ...artifacts.records.map(({ urn, kind, label, file }) => ({ urn, kind, label, file, line: 1 })),
    ...actions.records.map(({ urn, kind, action, file }) => ({ urn, kind, label: action, file, line: 1 })),
  ];
  if (defined.length === 0) {
    throw new TrothError(
      `${folder.path || 'this folder'} has no artifact files and no action indexes`,
      'troth init --doctrine',
    );
  }
  const followed = followReferences(artifacts.records);
  const scope = actions.records.flatMap(({ urn: source, file, scope }) =>
    scope.map(({ type, id, line }) => ({ source, target: toUrn(type, id), relation: 'scope', file, line })),
  );
  const stated = firstOfEach([...followed.edges, ...scope]);
  const graph = mergeLayers([...bases, { nodes: defined, edges: stated }]);
  const calibrated = widenReview(graph, threshold);
  const unknown = stated.filter(({ target }) => !graph.nodes.has(target));
  const standIns = new Map(unknown.map(({ target: urn, file, line }) => [urn, { urn, kind: kindOf(urn), file, line }]));
  return {
    nodes: [...defined, ...standIns.values()].sort((a, b) => compareText(a.urn, b.urn)),
    edges: [...stated, ...calibrated].sort(compareEdges),
    calibrated,
    missing: unknown.map(({ target: urn, file, line }) => ({
      urn,
      file,
      line,
      message: `${urn} has no file${nearMiss(urn, defined)}`,
    })),
    skipped: followed.skipped,
  };
}

/** Directives differ by one digit from all their neighbours, so a guess among them would mislead. */
function nearMiss(urn: string, defined: readonly DoctrineNode[]): string {
  const urns = defined.map((node) => node.urn);
  return /\d$/.test(urn) ? '' : didYouMean(urn, urns);
}
