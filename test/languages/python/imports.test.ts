import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scanPython } from '../../../lib/languages/python/imports/scan.ts';
import { targetsIn } from '../../support/graph.ts';

const SHOP = {
  'pyproject.toml': '',
  'src/shop/__init__.py': '',
  'src/shop/cart.py': '',
  'src/shop/typing.py': '',
  'src/shop/pay/__init__.py': '',
  'src/shop/pay/card.py': '',
  'src/shop/loose/tax.py': '',
};

const fromScript = async (source, files = {}) => (await targetsIn({ ...SHOP, ...files, 'run.py': source }))('run.py');

test('an import is found wherever it stands, and nowhere else', () => {
  const source = `"""
import in_docstring
"""
import a.b as c, d  # import in_comment
from . import (e as f,
    g,)
def load():
    if x: from ...h.i import *; import j
    raise Error from cause
    yield from k
from l \\
    import m`;
  assert.deepEqual(
    scanPython(source).imports.map(([module, , line, names]) => [module, line, ...names].join(' ')),
    ['a.b 4', 'd 4', '. 5 e g', '...h.i 8 *', 'j 8', 'l 11 m'],
  );
});

test('the exports are the public names at the top level', () => {
  const source =
    'A = 1\nb: int = 2\n_c = 3\nasync def d():\n  e = 4\nclass F: pass\ntry: pass\nexcept: pass\nprint(g=1)';
  assert.deepEqual(scanPython(source).exports, ['A', 'F', 'b', 'd']);
});

test('a name after from is a submodule if there is one, through a src layout and namespace packages', async () => {
  assert.deepEqual(
    await fromScript('from shop import cart, VERSION\nfrom shop.loose import tax\nimport shop.pay.card'),
    ['src/shop/cart.py', 'src/shop/__init__.py', 'src/shop/loose/tax.py', 'src/shop/pay/card.py'],
  );
});

test('a missing module of the project is unresolved, and any other is external', async () => {
  assert.deepEqual(await fromScript('import shop.gone\nfrom .nowhere import x\nimport os.path\nimport src'), [
    'unresolved:shop.gone',
    'unresolved:.nowhere',
    'external:os',
    'external:src',
  ]);
});

test('inside a package an absolute import is not a sibling, and the packages above run first', async () => {
  const targets = await targetsIn({
    ...SHOP,
    'src/shop/cart.py': 'import typing\nfrom .pay import card',
    'src/shop/pay/card.py': 'from ..typing import Id',
  });
  assert.deepEqual(targets('src/shop/cart.py'), ['external:typing', 'src/shop/pay/card.py', '~src/shop/__init__.py']);
  assert.deepEqual(targets('src/shop/pay/card.py'), ['src/shop/typing.py', '~src/shop/pay/__init__.py']);
  assert.deepEqual(targets('src/shop/pay/__init__.py'), ['~src/shop/__init__.py']);
});

test('imports under TYPE_CHECKING are gone at run time', async () => {
  const source =
    'if t.TYPE_CHECKING:\n    import shop.cart\n    if new:\n        import shop.pay\nelse:\n    import shop.typing';
  assert.deepEqual(await fromScript(source), [
    'src/shop/cart.py:type',
    'src/shop/pay/__init__.py:type',
    'src/shop/typing.py',
  ]);
});

test('a test depends on each conftest above it, and on what pytest puts on its path', async () => {
  const targets = await targetsIn({
    ...SHOP,
    'pytest.ini': '[pytest]\r\npythonpath =\r\n    tools\r\n    vendor/extra\r\naddopts = -q\r\n',
    'vendor/extra/fakes.py': '',
    'conftest.py': 'pytest_plugins = ["shop.cart", "xdist"]',
    'tests/conftest.py': '',
    'tests/factories.py': '',
    'tests/unit/test_cart.py': 'import factories, fakes',
  });
  assert.deepEqual(targets('tests/unit/test_cart.py'), [
    '~tests/factories.py',
    '~vendor/extra/fakes.py',
    '~tests/conftest.py',
    '~conftest.py',
  ]);
  assert.deepEqual(targets('conftest.py'), ['src/shop/cart.py', 'external:xdist']);
  assert.deepEqual(targets('src/shop/cart.py'), ['~src/shop/__init__.py']);
});

test('another project of the repository is found, with namespace portions in both', async () => {
  const targets = await targetsIn({
    'api/pyproject.toml': '',
    'api/src/acme/api/__init__.py': 'from acme.core import money\nimport acme.published',
    'core/setup.py': '',
    'core/src/acme/core/money.py': '',
  });
  assert.deepEqual(targets('api/src/acme/api/__init__.py'), ['~core/src/acme/core/money.py', 'external:acme']);
});

test('strings that name modules count, and a computed import leads to what it could load', async () => {
  assert.deepEqual(await fromScript('patch("shop.cart.Cart.total"); log("shop.request"); open("shop.py")'), [
    '~src/shop/cart.py',
  ]);
  assert.deepEqual(
    await fromScript('importlib.import_module("shop.typing")\nimport_module(f"shop.pay.c{kind}")\n__import__(name)'),
    ['src/shop/typing.py', 'unresolved:shop.pay.c*', '~src/shop/pay/card.py', 'unresolved:*'],
  );
});

test('an extension module is known by its stub', async () => {
  assert.deepEqual(await fromScript('from shop import _fast', { 'src/shop/_fast.pyi': '' }), [
    'src/shop/_fast.pyi',
    'src/shop/__init__.py',
  ]);
});

test('a file gives the same edges however its lines end', async () => {
  for (const end of ['\r\n', '\r'])
    assert.deepEqual(await fromScript(`\ufeff# note${end}from shop \\${end} import cart${end}`), ['src/shop/cart.py']);
});
