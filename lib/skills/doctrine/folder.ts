import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { TrothError } from '../../base/errors.ts';
import { cleanPath, folderOf, isMarkdown, joinPath, nameOf, pathFrom } from '../../base/paths.ts';
import { ARTIFACT_KINDS } from '../../base/vocabulary/doctrine.ts';
import { diskSnapshot, isFolder } from '../../repo/disk-snapshot.ts';
import type { Project } from '../../repo/project.ts';
import { filesUnder, type Snapshot } from '../../repo/snapshot.ts';

/** A graph, with the artifact files and action indexes that lie beside it. */
export interface DoctrineFolder {
  readonly snapshot: Snapshot;
  readonly path: string;
  /** Relative to `path`, and sorted. */
  readonly names: readonly string[];
  readonly graphFiles: readonly string[];
}

const SUB_FOLDERS = new Set(['missions', ...ARTIFACT_KINDS.map((kind) => `${kind}s`)]);

export const isGuidelines = (name: string): boolean => isMarkdown(name) && /\/guidelines\.\w+$/i.test(name);

function isPartOfDoctrine(name: string): boolean {
  const isInPlace = !name.includes('/') || SUB_FOLDERS.has(name.slice(0, name.indexOf('/')));
  return isInPlace && (/(\.ya?ml|\/)$/i.test(name) || isGuidelines(name)) && !name.includes('/_proposed/');
}

function describeFolder(snapshot: Snapshot, path: string, graphName?: string): DoctrineFolder {
  const all = filesUnder(snapshot, path).map((file) => (path ? file.slice(path.length + 1) : file));
  const names = all.filter(isPartOfDoctrine);
  const single = graphName ?? names.find((name) => /^graph\.ya?ml$/i.test(name));
  const graphs = single ? [single] : names.filter((name) => /^[^/]+\.graph\.ya?ml$/i.test(name));
  return { snapshot, path, names, graphFiles: graphs.map((name) => joinPath(path, name)) };
}

/** The doctrine at a project path, which names a folder or one graph file. */
export function folderInSnapshot(snapshot: Snapshot, path: string): DoctrineFolder {
  return snapshot.files.has(path)
    ? describeFolder(snapshot, folderOf(path), nameOf(path))
    : describeFolder(snapshot, path);
}

/** The doctrine at a path that may lie anywhere. */
export function folderOnDisk(project: Project, location: string): DoctrineFolder {
  const absolute = resolve(project.root, location);
  if (!existsSync(absolute)) throw new TrothError(`there is no doctrine at ${location}`);
  const graphName = isFolder(absolute) ? undefined : basename(absolute);
  const path = graphName ? dirname(absolute) : absolute;
  const label = pathFrom(project.root, path);
  const wanted = (name: string): boolean => name === graphName || isPartOfDoctrine(name);
  return describeFolder(diskSnapshot({ path, label, wanted }), label, graphName);
}

/** A base layer is read from the snapshot where that holds it, and else from disk, as one in `node_modules` must be. */
export function baseFolder(project: Project, snapshot: Snapshot, location: string): DoctrineFolder {
  const tracked = folderInSnapshot(snapshot, cleanPath(location));
  const folder = tracked.graphFiles.length > 0 ? tracked : folderOnDisk(project, location.replaceAll('\\', '/'));
  if (folder.graphFiles.length === 0) throw new TrothError(`the base layer ${location} has no graph.yaml`);
  return folder;
}

/** The files of one kind of artifact. Where the kind has a `shipped/` folder, only what lies in that counts. */
export function artifactFiles({ path, names }: DoctrineFolder, kind: string): string[] {
  const shipped = `${kind}s/shipped/`;
  const home = names.some((name) => name.startsWith(shipped)) ? shipped : `${kind}s/`;
  return names.filter((name) => name.startsWith(home) && /\.ya?ml$/i.test(name)).map((name) => joinPath(path, name));
}
