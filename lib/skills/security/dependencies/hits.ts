import type { Locked } from '../../../../schemas/lockfiles/lockfile.ts';
import { groupBy, memoize, sortedUnique } from '../../../base/collections.ts';
import type { Release } from '../../../base/vocabulary/ecosystems.ts';
import { compareSeverity } from '../../../base/vocabulary/security.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { type AdvisorySource, exposureOf, type Vulnerability } from './advisories.ts';
import { routeFinder } from './chains.ts';
import { findImporters } from './importers.ts';
import type { Inventory } from './lockfiles.ts';

/** A release that a lockfile pins, with each place where it lists it. */
interface Pinned extends Release {
  readonly inventory: Inventory;
  readonly copies: readonly Locked[];
}

/** A vulnerable release in one lockfile. */
export interface Hit extends Release {
  readonly lockfile: string;
  readonly line?: number | undefined;
  readonly advisories: readonly Vulnerability[];
  readonly upgrade_to: string | null;
  readonly chain: readonly string[];
  /** The files that import it. */
  readonly files: readonly string[];
  /** The other files, which import a package that brings it in. */
  readonly indirect_files: readonly string[];
  readonly behaviors: readonly string[];
}

export interface Matches {
  readonly hits: readonly Hit[];
  readonly undecided: readonly { readonly release: Pinned; readonly ids: readonly string[] }[];
  readonly ignored: readonly string[];
  readonly notes: readonly string[];
}

export function pinnedReleases(inventory: Inventory): Pinned[] {
  const pinned = inventory.packages.filter(({ origin, version }) => origin === 'registry' && version);
  return [...groupBy(pinned, ({ name, version }) => `${name} ${version}`).values()].map((copies) => {
    const { name, version = '' } = copies[0] as Locked;
    return { ecosystem: inventory.ecosystem, name, version, inventory, copies };
  });
}

const label = ({ name, version, origin }: Locked): string =>
  origin === 'registry' && version ? `${name}@${version}` : name;

/** Matches releases against advisories, the worst first. The code graph is read only if there is a hit. */
export async function findHits(
  project: Project,
  snapshot: Snapshot,
  source: AdvisorySource,
  releases: readonly Pinned[],
  ignore: readonly string[],
): Promise<Matches> {
  const orders = (await project.schemas.versions()).versionOrders();
  const ignoredIds = ignore.map((id) => id.toUpperCase());
  const exposures = releases.map((release) => ({
    release,
    ...exposureOf(source, orders[release.ecosystem], release, ignoredIds),
  }));
  const rest = {
    undecided: exposures.flatMap(({ release, undecided: ids }) => (ids.length > 0 ? [{ release, ids }] : [])),
    ignored: sortedUnique(exposures.flatMap(({ ignored }) => ignored)),
  };
  const exposed = exposures.filter(({ vulnerabilities }) => vulnerabilities.length > 0);
  if (exposed.length === 0) return { ...rest, hits: [], notes: [] };

  const importers = await findImporters(project, snapshot, [...new Set(releases.map(({ inventory }) => inventory))]);
  const routesIn = memoize(({ packages }: Inventory) => routeFinder(packages));
  const hits = exposed.map(({ release: { inventory, copies, ...release }, vulnerabilities, upgrade }): Hit => {
    const { chain, names, carriers } = routesIn(inventory)(copies);
    const files = importers.files(inventory, names);
    const direct = new Set(files);
    const indirect = importers.files(inventory, carriers).filter((path) => !direct.has(path));
    return {
      ...release,
      lockfile: inventory.file,
      line: copies[0]?.line,
      advisories: vulnerabilities,
      upgrade_to: upgrade ?? null,
      chain: chain.map(label),
      files,
      indirect_files: indirect,
      behaviors: importers.behaviors([...files, ...indirect]),
    };
  });
  const worst = ({ advisories }: Hit) => advisories[0]?.severity ?? 'info';
  return { ...rest, hits: hits.sort((a, b) => compareSeverity(worst(a), worst(b))), notes: importers.notes };
}
