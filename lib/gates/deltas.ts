import { memoize } from '../base/collections.ts';
import { inLine } from '../base/output/terminal.ts';
import { nameOf } from '../base/paths.ts';
import { readChange } from '../guarantees/read-change.ts';
import { citingFiles, testsIn } from '../guarantees/requirements/citing-tests.ts';
import { linksOfTest } from '../guarantees/requirements/links.ts';
import { changesNothing, type Delta, isAbout, loadDeltas, snapshotBefore, whyOf } from '../records/foreign/deltas.ts';
import { loadRequirements, type Requirement } from '../records/foreign/requirements.ts';
import type { Intent } from '../records/intents.ts';
import { saysWhy } from '../records/rationale.ts';
import { type Change, changeBetween } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { signersFor } from './approvals.ts';
import type { Declaration } from './declarations.ts';

/** A delta, and a scenario of its requirement with the whole locator of a test that is linked to that. */
interface Link {
  readonly delta: Delta;
  readonly scenario: Requirement;
  readonly test: string;
}

const nameOfDelta = ({ change }: Delta): string => `OpenSpec change ${inLine(nameOf(change))}`;

function asRecord(delta: Delta, rationale: string): Intent {
  const names = { behaviors: [], tests: [], settings: [], stamps: [], approver: undefined, date: undefined };
  return { ...names, id: nameOfDelta(delta), file: delta.file, rationale, isDelta: true };
}

/**
 * Lets an OpenSpec delta stand as the record of the tests that are linked to its requirement. Only links that the base
 * has to its own specs count, so neither a change nor a delta can choose what it excuses.
 */
export async function withDeltas(
  project: Project,
  change: Change,
  declarations: Declaration[],
): Promise<Declaration[]> {
  const { base, head, merging } = change;
  const known: Delta[] = [];
  for (const parent of [base, ...merging]) known.push(...(await loadDeltas(project, parent)));
  const openAtBase = (delta: Delta): Promise<Delta | undefined> =>
    loadDeltas(project, base).then((all) => all.find(({ identity, isOpen }) => isOpen && identity === delta.identity));
  const deltas: Delta[] = [];
  for (const delta of await loadDeltas(project, head))
    if (!known.some(({ identity }) => identity === delta.identity) || (await openAtBase(delta))) deltas.push(delta);
  if (deltas.length === 0) return declarations;

  const startOf = memoize(async (delta: Delta): Promise<Snapshot | undefined> => {
    const old = await openAtBase(delta);
    return old ? snapshotBefore(project, base.commit ?? 'HEAD', old) : base;
  });
  const editedSince = memoize(
    async (start: Snapshot) => (await readChange(project, changeBetween(start, base))).changes,
  );

  /** A delta that was committed earlier allows one edit to each test that stood then. */
  async function isSpent(start: Snapshot, { behavior }: Declaration['change'], test: string): Promise<boolean> {
    if (start === base) return false;
    const stood = testsIn(await citingFiles(project, start, [behavior.test?.file ?? '']));
    if (!stood.some(({ locator }) => locator === test)) return true;
    return (await editedSince(start)).some((old) => old.behavior.id === behavior.id || old.behavior.locator === test);
  }

  async function whyNot({ delta, test, scenario }: Link, { change: edit }: Declaration): Promise<string | undefined> {
    if ((await signersFor(project, change)).length > 0) return 'counts only through a record that a signer approves';
    if (!saysWhy(await whyOf(project, head, delta))) return 'gives no reason under "## Why" in its proposal.md';
    const start = await startOf(delta);
    if (!start) return 'is as old as the history that is here, so it may have been used before';
    if (await changesNothing(project, start, delta)) return 'leaves its requirement as it was';
    // A delta repeats the whole of its requirement, and what it repeats unchanged is still promised.
    const isKept = delta.block.kind === 'modified' && delta.block.scenarios.some(({ text }) => text === scenario.text);
    if (isKept && (edit.verdict === 'weaker' || edit.verdict === 'removed'))
      return `still promises "${inLine(scenario.name)}"`;
    return (await isSpent(start, edit, test))
      ? 'is older than the last change to this test; if it has moved on, edit it too'
      : undefined;
  }

  /** The deltas that are about a test by the links of a snapshot. */
  async function deltasFor(snapshot: Snapshot, locator = ''): Promise<Link[]> {
    const { requirements } = await loadRequirements(project, snapshot);
    return (await linksOfTest(project, snapshot, locator)).flatMap(({ key, test }) => {
      const requirement = requirements.find((each) => each.key === key && each.standing === 'current');
      if (!requirement) return [];
      return deltas
        .filter((delta) => isAbout(delta, requirement))
        .map((delta) => ({ delta, test, scenario: requirement }));
    });
  }

  async function declared(open: Declaration): Promise<Declaration> {
    const { behavior, successor = behavior } = open.change;
    let refusal: string | undefined;
    for (const link of await deltasFor(base, behavior.locator)) {
      const [{ delta }, why] = [link, await whyNot(link, open)];
      if (!why) return { ...open, record: asRecord(delta, await whyOf(project, head, delta)) };
      refusal ??= `${nameOfDelta(delta)} ${why}`;
    }
    const [late] = refusal ? [] : await deltasFor(head, successor.locator);
    return {
      ...open,
      refusal: late ? `${nameOfDelta(late.delta)} covers only tests that were linked before this change` : refusal,
    };
  }

  const all: Declaration[] = [];
  for (const each of declarations) all.push(each.record ? each : await declared(each));
  return all;
}
