import { isMainThread } from 'node:worker_threads';
import { forgetPreload } from './own-arguments.ts';
import { theWatcher } from './watcher.ts';

// For a runner that loads the tests into its own process.
if (isMainThread) {
  forgetPreload();
  theWatcher().open();
}
