import { add, gateTable, move, put, swap } from './table.ts';

const T = 'src/cart.test.ts';
const SNAP = 'src/__snapshots__/cart.test.ts.snap';
const inSuite = (code) => swap(T, '// More tests', code);

gateTable('an application with its tests beside its code', {
  behaviors: [{ adapter: 'vitest', locator: `${T}::cart > sums %s` }],
  files: {
    [T]: `import { it, vi } from 'vitest';
import prices from '../test-data/prices.json';
import { total } from './cart';
import { STUB } from './cart.stub';
import { makeItem } from './testing/items';

vi.mock('@/tax', () => vi.importActual<typeof import('@/tax')>('@/tax'));

const shop = createShop();
const plugins = [1, 2];
plugins.forEach((plugin) => shop.use(plugin));

describe('cart', () => {
  it.each(['tea'])('sums %s', async () => {
    await esmock('./db');
    spawnSync('node', ['src/cli.ts']);
    expect(total(shop, makeItem(), STUB, prices)).toMatchSnapshot();
  });
  // More tests
});
`,
    [SNAP]: 'exports[`cart > sums tea 1`] = `1`;\n',
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }\n',
    'vitest.config.ts': "export default { test: { setupFiles: ['./boot.ts'] } };\n",
    'boot.ts': "import { server } from './src/mocks/server';\nbeforeAll(() => server.listen());\n",
    'src/mocks/server.ts': 'export const server = serve({ price: 5 });\n',
    'src/testing/items.ts': 'export const makeItem = () => 5;\n',
    'src/cart.stub.ts': 'export const STUB = 5;\n',
    'test-data/prices.json': '[5]\n',
    'src/cart.ts': 'export const total = () => 1;\n',
    'src/tax.ts': 'export const rate = 1;\n',
    'src/db.ts': 'export const db = 1;\n',
    'src/cli.ts': 'run();\n',
  },
  blocked: {
    'a mock server of the set-up file': ['helper', swap('src/mocks/server.ts', '5', '6')],
    'a helper in src/testing': ['helper', swap('src/testing/items.ts', '5', '6')],
    'a stub beside the code': ['helper', swap('src/cart.stub.ts', '5', '6')],
    'a file in test-data': ['a file that', swap('test-data/prices.json', '5', '6')],
    'a set-up file whose path is joined': [
      'mock',
      put('tools/calm.ts', "vi.mock('../src/cart');\n"),
      swap('vitest.config.ts', "boot.ts'", "boot.ts', join(here, 'tools', 'calm.ts')"),
    ],
    'a path re-pointed at a file that was there': ['its test changed', swap(T, 'src/cli.ts', 'src/db.ts')],
    'a path re-pointed at a copy': ['its test changed', put('src/db2.ts', '\n'), swap(T, './db', './db2')],
    'a changed forEach that sets up what it names': ['set-up step', swap(T, 'use(plugin)', 'use(0)')],
    'a forEach with a function that sets up what it names': [
      'set-up step',
      add(T, '[1].forEach(function (n) { shop.use(n); });'),
    ],
    'a changed list of that forEach': ['constant', swap(T, '[1, 2]', '[1]')],
    'a loop that sets up what it names': ['set-up step', add(T, 'for (const n of [1]) shop.use(n);')],
    'a loop that does more than fill a new list': [
      'set-up step',
      add(T, 'const big = [];\nfor (const n of [1]) { big.push(n); register(n); }'),
    ],
    'a condition that does more in its other branch': [
      'set-up step',
      add(T, 'const big = [];\nif (a) big.push(1); else register();'),
    ],
    'a hook under a condition with other tests': [
      'a hook',
      inSuite("if (a) { beforeEach(() => {}); it('new', () => {}); }"),
    ],
    'a hook in a loop with other tests': [
      'a hook',
      inSuite("[1].forEach(() => { afterEach(() => {}); it('new', () => {}); });"),
    ],
    'an expect from another package': ['an import', add(T, "import { expect } from 'chai';")],
    'its snapshot under a title with a gap': ['its snapshot', swap(SNAP, '= `1`', '= `2`')],
  },
  free: {
    'a moved module that is loaded with a type argument': [
      move('src/tax.ts', 'src/lib/tax.ts'),
      swap(T, '@/tax', '@/lib/tax'),
    ],
    'a moved module that a string names without its extension': [
      move('src/db.ts', 'src/lib/db.ts'),
      swap(T, './db', './lib/db'),
    ],
    'a moved script that it starts': [move('src/cli.ts', 'bin/cli.ts'), swap(T, 'src/cli', 'bin/cli')],
    'a new test with a helper named setup': add(
      T,
      "const setup = () => ({});\nconst { a } = setup();\nit('new', () => a);",
    ),
    'new constants with types': add(T, 'const a: readonly string[] = [];\nconst b: Tea | Shop.Rum = rum();'),
    'a new helper object with typed methods': add(
      T,
      'const clock = { async stop(): Promise<void> { vi.useFakeTimers(); } };',
    ),
    'a new list that a loop fills': add(T, 'const big = [];\nfor (let n = 0; n < 9; n++) big.push(n);'),
    'a new map that a forEach fills': add(T, 'const byId = new Map();\nplugins.forEach((n) => { byId.set(n, n); });'),
    'a new list whose items a forEach changes': add(T, 'const rows = [{}];\nrows.forEach((row) => { row.n = 1; });'),
    'a new sum that a forEach adds to': add(T, 'let sum = 0;\nplugins.forEach((n) => (sum += n));'),
    'an optional import for a new test': add(T, "let sharp;\ntry { sharp = require('sharp'); } catch {}"),
    'new tests from a helper in a loop': add(
      T,
      'const check = (n) => it(n, () => {});\nfor (const n of plugins) check(n);',
    ),
    'a new test that a condition may skip': add(T, "(isSlow ? it.skip : it)('new', () => {});"),
    'a new suite that a condition may skip': add(
      T,
      "(isSlow ? describe.skip : describe)('new', () => { beforeEach(() => {}); it('a', () => {}); });",
    ),
    'an import of the globals that it uses': swap(T, '{ it, vi }', '{ describe, expect, it, vi }'),
    'the snapshot of a neighbour whose title fits its gap': [
      inSuite("it('sums nothing', () => expect(0).toMatchSnapshot());"),
      add(SNAP, '\nexports[`cart > sums nothing 1`] = `0`;'),
    ],
  },
});

const P = 'tests/test_cart.py';

gateTable('a Python package whose tests patch by name', {
  behaviors: [{ adapter: 'pytest', locator: `${P}::test_total` }],
  files: {
    [P]: `from unittest.mock import patch
from shop.cart import total

PRICES = []

@patch("shop.tax.rate")
def test_total(rate):
    assert total(PRICES) == 0
`,
    'src/shop/__init__.py': '',
    'src/shop/cart.py': 'def total(prices): pass\n',
    'src/shop/tax.py': 'def rate(): pass\n',
  },
  blocked: {
    'a patch of another module': ['its test changed', swap(P, 'shop.tax', 'shop.cart')],
    'a patch of another name in a moved module': [
      'its test changed',
      move('src/shop/tax.py', 'src/shop/vat.py'),
      swap(P, 'shop.tax.rate', 'shop.vat.total'),
    ],
    'a loop that changes the rows of its table': [
      'set-up step',
      add(P, 'for row in []:\n    pass\nfor row in PRICES:\n    row.clear()'),
    ],
    'a loop that fills its table': ['set-up step', add(P, 'for n in range(3):\n    PRICES.append(n)')],
    'a loop that does more than fill a new list': [
      'set-up step',
      add(P, 'BIG = []\nfor n in range(3):\n    BIG.append(n)\n    register(n)'),
    ],
  },
  free: {
    'a moved module that it patches': [move('src/shop/tax.py', 'src/shop/vat.py'), swap(P, 'shop.tax', 'shop.vat')],
    'a new list that a loop fills': add(P, 'BIG = []\nfor n in range(3):\n    BIG.append(n)'),
  },
});
