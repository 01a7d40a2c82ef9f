import { count, sample } from '../../base/output/words.ts';
import type { GuaranteeChange } from '../../guarantees/changes.ts';
import { findTests } from '../../languages/locator.ts';
import { type Behavior, loadSpecs } from '../../records/specs.ts';
import type { Change } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { guardedFiles } from '../../runners/guarded-files.ts';
import { type Observation, observe } from '../../runs/observe.ts';
import { forBase, withReadableSettings } from '../../runs/replay/aside.ts';
import { reportedName } from '../../runs/verdict.ts';
import { markOf } from '../../syntax/mutation.ts';
import type { Outline } from '../../syntax/outline.ts';
import type { Replayed } from '../replay.ts';
import { emptyingRisks, type Risk } from './emptying-risks.ts';

// A test can go empty with no edit to its text. Only a test whose text allows that is run to find out.

type Sides = Pick<Change, 'base' | 'head'>;
type Losses = [Suspect, evidence: string][];

interface Suspect {
  readonly behavior: Behavior;
  readonly successor: Behavior;
  readonly file: string;
  readonly line: number;
  readonly mark: string;
}

/** By the runner's own reports. The run at the head is the behaviors gate's, and that at the base is often stored. */
async function lostRows(project: Project, { base, head }: Sides, suspects: readonly Suspect[]): Promise<Losses> {
  const now = await observe(
    project,
    head,
    suspects.map(({ successor }) => successor),
    'unproved',
  );
  const passing = suspects.filter(({ successor }) => now.get(successor)?.verdict === 'passed');
  const before = await observe(
    forBase(project),
    base,
    passing.map(({ behavior }) => behavior),
    'unseen',
  );
  const rowsOf = (seen: Observation | undefined): string[] =>
    seen?.verdict === 'passed' ? (seen.own ?? []).filter(({ outcome }) => outcome === 'passed').map(reportedName) : [];
  return passing.flatMap((suspect): Losses => {
    const [old, current] = [rowsOf(before.get(suspect.behavior)), rowsOf(now.get(suspect.successor))];
    const lost = old.filter((row) => !current.includes(row));
    const gone = lost.length > 0 ? `: gone is ${sample(lost, 3)}` : '';
    return current.length < old.length
      ? [[suspect, `it had ${old.length} cases before this change, and has ${current.length} now${gone}`]]
      : [];
  });
}

/** By runs of the tests rewritten to count their checks. One that fails or is skipped is the behaviors gate's to judge. */
async function lostChecks(project: Project, { base, head }: Sides, atRisk: readonly Suspect[]): Promise<Losses> {
  const ran = await observe(
    project,
    head,
    atRisk.map(({ successor }) => successor),
    'never',
  );
  const suspects = atRisk.filter(({ successor }) => !ran.get(successor)?.own?.some(({ hasChecked }) => hasChecked));
  const checksAt = async (snapshot: Snapshot, tests: readonly Behavior[], marks?: readonly string[]) => {
    const find =
      tests.length > 0
        ? await (await import('../../runs/mutants/subjects.ts')).surveyed(project, snapshot, tests, { only: [], marks })
        : undefined;
    return (test: Behavior): number | undefined => [find?.(test)?.test].find((each) => !each?.doubt)?.checks;
  };
  // Where its neighbours are as they were, a test that runs a check by itself spares a run of them all.
  const unedited = suspects.filter(({ file }) => base.files.get(file) === head.files.get(file));
  const alone = await checksAt(
    head,
    unedited.map(({ successor }) => successor),
    unedited.map(({ mark }) => mark),
  );
  const open = suspects.filter(({ successor }) => !alone(successor));
  const now = await checksAt(
    head,
    open.map(({ successor }) => successor),
  );
  const idle = open.filter(({ successor }) => now(successor) === 0);
  const before = await checksAt(
    base,
    idle.map(({ behavior }) => behavior),
  );
  return idle.flatMap((suspect): Losses => {
    const checks = before(suspect.behavior);
    return checks ? [[suspect, `it ran ${count(checks, 'check')} before this change, and runs none now`]] : [];
  });
}

/** Calls `weaker` each test that runs no check now, or has fewer cases. `reached` are the head's files that the change affects. */
export async function withEmptied(
  project: Project,
  change: Change,
  reached: readonly string[],
  judged: Replayed,
): Promise<Replayed> {
  const { base, head } = change;
  const { files, risksIn } = await emptyingRisks(project, change, reached);
  if (files.size === 0) return judged;

  const { unspecifiedTests } = await import('../../guarantees/unspecified.ts');
  const guarded = new Map([...(await guardedFiles(project, base, [base, head]))].filter(([file]) => files.has(file)));
  const accepted = (await loadSpecs(project, base)).behaviors.filter(
    ({ state, test }) => state === 'accepted' && files.has(test?.file ?? ''),
  );
  const free = new Map(judged.free.map((each) => [each.behavior.id, each]));
  const blocked = new Set(judged.changes.map(({ behavior }) => behavior.id));
  const olds = [
    ...new Map(
      [
        ...accepted,
        ...(await unspecifiedTests(project, base, guarded)),
        ...judged.free.map(({ behavior }) => behavior),
      ].map((each) => [each.id, each]),
    ).values(),
  ];
  const suspects = olds.flatMap((behavior) => {
    const successor = free.get(behavior.id)?.successor ?? behavior;
    const { file = '', fragment } = successor.test ?? {};
    const [test] =
      fragment && files.has(file) && !blocked.has(behavior.id) ? findTests(files.get(file) as Outline, fragment) : [];
    if (!test) return [];
    const suspect = { behavior, successor, file, line: test.unit.line, mark: markOf(test.titles) };
    return risksIn(file, test).map((risk) => ({ risk, suspect }));
  });
  if (suspects.length === 0) return judged;
  const sides = { base: await withReadableSettings(project, base), head };
  const atRiskOf = (risk: Risk): Suspect[] => suspects.flatMap((each) => (each.risk === risk ? each.suspect : []));
  const losses = [
    ...(await lostRows(project, sides, atRiskOf('rows'))),
    ...(await lostChecks(project, sides, atRiskOf('checks'))),
  ];
  const emptied = [...new Map(losses.map((loss) => [loss[0].behavior, loss])).values()].map(
    ([{ mark: _, ...about }, evidence]): GuaranteeChange => ({
      ...about,
      verdict: 'weaker',
      rule: 'test-changed',
      message: 'what its test runs on changed',
      evidence,
    }),
  );
  const isEmptied = ({ behavior }: GuaranteeChange): boolean =>
    emptied.some((each) => each.behavior.id === behavior.id);
  return { ...judged, changes: [...judged.changes, ...emptied], free: judged.free.filter((each) => !isEmptied(each)) };
}
