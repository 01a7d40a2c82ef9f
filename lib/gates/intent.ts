import { groupBy, memoize } from '../base/collections.ts';
import { type Finding, type Judgment, unreadable } from '../base/finding.ts';
import { type GuaranteeChange, type GuaranteeChanges, guaranteeChanges } from '../guarantees/changes.ts';
import { mergedFrom, unchangedBetween } from '../guarantees/merges.ts';
import { behaviorsAtStake } from '../guarantees/relevance.ts';
import { hasRationale, type Intent, newIntents, sharedNumbers, snapshotAtRecord } from '../records/intents.ts';
import { type Behavior, loadSpecs } from '../records/specs.ts';
import { type Change, changeBetween } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';

export interface IntentJudgment extends Judgment {
  readonly changes: readonly GuaranteeChange[];
  /** The new records, and the one that covers each changed guarantee that has one. */
  readonly records: readonly Intent[];
  readonly declared: ReadonlyMap<string, Intent>;
}

/** From this many blocked behaviors on, typing their ids is a chore. */
const MANY = 3;

const idsOf = (changes: readonly GuaranteeChange[]): string[] => changes.map(({ behavior }) => behavior.id);

/** A merge brings in what its other side already answered for. */
async function withoutMergedIn(
  project: Project,
  { base, head, merging }: Change,
  changes: readonly GuaranteeChange[],
): Promise<readonly GuaranteeChange[]> {
  let rest = changes;
  const without = (ids: readonly string[]): GuaranteeChange[] =>
    rest.filter(({ behavior }) => !ids.includes(behavior.id));
  for (const parent of merging) {
    rest = without(await unchangedBetween(project, parent, head, idsOf(rest)));
    rest = without(await mergedFrom(project, base, parent, head, idsOf(rest)));
  }
  return rest;
}

/**
 * The record that covers each changed guarantee. It covers the guarantee as it stood in the commit that added the
 * record, and what a merge then made of that with the base or with another record's version.
 */
async function findDeclarations(
  project: Project,
  change: Change,
  changed: readonly string[],
  records: readonly Intent[],
): Promise<Map<string, Intent>> {
  const declared = new Map<string, Intent>();
  const snapshotOf = memoize((record: Intent) => snapshotAtRecord(project, change, record));
  const openIn = (record: Intent): string[] =>
    changed.filter((id) => record.behaviors.includes(id) && !declared.has(id));
  const declare = (record: Intent, ids: readonly string[]): void => {
    for (const id of ids) declared.set(id, record);
  };
  for (const record of records.toReversed())
    if (openIn(record).length > 0)
      declare(record, await unchangedBetween(project, snapshotOf(record), change.head, openIn(record)));
  for (const record of records.toReversed()) {
    const mergedWith = async (other: Snapshot, ids: readonly string[]): Promise<void> =>
      declare(record, await mergedFrom(project, snapshotOf(record), other, change.head, ids));
    if (openIn(record).length === 0) continue;
    for (const other of [change.base, ...change.merging]) await mergedWith(other, openIn(record));
    for (const other of records.filter((each) => each !== record)) {
      const shared = openIn(record).filter((id) => other.behaviors.includes(id));
      if (shared.length > 0) await mergedWith(snapshotOf(other), shared);
    }
  }
  return declared;
}

async function toFinding(
  { behavior, rule, message, file, line, lines }: GuaranteeChange,
  outdated: Intent | undefined,
  since: string,
): Promise<Finding> {
  const cause = outdated ? `${outdated.id} was committed with another version of it` : 'no new intent record names it';
  return {
    gate: 'intent',
    rule,
    behavior: behavior.id,
    title: behavior.title,
    file,
    line,
    message: `${message}, and ${cause}`,
    detail: await lines?.(),
    fix: `If you meant it:  troth intent new --behavior ${behavior.id}${rule === 'behavior-removed' ? since : ''} --rationale "…"`,
  };
}

function offerForAll(since: string, blocked: number): string[] {
  return blocked < MANY
    ? []
    : [`One record can declare all ${blocked}:  troth intent new --changed${since} --rationale "…"`];
}

/** A changed guarantee, with the record that covers it or else the latest one that names it. */
interface Verdict {
  readonly change: GuaranteeChange;
  readonly record: Intent | undefined;
  readonly outdated: Intent | undefined;
}

async function verdictsOn(project: Project, change: Change, changes: readonly GuaranteeChange[]): Promise<Verdict[]> {
  if (changes.length === 0) return [];
  const records = (await newIntents(project, change)).records.filter(hasRationale);
  const declared = await findDeclarations(project, change, idsOf(changes), records);
  return changes.map((each) => ({
    change: each,
    record: declared.get(each.behavior.id),
    outdated: records.findLast((record) => record.behaviors.includes(each.behavior.id)),
  }));
}

async function compare(project: Project, change: Change, behaviors: readonly Behavior[]): Promise<GuaranteeChanges> {
  const [before, after] = [await loadSpecs(project, change.base), await loadSpecs(project, change.head)];
  const unread = new Set(after.problems.map((problem) => problem.file));
  // An unreadable spec blocks by itself. Calling its behaviors removed would point at the wrong remedy.
  const governed = behaviors.filter(({ state, spec }) => state === 'accepted' && !unread.has(spec.file));
  const atStake = before.folder === after.folder ? await behaviorsAtStake(project, change, governed) : governed;
  return guaranteeChanges(project, change.base, change.head, atStake);
}

/** A behavior that was accepted within a range is judged from that commit on, as the hook judged the commits after it. */
async function lateVerdicts(project: Project, range: Change): Promise<Verdict[]> {
  const { head, tip } = range;
  const { lateGuarantees, withPublishedEdits } = await import('../guarantees/late.ts');
  const verdicts: Verdict[] = [];
  for await (const { start, behaviors } of lateGuarantees(project, range)) {
    const since = changeBetween(start, head, { tip });
    let { changes } = await compare(project, since, behaviors);
    for (const published of [range.base, ...range.merging]) {
      const merged = changes.length > 0 ? withPublishedEdits(project, start, published) : start;
      if (merged === start) continue;
      const changed = changes.map(({ behavior }) => behavior);
      ({ changes } = await guaranteeChanges(project, merged, head, changed));
    }
    verdicts.push(...(await verdictsOn(project, since, changes)));
  }
  return verdicts;
}

/** A guarantee that the base or a commit since had may change only with a record that is new after it. */
export async function intentGate(project: Project, change: Change): Promise<IntentJudgment> {
  const { base, head } = change;
  if (change.paths.size === 0 && !change.tip)
    return { findings: [], notes: [], changes: [], records: [], declared: new Map() };
  const [before, after] = [await loadSpecs(project, base), await loadSpecs(project, head)];
  const compared = await compare(project, change, before.behaviors);
  const all = [
    ...(await verdictsOn(project, change, await withoutMergedIn(project, change, compared.changes))),
    ...(change.tip ? await lateVerdicts(project, change) : []),
  ];
  const verdicts = [...groupBy(all, (each) => each.change.behavior.id).values()].flatMap(
    (group) => group.find(({ record }) => !record) ?? group.slice(0, 1),
  );
  const changes = verdicts.map((each) => each.change);
  const declared = new Map(verdicts.flatMap((each) => (each.record ? [[each.change.behavior.id, each.record]] : [])));
  const undeclared = verdicts.filter(({ record }) => !record);
  const { records, problems } = await newIntents(project, change);
  const since = change.tip && base.commit ? ` --base ${base.commit.slice(0, 12)}` : '';
  const isKnown = (id: string): boolean =>
    declared.has(id) || [before, after].some(({ behaviors }) => behaviors.some((each) => each.id === id));
  return {
    changes,
    records,
    declared,
    findings: [
      ...after.problems.map((problem) => unreadable('intent', 'spec-unreadable', problem)),
      ...problems.map((problem) => unreadable('intent', 'intent-unreadable', problem)),
      ...(await Promise.all(undeclared.map((each) => toFinding(each.change, each.outdated, since)))),
    ],
    notes: [
      ...compared.notes,
      ...before.problems.map(
        ({ file }) => `${file} could not be read at the base, so its guarantees there are unknown`,
      ),
      ...records
        .filter((record) => !hasRationale(record))
        .map(({ file }) => `${file} has nothing under "## Rationale", so it declares nothing`),
      ...records.flatMap(({ file, behaviors }) =>
        behaviors.filter((id) => !isKnown(id)).map((id) => `${file} names ${id}, which no spec has`),
      ),
      ...sharedNumbers(change),
      ...offerForAll(since, undeclared.length),
    ],
  };
}
