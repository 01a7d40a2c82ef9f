import { verdictTable } from './verdict-table.ts';

const HELPERS = `from shop import *

@shop.curry
class Outer(object):
    @shop.curry
    class Inner(object):
        size = 1

    class Plain(object):
        size = 2

def test_total():
    assert shop.total(Outer) == 3
`;
const LOOP = `def test_total():
    for cart in shop.carts():
        assert shop.total(cart) == 30
    assert shop.count() == 2
`;
const withHelper = (condition) =>
  `def is_priced(cart):\n    if ${condition}:\n        return False\n    return cart.priced\n\n${LOOP.replace('30\n', '30\n        assert is_priced(cart)\n')}`;

verdictTable('edits that come with a newer Python', {
  adapter: 'pytest',
  locator: 'tests/test_cart.py::test_total',
  file: 'tests/test_cart.py',
  header: 'import shop\n\n',
  files: { 'shop.py': '' },
  same: { 'nested classes that stop extending object': [HELPERS, /\(object\)/g, ''] },
  stronger: {
    'a skipped placeholder that is filled in': [
      "import pytest\n\n@pytest.mark.skip('later')\ndef test_total():\n    pass\n",
      'def test_total():\n    shop.reset()\n    assert shop.total() == 30\n',
    ],
    'an added check whose helper asks about a type': [LOOP, withHelper('not isinstance(cart, shop.Cart)')],
  },
  blocked: {
    'a class that comes to extend another': [HELPERS, 'Plain(object)', 'Plain(shop.Fake)'],
    'a call inside such a question': [LOOP, withHelper('not isinstance(shop.reset(), int)')],
    'an assignment that loses its condition': [
      'def test_total():\n    total = shop.total()\n    if shop.OLD:\n        total = 30\n    assert total == 30\n',
      'if shop.OLD:\n        ',
      '',
    ],
  },
});

const onVersions = (steps) =>
  `def test_total():\n    assert shop.count() == 2\n${steps.map((step) => `    ${step}\n`).join('')}`;
const onOlder = (minor) => onVersions([`if sys.version_info < (3, ${minor}):`, '    assert shop.total() == 30']);

verdictTable('edits that come when a project drops a Python', {
  adapter: 'pytest',
  locator: 'tests/test_cart.py::test_total',
  file: 'tests/test_cart.py',
  header: 'import sys\nimport shop\n\n',
  files: { 'shop.py': '', 'pyproject.toml': '[project]\nname = "shop"\nrequires-python = ">=3.10"\n' },
  same: {
    'a check for a dropped one goes': [onOlder(10), onVersions([])],
    'the arm for the supported ones stays': [
      onVersions([
        'if sys.version_info >= (3, 9):',
        '    due = 30',
        'else:',
        '    due = 31',
        'assert shop.total() == due',
      ]),
      onVersions(['due = 30', 'assert shop.total() == due']),
    ],
    'so does its value': [
      onVersions(['assert shop.total() == (31 if sys.version_info < (3,) else 30)']),
      onVersions(['assert shop.total() == 30']),
    ],
  },
  blocked: {
    'a check for a supported one goes': [onOlder(11), onVersions([])],
    'a check is kept for dropped ones alone': [onVersions(['assert shop.total() == 30']), onOlder(10)],
    'the arm for the dropped ones stays': [
      onVersions(['assert shop.total() == (31 if sys.version_info < (3,) else 30)']),
      onVersions(['assert shop.total() == 31']),
    ],
  },
});
