import { isRunnable } from '../behaviors/adapters/manual.ts';
import { readTestInputs } from '../behaviors/behavior-file.ts';
import { findTests } from '../behaviors/locator.ts';
import { readOutlines } from '../behaviors/outline/dialects.ts';
import type { Observation } from '../behaviors/run/observe.ts';
import { type Selection, selectBehaviors } from '../behaviors/run/select.ts';
import { inShard, type Shard } from '../behaviors/run/shard.ts';
import { type Behavior, loadSpecs } from '../behaviors/specs.ts';
import { groupBy } from '../collections.ts';
import { sample } from '../output/words.ts';
import type { Project } from '../project.ts';
import type { Change } from '../store/change.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { type Finding, type Judgment, unreadable } from './finding.ts';

export interface BehaviorsOptions {
  /** Run every accepted test afresh. */
  readonly all?: boolean | undefined;
  readonly shard?: Shard | undefined;
}

export interface BehaviorsJudgment extends Judgment {
  readonly accepted: number;
  /** Why each affected behavior was chosen. */
  readonly reasons: ReadonlyMap<Behavior, string>;
  readonly observations: ReadonlyMap<Behavior, Observation>;
  /** Why each other accepted behavior was not. */
  leftOut(): Map<Behavior, string>;
}

function lineOfTest(project: Project, snapshot: Snapshot, { test }: Behavior): number | undefined {
  const outline = test && readOutlines(project, snapshot, [test.file]).get(test.file);
  return outline && test?.fragment ? findTests(outline, test.fragment)[0]?.unit.line : undefined;
}

export function observationFindings(
  project: Project,
  snapshot: Snapshot,
  observations: ReadonlyMap<Behavior, Observation>,
): Finding[] {
  return [...observations].flatMap(([behavior, { verdict, message, failure }]): Finding[] => {
    const about = { gate: 'behaviors', behavior: behavior.id, title: behavior.title };
    if (verdict === 'passed') return [];
    if (failure)
      return [
        {
          ...about,
          rule: 'runner-failed',
          unverified: true,
          message: failure.failure,
          detail: failure.detail,
          fix: failure.fix,
        },
      ];
    const place = {
      ...about,
      file: behavior.test?.file,
      line: lineOfTest(project, snapshot, behavior),
      detail: message?.split('\n').filter((line) => line.trim() !== ''),
    };
    const again = `troth behavior-runner run --only ${behavior.id}`;
    if (verdict === 'failed')
      return [{ ...place, rule: 'test-failed', message: 'its test failed', fix: `To run it again:  ${again}` }];
    if (verdict === 'unverified')
      return [
        {
          ...place,
          line: undefined,
          rule: 'runner-failed',
          unverified: true,
          message: 'its test file could not be loaded',
          fix: "Install the project's dependencies, or set runners.<adapter>.args in the settings.",
        },
      ];
    return [
      {
        ...place,
        rule: 'test-not-run',
        message: 'the runner skipped its test, or left it out',
        fix: `Make it run, or:  troth spec set-state ${behavior.id} quarantined --rationale "…"`,
      },
    ];
  });
}

function widenedNotes({ widened }: Selection): string[] {
  return [...groupBy(widened, ([, why]) => why)].map(([why, entries]) => {
    const files = [...new Set(entries.map(([{ test }]) => test?.file as string))];
    return `checked on every change, since a test there ${why}: ${sample(files)}; tests.ignore narrows that`;
  });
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
  const runner = reasons.size > 0 ? await import('../behaviors/run/observe.ts') : undefined;
  const observations =
    (await runner?.observe(project, change.head, [...reasons.keys()], all ? 'always' : 'unproved')) ?? new Map();
  const manual = accepted.filter((behavior) => !isRunnable(behavior)).map((behavior) => behavior.id);

  const whyLeftOut = (behavior: Behavior): string => {
    if (!isRunnable(behavior)) return 'it is manual, so it is never run';
    return runnable.includes(behavior) ? 'nothing that its test loads or reads changed' : 'it is in another shard';
  };
  return {
    accepted: accepted.length,
    reasons,
    observations,
    leftOut: () => new Map(accepted.filter((each) => !reasons.has(each)).map((each) => [each, whyLeftOut(each)])),
    findings: [
      ...problems.map((problem) => unreadable('behaviors', 'spec-unreadable', problem)),
      ...observationFindings(project, change.head, observations),
    ],
    notes: [
      ...(await readTestInputs(project, change.head)).notes,
      ...widenedNotes(selection),
      ...(manual.length > 0 ? [`manual, so never run: ${sample(manual)}`] : []),
    ],
  };
}
