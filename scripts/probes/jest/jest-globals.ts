interface Globals {
  readonly expect: { getState(): { testPath: string; currentTestName: string } };
  afterAll(run: () => void): void;
  afterEach(run: () => void): void;
  beforeEach(run: () => void): void;
}

const MODULE = '@jest/globals';

/** Where jest injects no globals, it answers that name itself. Before version 25 it always injects them. */
export const jestGlobals: Globals = 'beforeEach' in globalThis ? globalThis : require(MODULE);
