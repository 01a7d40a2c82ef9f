import { memoize } from '../../../base/collections.ts';
import { nameOf } from '../../../base/paths.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import type { Reference } from '../../../syntax/outline.ts';
import type { Link, Linker } from '../../linker.ts';
import { qualify } from '../../tree-sitter/facts.ts';
import { type Crates, cratesOf, isTestOnly, runsExamples } from './crates.ts';
import { exclusionsOf } from './exclusions.ts';
import { importMendings } from './mend-imports.ts';
import { type Found, type Names, nameFinder, type Place } from './names.ts';
import type { Target } from './packages.ts';
import { snapshotFinder } from './snapshots.ts';
import { readSpecifier } from './specifier.ts';

interface RustLink extends Link {
  readonly found?: Found | undefined;
}

interface RustLinker extends Linker {
  readonly crates: Crates;
  readonly names: Names;
}

/** Crates that give what the language has anyway, or the same checks with better messages. */
const STANDARD = /^(std|core|alloc|pretty_assertions|similar_asserts|assert_matches)$/;

const BUILT_IN = /^((debug_)?assert(_eq|_ne)?|panic|matches)!$/;

const spellPlace = ({ file, scope, name }: Place): string => `${file}#${qualify(scope, name)}`;
const crateOf = (found: Found | undefined): string => (found?.outside ?? '').replace(STANDARD, '');

/** Only a method that the test code gives to a type of the product is found by its name. The others go with their type. */
function methodLink(names: Names, file: string, { specifier, name }: Reference): RustLink {
  const ofTests = (type = ''): boolean => names.visibleTo(file, type).some(({ isTest }) => isTest);
  const isImpl = name.startsWith('impl ');
  const found = names
    .visibleTo(file, name)
    .filter(
      ({ isTest, owner }) => isTest && (isImpl ? !ofTests(name.slice(5)) : specifier === '' || owner === specifier),
    );
  const files = [...new Set(found.map((each) => each.file))];
  return { specifier, name, to: 'external:', files, exported: name };
}

function linkOf(names: Names, file: string, reference: Reference): RustLink {
  const { specifier, name } = reference;
  if (/^(\.|impl )/.test(name)) return methodLink(names, file, reference);
  const { scope, path, globs } = readSpecifier(specifier);
  const found = names.resolve(file, scope, path, globs);
  const { item } = found ?? {};
  const to = item ? spellPlace(item) : `external:${crateOf(found)}::${found?.name ?? path.at(-1)}`;
  return {
    specifier,
    name,
    to,
    found,
    files: item?.isTest ? [item.file] : [],
    exported: item ? qualify(item.scope, item.name) : '',
  };
}

function continues(before: Names, after: Names, old: RustLink, current: RustLink): boolean {
  const [was, is] = [old.found?.item, current.found?.item];
  // Test code is compared by its text.
  if (old.to === current.to || (was?.isTest && is?.isTest)) return true;
  const isCheck = /assert|panic|matches/.test(old.name) && old.name.endsWith('!');
  if (is?.isTest || (isCheck && !was && (is || BUILT_IN.test(old.name)))) return false;
  const entry = old.found?.entry ?? was;
  if (entry && was) {
    const heir = after.at(entry);
    return heir ? (heir.item ? spellPlace(heir.item) === current.to : !is) : true;
  }
  // Where a name came from a glob of another crate, or from a macro, nothing says that it leads elsewhere now.
  if (is) return !!entry || (!old.found && !before.at(is));
  return (
    old.to.replace(/.*::/, '') === current.to.replace(/.*::/, '') && (!crateOf(old.found) || !crateOf(current.found))
  );
}

/** All of a file that decides where the names of other files lead, and whether they are built. */
const surfaceOf = ({ scans }: Crates, file: string): string => {
  const { imports = [], uses, declared = [], includes, isTestOnly: isWhole, hasStandIns } = scans.get(file) ?? {};
  return JSON.stringify([
    imports.map((each) => ({ ...each, line: 0 })),
    uses,
    declared.filter(({ isTest, isShared }) => !isTest || isShared),
    includes,
    isWhole,
    hasStandIns,
  ]);
};

function reachOf(before: Crates, after: Crates, changed: readonly string[]): (file: string) => boolean {
  const servesOthers = (crates: Crates, file: string): boolean =>
    !!crates.scans.get(file)?.hasStandIns ||
    !!crates.scans.get(file)?.declared.some(({ isTest, isShared }) => isShared && (isTest || isTestOnly(crates, file)));
  const isFelt = (path: string): boolean =>
    path.endsWith('.rs') && (surfaceOf(before, path) !== surfaceOf(after, path) || servesOthers(before, path));
  if (changed.some((path) => nameOf(path) === 'Cargo.toml')) return () => true;
  const folders = new Set(
    changed
      .filter(isFelt)
      .flatMap((path) => [
        before.packageAround(path)?.folder,
        ...before.membershipsOf(path).map(({ target }) => target.owner.folder),
      ]),
  );
  return memoize((file: string) =>
    before
      .membershipsOf(file)
      .some(({ target }) => before.neededBy(target.owner).some(({ folder }) => folders.has(folder))),
  );
}

export async function openLinker(
  project: Project,
  snapshot: Snapshot,
  isTestCode: (path: string) => boolean,
): Promise<Linker> {
  const crates = await cratesOf(project, snapshot);
  const names = nameFinder(crates, isTestCode);
  const standInsOf = memoize((target: Target) =>
    [...crates.filesOf(target).keys()].filter((file) => crates.scans.get(file)?.hasStandIns),
  );
  const linker: RustLinker = {
    crates,
    names,
    isTestOnly: (file) => isTestOnly(crates, file),
    isProse: (file, { standsAlone }) => !!standsAlone && !crates.membershipsOf(file).some(runsExamples),
    resolve: (file, reference) => linkOf(names, file, reference),
    continues: (earlier, old, current) => continues((earlier as RustLinker).names, names, old, current),
    surroundingsOf: (file) => crates.membershipsOf(file).flatMap(({ target }) => standInsOf(target)),
    exclusionsOf: (file, test) => exclusionsOf(crates, file, test),
    snapshotsOf: snapshotFinder(project, snapshot, crates),
    reachOf: (earlier, changed) => reachOf((earlier as RustLinker).crates, crates, changed),
    mendImports: (file, old, latest) => (crates.scans.has(file) ? importMendings(names, file, old, latest) : []),
  };
  return linker;
}
