import { groupBy } from '../base/collections.ts';
import { unreadable } from '../base/finding.ts';
import { count, sample } from '../base/output/words.ts';
import { isNamedAsTest } from '../languages/test-files.ts';
import { readTestInputs } from '../records/behavior-file.ts';
import { isRunnable } from '../records/manual.ts';
import { type Behavior, loadSpecs } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { Observation } from '../runs/observe.ts';
import { type Selection, selectBehaviors } from '../runs/select.ts';
import { inShard, type Shard } from '../runs/shard.ts';
import type { TestJudgment } from './test-findings.ts';

export interface BehaviorsOptions {
  /** Run every accepted test afresh. */
  readonly all?: boolean | undefined;
  readonly shard?: Shard | undefined;
}

export interface BehaviorsJudgment extends TestJudgment {
  readonly accepted: number;
  /** Why each affected behavior was chosen. */
  readonly reasons: ReadonlyMap<Behavior, string>;
  readonly observations: ReadonlyMap<Behavior, Observation>;
  /** Why each other accepted behavior was not. */
  leftOut(): Map<Behavior, string>;
}

function widenedNotes({ widened }: Selection): string[] {
  return [...groupBy(widened, ([, why]) => why)].map(([why, entries]) => {
    const files = [...new Set(entries.map(([{ test }]) => test?.file as string))];
    return `checked on every change, since a test there ${why}: ${sample(files)}; tests.ignore narrows that`;
  });
}

/** Whoever asks for all tests must not take the answer for that of the whole suite. */
function unguardedNotes(snapshot: Snapshot, accepted: readonly Behavior[]): string[] {
  const guarded = new Set(accepted.map(({ test }) => test?.file));
  const files = [...snapshot.files.keys()].filter((path) => isNamedAsTest(path) && !guarded.has(path)).sort();
  return files.length > 0
    ? [`${count(files.length, 'test file')} with no accepted behavior did not run: ${sample(files)}`]
    : [];
}

/** The accepted tests that a change may affect must pass. */
export async function behaviorsGate(
  project: Project,
  change: Change,
  { all, shard }: BehaviorsOptions = {},
): Promise<BehaviorsJudgment> {
  const { behaviors, problems } = await loadSpecs(project, change.head);
  const accepted = behaviors.filter((behavior) => behavior.state === 'accepted');
  const runnable = shard ? inShard(accepted.filter(isRunnable), shard) : accepted.filter(isRunnable);
  const selection: Selection = all
    ? {
        reasons: new Map(runnable.map((behavior) => [behavior, 'every accepted test was asked for'])),
        widened: new Map(),
      }
    : await selectBehaviors(project, change, runnable);
  const { reasons } = selection;
  const runner = reasons.size > 0 ? await import('../runs/observe.ts') : undefined;
  const observations =
    (await runner?.observe(project, change.head, [...reasons.keys()], all ? 'always' : 'unproved')) ?? new Map();
  const judged = runner
    ? await (await import('./test-findings.ts')).judgeTests(project, change.base, change.head, observations)
    : { findings: [], notes: [], redBeside: 0 };
  const manual = accepted.filter((behavior) => !isRunnable(behavior)).map((behavior) => behavior.id);

  const whyLeftOut = (behavior: Behavior): string => {
    if (!isRunnable(behavior)) return 'it is manual, so it is never run';
    return runnable.includes(behavior) ? 'nothing that its test loads or reads changed' : 'it is in another shard';
  };
  return {
    accepted: accepted.length,
    reasons,
    observations,
    redBeside: judged.redBeside,
    leftOut: () => new Map(accepted.filter((each) => !reasons.has(each)).map((each) => [each, whyLeftOut(each)])),
    findings: [...problems.map((problem) => unreadable('behaviors', 'spec-unreadable', problem)), ...judged.findings],
    notes: [
      ...judged.notes,
      ...(all ? (await import('../runs/script-notes.ts')).unrunStepNotes(change.head, observations) : []),
      ...(all ? unguardedNotes(change.head, accepted) : []),
      ...(await readTestInputs(project, change.head)).notes,
      ...widenedNotes(selection),
      ...(manual.length > 0 ? [`manual, so never run: ${sample(manual)}`] : []),
    ],
  };
}
