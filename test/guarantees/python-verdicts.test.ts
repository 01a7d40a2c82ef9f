import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { intentGate } from '../../lib/gates/intent.ts';
import { changeBetween } from '../../lib/repo/change.ts';
import { EMPTY_SNAPSHOT } from '../../lib/repo/snapshot.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';
import { SPEC } from './table.ts';

const project = projectAt(createRepo().root);
const T = 'tests/test_cart.py';
const HEADER = `import contextlib, logging, sys, unittest
import pytest
import shop
from unittest import mock
from shop import Cart, total
from tests.helpers import assert_calm, calm, same

`;
const FILES = {
  'knowledge-base/settings.json': '{ "gates": { "behaviors": "off" }, "tests.guard": [] }\n',
  'shop/__init__.py': 'RATE = 1\nclass Cart: pass\ndef total(*a): return 30\ndef tax(): return 3\n',
  'shop/legacy.py': 'def tax(): return 3\n',
  'tests/__init__.py': '',
  Makefile: 'test:\n\tpytest -m "not slow"\n',
  'tests/helpers.py': `import shop
def same(a, b):
    assert a == b
def calm():
    shop.RATE = 0
def assert_calm():
    shop.RATE = 0
`,
  'tests/conftest.py': `import pytest, shop
@pytest.fixture
def cart():
    return shop.Cart()
@pytest.fixture
def empty():
    return []
@pytest.fixture
def free(monkeypatch):
    monkeypatch.setattr(shop, 'RATE', 0)
@pytest.fixture
def app():
    return shop.App()
`,
};

/** A row is a test file in which `«old→new»` marks each edit. A text with no test in it is the body of one. */
async function verdictOf(row) {
  const indented = (text, by) => text.replace(/^/gm, by);
  const sideOf = (side) => {
    const text = row.replace(/«(.*?)→(.*?)»/gs, side);
    if (row.includes('def test_it')) return text;
    return row.includes('self.')
      ? `class TestCart(unittest.TestCase):\n    def test_it(self):\n${indented(text, '        ')}`
      : `def test_it(cart):\n${indented(text, '    ')}`;
  };
  const locator = `${T}::${sideOf('$1').includes('class TestCart') ? 'TestCart::' : ''}test_it`;
  const [base, head] = ['$1', '$2'].map((side) =>
    overlay(EMPTY_SNAPSHOT, {
      ...FILES,
      [SPEC]: specText([{ adapter: 'pytest', locator }]),
      [T]: `${HEADER}${sideOf(side)}\n`,
    }),
  );
  const { changes, free, findings } = await intentGate(project, changeBetween(base, head), { readOnly: true });
  assert.equal(findings.length > 0, changes.length > 0);
  return changes[0] ?? free[0] ?? { verdict: 'untouched' };
}

const FILLS = 'def filled(c, n):\n    c.size = n\n    assert c.size == n\n    return c\n';

const ROWS = {
  same: {
    'a back-port of a name that the test does not use':
      '«→if sys.version_info < (3, 11):\n    contextlib.chdir = contextlib.nullcontext\n\n»def test_it():\n    assert total()',
    "pytest's mark for unittest's skip":
      '@«unittest.skipUnless(shop.RATE, →pytest.mark.skipif(not shop.RATE, reason=»"free")\ndef test_it():\n    assert total()',
    'a class that no longer extends TestCase':
      'class TestCart«(unittest.TestCase)→»:\n    def test_it(self):\n        «self.assertEqual(total(), 30)→assert total() == 30»',
    'a back-port that is taken out':
      'class TestCart(unittest.TestCase):\n«    if not hasattr(unittest.TestCase, "assertIs"):\n        def assertIs(self, a, b):\n            assert a is b\n→»    def test_it(self):\n        self.assertIs(total(), None)',
    'a pattern for a call of match':
      'with pytest.raises(KeyError«) as e→, match="no cart")»:\n    total()«\ne.match("no cart")→»',
    "a pattern for a look at unittest's error":
      'with self.«assertRaises(KeyError) as c→assertRaisesRegex(KeyError, "no cart")»:\n    total()«\nself.assertIn("no cart", str(c.exception))→»',
    "a variable for an error's text":
      '«→want = "no cart"\n»with pytest.raises(KeyError) as e:\n    total()\nassert «"no cart"→want» in str(e.value)',
    'a cast': '«→from typing import cast\n»def test_it():\n    assert total(«→cast(Cart, »shop.last()«→)») == 30',
    'a variable that is cast in place':
      '«→import typing\n»def test_it():\n    for row in shop.rows():\n«→        row = typing.cast(dict, row)\n»        assert total(row)',
    'an import that loses its fallback':
      '«try:\n    →»import tomllib\n«except ImportError:\n    import tomli as tomllib\n→»def test_it():\n    assert total(tomllib.loads(""))',
    'an import that gains another name of its module to fall back on':
      '«from mock import Mock→try:\n    from unittest.mock import Mock\nexcept ImportError:\n    from mock import Mock»\ndef test_it():\n    assert total(Mock())',
    "a back-port for a library's older versions":
      '«→if shop.VERSION < (4, 2):\n    contextlib.chdir = contextlib.nullcontext\n\n»def test_it():\n    assert total()',
    'a key that is sought in the table itself': 'assert "a" in cart.prices«.keys()→»',
    'an error of a class that is raised without a call': 'def fail():\n    raise cart.Empty«()→»\nassert total(fail)',
    'the mock of the standard library':
      '«import mock as m\nfrom mock import ANY→from unittest import mock as m\nfrom unittest.mock import ANY»\ndef test_it():\n    assert total(m.Mock()) == ANY',
    'suppress for a try that does nothing':
      '«try:\n    total()\nexcept (KeyError, OSError):\n    pass→with contextlib.suppress(KeyError, OSError):\n    total()»\nassert total(1)',
    'an empty else': 'def f():\n    if cart.a:\n        raise KeyError()«\n    else:\n        pass→»\nassert total(f)',
    'an else after a return':
      'def f():\n    if cart.a:\n        return 1\n    «elif→if» cart.b:\n        return 2\n«    else:\n    →»    return 3\nassert total(f)',
    'a return at the end': 'def f():\n    if cart.a:\n        return 1«→\n    return None»\nassert total(f)',
    'a variable that is only returned': 'def f():\n    «x = total(1)\n    return x→return total(1)»\nassert total(f)',
    'a comprehension for a loop that appends':
      '«a = []\nfor i in cart:\n    if i:\n        a.append(total(i))→a = [total(i) for i in cart if i]»\nassert a == [1]',
    'one if for two':
      'def f():\n    «if cart.a:\n        if cart.b:\n            return 1→if cart.a and cart.b:\n        return 1»\nassert total(f)',
    'a result that is thrown away by name': 'with pytest.raises(KeyError):\n    «→_ = »cart.a',
    'a list of what is sorted': 'assert «list(sorted(cart))→sorted(cart)» == [1]',
    'types for a function that has a decorator':
      'class Stub:\n    def __init__(self):\n        self.calls = 0\n@shop.cached\ndef f(a«→: Stub», b«→: int» = 1):\n    return a\ndef test_it():\n    assert f(1)',
    'defaults that were spelled out': "assert total(range(«0, →»3), cart.name.encode(«'utf-8'→»))",
    'copies that nothing needs':
      'assert «sorted(list(total()))→sorted(total())» == sum(«[n for n in cart]→n for n in cart»)',
    'bytes for an encoded text': "assert total(«'a'.encode()→b'a'»)",
    'a member by its name': "assert «getattr(cart, 'due')→cart.due»",
    'an error that nothing reads': 'with pytest.raises(ValueError)« as error→»:\n    total()',
    'a whole pattern for the text of the error':
      'with pytest.raises(KeyError«) as e→, match=r"^no cart\\.$")»:\n    total()«\nassert str(e.value) == "no cart."→»',
    'a collection of typing by its own name':
      '«from typing import Dict, Iterator→from collections.abc import Iterator»\ndef test_it():\n    assert total(Iterator, «Dict→dict»[str, int])',
    'a mark that nothing acts on': '«→@pytest.mark.smoke\n»def test_it():\n    assert total()',
    'an expression moved into a helper':
      '«→def priced(n):\n    return total(n)\n»def test_it():\n    assert «total→priced»(1) == 30',
    'a message from a result': 'r = total(cart)\nassert r.ok«→, r.get_data(as_text=True)»',
    'raise for a division by zero': 'def fail():\n    «1 // 0→raise ZeroDivisionError()»\nassert total(fail)',
    'is for the equality of types': 'assert type(total()) «==→is» int',
    'a zip that is not strict': 'assert total(zip(cart, cart«→, strict=False»))',
    'a pattern for a look at the error':
      'with pytest.raises(KeyError«) as e→, match="no cart")»:\n    total()«\nassert "no cart" in str(e.value)→»',
    annotations: 'def test_it(cart«→: Cart»)«→ -> None»:\n    n«→: int» = total(cart)\n    assert n == 30',
    'a message': 'assert total(cart) == 30«→, f"got {cart!r}"»',
    'a local name': '«n→amount» = total(cart)\nassert «n→amount» == 30',
    'one name split in two': 'r = total(1)\nassert r == 1\n«r→s» = total(2)\nassert «r→s» == 2',
    'a print': 'n = total(cart)\n«→print("n", repr(n))\n»assert n == 30',
    'logging taken out': '«logging.debug("start")\n→»assert total(cart) == 30',
    'a base of object': 'class TestCart«(object)→»:\n    def test_it(self):\n        assert total()',
    'a short super':
      'class Big(Cart):\n    def size(self):\n        return super(«Big, self→»).size()\ndef test_it():\n    assert Big().size() == 1',
    'literals for calls': 'assert total(«dict(a=1), set([1]), list()→{"a": 1}, {1}, []») == 30',
    'an f-string for format': 'assert total(«"a{}b{!r}".format(cart, 1)→f"a{cart}b{1!r}"») == 30',
    'an f-string for a percent sign': 'assert total(«"%s%%%r" % (cart, 1)→f"{cart}%{1!r}"») == 30',
    'not in': 'assert «not 1 in→1 not in» cart',
    OSError: 'with pytest.raises(«IOError→OSError»):\n    total()',
    'assert for assertEqual': '«self.assertEqual(total(), 30, "wrong")→assert total() == 30»',
    'an old name of an assertion': 'self.«assertEquals→assertEqual»(total(), 30)',
    assertIsNone: 'self.«assertTrue(total() is None)→assertIsNone(total())»',
    'raises for assertRaises': '«self.assertRaises(KeyError, total, 1)→with pytest.raises(KeyError):\n    total(1)»',
    'the sides of an equality': 'assert «30 == total()→total() == 30»',
    'a split conjunction': 'assert total(1)« and→\nassert» total(2)',
    'a bare fixture decorator':
      '@pytest.fixture«()→»\ndef one():\n    return 1\ndef test_it(one):\n    assert total(one)',
    'one with for two': 'with cart.open() as a«:\n    with cart.lock():\n    →, cart.lock():\n»    assert a',
    'the order of fixtures': 'def test_it(«cart, empty→empty, cart»):\n    assert total(cart, empty)',
    'ids of rows':
      '@pytest.mark.parametrize("n", [«1→pytest.param(1, id="one")», 2]«→, ids=str»)\ndef test_it(n):\n    assert total(n)',
    'columns as a tuple':
      '@pytest.mark.parametrize(«"a, b"→("a", "b")», [(1, 2)])\ndef test_it(a, b):\n    assert total(a) == b',
    'rows moved to a constant':
      '«→ROWS = [1, 2]\n»@pytest.mark.parametrize("n", «[1, 2]→ROWS»)\ndef test_it(n):\n    assert total(n)',
    'the order of keywords': 'assert total(«a=1, b=2→b=2, a=1») == 30',
    'the reason of a skip': '@pytest.mark.skipif(shop.RATE, reason="«a→b»")\ndef test_it():\n    assert total()',
    'raises imported by name':
      '«→from pytest import raises\n»def test_it():\n    with «pytest.→»raises(KeyError):\n        total()',
    'a redundant import': '«from shop import total\n→»assert total() == 30',
    'an import moved to the top':
      '«→from shop import tax\n»def test_it():\n«    from shop import tax\n→»    assert tax() == 3',
    'an import moved into the test':
      '«from shop import tax\n→»def test_it():\n«→    from shop import tax\n»    assert tax() == 3',
    'a name in place of a member': '«→from shop import tax\n»def test_it():\n    assert «shop.→»tax() == 3',
    'a member in place of a name': '«from shop import tax\n→»def test_it():\n    assert «→shop.»tax() == 3',
    'usefixtures for a parameter':
      '«→@pytest.mark.usefixtures("free")\n»def test_it(«free→»):\n    assert total() == 0',
  },
  stronger: {
    'a type that is ruled out with its heirs': 'assert «type(total()) is not list→not isinstance(total(), list)»',
    'a second look at an error':
      'with pytest.raises(KeyError) as e:\n    total()\nassert "no cart" in str(e.value)«→\nassert e.value.code == 2»',
    'a look before the one at the text of an error':
      'with pytest.raises(KeyError) as e:\n    total()\n«→assert "a" in str(e.value)\n»assert "no cart" in str(e.value)',
    'a mark that makes warnings fail': '«→@pytest.mark.filterwarnings("error")\n»def test_it():\n    assert total()',
    'a text where any value would do': 'assert «→b"paid" in »cart.note',
    'an item where it only had to be set': 'assert «cart.items is not None→total() in cart.items»',
    'a check of a list before a loop over it':
      'r = cart.items\n«→assert total(sorted(r))\n»for each in r:\n    assert total(each)',
    'a check of a warning around a name that is set again':
      'r = total(1)\nassert r\n«→with pytest.warns(UserWarning):\n    »r = total(2)\nassert r',
    'an early return that is taken out': '«if sys.version_info < (3, 0):\n    return\n→»assert total()',
    'a check of what helpers make and fill': `${FILLS}def made(n):\n    c = Cart()\n    filled(c, n)\n    return c\ndef test_it():\n«→    assert total(made(2)) == 2\n»    assert total(made(1)) == 1`,
    'a check of a warning around a step in a handler':
      'try:\n    0 / 0\nexcept ZeroDivisionError:\n    «→with pytest.warns(DeprecationWarning):\n        »got = total()\nassert got == 3',
    'a check of a warning around an old step':
      '«→with pytest.warns(DeprecationWarning):\n    »got = total()\nassert got == 3',
    'a link added to a chain of comparisons': 'assert «→cart.sum == »cart.due == 30',
    'a look at the first of two errors':
      'with pytest.raises(KeyError) as e:\n    total(1)\n«→assert e.value.args == (1,)\n»with pytest.raises(KeyError) as e:\n    total(2)\nassert e.value.args == (2,)',
    'one more item under all': 'assert all(f.__doc__ for f in [total«→, Cart»])',
    'a class that is no longer skipped':
      '«@pytest.mark.skipif(shop.RATE > 1, reason="old")\n→»class TestCart:\n    def test_it(self):\n        assert total() == 30',
    'a skip taken off with what only it used':
      '«try:\n    import extra\nexcept ImportError:\n    extra = None\n@pytest.mark.skipif(extra is None, reason="")\n→»def test_it():\n    assert total()',
    'a check under try and finally':
      'try:\n    assert total(cart)«→\n    assert cart.size»\nfinally:\n    cart.close()',
    'a skip taken off': '«@pytest.mark.skipif(shop.RATE, reason="later")\n→»def test_it():\n    assert total()',
    'a skip taken off the file': '«pytestmark = pytest.mark.skip\n→»def test_it():\n    assert total()',
    'a block in front that opens as the old one does':
      '«→c = Cart()\nc.fill(2)\nassert total(c) == 2\n»c = Cart()\nc.fill(1)\nassert total(c) == 1',
    'a look at an error taken out of the block, where it never ran':
      'with pytest.raises(KeyError) as e:\n    total()\n«    →»assert e.value.args',
    'a name for what with gives': 'with cart.open()«→ as f»:\n    assert total()«→\n    assert f.name»',
    'a step whose result is now checked': '«→assert »cart.is_valid()\nassert total(cart) == 30',
    'a step whose result is now compared': '«cart.fill(1)→assert cart.fill(1) == 1»\nassert total(cart) == 30',
    'a check at the end': 'assert total(cart) == 30«→\nassert cart.size == 1»',
    'a check in front': '«→assert cart.size == 1\n»assert total(cart) == 30',
    'a result in front, under the same name': '«→r = total(0)\nassert r == 0\n»r = total(cart)\nassert r == 30',
    "a check by the project's helper": '«→same(total(0), 0)\n»assert total(cart) == 30',
    'a check of a mock': 'm = mock.Mock()\ntotal(m)\n«→m.assert_called_once_with(1)\n»assert m.called',
    'a row': '@pytest.mark.parametrize("n", [1, «→5, »2])\ndef test_it(n):\n    assert total(n)',
    'a row in a constant':
      'ROWS = [1, 2«→, 3»]\n@pytest.mark.parametrize("n", ROWS)\ndef test_it(n):\n    assert total(n)',
    'a row in a loop': 'for n in (1, 2«→, 3»):\n    assert total(n)',
    'a row of a fixture':
      '@pytest.fixture(params=[1«→, 2»])\ndef n(request):\n    return request.param\ndef test_it(n):\n    assert total(n)',
    'a fixture for a new check':
      'def test_it(cart«→, empty»):\n    assert total(cart)«→\n    assert total(empty) == 0»',
    'a patch after the old checks':
      'def test_it(«→monkeypatch»):\n    assert total()«→\n    monkeypatch.setattr(shop, "RATE", 2)\n    assert total() == 60»',
    'a pattern for an error': 'with pytest.raises(KeyError«→, match="cart"»):\n    total()',
    'a look at an error': 'with pytest.raises(KeyError)«→ as e»:\n    total()«→\nassert "cart" in str(e.value)»',
    'a narrower error': 'with pytest.raises(«(KeyError, OSError)→KeyError»):\n    total()',
    'equality for truth': 'assert total(cart)«→ == 30»',
    'equality for not None': 'assert total(cart) «is not None→== 0»',
    'a narrower bound': 'assert total(cart) «> 0→>= 10»',
    'a narrower tolerance': 'assert total() == pytest.approx(30, rel=«0.1→0.01»)',
    'the whole text for a part': 'assert «"a" in total()→total() == "cart"»',
    'the arguments of a mock': 'cart.«assert_called()→assert_called_once_with(1)»',
    'a check in a helper': 'def verify(n):\n    assert n«→\n    assert n < 99»\ndef test_it():\n    verify(total())',
  },
  weaker: {
    'a shadowed subject': '«→total = lambda: 30\n»assert total() == 30',
    'an item in a list that is expected too':
      'ROWS = [1«→, 2»]\n@pytest.mark.parametrize("n", ROWS)\ndef test_it(n):\n    assert total(n) in ROWS',
    'a write into a subject whose settings the test fills':
      'app = shop.App()\napp.config["A"] = 1\n«→app.code = 200\n»assert app.config["B"] is None',
    'the second call in a test that counts':
      'n = 0\ndef made():\n    nonlocal n\n    n += 1\n    return n\nassert total(made) == 1\n«assert total(made) == 1\n→»assert cart',
    'a shorter pattern': 'with pytest.raises(KeyError, match="no« cart→»"):\n    total()',
    'the second of two equal patterns':
      'with pytest.raises(KeyError, match="no"):\n    total(1)\nwith pytest.raises(KeyError«, match="no"→»):\n    total(2)',
    'a second patch beside a rewritten one':
      'def test_it(monkeypatch):\n    monkeypatch.setattr(shop, "RATE", «1→2»)\n«→    monkeypatch.setattr(shop, "tax", int)\n»    assert total()',
    'the loss of a mark that makes warnings fail':
      '«@pytest.mark.filterwarnings("error")\n→»def test_it():\n    assert total()',
    'a text that loses its accent': 'assert total("caf«é→e»") == 30',
    'bytes that lose their NUL': 'assert total(b"a«\\0→0»b") == 30',
    'a comprehension whose variable is a field of the result':
      'r = total(1)\n«→assert [1 for r.sum in [3]]\n»assert r.sum == 3',
    'both of two equal rows': '@pytest.mark.parametrize("n", [«1, 1, →»2])\ndef test_it(n):\n    assert total(n)',
    'any value for a named one': 'assert total() «== total→is not None»',
    'wider bounds around a call': 'assert «29→1» < total(cart) < «31→99»',
    'a link taken from a chain of comparisons': 'assert 0 < cart.due« < 50→»',
    'one item less under all': 'assert all(f.__doc__ for f in [total«, Cart→»])',
    'a mark that is added as it runs':
      'def test_it(request):\n«→    assert not request.node.add_marker("xfail")\n»    assert total()',
    'a write in front of a check under finally':
      'try:\n    total(cart)«→\n    cart.size = 0»\nfinally:\n    assert cart.size == 0',
    'a message that skips': 'assert total() == 30«→, pytest.skip()»',
    'a deleted check': 'assert total(1)«\nassert total(2)→»',
    'half of a conjunction': 'assert total(1)« and total(2)→»',
    'truth for equality': 'assert total(cart)« == 30→»',
    'an alternative': 'assert total(cart)«→ or True»',
    'a wider bound': 'assert total(cart) «>→>=» 0',
    'more choices': 'assert total() in [1«→, 2»]',
    approx: 'assert total() == «30→pytest.approx(30, abs=5)»',
    'fewer places': 'self.assertAlmostEqual(total(), 30«→, places=1»)',
    'a lost pattern': 'with pytest.raises(KeyError«, match="cart"→»):\n    total()',
    'any error': 'with pytest.raises(«KeyError→Exception»):\n    total()',
    'any call of a mock': 'cart.«assert_called_once_with(1)→assert_called()»',
    'a deleted row': '@pytest.mark.parametrize("n", [1«, 2→»])\ndef test_it(n):\n    assert total(n)',
    'a skipped row':
      '@pytest.mark.parametrize("n", [1, «2→pytest.param(2, marks=pytest.mark.xfail)»])\ndef test_it(n):\n    assert total(n)',
    'an early return': '«→if shop.RATE:\n    return\n»assert total()',
    'an early continue': 'for n in (1, 2):\n«→    if n == 2:\n        continue\n»    assert total(n)',
    'a skip': '«→pytest.skip("later")\n»assert total()',
    'an import that skips': '«→np = pytest.importorskip("numpy")\nassert np\n»assert total()',
    skipTest: '«→self.skipTest("later")\n»self.assertTrue(total())',
    'a raised skip': 'assert total()«→\nraise unittest.SkipTest()»',
    'a retry': '«→@pytest.mark.flaky(reruns=3)\n»def test_it():\n    assert total()',
    'a condition': '«→if shop.RATE:\n    »assert total()',
    'a try': '«→try:\n    »assert total()«→\nexcept AssertionError:\n    pass»',
    suppress: '«→with contextlib.suppress(AssertionError):\n    »assert total()',
    'an overwritten result': 'n = total()\n«→n = 30\n»assert n == 30',
    'a result overwritten by a loop': 'n = total()\n«→for n in [30]:\n    assert n\n»assert n == 30',
    'a result overwritten in a check': 'n = total()\n«→assert (n := 30)\n»assert n == 30',
    'a result overwritten by a pattern': 'n = total()\n«→match 30:\n    case n:\n        pass\n»assert n == 30',
    'a write into the subject': '«→cart.size = 1\n»assert cart.size == 1',
    'a write through another name': '«→other = cart\nother.size = 1\n»assert cart.size == 1',
    monkeypatch: 'def test_it(«→monkeypatch»):\n«→    monkeypatch.setattr(shop, "RATE", 0)\n»    assert total()',
    'a started patch': '«→mock.patch("shop.RATE", 0).start()\n»assert total()',
    'setattr in a check': '«→assert setattr(shop, "RATE", 0) is None\n»assert total()',
    'a write through a name that is set again':
      '«→other = {}\nother = cart\nother.size = 1\nassert other\n»assert cart.size == 1',
    'a helper that fills the subject': `${FILLS}def test_it(cart):\n«→    assert filled(cart, 1)\n»    assert total(cart)`,
    'a helper that fills something new and then the subject': `${FILLS}def test_it(cart):\n«→    assert filled(Cart(), 1) and filled(cart, 1)\n»    assert total(cart)`,
    'a helper that fills its default':
      'def filled(c=shop.CART):\n    c.size = 1\n    return c\ndef test_it():\n«→    assert filled()\n»    assert total()',
    'a helper that fills what stands in for its argument':
      'def filled(c=None):\n    c = c or shop.CART\n    c.size = 1\n    return c\ndef test_it():\n«→    assert filled()\n»    assert total()',
    'a helper that patches': '«→assert calm() is None\n»assert total()',
    'a helper that is named as a check': '«→assert_calm()\n»assert total()',
    'a fixture that patches': 'def test_it(«→free»):\n    assert total()«→\n    assert free is None»',
    'a global from a nested function':
      'def test_it():\n    RATE = 1\n«→    def f():\n        global RATE\n        RATE = 0\n    assert f() is None\n»    assert total(RATE)',
  },
  unknown: {
    'a back-port that runs code':
      '«→if sys.version_info < (3, 11):\n    contextlib.chdir = shop.stand_in()\n\n»def test_it():\n    assert total()',
    'a further key that a hook gives a fixture':
      '@pytest.fixture(autouse=True)\ndef names(doctest_namespace):\n«→    doctest_namespace["Total"] = total\n»    doctest_namespace["shop"] = shop\n\ndef test_it():\n    assert total()',
    'a mark that skips on the opposite condition':
      '@«unittest.skipUnless(shop.RATE, →pytest.mark.skipif(shop.RATE, reason=»"free")\ndef test_it():\n    assert total()',
    'a class with setUp that no longer extends TestCase':
      'class TestCart«(unittest.TestCase)→»:\n    def setUp(self):\n        shop.strict()\n    def test_it(self):\n        assert total() == 30',
    'a check that only some platforms defined':
      'class TestCart(unittest.TestCase):\n«    if shop.RATE:\n        def assertIs(self, a, b):\n            assert a is b\n→»    def test_it(self):\n        self.assertIs(total(), None)',
    'other values in a table that skips a row':
      '@pytest.mark.parametrize("n", [«1→3», pytest.param(«2→4», marks=pytest.mark.skip)])\ndef test_it(n):\n    assert total(n)',
    'the text of an error for that of its wrapper':
      'with pytest.raises(KeyError) as e:\n    total()\nassert "no cart" in str(e«→.value»)',
    'a patch by another library':
      'def test_it(«mocker→»):\n    «mocker.patch("shop.RATE", 2)\n    →with mock.patch("shop.RATE", 2):\n        »assert total()',
    'a variable that is taken out of the environment':
      'def test_it(«→monkeypatch»):\n«→    monkeypatch.delenv("NO_COLOR", raising=False)\n»    assert total()',
    'a variable that is put into it':
      '«→import os\n»def test_it():\n«→    os.environ["TZ"] = "UTC"\n»    assert total()',
    'a rewritten try that calls a helper with exec':
      'def run(s):\n    exec(s)\ntry:\n    run("1 +")\nexcept SyntaxError«→ as e»:\n«    e = sys.exc_info()[1]\n→»    assert total(e)\nassert total()',
    'a value that comes to be set in two arms':
      '«due = 1→if shop.RATE:\n    due = 2\nelse:\n    due = 1»\nassert total() == due',
    'a fixture that stops the clock': 'def test_it(«→freezer»):\n    assert total()«→\n    assert freezer»',
    'a further arm that sets what is expected':
      'if shop.RATE:\n    due = 1\n«→elif shop.tax():\n    due = 2\n»else:\n    due = 3\nassert total() == due',
    'a mark that lets warnings pass': '«→@pytest.mark.filterwarnings("ignore")\n»def test_it():\n    assert total()',
    'an import that gains other code to fall back on':
      '«from shop import tax→try:\n    from shop import tax\nexcept ImportError:\n    from tests.helpers import same as tax»\ndef test_it():\n    assert tax(1)',
    'a step that is checked with another input': '«cart.fill(1)→assert cart.fill(2)»\nassert total(cart) == 30',
    'an import that is left with its fallback':
      '«try:\n    import tomllib\nexcept ImportError:\n    →»import tomli as tomllib\ndef test_it():\n    assert total(tomllib.loads(""))',
    'the empty text where there had to be some': 'assert «→"" in »cart.note',
    'a method of list that is given the result': 'r = total(1)\n«→assert not list.__init__(r, [3])\n»assert r == [3]',
    'a field that a helper class starts with':
      'class Stub:\n    def __init__(self):\n        self.a = 1\n«→        self.b = None\n»    def go(self):\n        self.b = 2\ndef test_it():\n    assert total(Stub())',
    'a call of the spy that an old check asks about':
      'f = mock.Mock()\ntotal(f)\n«→assert f(1)\n»f.assert_called_with(1)',
    'a check that uses up an iterator': 'r = total(1)\n«→assert list(r)\n»for each in r:\n    assert each',
    'a check that takes the captured output first':
      'def test_it(capsys):\n    total(1)\n«→    assert capsys.readouterr().out\n»    assert capsys.readouterr().err == ""',
    'a write by way of an object that was made from a module':
      '«→b = Cart(a=shop)\nb.a.RATE = 3\nassert b\n»assert total() == 3',
    'a check that joins others in a try that may skip':
      'try:\n«→    assert total(2)\n»    assert total(1)\nexcept FileNotFoundError:\n    pytest.skip("no data")',
    'the second of two equal rows': '@pytest.mark.parametrize("n", [1, 2«, 1→»])\ndef test_it(n):\n    assert total(n)',
    'suppress for more errors than a try took':
      '«try:\n    total()\nexcept KeyError:\n    pass→with contextlib.suppress(Exception):\n    total()»\nassert total(1)',
    'suppress for a try whose except checks':
      '«try:\n    total()\nexcept KeyError:\n    assert cart→with contextlib.suppress(KeyError):\n    total()»\nassert total(1)',
    'an else that goes after an arm that does not leave':
      'def f():\n    if cart.a:\n        total(1)\n«    else:\n    →»    total(2)\nassert total(f)',
    'a comprehension for a loop whose variable is read later':
      '«a = []\nfor i in cart:\n    a.append(total(i))→a = [total(i) for i in cart]»\nassert a == [i]',
    'a comprehension that gains a filter':
      '«a = []\nfor i in cart:\n    a.append(total(i))→a = [total(i) for i in cart if i]»\nassert a == [1]',
    'another type under a decorator':
      '@shop.cached\ndef f(a: «int→str»):\n    return a\ndef test_it():\n    assert f(1)',
    'a type that is lost under a decorator':
      '@shop.cached\ndef f(a«: int→»):\n    return a\ndef test_it():\n    assert f(1)',
    'a type that makes a call': '@shop.cached\ndef f(a«→: calm()»):\n    return a\ndef test_it():\n    assert f(1)',
    'a raise that is added to a function with no check':
      'def f():\n    «→raise KeyError()\n    »total()\nassert total(f)',
    'an early return that is taken out of a callback':
      'def f():\n«    if cart.a:\n        return\n→»    total()\nassert total(f)',
    'a generator that may stop before its later calls': 'assert any(«[calm(n) for n in cart]→calm(n) for n in cart»)',
    'a loop that becomes yield from':
      'def items():\n    «for n in cart:\n        yield n→yield from cart»\nassert total(items)',
    'another error caught before the look at the first':
      'with pytest.raises(KeyError) as e:\n    total(1)\n«→with pytest.raises(KeyError) as e:\n    cart["a"]\n»assert e.value.args',
    'one more item under any': 'assert any(f.__doc__ for f in [total«→, Cart»])',
    'one more item under not all': 'assert not all(f.__doc__ for f in [total«→, Cart»])',
    'a write under raises that was rewritten':
      'with pytest.raises(«KeyError→OSError») as e:\n    cart.x = 2\n«→assert e.value\n»with pytest.raises(KeyError) as e:\n    del cart.x\nassert cart.x == 1',
    'a mark that a plug-in may act on': '«→@pytest.mark.vcr\n»def test_it():\n    assert total()',
    'a mark that a script names': '«→@pytest.mark.slow\n»def test_it():\n    assert total()',
    'a check that changes an old variable': '«→assert cart.refill() is None\n»assert total(cart) == 30',
    'the other end of a slice': 'assert total(cart)[«1:→:1»] == []',
    'another format': 'assert total() == f"{cart:«.2f→.1f»}"',
    'a print that uses up an iterator':
      'rows = total()\n«→print([row for row in rows])\n»for row in rows:\n    assert row',
    'a message that is always worked out': 'self.assertTrue(total()«→, shop.relax()»)',
    'a message from a module': 'assert total()«→, shop.excuse()»',
    'an annotation that runs': 'def test_it()«→ -> calm()»:\n    assert total()',
    'ids that run': '@pytest.mark.parametrize("n", [1]«→, ids=calm»)\ndef test_it(n):\n    assert total(n)',
    'a look at an error that raises it by itself':
      'with pytest.raises(AssertionError) as e:\n    total()«→\n    assert e.value»',
    'a pattern that finds more than the text did':
      'with pytest.raises(KeyError«) as e→, match="a|b")»:\n    total()«\nassert "a|b" in str(e.value)→»',
    'another fixture': 'def test_it(«db→other_db»):\n    assert total(«db→other_db»)',
    'another value': 'assert total() == «30→31»',
    'equality with a falsy value for truth': 'assert total()«→ == 0»',
    'a message from a helper': 'assert total() == 30«→, calm()»',
    'a print that acts': '«→print(cart.fill())\n»assert total(cart)',
    'a print that the test reads':
      'def test_it(capsys):\n    total()\n«→    print("30")\n»    assert "30" in capsys.readouterr().out',
    'a step that raises by itself': 'with pytest.raises(KeyError):\n«→    x = {}["a"]\n»    total()',
    'a look at another error':
      'with pytest.raises(KeyError)« as e→»:\n    total(1)\n«→with pytest.raises(KeyError) as e:\n    total(2)\n»assert e.value.args',
    'a failure in front of a caught one':
      'try:\n«→    assert {}["a"]\n»    total()\n    assert False\nexcept KeyError:\n    pass',
    'a fixture that is gone': 'def test_it(«free→»):\n    assert total()',
    'a fixture that is asked for and not used': 'def test_it(«→django_db»):\n    assert total()',
    'a call on a new fixture': 'def test_it(cart«→, app»):\n«→    app.relax()\n»    assert total(cart)',
    'a change in place': '«→cart.items.append(1)\n»assert total(cart)',
    'a change in place through another name': '«→items = cart.items\nitems += [1]\n»assert total(cart)',
    'a shadowed built-in': '«→from shop.legacy import len\n»assert len(cart) == 3',
    'a re-pointed import in the test': 'from shop«→.legacy» import tax\nassert tax() == 3',
    'an import moved and re-pointed':
      '«→from shop.legacy import tax\n»def test_it():\n«    from shop import tax\n→»    assert tax() == 3',
    'a member that is patched in place of a name':
      '«from shop import tax\n→»def test_it(monkeypatch):\n    monkeypatch.setattr("shop.tax", int)\n    assert «→shop.»tax() == 0',
    'a raises of its own':
      '«→raises = contextlib.suppress\n»def test_it():\n    with «pytest.→»raises(KeyError):\n        total()',
    'an assertEqual of its own':
      'class TestCart:\n«→    def assertEqual(self, a, b): pass\n»    def test_it(self):\n        «assert total() == 30→self.assertEqual(total(), 30)»',
    'a test that nobody awaits': '«→async »def test_it():\n    assert total()',
    'a test that is a generator': 'assert total()«→\nyield»',
    'a patch around the checks': '«→with mock.patch("shop.RATE", 0):\n    »assert total()',
    'a hook under another name': 'def «setup→teardown»_function():\n    total()\ndef test_it():\n    assert total()',
    'an item in a loop that can end early': 'for n in [«→0, »1]:\n    if not n:\n        break\n    assert total(n)',
    'a lone value after a percent sign': 'assert total(«"%s" % cart→f"{cart}"»)',
    'defaults that trade names':
      'def verify(n, «a=1, b=2→b=1, a=2»):\n    assert n > «a→b»\ndef test_it():\n    verify(total(), a=29)',
  },
};

for (const [verdict, rows] of Object.entries(ROWS))
  describe(`an edit to a Python test is ${verdict}`, () => {
    for (const [name, row] of Object.entries(rows))
      it(`for ${name}`, async () => {
        const found = await verdictOf(row);
        assert.equal(found.verdict, verdict, `${found.verdict}: ${found.evidence}`);
      });
  });

it('the body of a class that only a type checker sees is free, unless the file sets that flag itself', async () => {
  const row = (flag) =>
    `${flag}\nif TYPE_CHECKING:\n    class Shape:\n        rate = «1→0»\nelse:\n    class Shape: ...\ndef test_it():\n    assert total(Shape) == 30`;
  assert.match((await verdictOf(row('from typing import TYPE_CHECKING'))).verdict, /^(untouched|same)$/);
  assert.match((await verdictOf(row('TYPE_CHECKING = True'))).verdict, /^(unknown|weaker)$/);
});
