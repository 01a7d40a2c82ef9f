import assert from 'node:assert/strict';
import { test } from 'node:test';
import { specText } from '../support/projects.ts';
import { createFolder } from '../support/repo.ts';
import { adoptAll, afterChange, exercisedBy, NOTHING, runnerRepo, UNRELATED, usesOf } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const SHOP = {
  'shop/__init__.py': '',
  'shop/price.py': 'def total(a, b):\n    return a + b\n',
  'shop/tax.py': 'def rate():\n    with open("data/rate.txt") as file:\n        return int(file.read())\n',
  'shop/name.py': 'NAME = "shop"\n',
  'data/rate.txt': '20\n',
};

const PYTEST = {
  'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-x"\nfilterwarnings = ["error"]\n',
  'tests/test_cart.py': `import pytest
from shop.price import total
from shop.tax import rate

def test_broken():
    assert total(1, 1) == 3

class TestCart:
    @pytest.mark.parametrize("n", [1, 1.5])
    def test_doubles(self, n):
        assert total(n, n) == 2 * n

    def test_rate(self):
        assert rate() == 20

    @pytest.mark.xfail
    def test_waits(self):
        pass
`,
  'tests/test_name.py': `import importlib

def test_name(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("os.path.join", None)
        open("shop/__init__.py").close()
    assert importlib.import_module("shop." + "name").NAME == "shop"
`,
};

const UNITTEST = {
  'tests/__init__.py': '',
  'tests/test_cart.py': `import unittest
from shop.price import total
from shop.tax import rate

class TestCart(unittest.TestCase):
    def test_broken(self):
        with self.subTest(1):
            self.assertEqual(total(1, 1), 3)

    def test_doubles(self):
        self.assertEqual(total(2, 2), 4)

    def test_rate(self):
        self.assertEqual(rate(), 20)

    @unittest.skip("later")
    def test_waits(self):
        pass
`,
  'tests/test_name.py': `import unittest
from shop import name

class TestName(unittest.TestCase):
    def test_name(self):
        self.assertEqual(name.NAME, "shop")
`,
};

const withoutMonitoring = createFolder({ 'sitecustomize.py': 'import sys\nvars(sys).pop("monitoring", None)\n' });

for (const [name, files, label = name, env] of [
  ['pytest', PYTEST],
  ['unittest', UNITTEST],
  ['pytest', PYTEST, 'pytest before Python 3.12', { PYTHONPATH: withoutMonitoring.root }],
]) {
  test(`${label} gives each test's verdict, what it exercises and what it reads`, needs('pytest'), async () => {
    const repo = runnerRepo({ ...SHOP, ...files });
    Object.assign(repo.env, env);
    const states = await adoptAll(repo, 'tests');
    assert.deepEqual(Object.values(states), ['proposed', 'accepted', 'accepted', 'proposed', 'accepted']);
    assert.deepEqual(exercisedBy(repo, 'test_doubles'), ['shop/price.py']);
    assert.deepEqual(exercisedBy(repo, 'test_rate'), ['shop/tax.py']);
    assert.deepEqual(
      usesOf(repo, `${name}:tests/test_cart.py`).filter((use) => !use.endsWith('.py')),
      ['data/rate.txt'],
    );
    assert.equal(repo.git('ls-files', '*.pyc', '.pytest_cache'), '');
    assert.deepEqual(await afterChange(repo, { ...UNRELATED, 'tools/other.py': '' }), NOTHING);
    assert.deepEqual((await afterChange(repo, { 'data/rate.txt': '21' })).failed, ['test_rate']);
    assert.deepEqual((await afterChange(repo, { 'shop/name.py': 'NAME = "inn"' })).failed, ['test_name']);
    assert.deepEqual((await afterChange(repo, { 'shop/tax.py': 'def (' })).failed, ['test_doubles', 'test_rate']);
  });
}

test("a locator may name one row, in freya's spelling", needs('pytest'), async () => {
  const rows = ['tests/test_cart.py#TestCart.test_doubles[1]', 'tests/test_cart.py::TestCart::test_doubles[1.5]'];
  const repo = runnerRepo({
    ...SHOP,
    ...PYTEST,
    'shop/price.py': 'def total(a, b):\n    return int(a) + b\n',
    'knowledge-base/specs/SPEC-001.md': specText(rows.map((locator) => ({ locator, adapter: 'pytest' }))),
  });
  const { fingerprints } = await repo.json('behavior-runner', 'run');
  assert.deepEqual(
    Object.values(fingerprints).map(({ verdict }) => verdict),
    ['passed', 'failed'],
  );
});

test('staged code is what runs, even where the search path leads into the work tree', needs('pytest'), async () => {
  const repo = runnerRepo({
    'src/price.py': 'def total(a, b):\n    return a + b\n',
    'tests/test_price.py': 'from price import total\n\ndef test_adds():\n    assert total(1, 2) == 3\n',
  });
  repo.write({ 'conftest.py': 'import price\n' });
  repo.env.PYTHONPATH = repo.path('src');
  await adoptAll(repo, 'tests');
  assert.deepEqual((await afterChange(repo, { 'src/price.py': 'raise KeyError()' })).failed, ['test_adds']);
  repo.replace('src/price.py', 'a + b', 'a - b').git('add', '-A');
  const { findings } = await repo.replace('src/price.py', 'a - b', 'a + b').json('check', '--staged');
  assert.deepEqual(
    findings.map(({ rule }) => rule),
    ['test-failed'],
  );
});

test('a test that failed is reported although pytest raises as it ends', needs('pytest'), async () => {
  const repo = runnerRepo({
    'price.py': 'TOTAL = 3\n',
    'tests/test_price.py': 'import price\n\ndef test_adds():\n    assert price.TOTAL == 3\n',
    'conftest.py': 'import price\n\ndef pytest_unconfigure():\n    assert price.TOTAL == 3\n',
  });
  await adoptAll(repo, 'tests');
  assert.deepEqual((await afterChange(repo, { 'price.py': 'TOTAL = 4\n' })).failed, ['test_adds']);
});

test('a test that takes away parts of Python fails neither itself nor those after it', needs('pytest'), async () => {
  const repo = runnerRepo({
    ...SHOP,
    'pytest.ini': '',
    'tests/test_bare.py': `import os, pytest
from shop.price import total
from shop.tax import rate

@pytest.mark.parametrize("name", ["sys._getframe", "sys.gettrace", "threading.current_thread", "os.fspath"])
def test_without(monkeypatch, name):
    with monkeypatch.context() as patch:
        patch.delattr(name)
        found = rate(), os.stat("data").st_size >= 0
    assert found == (20, True)

def test_total():
    assert total(1, 2) == 3
`,
  }).commit();
  const { status, findings } = await repo.replace('shop/price.py', '+', '-').json('check');
  assert.deepEqual([status, findings.map(({ test }) => test)], ['blocked', ['tests/test_bare.py::test_total']]);
  assert.match((await repo.write({ 'data/rate.txt': '21' }).troth('check')).stdout, /test_without/);
});

test(
  "Hypothesis's own cache is no input, so an edit to the prose runs none of its tests",
  needs('pytest'),
  async () => {
    const repo = runnerRepo({
      ...SHOP,
      'pytest.ini': '',
      'README.md': 'Shop\n',
      '.hypothesis/.gitignore': '*\n',
      '.hypothesis/constants/1f': '[]',
      'tests/test_kept.py':
        'def test_kept():\n    with open(".hypothesis/constants/1f") as file:\n        assert file.read()\n',
    }).commit();
    await repo.ok('check', '--all');
    assert.deepEqual((await repo.write({ 'README.md': 'A shop\n' }).json('behavior-graph', 'choose')).files, []);
  },
);

test('a conftest.py that drops a name along with the product redefines no test', needs('pytest'), async () => {
  const repo = runnerRepo({
    ...SHOP,
    'pytest.ini': '',
    'shop/name.py': 'NAME = "shop"\nIS_MODERN = True\n',
    'tests/conftest.py': 'from shop.name import IS_MODERN, NAME\n',
    'tests/test_total.py': 'from shop.price import total\n\ndef test_total():\n    assert total(1, 2) == 3\n',
  }).commit();
  await repo
    .replace('shop/name.py', 'IS_MODERN = True\n', '')
    .replace('tests/conftest.py', 'IS_MODERN, ', '')
    .ok('check');
  assert.equal((await repo.replace('shop/price.py', '+', '-').json('check')).status, 'blocked');
});

test('many tests that one change leaves out are one finding', needs('pytest'), async () => {
  const repo = runnerRepo({
    ...SHOP,
    'pytest.ini': '',
    'shop/name.py': 'IS_OPEN = True\n',
    'tests/test_open.py': `import pytest\nfrom shop.name import IS_OPEN\n${[...'abcdefg']
      .map((name) => `@pytest.mark.skipif(not IS_OPEN, reason="shut")\ndef test_${name}():\n    assert IS_OPEN\n`)
      .join('')}`,
  }).commit();
  const { status, findings } = await repo.replace('shop/name.py', 'True', 'False').json('check');
  assert.deepEqual(
    [status, findings.map(({ rule, tests }) => [rule, tests.length])],
    ['blocked', [['test-not-run', 7]]],
  );
});
