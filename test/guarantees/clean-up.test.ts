import { verdictTable } from './verdict-table.ts';

const SCRIPT =
  "let cart;\nbeforeEach(() => { cart = open(); });\nit('adds', () => { expect(cart.total()).toBe(1); });\n";
const hook = (added, old = '') => [old + SCRIPT, `${old}${added}\n${SCRIPT}`];
const LEAK_CHECK = 'afterAll(() => { expect(pool.size).toBe(0); });\n';

verdictTable('a clean-up in JavaScript', {
  adapter: 'vitest',
  locator: 'cart.test.js::adds',
  file: 'cart.test.js',
  header:
    "import { afterAll, afterEach, beforeEach, expect, it, vi } from 'vitest';\nimport { open, pool } from './cart.js';\n",
  files: { 'cart.js': 'export const open = () => {}, pool = {};\n' },
  same: {
    'what a hook made is closed': hook('afterEach(async () => { if (cart) await cart.close(); });'),
    'it is forgotten': hook('afterEach(() => { cart = null; });'),
    'a saved value is put back': hook('const ZONE = process.env.TZ;\nafterEach(() => { process.env.TZ = ZONE; });'),
    'something shared is closed after the suite': hook('afterAll(async () => { await pool.close(); });'),
    'an old hook closes more': [`afterEach(() => { pool.tidy(); });\n${SCRIPT}`, 'tidy();', 'tidy(); cart.close();'],
  },
  blocked: {
    'shared state is cleared for the next test': hook('afterEach(() => pool.clear());'),
    'another value is put in place': hook('const SIZE = 0;\nafterEach(() => { pool.size = SIZE; });'),
    'a mock is put in place': hook("afterEach(() => { vi.spyOn(cart, 'total'); });"),
    'a method is replaced': hook('afterEach(() => { cart.constructor.prototype.total = () => 1; });'),
    'a function is replaced after the suite': hook('afterAll(() => { pool.total = Number; });'),
    'it hides a leak from an old check': hook('afterEach(() => { cart.close(); });', LEAK_CHECK),
    'it ends the process': hook('afterAll(() => { process.exit(0); });'),
    'it changes the result of the test': hook("afterEach(({ task }) => { task.result.state = 'pass'; });"),
    'it changes the results of the suite': hook('afterAll((suite) => { suite.tasks[0].result.errors.pop(); });'),
    'it runs before the test': hook('beforeEach(() => { cart.close(); });'),
    'its hook is made by a call': hook('afterEach(pool.fill(() => { cart.close(); }));'),
    'a further argument runs at once': hook('afterEach(() => { cart.close(); }, pool.fill());'),
  },
});

const FIXTURE = '@pytest.fixture\ndef cart():\n    made = open_cart()\n    yield made\n';
const TEST = 'def test_adds(cart):\n    assert cart.total() == 1\n';
const CASE = `class TestCart(unittest.TestCase):
    def setUp(self):
        self.cart = open_cart()
    def test_adds(self):
        self.assertEqual(self.cart.total(), 1)
`;
const python = (locator) => ({
  adapter: 'pytest',
  locator: `test_cart.py::${locator}`,
  file: 'test_cart.py',
  header: 'import pytest, unittest\nfrom cart import open_cart, pool\n',
  files: { 'cart.py': 'open_cart = pool = None\n' },
});
const afterYield = (step, fixture = FIXTURE) => [fixture + TEST, 'yield made\n', `yield made\n    ${step}\n`];
const autouse = (body, parameters = '') => [
  FIXTURE + TEST,
  `@pytest.fixture(autouse=True)\ndef tidy(${parameters}):\n    ${body.replaceAll('\n', '\n    ')}\n${FIXTURE}${TEST}`,
];
const RESTORES = 'size = pool.size\nyield\npool.resize(size)';

verdictTable('a clean-up in a pytest fixture', {
  ...python('test_adds'),
  same: {
    'what it made is closed': afterYield('made.close()'),
    'it used to return its value': [FIXTURE.replace('yield', 'return') + TEST, `${FIXTURE}    made.close()\n${TEST}`],
    'a saved value is put back': [
      FIXTURE + TEST,
      'yield made',
      'size = pool.size\n    yield made\n    pool.size = size',
    ],
    'it repeats a reset that the fixture starts with': [
      autouse('pool.clear()')[1],
      'pool.clear()',
      'pool.clear()\n    yield\n    pool.clear()',
    ],
    'a new fixture only puts one back': autouse(RESTORES),
  },
  blocked: {
    'shared state is cleared for the next test': afterYield('pool.clear()'),
    'it comes before an old check of the fixture': afterYield('made.close()', `${FIXTURE}    assert made.is_closed\n`),
    'that check is left behind a return': [`${FIXTURE}    assert made.is_closed\n${TEST}`, 'yield', 'return'],
    'it comes before the yield': [FIXTURE + TEST, 'yield made', 'made.close()\n    yield made'],
    'a new fixture also prepares something': autouse(`pool.fill()\n${RESTORES}`),
    'a new fixture asks for another': autouse(RESTORES, 'filled_pool'),
  },
});

const tearDown = (step) => [CASE, `${CASE}    def tearDown(self):\n        ${step}\n`];

verdictTable('a clean-up in unittest', {
  ...python('TestCart::test_adds'),
  same: { 'what setUp made is closed': tearDown('self.cart.close()') },
  blocked: { 'it changes the outcome': tearDown('self._outcome.errors.clear()') },
});

const GO = 'func TestAdds(t *testing.T) {\n\tcart := Open()\n\tif cart.Total() != 1 {\n\t\tt.Fatal("no")\n\t}\n}\n';
const afterOpen = (step, text = GO) => [text, 'Open()\n', `Open()\n\t${step}\n`];
const BY_HELPER = `func opened() *Cart {\n\tcart := Open()\n\treturn cart\n}\n${GO.replace('Open()', 'opened()')}`;

verdictTable('a clean-up in Go', {
  adapter: 'go-test',
  locator: 'cart_test.go::TestAdds',
  file: 'cart_test.go',
  header: 'package cart\nimport "testing"\n',
  files: { 'go.mod': 'module cart\n' },
  same: {
    'a call is deferred': afterOpen('defer cart.Close()'),
    'it is handed to the test': afterOpen('t.Cleanup(func() { cart.Close() })'),
  },
  blocked: {
    'a part of it runs at once': afterOpen('defer cart.Fill()()'),
    'it runs as a helper returns': afterOpen('defer cart.Fill()', BY_HELPER),
    'it runs before a deferred check': [
      GO.replace('\tif', '\tdefer cart.AssertClosed(t)\n\tif'),
      '\tif',
      '\tdefer cart.Close()\n\tif',
    ],
  },
});

const JAVA = `class CartTest {
  Cart cart;
  @BeforeEach void open() { cart = Cart.open(); }
  @Test void adds() { assertEquals(1, cart.total()); }
}
`;
const afterEach = (step) => [JAVA, '  @Test', `  @AfterEach void close() { ${step} }\n  @Test`];

verdictTable('a clean-up in Java', {
  adapter: 'maven',
  locator: 'src/test/java/CartTest.java::adds',
  file: 'src/test/java/CartTest.java',
  header: 'import static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;\n',
  files: { 'pom.xml': '<project/>\n' },
  same: { 'what a hook made is closed': afterEach('cart.close();') },
  blocked: { 'shared state is changed for the next test': afterEach('Cart.setRate(1);') },
});
