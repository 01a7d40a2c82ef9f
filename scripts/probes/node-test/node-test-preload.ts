import { afterEach, beforeEach } from 'node:test';
import { isMainThread } from 'node:worker_threads';
import { forgetPreload, theWatcher } from '../shared/watcher.ts';

/** Before Node 20.16, a test knows only its own title. */
function identify(context: object): [key: string, suite: string | undefined] {
  const { name, fullName } = context as { name: string; fullName?: string };
  return [fullName ?? name, fullName?.slice(0, -name.length) || undefined];
}

// Only in the process of a test file, and not in the runner above it.
if (process.env.NODE_TEST_CONTEXT && isMainThread) {
  const file = process.argv[1] as string;
  const watcher = theWatcher();
  forgetPreload();
  watcher.open();
  watcher.note({ kind: 'test-file', what: file });
  beforeEach((context) => watcher.begin(file, ...identify(context)));
  afterEach((context) => watcher.end(...identify(context)));
  process.on('exit', () => watcher.close());
}
