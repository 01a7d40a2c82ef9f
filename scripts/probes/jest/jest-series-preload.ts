import { TIMED_OUT, type Trial } from '../../../lib/runners/shared/trial.ts';
import { theSwitch } from '../shared/switch.ts';
import { jestGlobals } from './jest-globals.ts';

// The first of `setupFilesAfterEnv` in a trial. It ends the file at the failure that settles the mutant.

/** jest-circus keeps this on the sandbox's global. */
interface State {
  readonly currentlyRunningTest: { timeout?: number; readonly errors: readonly unknown[] } | null;
  readonly testTimeout: number;
  testNamePattern: RegExp | null;
}

const { afterEach, beforeEach } = jestGlobals;
const NO_TEST = /$./;

const key = Object.getOwnPropertySymbols(globalThis).find(({ description }) => description === 'JEST_STATE_SYMBOL');
const stateNow = (): State => Reflect.get(globalThis, key as symbol);
const { patience, bail } = theSwitch().plan as Trial;

if (key && patience) {
  beforeEach(() => {
    const { currentlyRunningTest: test, testTimeout } = stateNow();
    if (test) test.timeout = Math.min(test.timeout || testTimeout, patience);
  });
  afterEach(() => {
    const state = stateNow();
    const errors = state.currentlyRunningTest?.errors.flat() ?? [];
    const hasWaited = errors.some((error) => typeof error === 'string' && TIMED_OUT.test(error));
    const mayRetry = Reflect.get(globalThis, Symbol.for('RETRY_TIMES'));
    if (errors.length > 0 && (bail || hasWaited) && !mayRetry) state.testNamePattern = NO_TEST;
  });
}
