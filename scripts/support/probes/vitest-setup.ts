import { type Recorder, startRecorder } from './coverage.ts';

type Hook = (run: (context: { task: { meta: { exercised?: string[] } } }) => void) => void;

const { afterEach, beforeEach } = (await import(process.env.TROTH_VITEST as string)) as {
  afterEach: Hook;
  beforeEach: Hook;
};

// Without isolation, one worker runs this file again for each test file.
const KEY = Symbol.for('troth.recorder');
const worker = process as { [KEY]?: Recorder };
worker[KEY] ??= startRecorder();
const recorder = worker[KEY];

beforeEach(({ task }) => recorder.begin(task));
afterEach(({ task }) => {
  task.meta.exercised = recorder.end(task);
});
