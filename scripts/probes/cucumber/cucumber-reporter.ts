import type { EventEmitter } from 'node:events';
import { dirname, join, resolve } from 'node:path';
import type { ReportedTest } from '../../../lib/runners/runner.ts';
import { beginRun, blame, endRun, exitAfterGrace, failure, record, timerFailures } from '../shared/journal.ts';
import { hideOwnArguments } from '../shared/own-arguments.ts';
import { theWatcher } from '../shared/watcher.ts';

hideOwnArguments();

// The parts of the Cucumber Messages protocol that name a scenario and its result.

interface Child {
  readonly scenario?: { readonly id: string; readonly name: string };
  readonly rule?: { readonly children: readonly Child[] };
}

interface Envelope {
  readonly gherkinDocument?: { readonly uri: string; readonly feature?: { readonly children: readonly Child[] } };
  readonly stepDefinition?: { readonly sourceReference: { readonly uri?: string } };
  readonly testCaseStarted?: { readonly id: string };
  readonly testCaseFinished?: { readonly testCaseStartedId: string; readonly willBeRetried: boolean };
  readonly testRunStarted?: object;
  readonly testRunHookFinished?: { readonly result: { readonly status: string; readonly message?: string } };
  readonly testRunFinished?: { readonly success: boolean; readonly exception?: { readonly message?: string } };
}

interface Options {
  readonly eventBroadcaster: EventEmitter;
  readonly eventDataCollector: {
    getTestCaseAttempt(id: string): {
      readonly attempt: number;
      readonly pickle: { readonly uri: string; readonly astNodeIds: readonly string[] };
      readonly worstTestStepResult: { readonly status: string; readonly message?: string };
    };
  };
}

const OUTCOMES: Readonly<Record<string, ReportedTest['outcome']>> = { PASSED: 'passed', SKIPPED: 'skipped' };

const scenariosIn = (children: readonly Child[] = []): NonNullable<Child['scenario']>[] =>
  children.flatMap(({ scenario, rule }) => scenario ?? scenariosIn(rule?.children));

export default class Formatter {
  constructor({ eventBroadcaster, eventDataCollector }: Options) {
    const watcher = theWatcher();
    // A row of a scenario outline goes by the outline's name as it is written.
    const names = new Map<string, string>();
    eventBroadcaster.on('envelope', (envelope: Envelope) => {
      const { gherkinDocument, stepDefinition, testCaseStarted, testCaseFinished, testRunFinished } = envelope;
      if (envelope.testRunStarted) beginRun();
      const hook = envelope.testRunHookFinished?.result;
      if (hook?.status === 'FAILED') record(failure('', [], 'a BeforeAll or AfterAll hook', hook.message));
      if (gherkinDocument) watcher.note({ kind: 'test-file', what: resolve(gherkinDocument.uri) });
      for (const { id, name } of scenariosIn(gherkinDocument?.feature?.children)) names.set(id, name);
      // A new file beside the step definitions would be loaded too.
      const steps = stepDefinition?.sourceReference.uri;
      if (steps) watcher.note({ kind: 'read', what: join(dirname(resolve(steps)), steps.replace(/.*\./, '*.')) });
      if (testCaseStarted) {
        const file = resolve(eventDataCollector.getTestCaseAttempt(testCaseStarted.id).pickle.uri);
        blame(file);
        watcher.begin(file, testCaseStarted.id);
      }
      if (testCaseFinished) {
        const key = testCaseFinished.testCaseStartedId;
        const { attempt, pickle, worstTestStepResult: result } = eventDataCollector.getTestCaseAttempt(key);
        const [file, titles] = [resolve(pickle.uri), [names.get(pickle.astNodeIds[0] ?? '') ?? '']];
        const outcome = OUTCOMES[result.status] ?? 'failed';
        const message =
          outcome === 'failed' ? (result.message ?? `a step is ${result.status.toLowerCase()}`) : undefined;
        watcher.end(key);
        const retried = (outcome === 'passed' && attempt > 0) || undefined;
        if (!testCaseFinished.willBeRetried)
          record({ file, titles, key, outcome, retried, message }, ...timerFailures(file, [message]));
        blame('');
      }
      if (!testRunFinished) return;
      watcher.close();
      const { success, exception } = testRunFinished;
      if (exception) record(failure('', [], 'the run', exception.message));
      endRun(success);
      exitAfterGrace(success ? 0 : 1);
    });
  }

  async finished(): Promise<void> {}
}
