import type { CargoManifest, Dependency, StatedTarget } from '../../../../schemas/cargo-manifest.ts';
import { compileGlob } from '../../../base/glob.ts';
import { folderOf, foldersAbove, isWithin, joinPath } from '../../../base/paths.ts';
import { walk } from '../../../base/walk.ts';
import { readRecords } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { manifestsIn } from '../modules.ts';

/** One crate of a package. */
export interface Target {
  readonly kind: StatedTarget['kind'] | 'build';
  readonly name: string;
  readonly root: string;
  readonly owner: Package;
  /** `cargo test` runs it. */
  readonly isTested: boolean;
  /** It runs the examples in its documentation. */
  readonly hasDocTests: boolean;
  /** Without one, its `main` is its only test. */
  readonly hasHarness: boolean;
  readonly requiredFeatures: readonly string[];
}

export interface Package {
  readonly name: string;
  readonly folder: string;
  readonly manifest: string;
  readonly is2015: boolean;
  /** The folder of its workspace, or its own. */
  readonly workspace: string;
  /** A plain `cargo test` in that folder takes it. */
  readonly isDefault: boolean;
  /** It stands apart from a project above it, as a fuzzer does. */
  readonly isNested: boolean;
  readonly defaultFeatures: ReadonlySet<string>;
  /** What its features ask of other packages, as in `serde/std`. */
  readonly forwarded: readonly string[];
  /** Each with its folder, if it has a path. */
  readonly dependencies: readonly (Dependency & { readonly folder: string | undefined })[];
  readonly targets: readonly Target[];
}

const HOMES = { bin: 'src/bin', test: 'tests', bench: 'benches', example: 'examples' } as const;

function targetsOf(owner: Package, manifest: CargoManifest, sources: readonly string[]): Target[] {
  const own = sources.filter((path) => isWithin(path, owner.folder));
  const at = (path: string): string => joinPath(owner.folder, path);
  const usual = Object.entries(HOMES).flatMap(([kind, home]) =>
    own.flatMap((root) => {
      const below = isWithin(root, at(home)) ? root.slice(at(home).length + 1) : '';
      const name =
        kind === 'bin' && root === at('src/main.rs') ? owner.name : /^([^/.][^/]*)(\/main)?\.rs$/.exec(below)?.[1];
      return name ? [{ kind: kind as StatedTarget['kind'], name, root }] : [];
    }),
  );
  const stated = manifest.targets.map((each) => {
    if (each.kind === 'lib') return { ...each, name: manifest.library.name ?? '', root: at(manifest.library.path) };
    const root = each.path
      ? at(each.path)
      : usual.find(({ kind, name }) => kind === each.kind && name === each.name)?.root;
    return { ...each, name: each.name ?? '', root: root ?? '' };
  });
  const found = usual.filter(
    ({ kind, name, root }) =>
      manifest.package?.found.includes(kind) &&
      !stated.some((each) => each.kind === kind && (each.name === name || each.root === root)),
  );
  const all: (Partial<Omit<StatedTarget, 'kind'>> & Pick<Target, 'kind' | 'name' | 'root'>)[] = [
    ...stated,
    ...found,
    { kind: 'build', name: 'build', root: at(manifest.package?.build ?? '') },
  ];
  return all
    .filter(({ root }) => sources.includes(root))
    .map(({ kind, name, root, ...each }) => ({
      kind,
      name,
      root,
      owner,
      isTested: each.test ?? /^(lib|bin|test)$/.test(kind),
      hasDocTests: kind === 'lib' && (each.doctest ?? true),
      hasHarness: each.harness ?? true,
      requiredFeatures: each['required-features'] ?? [],
    }));
}

/** The packages of a snapshot, as cargo finds them. One whose manifest cannot be read has the usual layout. */
export async function readPackages(
  project: Project,
  snapshot: Snapshot,
  sources: readonly string[],
): Promise<Package[]> {
  const parsed = await readRecords(project, snapshot, 'cargo-manifest', manifestsIn(snapshot));
  const manifests = new Map<string, CargoManifest>();
  for (const [path, each] of parsed) {
    const read = each.ok ? each : (await project.schemas['cargo-manifest']()).parse('[package]\nedition = "2021"');
    if (read.ok) manifests.set(folderOf(path), read.value);
  }
  const matcher =
    (home: string, globs: readonly string[]) =>
    (folder: string): boolean =>
      globs.some((glob) => joinPath(home, glob) === folder || compileGlob(joinPath(home, glob))(folder));

  function workspaceOf(folder: string): string {
    const home = foldersAbove(joinPath(folder, '_')).find((each) => manifests.get(each)?.workspace);
    const { members = [], exclude = [] } = manifests.get(home ?? folder)?.workspace ?? {};
    const isExcluded = (top: string): boolean =>
      exclude.some((each) => isWithin(folder, joinPath(top, each))) &&
      !members.some((each) => joinPath(top, each) === folder);
    return home === undefined || isExcluded(home) ? folder : home;
  }

  function dependenciesOf(folder: string): Package['dependencies'] {
    const home = workspaceOf(folder);
    const top = manifests.get(home);
    return (manifests.get(folder)?.dependencies ?? []).map((own) => {
      const shared = own.workspace ? top?.workspace?.dependencies.find(({ name }) => name === own.name) : undefined;
      const each = { ...shared, ...own, features: [...(shared?.features ?? []), ...(own.features ?? [])] };
      const fromTop = shared?.path ?? top?.patches.find(({ name }) => name === (each.package ?? each.name))?.path;
      return {
        ...each,
        folder: own.path !== undefined ? joinPath(folder, own.path) : fromTop && joinPath(home, fromTop),
      };
    });
  }

  function isDefault(folder: string): boolean {
    const home = workspaceOf(folder);
    const top = manifests.get(home);
    if (top?.workspace?.defaults) return matcher(home, top.workspace.defaults)(folder);
    if (top?.package) return folder === home;
    const members = [...manifests.keys()].filter(matcher(home, top?.workspace?.members ?? []));
    return (
      members.includes(folder) ||
      walk(members, (each) => dependenciesOf(each).flatMap((needed) => needed.folder ?? [])).has(folder)
    );
  }

  return [...manifests].flatMap(([folder, manifest]) => {
    if (!manifest.package) return [];
    const [workspace, targets, features] = [
      workspaceOf(folder),
      [] as Target[],
      new Map(Object.entries(manifest.features)),
    ];
    const enabled = (feature: string): string[] =>
      (features.get(feature) ?? []).map((each) => each.replace(/\/.*/, ''));
    const owner: Package = {
      name: manifest.package.name,
      folder,
      manifest: joinPath(folder, 'Cargo.toml'),
      is2015: manifest.package.is2015,
      workspace,
      isDefault: isDefault(folder),
      isNested: workspace !== '' && foldersAbove(workspace).some((each) => manifests.has(each)),
      defaultFeatures: new Set(walk(['default'], enabled).keys()),
      forwarded: [...features.values()].flat().filter((each) => each.includes('/')),
      dependencies: dependenciesOf(folder),
      targets,
    };
    targets.push(...targetsOf(owner, manifest, sources));
    return [owner];
  });
}
