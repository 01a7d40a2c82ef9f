import { isMainThread } from 'node:worker_threads';
import { theWatcher } from './watcher.ts';

// For a runner that gives tests a sandbox or a worker. jest's workers inherit this, so that the watcher lives outside the sandbox.
theWatcher().isRunner = isMainThread && !process.send;
