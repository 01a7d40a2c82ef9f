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
