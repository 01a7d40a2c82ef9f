import { append, sortedUnique } from '../../../base/collections.ts';
import { isWithin } from '../../../base/paths.ts';
import { type Ecosystem, pythonName } from '../../../base/vocabulary/ecosystems.ts';
import { blindSpots, describeBlindSpots, loadWholeGraph } from '../../../graph/code-graph.ts';
import { languageOf } from '../../../languages/languages.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { readFingerprints } from '../../../runs/behavior-graph.ts';
import { folderServed, type Inventory } from './lockfiles.ts';

/** Nothing in a lockfile says what a distribution is imported as. These are the common ones that no rule gives. */
const PYTHON_MODULES: Readonly<Record<string, string>> = {
  attrs: 'attr',
  beautifulsoup4: 'bs4',
  djangorestframework: 'rest-framework',
  gitpython: 'git',
  grpcio: 'grpc',
  'opencv-python': 'cv2',
  'opencv-python-headless': 'cv2',
  pillow: 'pil',
  protobuf: 'google',
  pycryptodome: 'crypto',
  pycryptodomex: 'cryptodome',
  'scikit-image': 'skimage',
  'scikit-learn': 'sklearn',
};

interface Importers {
  /** The files that a lockfile serves and that import a package under one of these names. */
  files(inventory: Inventory, names: readonly string[]): string[];
  /** The behaviors whose fingerprints hold one of these files. */
  behaviors(files: readonly string[]): string[];
  readonly notes: readonly string[];
}

function spellings(ecosystem: Ecosystem, name: string): string[] {
  if (ecosystem !== 'PyPI') return [name];
  const known = Object.hasOwn(PYTHON_MODULES, name) ? PYTHON_MODULES[name] : undefined;
  return [name, known ?? name.replace(/^python-|^py|-(python|binary|py)$/g, '')];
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

  const unbuilt = covering.size === 0 ? ['no behavior has a fingerprint, so none is listed as covering a file'] : [];
  return {
    files: ({ file, ecosystem }, names) =>
      sortedUnique(
        names
          .flatMap((name) => spellings(ecosystem, name))
          .flatMap((name) => importing.get(`${ecosystem} ${name}`) ?? []),
      ).filter((path) => isWithin(path, folderServed(file))),
    behaviors: (files) => sortedUnique(files.flatMap((path) => covering.get(path) ?? [])),
    notes: [...describeBlindSpots(blindSpots(graph)), ...stored.notes, ...unbuilt],
  };
}
