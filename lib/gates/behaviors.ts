import { isRunnable, readFingerprints } from '../behaviors/behavior-graph.ts';
import { findTests } from '../behaviors/locator.ts';
import { readOutlines } from '../behaviors/outline/dialects.ts';
import { type Observation, observe } from '../behaviors/run/observe.ts';
import { selectBehaviors } from '../behaviors/run/select.ts';
import { type Behavior, loadSpecs } from '../behaviors/specs.ts';
import { sample } from '../output/words.ts';
import type { Project } from '../project.ts';
import type { Change } from '../store/change.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { type Finding, type Judgment, unreadable } from './finding.ts';

export interface BehaviorsJudgment extends Judgment {
  readonly accepted: number;
  /** Why each affected behavior was chosen. */
  readonly reasons: ReadonlyMap<Behavior, string>;
  readonly observations: ReadonlyMap<Behavior, Observation>;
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

/** The accepted tests that a change may affect must pass. `all` runs every one afresh. */
export async function behaviorsGate(project: Project, change: Change, all: boolean): Promise<BehaviorsJudgment> {
  const { behaviors, problems } = await loadSpecs(project, change.head);
  const accepted = behaviors.filter((behavior) => behavior.state === 'accepted');
  const runnable = accepted.filter(isRunnable);
  const reasons = all
    ? new Map(runnable.map((behavior) => [behavior, 'every accepted test was asked for']))
    : await selectBehaviors(project, change, runnable);
  const observations = await observe(project, change.head, [...reasons.keys()], all ? 'always' : 'unproved');
  const manual = accepted.filter((behavior) => !isRunnable(behavior)).map((behavior) => behavior.id);
  return {
    accepted: accepted.length,
    reasons,
    observations,
    findings: [
      ...problems.map((problem) => unreadable('behaviors', 'spec-unreadable', problem)),
      ...observationFindings(project, change.head, observations),
    ],
    notes: [
      ...(await readFingerprints(project, change.head)).notes,
      ...(manual.length > 0 ? [`manual, so never run: ${sample(manual)}`] : []),
    ],
  };
}
