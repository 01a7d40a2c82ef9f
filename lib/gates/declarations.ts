import { memoize, once } from '../base/collections.ts';
import type { GuaranteeChange, GuaranteeChanges } from '../guarantees/changes.ts';
import { mergedFrom, unchangedBetween } from '../guarantees/merges.ts';
import { stampsAt } from '../guarantees/stamps.ts';
import { asKnownAt } from '../guarantees/standing.ts';
import { hasRationale, type Intent, newIntents, snapshotAtRecord } from '../records/intents.ts';
import { type Behavior, isUnspecified, loadSpecs } from '../records/specs.ts';
import { goneStamps } from '../records/stamps.ts';
import { type Change, changeBetween } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { signersFor } from './approvals.ts';
import { namedIds } from './record-names.ts';

/** A changed guarantee, with the record that covers it or else the latest one that names it. */
export interface Declaration {
  readonly change: GuaranteeChange;
  readonly record: Intent | undefined;
  /** `why` completes "INTENT-001 …", and says why it does not cover the guarantee. */
  readonly outdated: { readonly record: Intent; readonly why: string } | undefined;
  /** Why an OpenSpec delta that is about it does not cover it. */
  readonly refusal?: string | undefined;
  /** Every record that was written for a version of it. A merge of two may rest on both. */
  readonly backers: readonly Intent[];
  /** What would bind a record that is written now. */
  stamps(): Promise<readonly string[]>;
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
  const namedBy = memoize((record: Intent) =>
    namedIds(
      record,
      specified,
      unspecified,
      (formerly.get(record) ?? []).map((behavior) => ({ behavior })),
    ),
  );
  const needsStamps = records.length > 0 && (await signersFor(project, change)).length > 0;

  /** A record with stamps allows exactly the change that it shows. */
  async function writtenFor(record: Intent): Promise<Set<string>> {
    if (record.stamps.length === 0) return needsStamps ? new Set() : namedBy(record);
    const named = changes.filter(({ behavior }) => namedBy(record).has(behavior.id));
    if (named.length === 0) return new Set();
    const held = new Set(record.stamps);
    const holdsAny = (stamps: readonly string[]): boolean => stamps.some((stamp) => held.has(stamp));
    const stamps = await stampsAt(project, base, snapshotOf(record), named);
    const fits = ({ behavior }: GuaranteeChange): boolean => {
      const { needed = [] } = stamps.get(behavior.id) ?? {};
      // A test that was renamed earlier in the range was removed under its later name.
      const wasRemoved = (old: Behavior): boolean =>
        old.id === behavior.id &&
        needed.flat().join() === goneStamps(behavior).join() &&
        holdsAny(goneStamps({ ...old, id: old.locator ?? old.id }));
      return needed.every(holdsAny) || (formerly.get(record) ?? []).some(wasRemoved);
    };
    return new Set(idsOf(named.filter(fits)));
  }
  const bound = new Map<Intent, Set<string>>();
  for (const record of records) bound.set(record, await writtenFor(record));
  const isFor = (record: Intent, { behavior }: GuaranteeChange): boolean => !!bound.get(record)?.has(behavior.id);

  const declared = new Map<string, Intent>();
  const openIn = (record: Intent): GuaranteeChange[] =>
    changes.filter((each) => isFor(record, each) && !declared.has(each.behavior.id));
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
      const shared = openIn(record).filter((each) => isFor(other, each));
      if (shared.length > 0) await mergedWith(snapshotOf(other), shared);
    }
  }
  const whyNot = (record: Intent, each: GuaranteeChange): string => {
    if (isFor(record, each)) return 'was committed with another version of it';
    return record.stamps.length > 0
      ? 'was written for another version of it'
      : 'holds no evidence for a signer to sign';
  };
  const current = once(() => stampsAt(project, base, head, changes));
  return changes.map((each) => {
    const latest = records.findLast((record) => namedBy(record).has(each.behavior.id));
    return {
      change: each,
      record: declared.get(each.behavior.id),
      outdated: latest && { record: latest, why: whyNot(latest, each) },
      backers: records.filter((record) => isFor(record, each)),
      stamps: async () => (await current()).get(each.behavior.id)?.all ?? [],
    };
  });
}
