import { count, lines, table } from '../lib/base/output/words.ts';
import { STATES } from '../lib/base/vocabulary/states.ts';
import { judgeTestsNow } from '../lib/gates/test-findings.ts';
import { type Behavior, loadAllSpecs } from '../lib/records/specs.ts';
import type { Project } from '../lib/repo/project.ts';
import type { Snapshot } from '../lib/repo/snapshot.ts';
import { MANUAL } from '../lib/runners/runners.ts';
import { fingerprintJson } from '../lib/runs/fingerprint.ts';
import { observe } from '../lib/runs/observe.ts';
import { typedTests } from '../lib/runs/typed-tests.ts';
import { type Command, gateResult, type Input, verb } from './support/cli/command.ts';
import { runIfStarted } from './support/run-script.ts';

const SELECTION = {
  only: {
    type: 'texts',
    value: 'ID',
    help: 'only these behaviors, in whatever state, or the tests with these locators',
  },
  states: { type: 'texts', value: 'STATE', choices: STATES, help: 'only these states (default: accepted)' },
  level: { type: 'text', help: 'only this level, such as unit or e2e' },
} as const;

async function select(
  project: Project,
  snapshot: Snapshot,
  { only, states, level }: Input<typeof SELECTION>,
): Promise<Behavior[]> {
  const { behaviors } = await loadAllSpecs(project, snapshot);
  if (only.length > 0) return typedTests(project, snapshot, only);
  return behaviors.filter(
    (behavior) =>
      (states.length > 0 ? states : ['accepted']).includes(behavior.state) && (!level || behavior.level === level),
  );
}

const run = verb({
  summary: "Run behaviors' tests and print their fingerprints; writes nothing",
  example: 'troth behavior-runner run --only BEH-003',
  options: SELECTION,
  async run(project, input) {
    const snapshot = await project.workTree();
    const selected = await select(project, snapshot, input);
    const observations = await observe(
      project,
      snapshot,
      selected.filter((behavior) => behavior.adapter !== MANUAL),
      'always',
    );
    const notes = selected
      .filter((behavior) => !observations.has(behavior))
      .map(({ id }) => `${id} is manual, so it is never run`);
    const fingerprints = Object.fromEntries(
      [...observations].map(([behavior, { verdict, fingerprint }]) => [
        behavior.id,
        { verdict, ...fingerprintJson(behavior, fingerprint) },
      ]),
    );
    const judged = await judgeTestsNow(project, snapshot, observations);
    const passed = [...observations.values()].filter(({ verdict }) => verdict === 'passed');
    const result = gateResult(
      { findings: judged.findings, notes: [...judged.notes, ...notes] },
      `${count(passed.length, 'behavior')} passed`,
      { fingerprints },
    );
    const rows = [...observations].map(([{ id }, { verdict, fingerprint }]) => [
      id,
      verdict,
      fingerprint.coverage,
      fingerprint.reason ?? fingerprint.exercises.join(' '),
    ]);
    return { ...result, text: lines(rows.length > 0 && `${table(rows)}\n`, result.text) };
  },
});

export default {
  summary: 'Run the tests behind behaviors, and see which files they exercise',
  verbs: {
    list: verb({
      summary: 'List the behaviors that a run would take',
      example: 'troth behavior-runner list',
      options: SELECTION,
      async run(project, input) {
        const selected = await select(project, await project.workTree(), input);
        const behaviors = selected.map(({ id, spec, state, level, adapter, locator }) => ({
          id,
          spec_id: spec.id,
          state,
          level,
          adapter,
          locator,
        }));
        const rows = behaviors.map(({ id, state, adapter = '', locator = '' }) => [
          id,
          state,
          adapter,
          adapter === MANUAL ? 'never run' : locator,
        ]);
        return { data: { behaviors }, text: table(rows) || 'No behavior matches.' };
      },
    }),
    run,
    'emit-fingerprints': {
      ...run,
      summary: "The same as run, under freya's name",
      example: 'troth behavior-runner --emit-fingerprints --format json',
    },
  },
} satisfies Command;

runIfStarted(import.meta.url);
