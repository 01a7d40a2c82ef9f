import type { Crates } from '../../languages/rust/crates/crates.ts';
import type { Package, Target } from '../../languages/rust/crates/packages.ts';

/** What a package asks of others, beyond what a member of the workspace has anyway. */
function requestsOf(crates: Crates, owner: Package): string[] {
  const isMember = (folder: string | undefined): boolean =>
    crates.packages.some((each) => each.folder === folder && each.isDefault);
  return [
    ...owner.forwarded,
    ...owner.dependencies.flatMap(
      ({ name, version, folder, features = [], optional, 'default-features': hasDefaults = true }) =>
        isMember(folder) && features.length === 0
          ? []
          : JSON.stringify([name, version, folder, features.toSorted(), hasDefaults, !!optional]),
    ),
  ];
}

/**
 * The packages to run for some of one workspace. cargo gives a crate every feature that any package of the run asks for,
 * so a default member is left out only if it asks for nothing that the others do not.
 */
export function packagesFor(crates: Crates, wanted: readonly Package[]): Package[] {
  const defaults = crates.packages.filter(
    ({ workspace, isDefault }) => isDefault && workspace === wanted[0]?.workspace,
  );
  const built = new Set(wanted.flatMap(crates.neededBy));
  const asked = new Set(wanted.flatMap((each) => requestsOf(crates, each)));
  // A member has its default features when it is named, though the package that needs it may have turned them off.
  const isStripped = ({ folder }: Package): boolean =>
    [...built].some(({ dependencies }) =>
      dependencies.some((each) => each.folder === folder && each['default-features'] === false),
    );
  const matters = (each: Package): boolean =>
    isStripped(each) || requestsOf(crates, each).some((request) => !asked.has(request));
  return wanted.some(({ isDefault }) => !isDefault)
    ? [...wanted]
    : defaults.filter((each) => wanted.includes(each) || matters(each));
}

export const flagsOf = ({ kind, name }: Target): string[] => (kind === 'lib' ? ['--lib'] : [`--${kind}`, name]);

/** A run of a library takes in everything, since only then do its doc tests run and its examples compile. */
export function targetFlags(targets: readonly Target[]): string[] {
  const needsAll = targets.some(({ kind, requiredFeatures }) => kind === 'lib' || requiredFeatures.length > 0);
  return needsAll ? [] : targets.flatMap(flagsOf);
}
