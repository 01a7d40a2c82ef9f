import { watcher } from './jest-sandbox.ts';

interface Globals {
  readonly expect: { getState(): { testPath: string; currentTestName: string } };
  afterAll(run: () => void): void;
  afterEach(run: () => void): void;
  beforeEach(run: () => void): void;
}

// The first of `setupFilesAfterEnv`. jest answers this name itself, also where it injects no globals.
const GLOBALS = '@jest/globals';
const { afterAll, afterEach, beforeEach, expect }: Globals = require(GLOBALS);

const { testPath } = expect.getState();
watcher.note({ kind: 'test-file', what: testPath });
beforeEach(() => watcher.begin(testPath, expect.getState().currentTestName));
afterEach(() => watcher.end(expect.getState().currentTestName));
afterAll(() => watcher.close());
