import { unescape as percentDecode } from 'node:querystring';
import type { ArtifactLocation, Result, Run } from '../../../../schemas/sarif.ts';
import { cleanPath, leavesProject } from '../../../base/paths.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';

const ABSOLUTE = /^([a-z][\w+.-]*:|[\\/])/i;
const MAX_BASE_DEPTH = 16;

/** A base that is absolute or undefined stands for the top of the sources, wherever the scanner had them. */
function underBases(run: Run, { uri, uriBaseId }: ArtifactLocation, depth = 0): string {
  const base = uriBaseId && depth < MAX_BASE_DEPTH ? run.originalUriBaseIds?.[uriBaseId] : undefined;
  if (!base || ABSOLUTE.test(uri ?? '')) return uri ?? '';
  const folder = underBases(run, base, depth + 1);
  return folder === '' || ABSOLUTE.test(folder) ? (uri ?? '') : `${folder}/${uri ?? ''}`;
}

/** The path of a result's first location, as the scanner saw it. Empty when it has none. */
export function scannerPath(run: Run, result: Result): string {
  const given = result.locations?.[0]?.physicalLocation?.artifactLocation ?? result.analysisTarget;
  const location = given?.uri ? given : run.artifacts?.[given?.index ?? -1]?.location;
  const uri = location ? underBases(run, location) : '';
  return cleanPath(percentDecode(uri.replace(/^file:(\/\/(localhost)?)?/i, '')));
}

/** The folder that, taken off the scanner's paths, leaves the most files of this project. */
function likeliestRoot(snapshot: Snapshot, paths: readonly string[]): string | undefined {
  const votes = new Map<string, number>();
  for (const path of new Set(paths)) {
    const cut = [...path.matchAll(/\//g)].find(({ index }) => snapshot.files.has(path.slice(index + 1)));
    const root = cut && path.slice(0, cut.index + 1);
    if (root) votes.set(root, (votes.get(root) ?? 0) + 1);
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

interface PathMap {
  /** Nothing for a path that leads out of the project. */
  toProject(path: string): string | undefined;
  readonly notes: readonly string[];
}

/** Scanners in CI or a container write the absolute paths of another machine. No path is ever opened on disk. */
export function mapPaths(project: Project, snapshot: Snapshot, paths: readonly string[]): PathMap {
  const here = `${cleanPath(project.root)}/`;
  const isLocal = paths.some((path) => path.startsWith(here));
  const absolute = paths.filter((path) => ABSOLUTE.test(path));
  const root = isLocal ? here : likeliestRoot(snapshot, absolute);
  const prefix = project.repository?.prefix ?? '';
  return {
    notes: root && !isLocal ? [`paths under ${root} are read as paths of this project`] : [],
    toProject(path) {
      const inner = root && path.startsWith(root) ? path.slice(root.length) : path;
      if (inner === '' || ABSOLUTE.test(inner) || leavesProject(inner)) return undefined;
      return inner.startsWith(prefix) && !snapshot.files.has(inner) ? inner.slice(prefix.length) : inner;
    },
  };
}
