import { append, sortedUnique } from '../../../base/collections.ts';
import { isWithin } from '../../../base/paths.ts';
import { pythonName } from '../../../base/vocabulary/ecosystems.ts';
import { blindSpots, describeBlindSpots, loadWholeGraph } from '../../../graph/code-graph.ts';
import { LANGUAGES, languageOf } from '../../../languages/languages.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { readFingerprints } from '../../../runs/behavior-graph.ts';
import { folderServed, type Inventory } from './lockfiles.ts';

interface Importers {
  /** The files that a lockfile serves and that import a package under one of these names. */
  files(inventory: Inventory, names: readonly string[]): string[];
  /** The behaviors whose fingerprints hold one of these files. */
  behaviors(files: readonly string[]): string[];
  readonly notes: readonly string[];
}

/** A Go import belongs to the module with the longest path that starts it. */
function goModule(path: string, modules: ReadonlySet<string>): string {
  let module = path;
  while (!modules.has(module) && module.includes('/')) module = module.slice(0, module.lastIndexOf('/'));
  return module;
}

export async function findImporters(
  project: Project,
  snapshot: Snapshot,
  inventories: readonly Inventory[],
): Promise<Importers> {
  const graph = await loadWholeGraph(project, snapshot);
  const stored = await readFingerprints(project, snapshot);
  const goPackages = inventories.filter(({ ecosystem }) => ecosystem === 'Go').flatMap(({ packages }) => packages);
  const modules = new Set(goPackages.flatMap(({ name, needs }) => [name, ...needs.map(([imported]) => imported)]));
  const nameIn = { npm: (name: string) => name, PyPI: pythonName, Go: (path: string) => goModule(path, modules) };

  const importing = new Map<string, string[]>();
  for (const [path, { imports }] of graph.files) {
    const ecosystem = languageOf(path)?.ecosystem;
    for (const { to, typeOnly } of imports) {
      if (ecosystem && !typeOnly && to.startsWith('external:'))
        append(importing, `${ecosystem} ${nameIn[ecosystem](to.slice('external:'.length))}`, path);
    }
  }
  const covering = new Map<string, string[]>();
  for (const [id, { exercises }] of Object.entries(stored.fingerprints))
    for (const path of exercises) append(covering, path, id);

  const aliases = new Map<unknown, (name: string) => string>();
  for (const { ecosystem, importedAs } of LANGUAGES) if (importedAs) aliases.set(ecosystem, await importedAs());
  const unbuilt = covering.size === 0 ? ['no behavior has a fingerprint, so none is listed as covering a file'] : [];
  return {
    files: ({ file, ecosystem }, names) =>
      sortedUnique(
        names
          .flatMap((name) => [name, aliases.get(ecosystem)?.(name) ?? name])
          .flatMap((name) => importing.get(`${ecosystem} ${name}`) ?? []),
      ).filter((path) => isWithin(path, folderServed(file))),
    behaviors: (files) => sortedUnique(files.flatMap((path) => covering.get(path) ?? [])),
    notes: [...describeBlindSpots(blindSpots(graph)), ...stored.notes, ...unbuilt],
  };
}
