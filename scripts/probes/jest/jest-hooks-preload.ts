import { jestGlobals } from './jest-globals.ts';
import { watcher } from './jest-sandbox.ts';

// The first of `setupFilesAfterEnv`.
const { afterAll, afterEach, beforeEach, expect } = jestGlobals;

const { testPath } = expect.getState();
watcher.note({ kind: 'test-file', what: testPath });
beforeEach(() => watcher.begin(testPath, expect.getState().currentTestName));
afterEach(() => watcher.end(expect.getState().currentTestName));
afterAll(() => watcher.close());
