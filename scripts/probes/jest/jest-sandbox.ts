import inspector from 'node:inspector';
import type { Watcher } from '../shared/watcher.ts';

/** Inside jest's sandbox, the watcher that `runner-preload` made outside it. */
export const watcher = Reflect.get(inspector, Symbol.for('troth.watcher')) as Watcher;
