import { theWatcher } from '../shared/watcher.ts';

interface Task {
  readonly id: string;
  readonly file: { readonly filepath: string };
}

type Hook = (run: (context: { task: Task }) => void) => void;

const { afterAll, afterEach, beforeEach } = (await import(process.env.TROTH_VITEST as string)) as {
  afterAll(run: () => void): void;
  afterEach: Hook;
  beforeEach: Hook;
};

// Without isolation, one worker runs this file again for each test file, and they share one trace.
const watcher = theWatcher();
watcher.open();
watcher.inhabit(globalThis);
beforeEach(({ task }) => watcher.begin(task.file.filepath, task.id));
afterEach(({ task }) => watcher.end(task.id));
afterAll(() => watcher.collect());
