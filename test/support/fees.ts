import { main } from '../../scripts/troth.ts';
import { createRepo } from './repo.ts';

export const FEE_TEST = 'test/fee.test.js';
export const SETTINGS = 'knowledge-base/settings.json';
export const WHY = 'Small orders no longer pay a fee';

/** Three tests with no spec, which are judged by reading alone unless `runs` is set. */
export function fees({ settings = {}, runs = false, files = {} } = {}) {
  return createRepo({
    'package.json': { type: 'module', scripts: { test: 'node --test' } },
    [SETTINGS]: { ...(runs ? {} : { gates: { behaviors: 'off' } }), ...settings },
    'src/fee.js': 'export const fee = (total) => (total < 10 ? 2 : 0);\n',
    [FEE_TEST]: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fee } from '../src/fee.js';

const SMALL = 5;

test('small orders pay', () => {
  assert.equal(fee(SMALL), 2);
  assert.equal(fee(9), 2);
  assert.equal(fee(1), 2);
});

test('large orders do not', () => {
  assert.equal(fee(10), 0);
  assert.equal(fee(99), 0);
});

test('a fee is a number', () => {
  assert.equal(typeof fee(3), 'number');
});
`,
    ...files,
  }).commit('Start');
}

/** Takes out the check of one total. */
export const drop = (repo, total) => repo.replace(FEE_TEST, new RegExp(`  assert.equal\\(fee\\(${total}\\).*\\n`), '');

export const declareAll = (repo, ...more) => repo.json('intent', 'new', '--changed', '--rationale', WHY, ...more);

/** Runs a command with a person at the terminal, who gives these answers and then leaves. */
export async function answering(repo, answers, ...args) {
  const [left, result] = [[...answers], { output: '', exit: 0 }];
  const write = (text) => {
    result.output += text;
  };
  const ask = async (question) => write(`${question}\n`) ?? left.shift();
  const confirm = async (question) => (await ask(question)) === 'y';
  result.exit = await main(args, {
    cwd: repo.root,
    env: repo.env,
    terminal: {},
    stdout: write,
    stderr: write,
    ask,
    confirm,
  });
  return result;
}
