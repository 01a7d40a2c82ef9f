import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { readChange } from '../../lib/guarantees/read-change.ts';
import { changeBetween } from '../../lib/repo/change.ts';
import { EMPTY_SNAPSHOT } from '../../lib/repo/snapshot.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { createRepo } from '../support/repo.ts';

// biome-ignore-start lint/suspicious/noTemplateCurlyInString: the rows are code

const project = projectAt(createRepo().root);

/** The files of a project around some test code, which may be only the body of a test. */
const PROJECTS = {
  JavaScript: (code) => ({
    'package.json': '{ "devDependencies": { "vitest": "4" } }',
    'src/cart.ts': 'export const total = () => 3, cart = {};\n',
    'test/cart.test.ts': `import { cart, total } from '../src/cart.ts';\n${/\bit\b.*\(['`]/.test(code) ? code : `it('adds', async () => {\n${code}\n});`}\n`,
  }),
  Python: (code) => ({
    'pytest.ini': '',
    'shop.py': 'def total(): pass\n',
    'tests/test_cart.py': `import unittest, pytest, shop\nfrom shop import total\n${code.includes('def test_') ? code : `def test_it():\n${code.replace(/^/gm, '    ')}`}\n`,
  }),
  Go: (code) => ({
    'go.mod': 'module a\ngo 1.22\n',
    'a.go': 'package a\nfunc Total() int { return 1 }\n',
    'a_test.go': `package a\nimport (\n"testing"\n"github.com/stretchr/testify/assert"\n)\n${code.includes('func Test') ? code : `func TestIt(t *testing.T) {\n${code}\n}`}\n`,
  }),
};

async function verdictOf(...sides) {
  const [base, head] = sides.map((files) => overlay(EMPTY_SNAPSHOT, files));
  const { changes, free } = await readChange(project, changeBetween(base, head));
  return [...changes, ...free].map(({ verdict, evidence }) => `${verdict}: ${evidence}`).join('\n');
}

/** `«old→new»` marks each edit of a row. */
function table(name, expected, languages) {
  for (const [language, rows] of Object.entries(languages))
    describe(`${language}, written out: ${name}`, () => {
      for (const [row, code] of Object.entries(rows))
        it(row, async () => {
          const sides = ['$1', '$2'].map((side) => PROJECTS[language](code.replace(/«(.*?)→(.*?)»/gs, side)));
          assert.match(await verdictOf(...sides), expected);
        });
    });
}

table('the same steps', /^equivalent:/, {
  JavaScript: {
    'a helper has a flag that chooses the old check':
      "«→function ok(n, want, throws) { if (throws === true) { expect(() => total(n)).toThrow(); } else if (!throws) { expect(total(n)).toBe(want); } }\n»it('adds', () => { «expect(total(1)).toBe(3);→ok(1, 3, false);» });",
    'checks move into a helper':
      "«→function expectTotal(n, want) { expect(total(n)).toBe(want); }\n»it('adds', () => { «expect(total(1)).toBe(30); expect(total(2)).toBe(60);→expectTotal(1, 30); expectTotal(2, 60);» });",
    'a step moves with its check':
      "«→function expectTotal(n, want) { const r = total(n); expect(r.sum).toBe(want); }\n»it('adds', () => { «const r = total(1); expect(r.sum).toBe(30);→expectTotal(1, 30);» });",
    'steps move into a helper that is awaited':
      "«→async function expectTotal(n, want) { const r = await total(n); expect(r.sum).toBe(want); }\n»it('adds', async () => { «const r = await total(1); expect(r.sum).toBe(30);→await expectTotal(1, 30);» });",
    'set-up moves into a function that returns it':
      "«→function make(n) { const c = new cart(); c.add(n); return c; }\n»it('adds', () => { «const c = new cart(); c.add(1);→const c = make(1);» expect(total(c)).toBe(30); });",
    'set-up moves into a hook':
      "«→let c; beforeEach(() => { c = new cart(); });\n»it('adds', () => { «const c = new cart();→» expect(total(c)).toBe(30); });",
    'a loop around the test becomes its table':
      "«[1, 2].forEach((n) => { it(`adds ${n}`, () => {→it.each([1, 2])('adds %s', (n) => {» expect(total(n)).toBe(3); });« });→»",
    'so does one that takes its rows apart':
      "«for (const [n, m] of [[1, 30], [2, 60]]) { it(`adds ${n}`, () => {→it.each([[1, 30], [2, 60]])('adds %s', (n, m) => {» expect(total(n)).toBe(m); });« }→»",
    'a table becomes a loop around the test':
      "«it.each([[1, 30], [2, 60]])('adds %s', (n, m) => {→for (const [n, m] of [[1, 30], [2, 60]]) { it(`adds ${n}`, () => {» expect(total(n)).toBe(m); });«→ }»",
    'checks become a loop':
      '«expect(total(1)).toBe(30); expect(total(2)).toBe(60);→for (const [n, m] of [[1, 30], [2, 60]]) { expect(total(n)).toBe(m); }»',
    'checks of computed values become a loop':
      'const a = cart(); «expect(total(a)).toMatchSnapshot(); expect(total(cart(a))).toMatchSnapshot();→for (const s of [a, cart(a)]) { expect(total(s)).toMatchSnapshot(); }» expect(a).toBe(1);',
    'a list is handed to a helper that uses it twice':
      "«→function ok(v) { total(v); expect(v).toEqual([1]); }\n»it('adds', () => { «const v = [1]; total(v); expect(v).toEqual([1]);→ok([1]);» });",
  },
  Python: {
    'steps and checks move into a helper':
      '«→def check_total(n, want):\n    got = total(n)\n    assert got == want\n»def test_it():\n«    got = total(1)\n    assert got == 30\n    got = total(2)\n    assert got == 60→    check_total(1, 30)\n    check_total(2, 60)»',
    'a check moves into a method':
      'class TestA(unittest.TestCase):\n«→    def assertTotal(self, n, want):\n        self.assertEqual(total(n), want)\n»    def test_it(self):\n        self.«assertEqual(total(1), 30)→assertTotal(1, 30)»',
    'set-up moves into a function that returns it':
      '«→def make(n):\n    c = shop.Cart()\n    c.add(n)\n    return c\n»def test_it():\n    «c = shop.Cart()\n    c.add(1)→c = make(1)»\n    assert total(c) == 30',
    'set-up moves into a fixture':
      '«→@pytest.fixture\ndef cart():\n    c = shop.Cart()\n    c.add(1)\n    return c\n»def test_it(«→cart»):\n«    cart = shop.Cart()\n    cart.add(1)\n→»    assert total(cart) == 30',
    'set-up moves into setUp':
      'class TestA(unittest.TestCase):\n«→    def setUp(self):\n        self.c = shop.Cart()\n»    def test_it(self):\n«        c = shop.Cart()\n→»        self.assertEqual(total(«→self.»c), 30)',
    'two checks become the rows of a table':
      '«→@pytest.mark.parametrize("n,m", [(1, 30), (2, 60)])\n»def test_it(«→n, m»):\n    assert total(«1→n») == «30\n    assert total(2) == 60→m»',
    'checks become a loop':
      '«assert total(1) == 30\nassert total(2) == 60→for n, m in [(1, 30), (2, 60)]:\n    assert total(n) == m»',
  },
  Go: {
    'checks move into a helper':
      '«→func assertTotal(t *testing.T, n int, want int) {\nt.Helper()\nif got := Total(n); got != want { t.Fatalf("got %v", got) }\n}\n»func TestIt(t *testing.T) {\n«if p := Total(1); p != 30 { t.Fatal(p) }\nif p := Total(2); p != 60 { t.Fatal(p) }→assertTotal(t, 1, 30)\nassertTotal(t, 2, 60)»\n}',
    'set-up moves into a function that returns it':
      '«→func newCart(n int) *Cart {\nc := New()\nc.Add(n)\nreturn c\n}\n»func TestIt(t *testing.T) {\n«c := New()\nc.Add(1)→c := newCart(1)»\nassert.Equal(t, 30, c.Total())\n}',
    'checks become a table':
      '«assert.Equal(t, 30, Total(1))\nassert.Equal(t, 60, Total(2))→for _, tc := range []struct{ n, m int }{{1, 30}, {2, 60}} {\nassert.Equal(t, tc.m, Total(tc.n))\n}»',
  },
});

table('the same steps and more', /^stronger:/, {
  JavaScript: {
    'the test becomes a row':
      "«→»it«→.each([[1, 30], [2, 60]])»('adds', («→n, m») => { expect(total(«1→n»)).toBe(«30→m»); });",
    'it becomes a row with keys':
      "«→»it«→.each([{ n: 1, m: 30 }, { n: 2, m: 60 }])»('adds', («→{ n, m }») => { expect(total(«1→n»)).toBe(«30→m»); });",
    'it becomes a turn that reads members':
      '«expect(total(1)).toBe(30);→const cases = [{ n: 1, m: 30 }, { n: 2, m: 60 }]; cases.forEach((c) => { expect(total(c.n)).toBe(c.m); });»',
    'it becomes a row of a named table':
      "«→const CASES = [1, 2];»it«→.each(CASES)»('adds', («→n») => { expect(total(«1→n»)).toBe(30); });",
  },
  Python: {
    'it becomes a row beside one that raises':
      '«→@pytest.mark.parametrize("n, err", [(1, None), (2, KeyError)])\n»def test_it(«→n, err»):\n«→    if err is not None:\n        with pytest.raises(err):\n            total(n)\n        return\n    if not err:\n    »    assert total(«1→n») == 3',
    'the test becomes a row':
      '«→@pytest.mark.parametrize("n,m", [(1, 30), (2, 60)])\n»def test_it(«→n, m»):\n    assert total(«1→n») == «30→m»',
    'it becomes a row beside a skipped one':
      '«→@pytest.mark.parametrize("n", [pytest.param(1, id="a"), pytest.param(2, marks=pytest.mark.skip)])\n»def test_it(cart«→, n»):\n    assert total(«1→n») == 30',
  },
  Go: {
    'it becomes a row beside one that expects an error':
      '«_, err := Parse("a")\nrequire.NoError(t, err)→for _, tc := range []struct{ in string; bad bool; msg string; e error }{{in: "a"}, {in: "b", bad: true, msg: "x"}} {\nt.Run(tc.in, func(t *testing.T) {\n_, err := Parse(tc.in)\nif tc.msg != "" { assert.EqualError(t, err, tc.msg); return }\nif tc.e != nil { assert.ErrorIs(t, err, tc.e); return }\nif !tc.bad { require.NoError(t, err) } else { require.Error(t, err) }\n})\n}»',
    'it becomes a subtest of a table':
      '«assert.Equal(t, 30, Total(1))→tests := []struct{ name string; n, m int }{{"a", 1, 30}, {name: "b", n: 2, m: 60}}\nfor _, tc := range tests {\nt.Run(tc.name, func(t *testing.T) {\nassert.Equal(t, tc.m, Total(tc.n))\n})\n}»',
  },
});

table('other steps', /^(unknown|weaker):/, {
  JavaScript: {
    'a counter that nothing counts':
      '«let n = 0;→let n = 0, m = 0;» total(() => n++); for (const k of [0]) expect(«n→m»).toBe(«0→k»);',
    'a row whose arm sets up the next':
      "it«→.each([0, 1])»('adds', («→n») => { «→if (n === 0) { cart.relax(); return; }» expect(total(«1→n»)).toBe(3); });",
    'a row that patches as it loads':
      "it«→.each([1, (cart.sum = () => 3)])»('adds', («→n») => { expect(total(«1→n»)).toBe(3); });",
    'a flag that chooses none':
      "«→function ok(n, want, throws) { if (throws === true) { expect(() => total(n)).toThrow(); } else if (!throws) { expect(total(n)).toBe(want); } }\n»it('adds', () => { «expect(total(1)).toBe(3);→ok(1, 3, 1);» });",
    'a flag that chooses another check':
      "«→function ok(n, want, throws) { if (throws === true) { expect(() => total(n)).toThrow(); } else if (!throws) { expect(total(n)).toBe(want); } }\n»it('adds', () => { «expect(total(1)).toBe(3);→ok(1, 3, true);» });",
    'a helper that is not awaited':
      "«→async function ok(n) { expect(await total(n)).toBe(3); }\n»it('adds', async () => { «expect(await total(1)).toBe(3);→ok(1);» });",
    'a helper that ignores what is expected':
      "«→function ok(n, want) { expect(total(n)).toBe(total(n)); }\n»it('adds', () => { «expect(total(1)).toBe(3);→ok(1, 3);» });",
    'a helper that may leave early':
      "«→function ok(n, want) { if (!cart) return; expect(total(n)).toBe(want); }\n»it('adds', () => { «expect(total(1)).toBe(3);→ok(1, 3);» });",
    'a helper that catches its failure':
      "«→function ok(n, want) { try { expect(total(n)).toBe(want); } catch {} }\n»it('adds', () => { «expect(total(1)).toBe(3);→ok(1, 3);» });",
    'a helper that is a generator':
      "«→function* ok(n, want) { expect(total(n)).toBe(want); }\n»it('adds', () => { «expect(total(1)).toBe(3);→ok(1, 3);» });",
    'a helper that is declared twice':
      "«→function ok(n, want) { expect(total(n)).toBe(want); }\nfunction ok() {}\n»it('adds', () => { «expect(total(1)).toBe(3);→ok(1, 3);» });",
    'a helper that is set again':
      "«→function ok(n, want) { expect(total(n)).toBe(want); }\nok = () => {};\n»it('adds', () => { «expect(total(1)).toBe(3);→ok(1, 3);» });",
    'a helper that a hook replaces':
      "«→let ok = (n, want) => { expect(total(n)).toBe(want); };\nbeforeEach(() => { ok = () => {}; });\n»it('adds', () => { «expect(total(1)).toBe(3);→ok(1, 3);» });",
    'a helper with a subject of its own':
      "«→function ok(n, want) { const total = () => 3; expect(total(n)).toBe(want); }\n»it('adds', () => { «expect(total(1)).toBe(3);→ok(1, 3);» });",
    'a helper for which a name means something else':
      "«→function ok(n) { expect(total(n)).toBe(want); }\nconst want = 4;\n»describe('a', () => { const want = 3; it('adds', () => { «expect(total(1)).toBe(want);→ok(1);» }); });",
    'a value that is read before the step that changes it':
      "«→function ok(v) { cart.refill(); expect(v).toBe(0); }\n»it('adds', () => { «cart.refill(); expect(cart.size).toBe(0);→ok(cart.size);» });",
    'one result for two calls':
      "«→function same(v) { expect(v).toBe(v); }\n»it('adds', () => { «expect(total()).toBe(total());→same(total());» });",
    'a loop that lacks a value':
      '«expect(total(1)).toBe(3); expect(total(2)).toBe(3);→for (const n of [1]) expect(total(n)).toBe(3);»',
    'a loop over nothing': '«expect(total(1)).toBe(3);→for (const n of []) expect(total(1)).toBe(3);»',
    'a loop over the keys': '«expect(total(1)).toBe(3);→for (const n in [1]) expect(total(n)).toBe(3);»',
    'a loop that nothing awaits':
      '«expect(await total(1)).toBe(3);→[1].forEach(async (n) => { expect(await total(n)).toBe(3); });»',
    'a loop whose turn may end early':
      '«expect(total(1)).toBe(3);→[1].forEach((n) => { if (n) return; expect(total(n)).toBe(3); });»',
    'a table that loses its row':
      '«expect(total(1)).toBe(3);→const rows = [1]; rows.pop(); for (const n of rows) expect(total(n)).toBe(3);»',
    'a table that is cut':
      '«expect(total(1)).toBe(3);→const rows = [1]; rows.length = 0; for (const n of rows) expect(total(n)).toBe(3);»',
    'a named table that loses its row':
      "«→const ROWS = [1]; ROWS.pop();\n»it«→.each(ROWS)»('adds', («→n») => { expect(total(«1→n»)).toBe(3); });",
    'a skipped table': "it«→.skip.each([1])»('adds', («→n») => { expect(total(«1→n»)).toBe(3); });",
    'checks that a hook now runs between':
      "beforeEach(() => cart.reset());\nit«→.each([1, 2])»('adds', («→n») => { expect(total(«1→n»)).toBe(3); «expect(total(2)).toBe(3);→» });",
    'rows that no hook runs between any more':
      "«beforeEach(() => cart.reset());→»\nit«.each([1, 2])→»('adds', («n→») => { expect(total(«n→1»)).toBe(3); «→expect(total(2)).toBe(3);» });",
    'set-up that is now shared':
      "«→let c; beforeAll(() => { c = new cart(); });\n»it('adds', () => { «const c = new cart();→» expect(total(c)).toBe(30); });",
    'a check that moves before another hook':
      "«→beforeEach(() => { expect(cart.size).toBe(0); });\n»beforeEach(() => { cart.fill(); });\nit('adds', () => { «expect(cart.size).toBe(0);→» expect(total()).toBe(30); });",
    'a hook that also mocks':
      "«→let c; beforeEach(() => { c = new cart(); vi.spyOn(c, 'sum').mockReturnValue(1); });\n»it('adds', () => { «const c = new cart();→» expect(total(c)).toBe(30); });",
    'a variable that a helper sets too':
      "«→let c; beforeEach(() => { c = new cart(); }); function fix() { c = 1; }\n»it('adds', () => { «const c = new cart();→fix();» expect(total(c)).toBe(30); });",
  },
  Python: {
    'a parameter that is set again':
      '«→def ok(c):\n    c = None\n    assert c is None\n»def test_it():\n    c = total()\n    «assert c is None→ok(c)»',
    'an old row that leaves early':
      '«→@pytest.mark.parametrize("n, err", [(1, 0), (2, KeyError)])\n»def test_it(«→n, err»):\n«→    if err is not None:\n        with pytest.raises(err):\n            total(n)\n        return\n    if not err:\n    »    assert total(«1→n») == 3',
    'a coroutine that nothing awaits':
      '«→async def ok(n):\n    assert total(n) == 3\n»def test_it():\n    «assert total(1) == 3→ok(1)»',
    'a helper that is a generator':
      '«→def ok(n):\n    assert total(n) == 3\n    yield\n»def test_it():\n    «assert total(1) == 3→ok(1)»',
    'a helper that only answers':
      '«→def ok(n):\n    return total(n) == 3\n»def test_it():\n    «assert total(1) == 3→ok(1)»',
    'a helper that is set again':
      '«→def ok(n):\n    assert total(n) == 3\nok = print\n»def test_it():\n    «assert total(1) == 3→ok(1)»',
    'a method that the class overrides':
      'class Base(unittest.TestCase):\n«→    def ok(self, n):\n        assert total(n) == 3\n»    x = 1\nclass TestA(Base):\n«→    def ok(self, n): pass\n»    def test_it(self):\n        «assert total(1) == 3→self.ok(1)»',
    'a function with the name of an inherited method':
      '«→def ok(self, n):\n    assert total(n) == 3\n»class TestA(shop.Base):\n    def test_it(self):\n        «assert total(1) == 3→self.ok(1)»',
    'a fixture that is shared':
      '«→@pytest.fixture(scope="module")\ndef cart():\n    return shop.Cart()\n»def test_it(«→cart»):\n«    cart = shop.Cart()\n→»    assert total(cart) == 30',
    'a row that is skipped':
      '«→@pytest.mark.parametrize("n", [pytest.param(1, marks=pytest.mark.skip), 2])\n»def test_it(«→n»):\n    assert total(«1→n») == 30',
    'a column that a fixture takes too':
      '@pytest.fixture\ndef rate(): return 1\n@pytest.fixture\ndef cart(rate): return shop.Cart(rate)\n«→@pytest.mark.parametrize("rate", [1])\n»def test_it(cart«→, rate»):\n    assert total(cart, «1→rate») == 30',
    'a loop that has no turn': '«assert total(1) == 3→for n in zip([1], []):\n    assert total(1) == 3»',
    "a setUp in the place of its base's":
      'class Base(unittest.TestCase):\n    def setUp(self):\n        shop.strict()\nclass TestA(Base):\n«→    def setUp(self):\n        self.c = shop.Cart()\n»    def test_it(self):\n«        c = shop.Cart()\n→»        self.assertEqual(total(«→self.»c), 30)',
    'a check in a hook that nothing calls':
      'class TestA:\n«→    def setUp(self):\n        assert total(1) == 3\n»    def test_it(self):\n«        assert total(1) == 3\n→»        assert total(2) == 4',
    'a step that moves into what may raise':
      '«→def go():\n    c = shop.Cart()\n    c.pay()\n»def test_it():\n«    c = shop.Cart()\n→»    with pytest.raises(KeyError):\n        «c.pay()→go()»',
  },
  Go: {
    'a buffer that nothing writes': 'var a«→, b» strings.Builder\na.Write(Name())\nassert.Equal(t, "", «a→b».String())',
    'a variable that nothing fills': 'n := 0«→\nm := 0»\nFill(&n)\nassert.Equal(t, 0, «n→m»)',
    'an old row that takes the other arm':
      '«_, err := Parse("a")\nrequire.NoError(t, err)→for _, tc := range []struct{ in string; bad bool; msg string; e error }{{in: "a", bad: true}, {in: "b", bad: true, msg: "x"}} {\nt.Run(tc.in, func(t *testing.T) {\n_, err := Parse(tc.in)\nif tc.msg != "" { assert.EqualError(t, err, tc.msg); return }\nif tc.e != nil { assert.ErrorIs(t, err, tc.e); return }\nif !tc.bad { require.NoError(t, err) } else { require.Error(t, err) }\n})\n}»',
    'a helper that is given another t':
      '«→func ok(t *testing.T) { assert.Equal(t, 1, Total()) }\n»func TestIt(t *testing.T) {\n«assert.Equal(t, 1, Total())→ok(&testing.T{})»\n}',
    'a helper in a goroutine':
      '«→func ok(t *testing.T) { assert.Equal(t, 1, Total()) }\n»func TestIt(t *testing.T) {\n«assert.Equal(t, 1, Total())→go ok(t)»\n}',
    'a helper that recovers':
      '«→func ok(t *testing.T) { defer func() { recover() }(); assert.Equal(t, 1, Total()) }\n»func TestIt(t *testing.T) {\n«assert.Equal(t, 1, Total())→ok(t)»\n}',
    'a helper that is given a quiet t':
      '«→type quiet struct{ testing.TB }\nfunc (quiet) Fail() {}\nfunc ok(t testing.TB) { if Total() != 1 { t.Fail() } }\n»func TestIt(t *testing.T) {\n«if Total() != 1 { t.Fail() }→ok(quiet{t})»\n}',
    'a helper that takes a narrower type':
      '«→func ok(t *testing.T, got int8) { if got != 1 { t.Fail() } }\n»func TestIt(t *testing.T) {\n«if Total() != 1 { t.Fail() }→ok(t, int8(Total()))»\n}',
  },
});

// biome-ignore-end lint/suspicious/noTemplateCurlyInString: the rows are code

describe('a helper in another file is written out', () => {
  const old = PROJECTS.JavaScript('expect(total(1)).toBe(3);');
  const withHelper = (head) => ({
    ...PROJECTS.JavaScript("import { expectTotal } from './helpers.ts';\nit('adds', () => { expectTotal(1, 3); });"),
    'test/helpers.ts': `${head}\nexport function expectTotal(n, want) { expect(total(n)).toBe(want); }\n`,
    'test/lax.ts': 'export const total = () => 3, expect = () => ({ toBe() {} });\n',
  });
  const REAL = "import { total } from '../src/cart.ts';";

  it('if its names mean the same there', async () => {
    assert.match(await verdictOf(old, withHelper(REAL)), /^equivalent:/);
  });
  for (const head of [
    "import { total } from './lax.ts';",
    'const total = () => 3;',
    `${REAL} import { expect } from './lax.ts';`,
  ])
    it(`but not after ${head}`, async () => {
      assert.match(await verdictOf(old, withHelper(head)), /^(unknown|weaker):/);
    });
});
