import type { Advisory } from '../../../../schemas/osv.ts';
import type { VersionOrder } from '../../../../schemas/versions.ts';
import { append, compareText, groupBy, sortedUnique } from '../../../base/collections.ts';
import type { Release } from '../../../base/vocabulary/ecosystems.ts';
import { compareSeverity, type Severity } from '../../../base/vocabulary/security.ts';
import { walk } from '../../../base/walk.ts';
import { firstFixed, judge } from './ranges.ts';

/** What a database holds for one ecosystem. */
export interface Holding {
  readonly advisories: number;
  /** When its most recently changed record changed. */
  readonly modified: string;
}

/** A database, or the answers of the API. */
export interface AdvisorySource {
  /** The advisories that may concern a release. */
  about(release: Release): readonly Advisory[];
  /** By ecosystem. Absent for the API, which has everything and has already matched the versions. */
  readonly holdings?: Readonly<Record<string, Holding>>;
  /** What could not be read. */
  readonly problems: readonly string[];
}

/** One vulnerability, under however many ids. */
export interface Vulnerability {
  readonly id: string;
  readonly aliases: readonly string[];
  readonly summary: string;
  readonly severity: Severity | null;
  readonly fixed: string | null;
}

interface Exposure {
  readonly vulnerabilities: readonly Vulnerability[];
  /** The lowest version that is free of all those that have a fix. */
  readonly upgrade: string | undefined;
  /** The ids of advisories that may or may not affect it. */
  readonly undecided: readonly string[];
  readonly ignored: readonly string[];
}

const idsOf = ({ id, aliases }: Advisory): string[] => [id, ...aliases];

/** The newest copy of each record, unless that is withdrawn. */
function current(advisories: readonly Advisory[]): Advisory[] {
  const time = ({ modified }: Advisory): number => Date.parse(modified) || 0;
  return [...groupBy(advisories, ({ id }) => id).values()]
    .map((copies) => copies.reduce((newest, copy) => (time(copy) > time(newest) ? copy : newest)))
    .filter(({ withdrawn }) => !withdrawn)
    .sort((a, b) => compareText(a.id, b.id));
}

/** Aliases are symmetric and transitive. */
function groupAliases(advisories: readonly Advisory[]): Advisory[][] {
  const byId = new Map<string, Advisory[]>();
  for (const advisory of advisories) for (const id of idsOf(advisory)) append(byId, id, advisory);
  const grouped = new Set<Advisory>();
  const groups: Advisory[][] = [];
  for (const advisory of advisories) {
    if (grouped.has(advisory)) continue;
    const group = [...walk([advisory], (each) => idsOf(each).flatMap((id) => byId.get(id) ?? [])).keys()];
    for (const member of group) grouped.add(member);
    groups.push(group);
  }
  return groups;
}

function worstFirst(a: { severity?: Severity | null | undefined }, b: typeof a): number {
  return compareSeverity(a.severity ?? 'info', b.severity ?? 'info');
}

export function exposureOf(
  source: AdvisorySource,
  order: VersionOrder,
  release: Release,
  ignore: readonly string[],
): Exposure {
  const advisories = current(source.about(release));
  const verdicts = groupBy(advisories, (advisory) =>
    source.holdings ? judge(order, advisory, release.version) : 'affected',
  );
  const isIgnored = (group: readonly Advisory[]): boolean =>
    group.flatMap(idsOf).some((id) => ignore.includes(id.toUpperCase()));
  const groups = groupAliases(verdicts.get('affected') ?? []);
  const open = groups
    .filter((group) => !isIgnored(group))
    .map((group) => ({ group, fixed: firstFixed(order, group, release.version) }));
  const vulnerabilities = open.map(({ group, fixed }): Vulnerability => {
    const { id, summary, severity } = group.toSorted(worstFirst)[0] as Advisory;
    const aliases = sortedUnique(group.flatMap(idsOf)).filter((alias) => alias !== id);
    return { id, aliases, summary, severity: severity ?? null, fixed: fixed ?? null };
  });
  const fixable = open.flatMap(({ group, fixed }) => (fixed ? group : []));
  return {
    vulnerabilities: vulnerabilities.sort(worstFirst),
    upgrade: firstFixed(order, fixable, release.version),
    undecided: (verdicts.get('undecided') ?? []).filter((advisory) => !isIgnored([advisory])).map(({ id }) => id),
    ignored: groups.filter(isIgnored).map((group) => (group[0] as Advisory).id),
  };
}
