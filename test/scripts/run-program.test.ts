import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { runProgram } from '../../scripts/support/run-program.ts';
import { createFolder } from '../support/repo.ts';

const cwd = createFolder().root;
const run = (rest) => runProgram({ command: process.execPath, args: [], cwd, env: {}, timeoutSeconds: 60, ...rest });

test('arguments arrive as they are, with no shell on the PATH and more of them than one line of a shell holds', async () => {
  const unit = fc.constantFrom(...' \t\n\r\'"\\$`#*~;&|=%!é😀\u00a0a-');
  const args = [
    '',
    '$(touch x)',
    "$'a'",
    ...fc.sample(fc.string({ unit, maxLength: 200 }), { seed: 1, numRuns: 3000 }),
  ];
  args.push(...Array(4).fill('long '.repeat(10_000)));
  const print = 'console.log(JSON.stringify(process.argv.slice(1)))';
  assert.deepEqual(JSON.parse((await run({ args: ['-e', print, '--', ...args] })).stdout), args);
});

test('a program gets its input, or an input that has ended', async () => {
  const args = ['-e', 'process.stdin.pipe(process.stdout)'];
  assert.equal((await run({ args, input: 'é\n'.repeat(100_000) })).stdout, 'é\n'.repeat(100_000));
  assert.deepEqual(await run({ args }), { outcome: 'exited', exitCode: 0, stdout: '', stderr: '' });
  assert.equal((await run({ args: ['-e', '0'], input: 'unread'.repeat(100_000) })).exitCode, 0);
});

test('a program that is missing, or cannot be given its arguments, did not start', async () => {
  const missing = await run({ command: 'no-such-program' });
  assert.equal(missing.outcome, 'not-started');
  assert.match(missing.stderr, /no-such-program ENOENT/);
  assert.equal((await run({ args: ['a\0b'] })).outcome, 'not-started');
});

test('a program that outlasts its time is stopped', async () => {
  assert.equal((await run({ args: ['-e', 'setInterval(() => {}, 99)'], timeoutSeconds: 0.2 })).outcome, 'timed-out');
});
