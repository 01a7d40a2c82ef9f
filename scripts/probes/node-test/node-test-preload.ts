import { isMainThread } from 'node:worker_threads';
import { forgetPreload } from '../shared/own-arguments.ts';
import { theWatcher } from '../shared/watcher.ts';

/** Before Node 20.16, a test knows only its own title. */
function keyOf(context: object): string {
  const { name, fullName } = context as { name: string; fullName?: string };
  return fullName ?? name;
}

// Only in the process of a test file, and not in the runner above it. A loader such as tsx reads files in a thread.
const watcher = process.env.NODE_TEST_CONTEXT ? theWatcher() : undefined;
if (watcher && isMainThread) {
  const { afterEach, beforeEach }: typeof import('node:test') = require('node:test');
  const file = process.argv[1] as string;
  forgetPreload();
  watcher.open();
  watcher.note({ kind: 'test-file', what: file });
  beforeEach((context) => watcher.begin(file, keyOf(context)));
  afterEach((context) => watcher.end(keyOf(context)));
  process.on('exit', () => watcher.close());
}
