import type { LedgerEntry } from '../../../schemas/doctrine-ledger.ts';
import { groupBy, sortedUnique } from '../../base/collections.ts';
import type { Finding, Judgment } from '../../base/finding.ts';
import { count, sample } from '../../base/output/words.ts';
import { joinPath, nameOf } from '../../base/paths.ts';
import type { Wiring } from '../../base/vocabulary/doctrine.ts';
import { readRecords } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { DoctrineFolder } from './folder.ts';
import { howToExtract, isAsExtracted } from './graph-file.ts';
import type { Doctrine } from './load.ts';
import { type DoctrineGraph, idOf, mergeLayers, referencesOf, urnsOfKind } from './model.ts';
import { type Question, resolveContext } from './resolve.ts';
import { doctrineFinding } from './validate.ts';

export const LEDGER_NAME = 'accepted_differences.yaml';
const DEPTHS = [1, 2, 3];
const MAX_ACCEPTED_PERCENT = 10;

export interface Ledger {
  readonly file: string;
  readonly entries: readonly LedgerEntry[];
}

/** The path of the ledger beside a graph, whether or not there is one. */
export function ledgerIn({ path, names }: DoctrineFolder): string {
  const saved = names.find((name) => name.toLowerCase().replace(/\.yml$/, '.yaml') === LEDGER_NAME);
  return joinPath(path, saved ?? LEDGER_NAME);
}

/** A ledger that is not there accepts nothing. */
export async function readLedger(
  project: Project,
  snapshot: Snapshot,
  file: string,
): Promise<{ ledger: Ledger; faults: Finding[] }> {
  const read = (await readRecords(project, snapshot, 'doctrine-ledger', [file])).get(file);
  const fix = 'Correct that line, then run: troth doctrine parity';
  const faults = (read && !read.ok ? read.problems : []).map(({ line, message }) =>
    doctrineFinding('invalid-ledger', { file, line }, message, fix),
  );
  return { ledger: { file, entries: read?.ok ? read.value : [] }, faults };
}

/** One case in which the two sets differ, under the keys that a ledger entry for it would have. */
export interface Difference {
  readonly profile: string | null;
  readonly action: string;
  readonly depth: number;
  readonly legacy_artifacts: readonly string[];
  readonly drg_artifacts: readonly string[];
}

interface Parity extends Judgment {
  readonly cases: number;
  readonly differences: readonly (Difference & { readonly accepted: boolean })[];
}

function matrixOf(inline: DoctrineGraph, graph: DoctrineGraph): Question[] {
  // Other tools leave profiles out of the graph altogether. Then there is nothing to compare for them.
  const inGraph = urnsOfKind(graph, 'agent_profile');
  const profiles = inGraph.length > 0 ? sortedUnique([...inGraph, ...urnsOfKind(inline, 'agent_profile')]) : [];
  return [undefined, ...profiles].flatMap((profile) =>
    urnsOfKind(inline, 'action').flatMap((action) => DEPTHS.map((depth) => ({ profile, action, depth }))),
  );
}

function isFor(entry: LedgerEntry, { profile, action, depth }: Difference): boolean {
  const names = [action, nameOf(action)];
  return entry.depth === depth && names.includes(idOf(entry.action)) && idOf(entry.profile ?? '') === (profile ?? '');
}

/** A ledger may list URNs or bare ids. */
function isSameSet(listed: readonly string[], urns: readonly string[]): boolean {
  const covers = (name: string, urn: string): boolean => name === urn || name === idOf(urn);
  return (
    urns.every((urn) => listed.some((name) => covers(name, urn))) &&
    listed.every((name) => urns.some((urn) => covers(name, urn)))
  );
}

function describeCase({ profile, action, depth }: Difference): string {
  return `${action} at depth ${depth}${profile ? ` for ${profile}` : ''}`;
}

function changedLines({ legacy_artifacts: legacy, drg_artifacts: drg }: Difference): string[] {
  return [
    ...legacy.filter((urn) => !drg.includes(urn)).map((urn) => `- ${urn}  (only the references reach it)`),
    ...drg.filter((urn) => !legacy.includes(urn)).map((urn) => `+ ${urn}  (only the graph reaches it)`),
  ];
}

/** Cases that differ in the same way are one finding, as a single edge shows at every depth and for every profile. */
function unaccepted(differences: readonly Difference[], graphFile: string, fix: string): Finding[] {
  const groups = groupBy(differences, (difference) => [difference.action, ...changedLines(difference)].join());
  return [...groups.values()].map((group) => ({
    ...doctrineFinding(
      'parity',
      { file: graphFile },
      `the graph and the inline references differ in ${count(group.length, 'case')}: ${sample(group.map(describeCase), 3)}`,
      fix,
    ),
    detail: changedLines(group[0] as Difference),
  }));
}

/** An entry accepts one difference, and only as it stood when the entry was written. */
function applyLedger(ledger: Ledger, differences: readonly Difference[], cases: number) {
  const faults: Finding[] = [];
  const accepted = new Set<Difference>();
  for (const entry of ledger.entries) {
    const forCase = differences.filter((difference) => isFor(entry, difference) && !accepted.has(difference));
    const exact = forCase.find(
      ({ legacy_artifacts, drg_artifacts }) =>
        isSameSet(entry.legacy_artifacts, legacy_artifacts) && isSameSet(entry.drg_artifacts, drg_artifacts),
    );
    const cause = forCase.length > 0 ? 'lists other artifacts than its case now has' : 'excuses no difference';
    if (exact) accepted.add(exact);
    else
      faults.push(
        doctrineFinding(
          'stale-entry',
          { file: ledger.file, line: entry.line },
          `this entry ${cause}`,
          'Update or remove it. The sets as they are now:  troth doctrine parity --format json',
        ),
      );
  }
  if (ledger.entries.length * 100 > cases * MAX_ACCEPTED_PERCENT) {
    const message = `the ledger accepts ${ledger.entries.length} of ${count(cases, 'case')}, which is over ${MAX_ACCEPTED_PERCENT}%`;
    faults.push(
      doctrineFinding(
        'ledger-limit',
        ledger,
        message,
        'Mend the references or the graph instead, then run: troth doctrine parity',
      ),
    );
  }
  return { accepted, faults };
}

/** Compares what the graph reaches with what an extraction reaches, for each profile, action and depth. */
export function checkParity(doctrine: Doctrine, extraction: Wiring, ledger: Ledger): Parity {
  const { graph, bases, own } = doctrine;
  // A person who keeps the graph may have deleted the inline references. The indexes are then all there is to compare.
  const moved = isAsExtracted(own) || referencesOf(extraction).length > 0 ? [] : referencesOf(own);
  const inline = mergeLayers([...bases, extraction, { nodes: [], edges: moved }]);
  const matrix = matrixOf(inline, graph);
  const differences = matrix.flatMap((question): Difference[] => {
    const reach = (side: DoctrineGraph): string[] => [...resolveContext(side, question).artifacts.keys()];
    const [legacy, drg] = [reach(inline), reach(graph)];
    if (legacy.join() === drg.join()) return [];
    const { profile, action, depth } = question;
    return [
      {
        profile: profile ? idOf(profile) : null,
        action: idOf(action),
        depth,
        legacy_artifacts: legacy,
        drg_artifacts: drg,
      },
    ];
  });

  const { accepted, faults } = applyLedger(ledger, differences, matrix.length);
  const graphFile = own.folder.graphFiles[0] ?? own.folder.path;
  const left = differences.filter((difference) => !accepted.has(difference));
  const fix = `An intended difference goes in ${ledger.file}. ${howToExtract(extraction, own)}`;
  const findings = [...faults, ...unaccepted(left, graphFile, fix)];
  if (matrix.length === 0) {
    findings.push({
      ...doctrineFinding('no-cases', { file: graphFile }, 'no action has an index, so nothing was compared'),
      unverified: true,
    });
  }

  const unindexed = urnsOfKind(graph, 'action').filter((urn) => !inline.nodes.has(urn));
  const lacksProfiles = urnsOfKind(inline, 'agent_profile').length > 0 && matrix.every(({ profile }) => !profile);
  return {
    cases: matrix.length,
    differences: differences.map((difference) => ({ ...difference, accepted: accepted.has(difference) })),
    findings,
    notes: [
      ...(unindexed.length > 0 ? [`not compared, for want of an index: ${sample(unindexed.map(idOf))}`] : []),
      ...(moved.length > 0 ? ['no artifact file has a reference, so only the action indexes were compared'] : []),
      ...(lacksProfiles ? ['the graph holds no profiles, so none was compared'] : []),
    ],
  };
}
