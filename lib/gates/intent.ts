import { groupBy } from '../base/collections.ts';
import { type Finding, type Judgment, unreadable } from '../base/finding.ts';
import { isWithin, KNOWLEDGE_BASE } from '../base/paths.ts';
import type { GuaranteeChange, GuaranteeChanges } from '../guarantees/changes.ts';
import { readChange } from '../guarantees/read-change.ts';
import { hasRationale, type Intent, newIntents, sharedNumbers } from '../records/intents.ts';
import { isUnspecified, loadSpecs } from '../records/specs.ts';
import { type Change, changeBetween } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { SETTINGS_FILE } from '../repo/settings.ts';
import { filesUnder } from '../repo/snapshot.ts';
import type { Declaration, Judge } from './declarations.ts';
import { rewordedNotes, withRequirements } from './requirements.ts';
import { shortcutNotes } from './shortcuts.ts';

export interface IntentJudgment extends Judgment {
  /** The edits that need a record, and those that are free. */
  readonly changes: readonly GuaranteeChange[];
  readonly free: readonly GuaranteeChange[];
  /** The new records, and the one that covers each changed guarantee that has one. */
  readonly records: readonly Intent[];
  readonly declared: ReadonlyMap<string, Intent>;
  /** Behind those. A test that a spec took in within the range has two. */
  readonly declarations: readonly Declaration[];
}

export interface IntentOptions {
  /** Judge by reading alone, and run no test. */
  readonly readOnly?: boolean | undefined;
  /** Runs all the affected tests, where that is to be done anyway. Those that this gate needs then take no start of their own. */
  readonly runTests?: (() => Promise<unknown>) | undefined;
}

const NOTHING: IntentJudgment = {
  findings: [],
  notes: [],
  changes: [],
  free: [],
  records: [],
  declared: new Map(),
  declarations: [],
};

async function replayed(
  project: Project,
  change: Change,
  read: GuaranteeChanges,
  runTests?: IntentOptions['runTests'],
): Promise<GuaranteeChanges & { readonly findings: readonly Finding[] }> {
  const isRecord = (path: string): boolean => isWithin(path, KNOWLEDGE_BASE) && path !== SETTINGS_FILE;
  if ([...change.paths].every(isRecord)) return { ...read, findings: [] };
  const [{ withIndirectLosses }, { withReplay }] = [await import('./indirect-losses.ts'), await import('./replay.ts')];
  return withReplay(project, change, await withIndirectLosses(project, change, read), runTests);
}

async function declare(
  project: Project,
  change: Change,
  changes: readonly GuaranteeChange[],
  judge?: Judge,
): Promise<Declaration[]> {
  if (changes.length === 0) return [];
  const { declarationsOf, withoutMergedIn } = await import('./declarations.ts');
  const found = await declarationsOf(project, change, await withoutMergedIn(project, change, changes, judge), judge);
  const mayHaveDelta = found.some(({ record }) => !record) && filesUnder(change.head, 'openspec/changes').length > 0;
  return mayHaveDelta ? (await import('./deltas.ts')).withDeltas(project, change, found) : found;
}

/** A guarantee that began within a range is judged from that commit on, as the hook judged the commits after it. */
async function lateDeclarations(project: Project, range: Change, judge: Judge | undefined): Promise<Declaration[]> {
  const { head, tip, target } = range;
  const { lateGuarantees, withPublishedEdits } = await import('../guarantees/late.ts');
  const declarations: Declaration[] = [];
  for await (const { start, behaviors } of lateGuarantees(project, range)) {
    const since = changeBetween(start, head, { tip, target });
    let read = await readChange(project, since, behaviors);
    for (const published of [range.base, ...range.merging]) {
      const merged = read.changes.length > 0 ? withPublishedEdits(project, start, published) : start;
      if (merged === start) continue;
      const changed = read.changes.map(({ behavior }) => behavior);
      read = await readChange(project, changeBetween(merged, head), changed);
    }
    const ids = new Set(behaviors.map(({ id }) => id));
    const { changes } = judge && read.changes.length > 0 ? await replayed(project, since, read) : read;
    const own = changes.filter(({ behavior }) => ids.has(behavior.id));
    declarations.push(...(await declare(project, since, own, judge)));
  }
  return declarations;
}

/** A guarantee that the base or a commit since had may be weakened or redefined only with a record that is new after it. */
export async function intentGate(
  project: Project,
  change: Change,
  { readOnly, runTests }: IntentOptions = {},
): Promise<IntentJudgment> {
  const { base, head } = change;
  if (change.paths.size === 0 && !change.tip) return NOTHING;
  const [before, after] = [await loadSpecs(project, base), await loadSpecs(project, head)];
  const wording = () => import('./intent-findings.ts');
  const judge: Judge | undefined = readOnly
    ? undefined
    : async (part) => replayed(project, part, await readChange(project, part));

  const read = await readChange(project, change);
  if (judge && read.changes.length + read.free.length > 0)
    await (await wording()).tellReading(project, change, await declare(project, change, read.changes), read.free);
  const judged = judge ? await replayed(project, change, read, runTests) : { ...read, findings: [] };
  const all = [
    ...(await declare(project, change, judged.changes, judge)),
    ...(change.tip ? await lateDeclarations(project, change, judge) : []),
  ];
  // A test that was accepted within the range is told as that behavior, where a record for the one would do for both.
  const isToldAsBehavior = ({ change: { behavior }, record }: Declaration): boolean =>
    isUnspecified(behavior) && (accepted.get(behavior.id) ?? []).some((other) => !other.record || record !== undefined);
  const accepted = groupBy(
    all.filter((each) => !isUnspecified(each.change.behavior)),
    (each) => each.change.behavior.locator,
  );
  const byId = groupBy(
    all.filter((each) => !isToldAsBehavior(each)),
    (each) => each.change.behavior.id,
  );
  const declarations = [...byId.values()].flatMap((group) => group.find(({ record }) => !record) ?? group.slice(0, 1));
  const declared = new Map(
    declarations.flatMap((each) => (each.record ? [[each.change.behavior.id, each.record]] : [])),
  );
  const undeclared = declarations.filter(({ record }) => !record);
  const blocked =
    undeclared.length > 0 ? await (await wording()).undeclaredFindings(project, change, undeclared) : NOTHING;
  const free = judged.free.filter(({ behavior }) => !byId.has(behavior.id));
  const { records, problems } = await newIntents(project, change);
  const backers = all.flatMap((each) => (each.record ? each.backers : []));
  const approvals =
    backers.length > 0 ? await (await import('./approvals.ts')).approvalsOf(project, change, backers) : NOTHING;
  const isKnown = (id: string): boolean =>
    declared.has(id) || [before, after].some(({ behaviors }) => behaviors.some((each) => each.id === id));
  const named = await withRequirements(project, change, {
    findings: [...blocked.findings, ...approvals.findings, ...judged.findings],
    notes: [],
  });
  return {
    changes: declarations.map((each) => each.change),
    free,
    records,
    declared,
    declarations: all,
    summary: free.length > 0 ? (await wording()).describeFree(free) : undefined,
    findings: [
      ...after.problems.map((problem) => unreadable('intent', 'spec-unreadable', problem)),
      ...problems.map((problem) => unreadable('intent', 'intent-unreadable', problem)),
      ...named.findings,
    ],
    notes: [
      ...judged.notes,
      ...(await shortcutNotes(project, change)),
      ...before.problems.map(
        ({ file }) => `${file} could not be read at the base, so its guarantees there are unknown`,
      ),
      ...records
        .filter((record) => !hasRationale(record))
        .map(({ file }) => `${file} gives no reason under "## Rationale", so it declares nothing`),
      ...records.flatMap(({ file, behaviors }) =>
        behaviors.filter((id) => !isKnown(id)).map((id) => `${file} names ${id}, which no spec has`),
      ),
      ...sharedNumbers(change),
      ...(await rewordedNotes(project, change)),
      ...blocked.notes,
      ...approvals.notes,
    ],
  };
}

/** Every edited test, declared or not, as JSON has it. This computes each diff, which a passing hook never asks for. */
export async function changesJson({ changes, free, declared }: IntentJudgment = NOTHING): Promise<object[]> {
  if (changes.length + free.length === 0) return [];
  const { gravestFirst } = await import('./intent-findings.ts');
  const entries: object[] = [];
  for (const { behavior, successor, verdict, evidence, lines, file, line } of [...changes, ...free].sort(gravestFirst))
    entries.push({
      test: behavior.locator ?? null,
      behavior: isUnspecified(behavior) ? null : behavior.id,
      verdict,
      evidence,
      diff: (await lines?.()) ?? [],
      intent: declared.get(behavior.id)?.id ?? null,
      successor: successor?.locator ?? null,
      file,
      line: line ?? null,
    });
  return entries;
}
