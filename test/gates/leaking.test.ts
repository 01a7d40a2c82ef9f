import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const failures = async (repo) => (await repo.json('check')).findings.map(({ test }) => test);

describe('under pytest, an edit to one test file', needs('pytest'), () => {
  const first = (step = 'pass') => `import shop\ndef test_a():\n    assert shop.total(0) == 0\n    ${step}\n`;
  const project = (step?, total = 2) =>
    runnerRepo({
      'pytest.ini': '[pytest]\n',
      'shop.py':
        'RATE = 1\ndef set_rate(rate):\n    global RATE\n    RATE = rate\ndef total(n):\n    return n * RATE\n',
      'test_a.py': first(step),
      'test_b.py': `import shop\ndef test_b():\n    assert shop.total(2) == ${total}\n`,
    }).commit();

  for (const step of ['shop.RATE = 0', 'shop.set_rate(0)'])
    test(`may not leave state that fails another, as by ${step}`, async () => {
      const repo = project();
      await repo.ok('check', '--all');
      const added = `${first()}def test_new():\n    ${step}\n    assert shop.total(5) == 0\n`;
      assert.deepEqual(await failures(repo.write({ 'test_a.py': added })), ['test_b.py::test_b']);
    });

  test('may not take away the state that another leans on', async () => {
    const found = await failures(project('shop.set_rate(3)', 6).write({ 'test_a.py': first() }));
    assert.ok(found.includes('test_b.py::test_b'), String(found));
  });

  test('runs no other file if it sets nothing that lasts', async () => {
    const added = `${first()}def test_new(monkeypatch):\n    monkeypatch.setattr(shop, 'RATE', 0)\n    assert shop.total(5) == 0\n`;
    assert.match((await project().write({ 'test_a.py': added }).ok('check')).stdout, /1 of 2 test files affected/);
  });
});

test('under mocha, a new test file may not leave a variable that fails another', needs('mocha'), async () => {
  const repo = runnerRepo(
    {
      'package.json': { scripts: { test: 'mocha' } },
      'test/b.js': "it('is not asked to be loud', () => require('node:assert').ok(!process.env.LOUD));\n",
    },
    ['mocha'],
  ).commit();
  repo.write({ 'test/a.js': "it('may be loud', () => {\n  process.env.LOUD = '1';\n});\n" });
  assert.deepEqual(await failures(repo), ['test/b.js::is not asked to be loud']);
});
