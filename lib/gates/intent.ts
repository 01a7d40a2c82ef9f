import { type GuaranteeChange, guaranteeChanges } from '../behaviors/guarantee/changes.ts';
import { mergedFrom, unchangedBetween } from '../behaviors/guarantee/merges.ts';
import { behaviorsAtStake } from '../behaviors/guarantee/relevance.ts';
import { hasRationale, type Intent, newIntents, sharedNumbers } from '../behaviors/intents.ts';
import { loadSpecs } from '../behaviors/specs.ts';
import { memoize } from '../collections.ts';
import { git } from '../git/git.ts';
import { type Project, requireRepository } from '../project.ts';
import type { Change } from '../store/change.ts';
import { commitSnapshot } from '../store/git-snapshots.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { type Finding, type Judgment, unreadable } from './finding.ts';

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

/** The snapshot that a record speaks for: the commit that added it, or the head while it is uncommitted. */
function snapshotAtRecord(project: Project, { base, head, tip }: Change, record: Intent): Snapshot {
  if (!tip) return head;
  const repository = requireRepository(project);
  const range = base.commit ? `${base.commit}..${tip}` : tip;
  const flags = [
    '--format=%H',
    '--no-patch',
    '--diff-filter=A',
    '--no-renames',
    '--no-show-signature',
    '--full-history',
    '-c',
  ];
  const adding = git(repository, ['log', ...flags, range, '--', record.file])
    .split('\n')
    .at(-1);
  return adding && adding !== head.commit ? commitSnapshot(repository, adding) : head;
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

function toFinding(
  { behavior, rule, message, file, line, lines }: GuaranteeChange,
  outdated: Intent | undefined,
): Finding {
  const cause = outdated ? `${outdated.id} was committed with another version of it` : 'no new intent record names it';
  return {
    gate: 'intent',
    rule,
    behavior: behavior.id,
    title: behavior.title,
    file,
    line,
    message: `${message}, and ${cause}`,
    detail: lines?.(),
    fix: `If you meant it:  troth intent new --behavior ${behavior.id} --rationale "…"`,
  };
}

function offerForAll({ base, tip }: Change, blocked: number): string[] {
  const since = tip && base.commit ? ` --base ${base.commit.slice(0, 12)}` : '';
  return blocked < MANY
    ? []
    : [`One record can declare all ${blocked}:  troth intent new --changed${since} --rationale "…"`];
}

/** A guarantee that the base had may change only with a record that is new in the same change. */
export async function intentGate(project: Project, change: Change): Promise<IntentJudgment> {
  const { base, head } = change;
  if (change.paths.size === 0) return { findings: [], notes: [], changes: [], records: [], declared: new Map() };
  const [before, after] = [await loadSpecs(project, base), await loadSpecs(project, head)];
  const unread = new Set(after.problems.map((problem) => problem.file));
  // An unreadable spec blocks by itself. Calling its behaviors removed would point at the wrong remedy.
  const governed = before.behaviors.filter(({ state, spec }) => state === 'accepted' && !unread.has(spec.file));
  const atStake = before.folder === after.folder ? await behaviorsAtStake(project, change, governed) : governed;
  const compared = await guaranteeChanges(project, base, head, atStake);
  const changes = await withoutMergedIn(project, change, compared.changes);

  const { records, problems } = await newIntents(project, change);
  const reasoned = records.filter(hasRationale);
  const declared = await findDeclarations(project, change, idsOf(changes), reasoned);
  const undeclared = changes.filter(({ behavior }) => !declared.has(behavior.id));
  const isKnown = (id: string): boolean =>
    [before, after].some(({ behaviors }) => behaviors.some((each) => each.id === id));
  return {
    changes,
    records,
    declared,
    findings: [
      ...after.problems.map((problem) => unreadable('intent', 'spec-unreadable', problem)),
      ...problems.map((problem) => unreadable('intent', 'intent-unreadable', problem)),
      ...undeclared.map((each) =>
        toFinding(
          each,
          reasoned.findLast((record) => record.behaviors.includes(each.behavior.id)),
        ),
      ),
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
      ...offerForAll(change, undeclared.length),
    ],
  };
}
