import { join } from 'node:path';
import { TrothError } from '../../base/errors.ts';
import type { FileProblem } from '../../base/finding.ts';
import { KNOWLEDGE_BASE } from '../../base/paths.ts';
import type { Wiring } from '../../base/vocabulary/doctrine.ts';
import { collectRecords } from '../../repo/derive.ts';
import { diskSnapshot } from '../../repo/disk-snapshot.ts';
import type { Project } from '../../repo/project.ts';
import { readSettings, SETTINGS_FILE } from '../../repo/settings.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { baseFolder, type DoctrineFolder, folderInSnapshot, folderOnDisk } from './folder.ts';
import { DOCTRINE_FOLDER, type DoctrineGraph, mergeLayers } from './model.ts';

export interface Layer extends Wiring {
  readonly folder: DoctrineFolder;
  readonly generatedBy: string | undefined;
  readonly problems: readonly FileProblem[];
}

export interface Doctrine {
  /** The base layers, the lowest first. */
  readonly bases: readonly Layer[];
  readonly own: Layer;
  readonly graph: DoctrineGraph;
  /** The mission that a bare action name means, where several have that action. */
  readonly mission: string;
  /** The share of implement's surface that review must reach. */
  readonly threshold: number;
}

interface DoctrineRequest {
  /** Stands in for the project's doctrine, and for the base layers of its settings. */
  readonly graph?: string | undefined;
  readonly base?: string | undefined;
  readonly threshold?: number | undefined;
}

export async function readLayer(project: Project, folder: DoctrineFolder): Promise<Layer> {
  const { records, problems } = await collectRecords(project, folder.snapshot, 'doctrine-graph', folder.graphFiles);
  return {
    folder,
    generatedBy: records[0]?.generated_by,
    nodes: records.flatMap(({ file, nodes }) => nodes.map((node) => ({ ...node, file }))),
    edges: records.flatMap(({ file, edges }) => edges.map((edge) => ({ ...edge, file }))),
    problems,
  };
}

/** Reads every layer without judging it. A project without doctrine gives an empty graph. */
export async function loadDoctrine(
  project: Project,
  snapshot: Snapshot,
  request: DoctrineRequest = {},
): Promise<Doctrine> {
  const settings = (await readSettings(project, snapshot)).doctrine;
  const configured = request.graph ? [] : (settings?.base ?? []);
  const locations = request.base ? [request.base] : configured;
  const bases = await Promise.all(locations.map((path) => readLayer(project, baseFolder(project, snapshot, path))));
  const folder = request.graph ? folderOnDisk(project, request.graph) : folderInSnapshot(snapshot, DOCTRINE_FOLDER);
  const own = await readLayer(project, folder);
  const threshold = request.threshold ?? settings?.threshold ?? 0.8;
  if (threshold > 1) throw new TrothError(`--threshold is a share from 0 to 1, not ${threshold}`);
  return { bases, own, graph: mergeLayers([...bases, own]), mission: settings?.mission ?? 'software-dev', threshold };
}

/** The settings and the doctrine as they are on disk. Listing the whole work tree for them would cost more than the answer. */
export function doctrineSnapshot({ root }: Project): Snapshot {
  const wanted = (name: string): boolean => {
    const path = `${KNOWLEDGE_BASE}/${name}`;
    return path === SETTINGS_FILE || path.startsWith(`${DOCTRINE_FOLDER}/`);
  };
  return diskSnapshot({ path: join(root, KNOWLEDGE_BASE), label: KNOWLEDGE_BASE, wanted });
}

export const layersOf = ({ bases, own }: Doctrine): Layer[] => [...bases, own];

export function hasGraph(doctrine: Doctrine): boolean {
  return layersOf(doctrine).some(({ folder }) => folder.graphFiles.length > 0);
}

export function requireGraph(doctrine: Doctrine): Doctrine {
  if (hasGraph(doctrine)) return doctrine;
  const { path, names } = doctrine.own.folder;
  throw new TrothError(
    `there is no graph.yaml in ${path || 'this folder'}`,
    names.length > 0 ? 'troth doctrine extract' : 'troth init --doctrine',
  );
}
