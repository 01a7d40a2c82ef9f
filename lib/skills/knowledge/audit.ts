import { join } from 'node:path';
import { errorMessage, TrothError } from '../../base/errors.ts';
import type { Finding, Judgment } from '../../base/finding.ts';
import { parseJson } from '../../base/text.ts';
import { SCHEMA_VERSION } from '../../base/vocabulary/knowledge.ts';
import { diskSnapshot, fileSnapshot, isFolder } from '../../repo/disk-snapshot.ts';
import type { Project } from '../../repo/project.ts';
import { readText, readTexts } from '../../repo/snapshot.ts';
import { fingerprintOf, indentedJson } from './canonical-json.ts';
import { blindSpotsOf, claimsTooMuch, compile, type Knowledge, looseEnds } from './compile.ts';
import { graphPath, graphVersion } from './graph-file.ts';
import { LAYOUT } from './layout.ts';
import { isInVault } from './place.ts';
import { brokenRoutes, readRoutes } from './routes.ts';
import type { Sources } from './sources.ts';

type Entry = Readonly<Record<string, unknown>>;

const REBUILD = 'troth knowledge build';

export function violated(
  invariant: string,
  file: string | undefined,
  message: string,
  more: Partial<Finding> = {},
): Finding {
  return {
    gate: 'knowledge',
    rule: invariant,
    file,
    message: `${invariant} ${more.unverified ? 'not checked' : 'violated'}: ${message}`,
    ...more,
  };
}

function parseObject(text: string): Entry | undefined {
  const data = parseJson(text);
  return data && typeof data === 'object' ? (data as Entry) : undefined;
}

const entriesOf = (value: unknown): Entry[] => (Array.isArray(value) ? value.map((entry) => entry ?? {}) : []);

function* auditSources({ sources, skipped, nodes }: Knowledge): Generator<Finding> {
  const { place } = sources;
  for (const { invariant, file, line, message } of sources.violations)
    yield violated(invariant, file, message, { line });
  for (const { file, line, message } of skipped)
    yield violated('INV-NODE-01', file, message, { line, unverified: true });
  for (const { id, file, written, origin } of nodes.values()) {
    if (written && !written.hasSummary) yield violated('INV-NODE-05', file, `${id} has no "## Summary" section`);
    if (written && origin === 'global' && claimsTooMuch(written))
      yield violated('INV-NODE-04', file, `${id} is established, but its source is an agent`, {
        fix: 'If a person has checked it, set "source: hybrid".',
      });
  }
  if (isInVault(place, `${place.folder}/${LAYOUT.local}`))
    yield violated('INV-WRITE-01', place.folder, 'the local nodes lie inside the vault');
  if (place.isVaultNamed && !isFolder(place.vault))
    yield violated('INV-NODE-01', undefined, 'the vault that was named does not exist', { unverified: true });
}

/** graph.json may have been written by another tool, or by hand. */
function auditStoredGraph(knowledge: Knowledge): Judgment {
  const { place } = knowledge.sources;
  const file = graphPath(place);
  const text = readText(fileSnapshot(join(place.root, file), file), file)?.replaceAll('\r\n', '\n');
  if (text === undefined) return { findings: [], notes: [] };
  const stored = parseObject(text);
  if (!stored)
    return { findings: [violated('INV-GRAPH-05', file, 'this is not a JSON object', { fix: REBUILD })], notes: [] };
  const { generated_at: _time, ...header } = (stored.graph ?? {}) as Entry;
  const [nodes, links] = [entriesOf(stored.nodes), entriesOf(stored.links)];
  const isGlobal = (id: unknown): boolean => knowledge.nodes.get(String(id))?.origin === 'global';
  const pair = ({ source, target }: Entry | { source: string; target: string }): string => `${source}\0${target}`;
  const pairsFrom = (origin: string): Set<string> =>
    new Set(links.filter((link) => link.edge_origin === origin).map(pair));
  const [globalPairs, localPairs] = [pairsFrom('global'), pairsFrom('local')];
  const replacesGlobal = knowledge.links.some(
    (link) => link.edge_origin === 'global' && localPairs.has(pair(link)) && !globalPairs.has(pair(link)),
  );
  const checks: [invariant: string, isBroken: boolean, message: string][] = [
    [
      'INV-GRAPH-02',
      nodes.some((node) => node.node_origin === 'local' && isGlobal(node.id)),
      'a local node stands in for a global one',
    ],
    [
      'INV-GRAPH-03',
      nodes.some((node) => !node.node_origin) || links.some((link) => !link.edge_origin),
      'a node or an edge has no origin',
    ],
    ['INV-GRAPH-04', replacesGlobal, 'a local edge has replaced a global one'],
    ['INV-GRAPH-05', indentedJson(stored) !== text.trimEnd(), 'its keys are not sorted, or its indent is not two'],
    ['INV-GRAPH-06', header.akms_schema !== SCHEMA_VERSION, `its schema version is not ${SCHEMA_VERSION}`],
    [
      'INV-DET-03',
      /^([\\/]|[A-Za-z]:)/.test(String(header.global_vault)),
      'it holds a path of the machine that wrote it',
    ],
  ];
  const isCurrent = fingerprintOf({ ...stored, graph: header }) === graphVersion(knowledge);
  return {
    findings: checks.flatMap(([invariant, isBroken, message]) =>
      isBroken ? violated(invariant, file, message, { fix: REBUILD }) : [],
    ),
    notes: isCurrent ? [] : [`${file} is behind its sources; other tools that read it need: ${REBUILD}`],
  };
}

function* auditManifests({ place }: Sources): Generator<Finding> {
  const label = `${place.folder}/${LAYOUT.manifests}`;
  const snapshot = diskSnapshot({
    path: join(place.root, label),
    label,
    wanted: (path) => path.endsWith('.json'),
  });
  for (const [file, text] of readTexts(snapshot, [...snapshot.files.keys()])) {
    const { inputs, fingerprint, selected_nodes: selected } = parseObject(text) ?? {};
    if (!inputs || fingerprintOf(inputs) !== fingerprint)
      yield violated('INV-FAIL-03', file, 'its fingerprint is not that of its inputs');
    else if (!Array.isArray(selected) || entriesOf(selected).some(({ reasons }) => entriesOf(reasons).length === 0))
      yield violated('INV-FAIL-03', file, 'it does not say why each node was selected');
  }
}

async function auditRoutes(project: Project, knowledge: Knowledge, named: string | undefined): Promise<Finding[]> {
  try {
    const routes = await readRoutes(project, knowledge.sources.place, named);
    return routes
      ? brokenRoutes(knowledge, routes).map((message) => violated('INV-FAIL-02', routes.file, message))
      : [];
  } catch (error) {
    if (error instanceof TrothError) return [violated('INV-FAIL-02', undefined, errorMessage(error))];
    throw error;
  }
}

/** Every way in which a project's files break an invariant of AKMS v2. */
export async function audit(
  project: Project,
  sources: Sources,
  routes: string | undefined,
): Promise<Judgment & { nodes: number }> {
  const knowledge = compile(sources);
  const stored = auditStoredGraph(knowledge);
  const findings = [
    ...auditSources(knowledge),
    ...stored.findings,
    ...(await auditRoutes(project, knowledge, routes)),
    ...auditManifests(sources),
  ];
  if (findings.length === 0 && knowledge.nodes.size === 0)
    throw new TrothError(`there are no nodes to audit, in the vault or in ${sources.place.folder}`);
  const collisions = blindSpotsOf({ ...knowledge, skipped: [] });
  return { findings, notes: [...collisions, ...looseEnds(knowledge), ...stored.notes], nodes: knowledge.nodes.size };
}
