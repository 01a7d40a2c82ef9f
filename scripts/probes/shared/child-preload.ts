import { isMainThread } from 'node:worker_threads';
import { CHILD_VARIABLE, type Handover } from './children.ts';
import { theWatcher } from './watcher.ts';

// For a Node process that a test starts. It leaves the variables as the test meant them.
const handover = isMainThread && process.env[CHILD_VARIABLE];
if (handover) {
  const [token, variables]: Handover = JSON.parse(handover);
  for (const [name, value] of Object.entries({ ...variables, [CHILD_VARIABLE]: null }))
    if (value === null) delete process.env[name];
    else process.env[name] = value;
  const watcher = theWatcher();
  watcher.open();
  watcher.note({ kind: 'child-of', what: token });
  process.on('exit', () => watcher.collect());
}
