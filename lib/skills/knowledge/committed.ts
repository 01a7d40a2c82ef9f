import { isAbsolute } from 'node:path';
import { cleanPath, leavesProject } from '../../base/paths.ts';
import type { Project } from '../../repo/project.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from '../../repo/snapshot.ts';
import { withDefaults } from './config.ts';
import { LAYOUT } from './layout.ts';
import { isMarkdownOrFolder, isNodeOrFolder, parseSources, readSingle, type Sources } from './sources.ts';

function only(snapshot: Snapshot, paths: readonly string[]): Snapshot {
  return { ...snapshot, files: new Map(paths.map((path) => [path, snapshot.files.get(path) as string])) };
}

/** The files that `diskSnapshot` would list in a checkout. */
function below(snapshot: Snapshot, folder: string, wanted: (path: string) => boolean): Snapshot {
  const paths = [...snapshot.files.keys()].filter((path) => {
    if (!path.startsWith(`${folder}/`)) return false;
    const parts = path.slice(folder.length + 1).split(/(?<=\/)/);
    return parts.every((part) => !part.startsWith('.') && wanted(part));
  });
  return only(snapshot, paths.sort());
}

function yamlIn(snapshot: Snapshot, path: string): Snapshot {
  const spellings = [path, path.replace(/\.yaml$/, '.yml')];
  return only(snapshot, spellings.filter((each) => snapshot.files.has(each)).slice(0, 1));
}

/**
 * The knowledge that a snapshot holds, which is what every clone has. `hasMore` says that the project itself points at
 * nodes beyond it: its configuration names a vault elsewhere, or its nodes lie behind a link or in a submodule.
 */
export async function committedSources(
  project: Project,
  snapshot: Snapshot,
  folder: string,
): Promise<Sources & { readonly hasMore: boolean }> {
  const { record, violations } = await readSingle(
    project,
    yamlIn(snapshot, `${folder}/${LAYOUT.config}`),
    'knowledge-config',
  );
  const config = withDefaults(record);
  const named = config.global_vault;
  const isInside = named && !named.startsWith('~') && !isAbsolute(named) && !leavesProject(cleanPath(named));
  const global = isInside ? below(snapshot, cleanPath(named), isNodeOrFolder) : EMPTY_SNAPSHOT;
  const sources = await parseSources(project, {
    place: { root: project.root, folder, vault: '', isVaultNamed: false },
    config,
    violations,
    state: '',
    snapshots: {
      global,
      local: below(snapshot, `${folder}/${LAYOUT.local}`, isNodeOrFolder),
      'code-mirror': below(snapshot, `${folder}/${LAYOUT.mirror}`, isMarkdownOrFolder),
      overlay: yamlIn(snapshot, `${folder}/${LAYOUT.overlay}`),
    },
  });
  const isLinked = [...snapshot.links.keys()].some((path) => path.startsWith(`${folder}/`));
  return { ...sources, hasMore: isLinked || (!!named && global.files.size === 0) };
}
