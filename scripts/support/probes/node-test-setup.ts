import { appendFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import type { CoverageLine } from '../../../lib/behaviors/adapters/node-test.ts';
import { startRecorder } from './coverage.ts';

const destination = process.env.TROTH_COVERAGE;

// Only in the process of a test file: not in the runner above it, nor in what a test forks.
if (destination && process.env.NODE_TEST_CONTEXT && isMainThread) {
  delete process.env.TROTH_COVERAGE;
  const { afterEach, beforeEach } = await import('node:test');
  const recorder = startRecorder();
  const nameOf = (context: object): string =>
    (context as { fullName?: string }).fullName ?? (context as { name: string }).name;
  beforeEach((context) => recorder.begin(nameOf(context)));
  afterEach((context) => {
    const line: CoverageLine = {
      file: process.argv[1] as string,
      name: nameOf(context),
      exercised: recorder.end(nameOf(context)),
    };
    appendFileSync(destination, `${JSON.stringify(line)}\n`);
  });
}
