import { type GuaranteeChange, guaranteeChanges } from '../behaviors/guarantee/changes.ts';
import { type Intent, newIntents } from '../behaviors/intents.ts';
import { type Behavior, loadSpecs } from '../behaviors/specs.ts';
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

async function behaviorsIn(project: Project, snapshot: Snapshot, ids: Iterable<string>): Promise<Behavior[]> {
  const wanted = new Set(ids);
  return (await loadSpecs(project, snapshot)).behaviors.filter((behavior) => wanted.has(behavior.id));
}

/** Those of some behaviors that stand in `after` as they do in `before`. One that both lack counts. */
async function unchangedBetween(
  project: Project,
  before: Snapshot,
  after: Snapshot,
  ids: readonly string[],
): Promise<string[]> {
  const [old, current] = [await behaviorsIn(project, before, ids), await behaviorsIn(project, after, ids)];
  const { changes } = await guaranteeChanges(
    project,
    before,
    after,
    old.filter((behavior) => behavior.state === 'accepted'),
  );
  const isAccepted = (behaviors: readonly Behavior[], id: string): boolean =>
    behaviors.some((behavior) => behavior.id === id && behavior.state === 'accepted');
  return ids.filter(
    (id) => isAccepted(old, id) === isAccepted(current, id) && !changes.some((change) => change.behavior.id === id),
  );
}

/** The snapshot that a record speaks for: the commit that added it, or the head while it is uncommitted. */
function snapshotAtRecord(project: Project, { base, head, tip }: Change, record: Intent): Snapshot {
  if (!tip) return head;
  const repository = requireRepository(project);
  const range = base.commit ? `${base.commit}..${tip}` : tip;
  const adding = git(repository, [
    'log',
    '--format=%H',
    '--no-patch',
    '--diff-filter=A',
    '--no-renames',
    '--no-show-signature',
    '--full-history',
    '-c',
    range,
    '--',
    record.file,
  ])
    .split('\n')
    .at(-1);
  return adding && adding !== head.commit ? commitSnapshot(repository, adding) : head;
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

/** A guarantee that the base had may change only with a record that is new in the same change. */
export async function intentGate(project: Project, change: Change): Promise<IntentJudgment> {
  const { base, head } = change;
  if (change.paths.size === 0) return { findings: [], notes: [], changes: [], records: [], declared: new Map() };
  const [before, after] = [await loadSpecs(project, base), await loadSpecs(project, head)];
  const unread = new Set(after.problems.map((problem) => problem.file));
  // An unreadable spec blocks by itself. Calling its behaviors removed would point at the wrong remedy.
  const governed = before.behaviors.filter(
    (behavior) => behavior.state === 'accepted' && !unread.has(behavior.spec.file),
  );
  const compared = await guaranteeChanges(project, base, head, governed);
  let { changes } = compared;
  for (const parent of change.merging) {
    const inherited = await unchangedBetween(
      project,
      parent,
      head,
      changes.map(({ behavior }) => behavior.id),
    );
    changes = changes.filter(({ behavior }) => !inherited.includes(behavior.id));
  }

  const { records, problems } = await newIntents(project, change);
  const declared = new Map<string, Intent>();
  for (const record of records.filter(({ rationale }) => rationale !== '')) {
    const named = changes
      .map(({ behavior }) => behavior.id)
      .filter((id) => record.behaviors.includes(id) && !declared.has(id));
    const then = named.length > 0 ? snapshotAtRecord(project, change, record) : head;
    for (const id of then === head ? named : await unchangedBetween(project, then, head, named))
      declared.set(id, record);
  }

  const known = new Set([...before.behaviors, ...after.behaviors].map((behavior) => behavior.id));
  const namedBy = (id: string): Intent | undefined =>
    records.findLast((record) => record.rationale !== '' && record.behaviors.includes(id));
  return {
    changes,
    records,
    declared,
    findings: [
      ...after.problems.map((problem) => unreadable('intent', 'spec-unreadable', problem)),
      ...problems.map((problem) => unreadable('intent', 'intent-unreadable', problem)),
      ...changes
        .filter(({ behavior }) => !declared.has(behavior.id))
        .map((each) => toFinding(each, namedBy(each.behavior.id))),
    ],
    notes: [
      ...compared.notes,
      ...before.problems.map(
        ({ file }) => `${file} could not be read at the base, so its guarantees there are unknown`,
      ),
      ...records.flatMap(({ file, rationale }) =>
        rationale === '' ? [`${file} has nothing under "## Rationale", so it declares nothing`] : [],
      ),
      ...records.flatMap(({ file, behaviors }) =>
        behaviors.filter((id) => !known.has(id)).map((id) => `${file} names ${id}, which no spec has`),
      ),
    ],
  };
}
