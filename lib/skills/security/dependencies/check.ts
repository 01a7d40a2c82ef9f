import { sortedUnique } from '../../../base/collections.ts';
import type { Finding, Judgment } from '../../../base/finding.ts';
import { count, listed, oneLine, sample } from '../../../base/output/words.ts';
import type { Ecosystem, Release } from '../../../base/vocabulary/ecosystems.ts';
import { walk } from '../../../base/walk.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import type { AdvisorySource } from './advisories.ts';
import { GATE, hitFinding } from './hit-finding.ts';
import { findHits, type Hit, pinnedReleases } from './hits.ts';
import { type Inventory, readLockfiles } from './lockfiles.ts';

const DAY = 24 * 60 * 60 * 1000;

export interface CheckOptions {
  readonly paths: readonly string[];
  readonly ignore: readonly string[];
  readonly date: string;
  readonly maxAgeDays?: number | undefined;
  openSource(releases: readonly Release[]): Promise<AdvisorySource>;
}

interface DatabaseAge {
  readonly ecosystem: Ecosystem;
  readonly advisories: number;
  /** The day on which its most recently changed record changed. */
  readonly modified: string | null;
  readonly age_days: number | null;
}

interface LockfileSummary {
  readonly file: string;
  readonly ecosystem: Ecosystem;
  /** How many releases were checked. */
  readonly packages: number;
  /** The packages that come from no registry. */
  readonly skipped: readonly string[];
}

interface DependencyReport extends Judgment {
  readonly hits: readonly Hit[];
  readonly lockfiles: readonly LockfileSummary[];
  /** Null when the API was asked. */
  readonly database: readonly DatabaseAge[] | null;
}

const unverified = (rule: string, finding: Omit<Finding, 'gate' | 'rule'>): Finding => ({
  gate: GATE,
  rule,
  ...finding,
  unverified: true,
});

/** A requirement with no version is pinned if a file that it takes in, or that takes it in, pins it. */
function unpinnedFindings(inventories: readonly Inventory[]): Finding[] {
  const related = (from: Inventory): Inventory[] =>
    inventories.filter(({ file, includes }) => from.includes.includes(file) || includes.includes(from.file));
  return inventories.flatMap((inventory) => {
    const loose = inventory.packages.filter(({ origin, version }) => origin === 'registry' && !version);
    // A constraint installs nothing.
    if (loose.length === 0 || /constraints[^/]*$/.test(inventory.file)) return [];
    const others = [...walk([inventory], related).keys()].slice(1);
    const pinned = new Set(others.flatMap(pinnedReleases).map(({ name }) => name));
    const unpinned = loose.filter(({ name }) => !pinned.has(name));
    if (unpinned.length === 0) return [];
    return unverified('unpinned', {
      file: inventory.file,
      line: unpinned[0]?.line,
      message: oneLine(`no exact version to check for ${sample(sortedUnique(unpinned.map(({ name }) => name)))}`),
      fix: 'Pin each version, or name the lockfiles to check:  troth dependency-check FILE…',
    });
  });
}

function skippedIn({ packages }: Inventory): string[] {
  return sortedUnique(packages.filter(({ origin }) => origin === 'elsewhere').map(({ name }) => name));
}

function ageOf({ holdings }: AdvisorySource, ecosystem: Ecosystem, date: string): DatabaseAge {
  const { advisories = 0, modified = '' } = holdings?.[ecosystem] ?? {};
  const day = modified.slice(0, 10);
  return {
    ecosystem,
    advisories,
    modified: day || null,
    age_days: day ? Math.max(0, Math.round((Date.parse(date) - Date.parse(day)) / DAY)) : null,
  };
}

function describeAge({ ecosystem, advisories, modified, age_days }: DatabaseAge): string {
  const age = age_days === null ? 'of unknown age' : `${count(age_days, 'day')} old (last change ${modified})`;
  return `the database has ${count(advisories, `${ecosystem} advisory`, `${ecosystem} advisories`)} and is ${age}`;
}

function databaseFindings(age: DatabaseAge, maxAgeDays: number | undefined): Finding[] {
  const fix = `Get OSV's current ${age.ecosystem}/all.zip, and pass it with --db`;
  if (age.advisories === 0)
    return [unverified('no-advisories', { message: `the database has no ${age.ecosystem} advisories`, fix })];
  if (maxAgeDays === undefined || (age.age_days !== null && age.age_days <= maxAgeDays)) return [];
  return [
    unverified('stale-database', {
      message: `the ${age.ecosystem} advisories are not within ${count(maxAgeDays, 'day')}`,
      fix,
    }),
  ];
}

/** Checks the lockfiles of a snapshot. Whatever could not be checked is a finding too, so it is never a pass. */
export async function checkDependencies(
  project: Project,
  snapshot: Snapshot,
  options: CheckOptions,
): Promise<DependencyReport> {
  const { inventories, problems, notes } = await readLockfiles(project, snapshot, options.paths);
  const pinned = inventories.map(pinnedReleases);
  const releases = pinned.flat();
  const source = await options.openSource(releases);
  const matches = await findHits(project, snapshot, source, releases, options.ignore);
  const { hits, undecided, ignored } = matches;
  const ecosystems = [...new Set(releases.map(({ ecosystem }) => ecosystem))].sort();
  const database = source.holdings ? ecosystems.map((ecosystem) => ageOf(source, ecosystem, options.date)) : null;

  const unread = {
    message: `${count(source.problems.length, 'source')} of advisories could not be read`,
    detail: source.problems.map(oneLine),
  };
  const skipped = sortedUnique(inventories.flatMap(skippedIn));
  const findings = [
    ...hits.map(hitFinding),
    ...problems.map((problem) =>
      unverified('unreadable-lockfile', { fix: 'Write it again with its package manager.', ...problem }),
    ),
    ...unpinnedFindings(inventories),
    ...undecided.map(({ release: { inventory, name, version }, ids }) =>
      unverified('unordered-version', {
        file: inventory.file,
        message: oneLine(`${name} ${version} cannot be compared with the versions of ${sample(ids)}`),
        fix: 'Read the advisory. If it does not apply, pass its id with --ignore.',
      }),
    ),
    ...(source.problems.length > 0 ? [unverified('unreadable-advisory', unread)] : []),
    ...(database ?? []).flatMap((age) => databaseFindings(age, options.maxAgeDays)),
  ];
  return {
    findings,
    notes: [
      ...notes,
      ...listed('not checked, since they come from no registry', skipped).map(oneLine),
      ...matches.notes,
      ...(ignored.length > 0 ? [`ignored: ${ignored.join(', ')}`] : []),
      ...(database ?? []).filter(({ advisories }) => advisories > 0).map(describeAge),
    ],
    hits,
    lockfiles: inventories.map((each, index) => ({
      file: each.file,
      ecosystem: each.ecosystem,
      packages: pinned[index]?.length ?? 0,
      skipped: skippedIn(each),
    })),
    database,
  };
}
