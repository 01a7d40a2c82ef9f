import { append, memoize } from '../../../base/collections.ts';
import { folderOf, foldersAbove, joinPath, nameOf } from '../../../base/paths.ts';
import { walk } from '../../../base/walk.ts';
import { derive } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../../repo/snapshot.ts';
import { findModules, type ModuleTree } from '../modules.ts';
import { type Package, readPackages, type Target } from './packages.ts';
import { type Scan, scan } from './scan.ts';

/** How a file is a part of a crate. */
export interface Membership {
  readonly target: Target;
  /** The modules from the crate's root down to it. */
  readonly path: readonly string[];
  /** Only the tests of that crate are built with it. */
  readonly isTestOnly: boolean;
  /** The `cfg`s on the way to it, each where it stands. */
  readonly conditions: readonly { readonly text: string; readonly file: string; readonly line: number }[];
}

/** Which file belongs to which crate, by the manifests and the `mod`s of a snapshot. No parser is loaded. */
export interface Crates {
  readonly packages: readonly Package[];
  readonly scans: ReadonlyMap<string, Scan>;
  readonly modules: ModuleTree;
  filesOf(target: Target): ReadonlyMap<string, Membership>;
  membershipsOf(file: string): readonly Membership[];
  /** Whether a path is in a crate that `cargo vendor` copied, or in cargo's own output. */
  isForeign(path: string): boolean;
  /** The package in whose folder a path lies. */
  packageAround(path: string): Package | undefined;
  /** A package and those of the project that its tests are built with. */
  neededBy(owner: Package): readonly Package[];
}

const MAX_BYTES = 8e6;

export const cratesOf = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Crates> => {
  const paths = [...snapshot.files.keys()];
  const foreign = new Set(
    paths.filter((path) => /^(\.cargo-checksum\.json|CACHEDIR\.TAG)$/.test(nameOf(path))).map(folderOf),
  );
  foreign.delete('');
  const isForeign = (path: string): boolean =>
    foreign.size > 0 && foldersAbove(path).some((folder) => foreign.has(folder));
  const sources = paths.filter((path) => path.endsWith('.rs') && !isForeign(path)).sort();
  const scans = derive(project.cache, snapshot, 'scan-rust', sources, scan, { maxBytes: MAX_BYTES, value: scan('') });
  const [packages, modules] = [
    await readPackages(project, snapshot, sources),
    await findModules(project, snapshot, scans),
  ];
  const byFolder = new Map(packages.map((each) => [each.folder, each]));

  const filesOf = memoize((target: Target) => {
    const files = new Map<string, Membership>([
      [target.root, { target, path: [], isTestOnly: target.kind === 'test', conditions: [] }],
    ]);
    for (const [file, outer] of files) {
      const { imports = [], includes = [] } = scans.get(file) ?? {};
      for (const { to, line, specifier } of modules.declaredBy(file)) {
        const declaration = imports.find((each) => each.line === line && each.specifier === specifier);
        if (!declaration || !scans.has(to) || files.get(to)?.isTestOnly === false) continue;
        const { scope, isTest, conditions } = declaration;
        files.set(to, {
          target,
          path: [...outer.path, ...scope.split('.').filter(Boolean), specifier],
          isTestOnly: outer.isTestOnly || isTest || !!scans.get(to)?.isTestOnly,
          conditions: [...outer.conditions, ...conditions.map((text) => ({ text, file, line }))],
        });
      }
      for (const to of includes.map((path) => joinPath(folderOf(file), path)))
        if (scans.has(to) && !files.has(to)) files.set(to, outer);
    }
    return files;
  });
  const memberships = new Map<string, Membership[]>();
  for (const target of packages.flatMap(({ targets }) => targets))
    for (const [file, membership] of filesOf(target)) append(memberships, file, membership);

  return {
    packages,
    scans,
    modules,
    filesOf,
    isForeign,
    membershipsOf: (file) => memberships.get(file) ?? [],
    packageAround: (path) =>
      foldersAbove(path)
        .map((folder) => byFolder.get(folder))
        .find(Boolean),
    neededBy: memoize((owner: Package) => [
      ...walk([owner], (each) =>
        each.dependencies.flatMap(
          ({ folder, isForTests }) =>
            (folder !== undefined && (each === owner || !isForTests) && byFolder.get(folder)) || [],
        ),
      ).keys(),
    ]),
  };
});

export function isTestOnly(crates: Crates, file: string): boolean {
  const all = crates.membershipsOf(file);
  return all.length > 0 && all.every((each) => each.isTestOnly);
}

export const runsExamples = ({ target, isTestOnly: isWhole }: Membership): boolean => target.hasDocTests && !isWhole;

/** Whether `cargo test` may have something of a file to report. The root of a crate stands for what no file shows. */
export function mayBeReported(crates: Crates, file: string): boolean {
  const { hasTests, callsMacros, hasExamples } = crates.scans.get(file) ?? {};
  return crates.membershipsOf(file).some(({ target: { kind, root, isTested }, isTestOnly: isWhole }) => {
    if (kind === 'lib' && (file === root || (hasExamples && !isWhole))) return true;
    return isTested && (file === root || hasTests || (isWhole && callsMacros));
  });
}
