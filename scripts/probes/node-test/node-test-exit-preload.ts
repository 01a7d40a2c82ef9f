import { writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { blame, presume, unreached } from '../shared/journal.ts';

// `node --test` says nothing of a file's process that died, if a test of that file had failed or if it left with 0.
if (process.env.NODE_TEST_CONTEXT && isMainThread) {
  const file = process.argv[1] as string;
  let isOver = process.execArgv.includes('--test-force-exit');
  // Output is the one event that names the test file in every version, and this comes before the file's other events.
  writeSync(1, 'troth\n');
  blame(file, `crash ${file}`);
  presume(`unreached ${file}`, unreached(file));
  process.on('beforeExit', () => {
    isOver = true;
    presume(`unreached ${file}`);
  });
  process.on('exit', (code) => {
    if (code === 0 || (isOver && code === 1)) presume(`crash ${file}`);
  });
}
