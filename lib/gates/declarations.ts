import { memoize } from '../base/collections.ts';
import type { GuaranteeChange, GuaranteeChanges } from '../guarantees/changes.ts';
import { mergedFrom, unchangedBetween } from '../guarantees/merges.ts';
import { asKnownAt } from '../guarantees/standing.ts';
import { hasRationale, type Intent, newIntents, snapshotAtRecord } from '../records/intents.ts';
import { type Behavior, isUnspecified, loadSpecs } from '../records/specs.ts';
import { type Change, changeBetween } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { coveredBy } from './record-names.ts';

/** A changed guarantee, with the record that covers it or else the latest one that names it. */
export interface Declaration {
  readonly change: GuaranteeChange;
  readonly record: Intent | undefined;
  readonly outdated: Intent | undefined;
}

/** Gives the verdicts on a change with its replay. */
export type Judge = (change: Change) => Promise<GuaranteeChanges>;

const idsOf = (changes: readonly GuaranteeChange[]): string[] => changes.map(({ behavior }) => behavior.id);

/** A merge brings in what its other side already answered for. */
export async function withoutMergedIn(
  project: Project,
  { base, head, merging }: Change,
  changes: readonly GuaranteeChange[],
  judge: Judge | undefined,
): Promise<readonly GuaranteeChange[]> {
  let rest = changes;
  const without = (ids: readonly string[]): GuaranteeChange[] =>
    rest.filter(({ behavior }) => !ids.includes(behavior.id));
  for (const parent of merging) {
    rest = without(await standingSince(project, parent, { base, head }, rest, judge));
    rest = without(await mergedFrom(project, base, parent, head, idsOf(rest), base));
  }
  return rest;
}

/** Those of some changed guarantees that would need no record for what came after a snapshot. */
async function standingSince(
  project: Project,
  snapshot: Snapshot,
  { base, head }: Pick<Change, 'base' | 'head'>,
  changes: readonly GuaranteeChange[],
  judge: Judge | undefined,
): Promise<string[]> {
  const ids = idsOf(changes);
  const read = new Set(await unchangedBetween(project, snapshot, head, ids, base));
  // Reading misses a later edit to the harness, and doubts an edit that only runs show to be stronger.
  const isSettled = ({ behavior, verdict }: GuaranteeChange): boolean =>
    read.has(behavior.id) && verdict !== 'redefined';
  if (!judge || snapshot === head || changes.every(isSettled)) return [...read];
  const later = await judge(changeBetween(snapshot, head));
  const [redefined, free] = [later.changes.filter(({ verdict }) => verdict === 'redefined'), later.free].map(
    (list) => new Set(idsOf(list)),
  ) as [Set<string>, Set<string>];
  return idsOf(
    changes.filter(({ behavior, successor = behavior }) => {
      const isIn = (set: Set<string>): boolean => set.has(behavior.id) || set.has(successor.id);
      return read.has(behavior.id) ? !isIn(redefined) : isIn(free);
    }),
  );
}

/**
 * Finds the record that covers each changed guarantee. It covers the guarantee as it stood in the commit that added the
 * record, and what a merge then made of that with the base or with another record's version.
 */
export async function declarationsOf(
  project: Project,
  change: Change,
  changes: readonly GuaranteeChange[],
  judge: Judge | undefined,
): Promise<Declaration[]> {
  if (changes.length === 0) return [];
  const { base, head } = change;
  const records = (await newIntents(project, change)).records.filter(hasRationale);
  const specified = [...(await loadSpecs(project, base)).behaviors, ...(await loadSpecs(project, head)).behaviors];
  const unspecified = changes.filter(({ behavior }) => isUnspecified(behavior));
  const snapshotOf = memoize((record: Intent) => snapshotAtRecord(project, change, record));
  const formerly = new Map<Intent, Behavior[]>();
  for (const record of change.tip ? records : [])
    formerly.set(record, await asKnownAt(project, base, snapshotOf(record), idsOf(unspecified)));
  const namedBy = memoize((record: Intent) => {
    const { behaviors, tests } = record;
    const known = (formerly.get(record) ?? []).map((behavior) => ({ behavior }));
    const idsFor = (name: string): string[] =>
      [...coveredBy(name, unspecified), ...coveredBy(name, known)].map(({ behavior }) => behavior.id);
    const linked = specified.flatMap(({ id, locator }) => (locator && behaviors.includes(id) ? locator : []));
    return new Set([...behaviors, ...[...tests, ...linked].flatMap(idsFor)]);
  });
  const declared = new Map<string, Intent>();
  const openIn = (record: Intent): GuaranteeChange[] =>
    changes.filter(({ behavior: { id } }) => namedBy(record).has(id) && !declared.has(id));
  const declare = (record: Intent, ids: readonly string[]): void => {
    for (const id of ids) declared.set(id, record);
  };
  for (const record of records.toReversed())
    if (openIn(record).length > 0)
      declare(record, await standingSince(project, snapshotOf(record), change, openIn(record), judge));
  for (const record of records.toReversed()) {
    const mergedWith = async (other: Snapshot, open: readonly GuaranteeChange[]): Promise<void> =>
      declare(record, await mergedFrom(project, snapshotOf(record), other, head, idsOf(open), base));
    if (openIn(record).length === 0) continue;
    for (const other of [base, ...change.merging]) await mergedWith(other, openIn(record));
    for (const other of records.filter((each) => each !== record)) {
      const shared = openIn(record).filter(({ behavior }) => namedBy(other).has(behavior.id));
      if (shared.length > 0) await mergedWith(snapshotOf(other), shared);
    }
  }
  return changes.map((each) => ({
    change: each,
    record: declared.get(each.behavior.id),
    outdated: records.findLast((record) => namedBy(record).has(each.behavior.id)),
  }));
}
