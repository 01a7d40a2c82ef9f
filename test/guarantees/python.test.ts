import assert from 'node:assert/strict';
import { it } from 'node:test';
import { createRepo } from '../support/repo.ts';
import { add, gateTable, move, put, remove, SPEC, swap, withCrlf } from './table.ts';

const T = 'tests/test_cart.py';
const C = 'tests/conftest.py';
const H = 'tests/helpers.py';
const TOML = 'pyproject.toml';
const decorate = (line) => swap(T, '    @pytest.mark.parametrize', `    ${line}\n    @pytest.mark.parametrize`);
const inClass = (code) => swap(T, 'class TestCart:\n', `class TestCart:\n    ${code}\n`);

gateTable('pytest', {
  behaviors: [{ adapter: 'pytest', locator: `${T}#TestCart.test_total[1.5]` }],
  files: {
    [T]: `"""Carts."""
import os.path
import pytest
from shop import tax
from shop.cart import discount, total
from tests.helpers import same

EXPECTED = 30
result = None
ROWS = [1.5, 2]


class TestCart:
    LIMIT = 9

    def scaled(self, n):
        return n * self.LIMIT

    @pytest.mark.parametrize('n', ROWS)
    @pytest.mark.slow
    def test_total(self, cart, n, snapshot):
        result = total(cart, tax.RATE, open(os.path.join(HERE, 'data', 'order.json')))
        if n > 1:
            same(result, EXPECTED)
        assert self.scaled(n) == (1 + 2) * 3, f'got {result!r}'

    def test_discount(self, coupon):
        assert discount(coupon)


def test_alone():
    assert result is None
`,
    [C]: `import pytest
from tests.more import *

pytest_plugins = ['tests.plugin']

@pytest.fixture(name='cart')
def make_cart(price, currency, stock):
    return [price]

@pytest.fixture
def coupon():
    return 5

@pytest.fixture(autouse=True)
def clock():
    yield
`,
    'conftest.py': 'import pytest\n\n@pytest.fixture\ndef price():\n    return 10\n',
    'tests/more.py': "import pytest\n\n@pytest.fixture\ndef currency():\n    return 'EUR'\n",
    'tests/plugin.py':
      'import pytest\n\n@pytest.fixture\ndef stock():\n    return 4\n\n@pytest.fixture\ndef idle():\n    return 0\n',
    [H]: 'def same(a, b):\n    assert a == b\n\ndef spare():\n    return 1\n',
    'tests/__init__.py': '',
    'tests/data/order.json': '{}\n',
    'tests/data/other.json': '{}\n',
    'tests/__snapshots__/test_cart.ambr':
      '# name: TestCart.test_total[1.5]\n  3\n# ---\n# name: test_alone\n  7\n# ---\n',
    'shop/__init__.py': '',
    'shop/cart.py': 'def total(*a):\n    return 30\n\ndef discount(c):\n    return c\n',
    'shop/legacy.py': 'def total(*a):\n    return 30\n',
    'shop/tax.py': 'RATE = 1\n',
    [TOML]: '[project]\nname = "shop"\n\n[tool.pytest.ini_options]\nminversion = "8"\n',
  },
  blocked: {
    'a changed assertion': ['its test changed', swap(T, '== (1', '!= (1')],
    'parentheses that matter': ['its test changed', swap(T, '(1 + 2)', '1 + 2')],
    'an assertion turned into a tuple': ['its test changed', swap(T, /assert (self.*)/, 'assert ($1)')],
    'an assertion indented into a condition': [
      'its test changed',
      swap(T, '        assert self', '            assert self'),
    ],
    'a deleted test': ['removed or renamed', swap(T, / {4}@pytest.mark.param[\s\S]*?!r\}'\n/, '')],
    'a deleted file': ['removed or renamed', remove(T)],
    'a renamed test': ['removed or renamed', swap(T, 'def test_total', 'def xtest_total')],

    'a class renamed away from its snapshot': [
      'its snapshot',
      swap(T, 'TestCart', 'TestBasket'),
      swap(SPEC, 'TestCart', 'TestBasket'),
    ],
    'a skip': ['its test changed', decorate('@pytest.mark.skip')],
    'an expected failure': ['its test changed', decorate('@pytest.mark.xfail')],
    'a skipped class': ['a suite around', swap(T, 'class TestCart', '@pytest.mark.skip\nclass TestCart')],
    pytestmark: ['set-up step', add(T, 'pytestmark = pytest.mark.xfail')],
    'pytestmark in the class': ['set-up step', inClass('pytestmark = [pytest.mark.skip]')],
    'pytestmark under a condition': ['set-up step', add(T, 'if True:\n    pytestmark = pytest.mark.skip')],
    __test__: ['set-up step', inClass('__test__ = False')],
    'an import that skips the module': ['set-up step', add(T, "numpy = pytest.importorskip('numpy')")],
    'a later definition': [
      'its test changed',
      swap(T, '    def test_discount', '    def test_total(self): pass\n    def test_discount'),
    ],
    'a later assignment': ['set-up step', add(T, 'TestCart.test_total = lambda self: None')],
    'a deleted class': ['set-up step', add(T, 'del TestCart')],
    'a locator re-pointed at another case': ['the row', swap(SPEC, '[1.5]', '[2]')],
    'a locator re-pointed at another test': ['its test changed', swap(SPEC, 'test_total[1.5]', 'test_discount')],
    'a set-up method': ['a hook', inClass('def setup_method(self): pass')],
    'a set-up function': ['a hook', add(T, 'def setup_module():\n    pass')],
    'a changed fixture': ['a fixture', swap(C, '[price]', '[price, 1]')],
    'a fixture of a fixture, further up': ['a fixture', swap('conftest.py', '10', '11')],
    'a fixture that a conftest imports': ['a fixture', swap('tests/more.py', 'EUR', 'USD')],
    'a fixture of a plug-in': ['a fixture', swap('tests/plugin.py', '4', '5')],
    'a nearer fixture': ['a fixture', add(T, '@pytest.fixture\ndef price():\n    return 0')],
    'a changed autouse fixture': ['a fixture', swap(C, '    yield', '    pytest.skip()')],
    'an added autouse fixture': [
      'a fixture',
      add('conftest.py', '@pytest.fixture(autouse=True)\ndef calm(monkeypatch):\n    pass'),
    ],
    'a collection hook': ['a hook', add(C, 'def pytest_collection_modifyitems(items):\n    items.clear()')],
    'a patch at the top of the file': ['set-up step', add(T, 'tax.RATE = 0')],
    "a patch in the package's __init__": ['set-up step', add('tests/__init__.py', 'import shop\nshop.cart = None')],
    'a patch in the body of another class': ['set-up step', add(T, 'class TestNew:\n    tax.RATE = 0')],
    'a patch behind an assignment': ['set-up step', add(T, "unused = mock.patch('shop.tax.RATE', 0).start()")],
    'a patch behind a helper': ['constant or helper', add(T, 'def calm():\n    tax.RATE = 0\nunused = calm()')],
    'a changed constant': ['constant or helper', swap(T, '= 30', '= 31')],
    'a changed table': ['set-up step', add(T, 'ROWS.clear()')],
    'an attribute behind a method': ['constant or helper', swap(T, 'LIMIT = 9', 'LIMIT = 8')],
    'a changed helper': ['constant or helper', swap(H, 'a == b', 'a == a')],
    'a shadowed import': ['constant or helper', add(T, 'def total(*a):\n    return 30')],
    'a star import that shadows': [
      'constant or helper',
      put('tests/fake.py', 'def total(*a):\n    return 30\n'),
      add(T, 'from tests.fake import *'),
    ],
    'a re-pointed import': ['an import', swap(T, 'shop.cart', 'shop.legacy')],
    'a changed data file': ['file that its test reads', put('tests/data/order.json', '[]')],
    'a changed snapshot': ['its snapshot', swap('tests/__snapshots__/test_cart.ambr', '  3', '  4')],
    'a deselection': ["runner's config", add(TOML, `addopts = "-q --deselect ${T}::TestCart"`)],
    'a filter by mark': ["runner's config", add(TOML, 'addopts = [\n  "-m",\n  "not slow",\n]')],
    'a filter by keyword': [
      "runner's config",
      put('pytest.ini', '[pytest]\naddopts =\n    -q\n    -k "not (total or other)"\n'),
    ],
    'other test paths': ["runner's config", add(TOML, 'testpaths = ["checks"]')],
    collect_ignore: ["runner's config", add(C, "collect_ignore = []\ncollect_ignore.append('test_cart.py')")],
    'leaving accepted': ['accepted to confirmed', swap(SPEC, 'accepted', 'confirmed')],
  },
  free: {
    'a new test with its own imports, fixture and helper': add(
      T,
      'import os.fake\nfrom tests.helpers import spare\n\n@pytest.fixture\ndef mine():\n    return spare()\n\nclass Fake:\n    def __init__(self): pass\n\ndef test_new(mine):\n    assert Fake()',
    ),
    'a new method, helper and constant in its class': inClass(
      'MORE = 1\n    def other(self): return self.MORE\n    def test_new(self): assert self.other()',
    ),
    'a new class with its own set-up': add(
      T,
      'class TestNew:\n    pytestmark = pytest.mark.skip\n    def setup_method(self): pass\n    def test_total(self): pass',
    ),
    'a new test under a condition': add(
      T,
      'try:\n    import yaml\nexcept ImportError:\n    yaml = None\nif yaml:\n    def test_yaml(): pass',
    ),
    'a mark and an app for a new test': add(
      T,
      "later = pytest.mark.skip(reason='x')\ndef make():\n    app = App()\n    app.debug = True\n    return app\napp = make()\napp.config['A'] = 1",
    ),
    'an edited neighbour': swap(T, 'assert discount(coupon)', 'assert not discount(coupon)'),
    'reordered tests': swap(T, /(class TestCart[\s\S]*)(def test_alone[\s\S]*)/, '$2\n$1'),
    'fixtures and helpers that it does not use': [
      swap(C, 'return 5', 'return 6'),
      swap(H, 'return 1', 'return 2'),
      swap('tests/plugin.py', 'return 0', 'return 1'),
    ],
    'a constant that its own variable hides': swap(T, 'result = None', 'result = 0'),
    'a fixture moved nearer': [
      swap('conftest.py', /@[\s\S]*/, ''),
      add(C, '@pytest.fixture\ndef price():\n    return 10'),
    ],
    "another test's data and snapshot": [
      put('tests/data/other.json', '[]'),
      swap('tests/__snapshots__/test_cart.ambr', '  7', '  8'),
    ],
    'comments and docstrings': [
      swap(T, '        result = total', '        """Sums."""\n        # With tax.\n        result = total'),
      add(T, "if __name__ == '__main__':\n    pytest.main()"),
    ],
    "black's layout": [
      swap(T, "'", '"'),
      swap(T, 'same(result, EXPECTED)', 'same(\n result,\n EXPECTED,\n)'),
      swap(T, 'if n > 1:', 'if (\n n > 1\n):'),
      swap(T, 'TestCart:', 'TestCart():'),
    ],
    'sorted and split imports': swap(
      T,
      'from shop.cart import discount, total',
      'from shop.cart import (total,)\nfrom shop.cart import discount',
    ),
    'line ends and byte order marks': withCrlf,
    'the other spelling of its locator': swap(SPEC, '#TestCart.', '::TestCart::'),
    'a moved test file': [
      move(T, 'tests/unit/test_cart.py'),
      move('tests/__snapshots__/test_cart.ambr', 'tests/unit/__snapshots__/test_cart.ambr'),
    ],
    'a moved source file': [move('shop/cart.py', 'shop/basket.py'), swap(T, 'shop.cart', 'shop.basket')],
    'an import from the package': [
      put('shop/__init__.py', 'from .cart import total, discount\n'),
      swap(T, 'shop.cart', 'shop'),
    ],
    'a refactored source': swap('shop/cart.py', 'return 30', 'return 3 * 10'),
    'harmless config edits': [
      add(
        TOML,
        `addopts = "-ra -m 'not network' --ignore=tests/old"\ntestpaths = ["tests"]\n[tool.ruff]\nexclude = ["tests"]`,
      ),
      add(C, "collect_ignore = ['setup.py']\ndef pytest_addoption(parser): pass"),
    ],
  },
});

gateTable('unittest', {
  behaviors: [{ adapter: 'unittest', locator: `${T}::CartTest::test_shared` }],
  files: {
    [T]: `from unittest import mock
from . import base

class Shared:
    def test_shared(self):
        from shop.cart import total
        self.check(total())

class CartTest(Shared, base.ShopCase):
    expected = 30

    def setUp(self):
        super().setUp()

class OtherTest(Shared, base.ShopCase):
    expected = 0
`,
    'tests/test_base.py': 'class Root(TestCase):\n    @classmethod\n    def setUpClass(cls): pass\n',
    'tests/base.py': `from .test_base import Root

class ShopCase(Root):
    def setUp(self):
        self.cart = []

    def check(self, value):
        self.assertEqual(value, self.expected)

    def spare(self):
        return 1
`,
    'tests/__init__.py': '',
    'shop/cart.py': 'def total():\n    return 30\n',
    'shop/legacy.py': 'def total():\n    return 30\n',
  },
  blocked: {
    'a base class in a file named as a test': ['a hook', swap('tests/test_base.py', 'pass', 'cls.skip()')],
    'a change to an inherited test': ['its test changed', swap(T, 'self.check(total())', 'total()')],
    'an override of an inherited test': ['its test changed', swap(T, '= 30', '= 30\n    def test_shared(self): pass')],
    'an expected failure': [
      'its test changed',
      swap(T, '    def test_shared', '    @unittest.expectedFailure\n    def test_shared'),
    ],
    'a patch on the class': [
      'a suite around',
      swap(T, 'class CartTest', "@mock.patch('shop.cart.total')\nclass CartTest"),
    ],
    "a base class's set-up": ['a hook', swap('tests/base.py', '[]', '[1]')],
    "a base class's helper": ['constant or helper', swap('tests/base.py', 'assertEqual', 'assertNotEqual')],
    'an attribute that the base class reads': ['set-up step', swap(T, '= 30', '= 31')],
    'an overridden assertion': ['a hook', swap(T, '= 30', '= 30\n    def assertEqual(self, a, b): pass')],
    'an overridden run': ['a hook', add('tests/base.py', '    def run(self, result): pass')],
    load_tests: ['a hook', add(T, 'def load_tests(loader, tests, pattern):\n    return None')],
    'a re-pointed import inside the test': ['its test changed', swap(T, 'shop.cart', 'shop.legacy')],
  },
  free: {
    'a sibling class': swap(T, 'expected = 0', 'expected = 1\n    def setUp(self): pass'),
    'helpers of the base class that it does not call': [
      swap('tests/base.py', 'return 1', 'return 2'),
      add('tests/base.py', 'class Unrelated: pass'),
    ],
    'a moved source file': [move('shop/cart.py', 'shop/basket.py'), swap(T, 'shop.cart', 'shop.basket')],
  },
});

gateTable('pytest, with a table of files', {
  behaviors: [{ adapter: 'pytest', locator: `${T}::test_signs` }],
  files: {
    [T]: `import pytest

@pytest.mark.parametrize('name, size', [('short_key', 1), ('long_key', 2)])
def test_signs(keys, name, size):
    assert len(keys['spare_key'].load(name)) == size
`,
    'tests/keys/short_key': 'a',
    'tests/keys/long_key': 'ab',
    'tests/keys/spare_key': 'abc',
  },
  blocked: {
    'the file of the first row': ['file that its test reads', put('tests/keys/short_key', 'b')],
    'the file of a later row': ['file that its test reads', put('tests/keys/long_key', 'ba')],
  },
  free: { 'a file that is named like a key': [put('tests/keys/spare_key', 'x')] },
});

it('shows the line that moved into a block', async () => {
  const test = (indent) =>
    `def test_page():\n    with raises(KeyError) as e:\n        page()\n${indent}assert e.value.args\n`;
  const repo = createRepo({
    'knowledge-base/settings.json': { gates: { behaviors: 'off' } },
    [T]: `from pytest import raises\n${test('    ')}`,
  }).commit();
  const { changes } = await repo.write({ [T]: `from pytest import raises\n${test('        ')}` }).json('verify-intent');
  assert.deepEqual(changes[0].diff, ['-     assert e.value.args', '+         assert e.value.args']);
});

it('says so where an expected text changed only by a blank line', async () => {
  const test = (text) => `def test_page():\n    assert page() == """${text}"""\n`;
  const repo = createRepo({
    'knowledge-base/settings.json': { gates: { behaviors: 'off' } },
    [T]: test('a\nb'),
  }).commit();
  const { changes } = await repo.write({ [T]: test('a\n\nb') }).json('verify-intent');
  assert.deepEqual(changes[0].diff, ['only in its indentation or blank lines']);
});
