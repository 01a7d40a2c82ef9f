import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adoptAll, afterChange, exercisedBy, NOTHING, runnerRepo, UNRELATED } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const FEATURE = `Feature: Cart
  Scenario: One (and only) item
    Then 1 doubled is 2

  Scenario Outline: Doubling <n>
    Then <n> doubled is <twice>
    Examples:
      | n | twice |
      | 2 | 4     |
      | 3 | 6     |

  Scenario: Unwritten
    Then nobody knows this step
`;

const PYTHON = {
  source: 'price.py',
  right: 'def double(n):\n    return n * 2\n',
  wrong: 'def double(n):\n    return min(n * 2, 5)\n',
};

const RUNNERS = {
  cucumber: {
    tool: '@cucumber/cucumber',
    packages: ['@cucumber/cucumber'],
    source: 'price.js',
    right: 'exports.double = (n) => n * 2;',
    wrong: 'exports.double = (n) => Math.min(n * 2, 5);',
    files: {
      'package.json': { devDependencies: { '@cucumber/cucumber': '*' } },
      'features/steps/cart.js': `const { Then } = require('@cucumber/cucumber');
        const { double } = require('../../price.js');
        Then('{int} doubled is {int}', (n, twice) => require('assert').equal(double(n), twice));`,
    },
  },
  behave: {
    ...PYTHON,
    tool: 'behave',
    files: {
      'features/steps/cart.py': `from behave import then
from price import double

@then("{n:d} doubled is {twice:d}")
def check(context, n, twice):
    assert double(n) == twice
`,
    },
  },
  'pytest-bdd': {
    ...PYTHON,
    tool: 'pytest-bdd',
    files: {
      'requirements.txt': 'pytest-bdd\n',
      'tests/test_cart.py': `from pytest_bdd import parsers, scenarios, then
from price import double

scenarios("../features/cart.feature")

@then(parsers.parse("{n:d} doubled is {twice:d}"))
def check(n, twice):
    assert double(n) == twice
`,
    },
  },
};

for (const [name, { tool, packages, source, right, wrong, files }] of Object.entries(RUNNERS)) {
  test(`${name} gives the verdict of each scenario, over all its examples`, needs(tool), async () => {
    const repo = runnerRepo({ ...files, 'features/cart.feature': FEATURE, [source]: right }, packages);
    assert.deepEqual(await adoptAll(repo, 'features'), {
      'features/cart.feature#one-and-only-item': 'accepted',
      'features/cart.feature#doubling-n': 'accepted',
      'features/cart.feature#unwritten': 'proposed',
    });
    assert.match(repo.read(repo.adopted[0].spec_file), new RegExp(`adapter: ${name}`));
    assert.ok(exercisedBy(repo, 'One (and only) item').includes(source));
    assert.deepEqual(await afterChange(repo, UNRELATED), NOTHING);
    assert.deepEqual((await afterChange(repo, { [source]: wrong })).failed, ['Doubling <n>']);
    assert.equal((await afterChange(repo, { [source]: '(' })).failed[1], 'Doubling <n>');
  });
}

test('a pytest-bdd scenario fails once: in its feature, or else in its module', needs('pytest-bdd'), async () => {
  const { files, source, right, wrong } = RUNNERS['pytest-bdd'];
  for (const [guard, file] of [
    ['*', 'features/cart.feature'],
    ['*.py', 'tests/test_cart.py'],
  ]) {
    const settings = { 'knowledge-base/settings.json': { 'tests.guard': [guard] } };
    const repo = runnerRepo({ ...files, ...settings, 'features/cart.feature': FEATURE, [source]: right }).commit();
    const { findings } = await repo.write({ [source]: wrong }).json('check');
    assert.deepEqual(
      findings.map((finding) => [finding.rule, finding.file]),
      [['test-failed', file]],
    );
  }
});
