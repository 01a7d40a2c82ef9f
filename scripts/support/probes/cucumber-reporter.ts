import type { EventEmitter } from 'node:events';
import { dirname, join, resolve } from 'node:path';
import type { ReportedTest } from '../../../lib/behaviors/adapters/adapter.ts';
import { writeReport } from './scratch.ts';
import { theWatcher } from './watcher.ts';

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
  readonly testRunFinished?: object;
}

interface Options {
  readonly eventBroadcaster: EventEmitter;
  readonly eventDataCollector: {
    getTestCaseAttempt(id: string): {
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
    const tests: ReportedTest[] = [];
    // A row of a scenario outline goes by the outline's name as it is written.
    const names = new Map<string, string>();
    eventBroadcaster.on('envelope', (envelope: Envelope) => {
      const { gherkinDocument, stepDefinition, testCaseStarted, testCaseFinished } = envelope;
      if (gherkinDocument) watcher.note({ kind: 'test-file', what: resolve(gherkinDocument.uri) });
      for (const { id, name } of scenariosIn(gherkinDocument?.feature?.children)) names.set(id, name);
      // A new file beside the step definitions would be loaded too.
      const steps = stepDefinition?.sourceReference.uri;
      if (steps) watcher.note({ kind: 'read', what: join(dirname(resolve(steps)), steps.replace(/.*\./, '*.')) });
      if (testCaseStarted) {
        const file = resolve(eventDataCollector.getTestCaseAttempt(testCaseStarted.id).pickle.uri);
        watcher.begin(file, testCaseStarted.id, file);
      }
      if (testCaseFinished) {
        const key = testCaseFinished.testCaseStartedId;
        const { pickle, worstTestStepResult: result } = eventDataCollector.getTestCaseAttempt(key);
        const [file, titles] = [resolve(pickle.uri), [names.get(pickle.astNodeIds[0] ?? '') ?? '']];
        const outcome = OUTCOMES[result.status] ?? 'failed';
        const message =
          outcome === 'failed' ? (result.message ?? `a step is ${result.status.toLowerCase()}`) : undefined;
        watcher.end(key, file);
        if (!testCaseFinished.willBeRetried) tests.push({ file, titles, key, outcome, message });
      }
      if (!envelope.testRunFinished) return;
      watcher.close();
      writeReport(tests);
    });
  }

  async finished(): Promise<void> {}
}
