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
        'RATE = 1\ndef set_rate(rate):\n    global RATE\n    RATE = rate\ndef total(n):\n    return n * RATE\n' +
        'def sale():\n    set_rate(0)\n    return True\n',
      'test_a.py': first(step),
      'test_b.py': `import shop\ndef test_b():\n    assert shop.total(2) == ${total}\n`,
    }).commit();

  for (const step of ['shop.RATE = 0', 'shop.set_rate(0)', 'assert shop.sale()'])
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

  test('is not put down to flakiness, though the other passed before on the same inputs', async () => {
    const repo = project();
    await repo.ok('check', '--all');
    repo.write({ 'test_0.py': 'import shop\ndef test_new():\n    shop.RATE = 0\n' });
    assert.match((await repo.json('check')).findings[0].message, /^it fails when the other test files run with it/);
  });

  test('may not leave a library set so that another fails', async () => {
    const logs = "import logging\ndef test_b(caplog):\n    logging.error('late')\n    assert 'late' in caplog.text\n";
    const repo = project().write({ 'test_b.py': logs }).commit();
    repo.write({ 'test_a.py': `import logging\n${first()}def test_new():\n    logging.disable()\n` });
    assert.deepEqual(await failures(repo), ['test_b.py::test_b']);
  });

  test('does not have the others run again once they have passed beside it', async () => {
    const repo = project().write({ 'test_a.py': `${first()}def test_new():\n    shop.set_rate(1)\n` });
    assert.match((await repo.ok('check')).stdout, /2 of 2 test files affected; 3 ran/);
    assert.match((await repo.ok('check')).stdout, /1 of 2 test files affected; 2 passed earlier/);
  });

  for (const [where, step, check] of [
    ['in an object of a library', 'own = decimal.getcontext()\n    own.prec = 1', 'decimal.Decimal(11) + 1 == 12'],
    ['in a file', "open(os.environ['MARKER'], 'w').close()", "not os.path.exists(os.environ['MARKER'])"],
  ])
    test(`may not leave state ${where} that fails another`, async () => {
      const imports = 'import decimal, os\n';
      const repo = project().write({
        'conftest.py': "import os, tempfile\nos.environ['MARKER'] = os.path.join(tempfile.mkdtemp(), 'marker')\n",
        'test_a.py': imports + first(),
        'test_b.py': `${imports}def test_b():\n    assert ${check}\n`,
      });
      await repo.commit().ok('check', '--all');
      repo.write({ 'test_a.py': `${imports}${first()}def test_new():\n    ${step}\n` });
      assert.deepEqual(await failures(repo), ['test_b.py::test_b']);
    });

  test('runs no other file for a comment', async () => {
    const repo = project();
    await repo.ok('check', '--all');
    assert.match((await repo.write({ 'test_a.py': `# Sums.\n${first()}` }).ok('check')).stdout, /0 of 2 test files/);
  });

  test('holds up a commit for the other files only if it shows signs of setting what lasts', async () => {
    const repo = project();
    await repo.ok('init');
    const commit = (step) => {
      repo.write({ 'test_a.py': `${first()}def test_new(monkeypatch):\n    ${step}\n    assert shop.total(5) == 0\n` });
      return repo.tryCommit();
    };
    assert.match(commit('shop.RATE = 0').stderr, /test_b/);
    assert.match(commit("monkeypatch.setattr(shop, 'RATE', 0)").stderr, /1 of 2 test files affected/);
  });
});

describe('under pytest, an edit to a function of the product', needs('pytest'), () => {
  const shop = (step = 'pass', loud = 'True') =>
    `import decimal, logging, os\nfrom os import chdir\nRATES = [1]\ndef reset():\n    RATES.clear()\n` +
    `def total(n):\n    if ${loud}:\n        ${step}\n    return n\ndef rates():\n    return RATES\n`;
  const OTHER = `import decimal, logging, os
HOME = os.getcwd()
def test_b(caplog):
    logging.error('late')
    assert 'late' in caplog.text and decimal.Decimal(11) + 1 == 12
    assert os.getcwd() == HOME and 'MARKER' in os.environ and not os.path.exists(os.environ['MARKER'])
`;
  async function project(text = shop()) {
    const repo = runnerRepo({
      'pytest.ini': '[pytest]\n',
      'conftest.py': "import os, tempfile\nos.environ['MARKER'] = os.path.join(tempfile.mkdtemp(), 'marker')\n",
      'shop.py': text,
      'test_a.py': 'import shop\ndef test_a():\n    assert shop.total(0) == 0\n',
      'test_b.py': OTHER,
      'test_c.py': 'import shop\ndef test_c():\n    assert shop.rates() == [1]\n',
    }).commit();
    await repo.ok('check', '--all');
    return repo;
  }

  test('may not leave state that fails a test which never runs it', async () => {
    const repo = await project();
    for (const [step, victim] of [
      ['logging.disable()', 'b'],
      ['decimal.getcontext().prec = 1', 'b'],
      ["del os.environ['MARKER']", 'b'],
      ["chdir('/')", 'b'],
      ["out = open(os.environ['MARKER'], 'w')", 'b'],
      ['RATES.pop()', 'c'],
      ['reset()', 'c'],
    ])
      assert.deepEqual(
        await failures(repo.write({ 'shop.py': shop(step) })),
        [`test_${victim}.py::test_${victim}`],
        step,
      );
  });

  test('nor may it wake such a step that was there before', async () => {
    const repo = await project(shop('logging.disable()', 'n > 0'));
    repo.write({ 'shop.py': shop('logging.disable()', 'n >= 0') });
    assert.deepEqual(await failures(repo), ['test_b.py::test_b']);
  });

  test('runs no other file where it only logs, or changes its own values', async () => {
    const repo = await project();
    for (const step of ["logging.debug('sum')", 'seen = []; seen.append(n)'])
      assert.match((await repo.write({ 'shop.py': shop(step) }).ok('check')).stdout, /1 of 3 test files affected/);
  });
});

test('under mocha, the product may not set what fails a file that never loads it', needs('mocha'), async () => {
  const shop = (step = '', top = '') =>
    `const path = require('node:path');\n${top}\nexports.f = () => {\n${step}\n};\n`;
  const repo = runnerRepo(
    {
      'package.json': { scripts: { test: 'mocha' } },
      'shop.js': shop(),
      'test/a.js': "const { f } = require('../shop.js');\nit('runs', () => f());\n",
      'test/b.js':
        "it('is as it was', () => require('node:assert').ok(!process.env.LOUD && !require('node:path').own));\n",
    },
    ['mocha'],
  ).commit();
  await repo.ok('check', '--all');
  for (const text of [shop('Object.assign(process.env, { LOUD: 1 });'), shop('', 'path.own = true;')])
    assert.deepEqual(await failures(repo.write({ 'shop.js': text })), ['test/b.js::is as it was']);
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

test('in Go, a new test may not leave state that fails another file of its package', needs('go'), async () => {
  const file = (body) => `package shop\n\nimport "testing"\n\n${body}\n`;
  const first = 'func TestA(t *testing.T) {\n\tif Total(0) != 0 {\n\t\tt.Fail()\n\t}\n}';
  const repo = runnerRepo({
    'go.mod': 'module shop\n\ngo 1.22\n',
    'shop.go':
      'package shop\n\nvar rate = 1\n\nfunc drop() { rate = 0 }\n\nfunc Sale() { drop() }\n\nfunc Total(n int) int { return n * rate }\n',
    'a_test.go': file(first),
    'b_test.go': file('func TestB(t *testing.T) {\n\tif Total(2) != 2 {\n\t\tt.Fail()\n\t}\n}'),
  }).commit();
  await repo.ok('check', '--all');
  repo.write({ 'a_test.go': file(`${first}\n\nfunc TestNew(t *testing.T) { Sale() }`) });
  assert.deepEqual(await failures(repo), ['b_test.go::TestB']);
});
