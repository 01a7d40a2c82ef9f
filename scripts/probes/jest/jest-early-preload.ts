import { forgetPreload } from '../shared/own-arguments.ts';
import { watcher } from './jest-sandbox.ts';

// The first of `setupFiles`. Each test file has a module registry of its own, and so a trace of its own.
watcher.close();
watcher.open();
watcher.inhabit(globalThis);
// The sandbox has a `process` of its own, so jest's workers still get the preload.
forgetPreload();
