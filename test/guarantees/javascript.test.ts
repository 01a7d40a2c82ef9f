import { add, gateTable, move, put, remove, SPEC, swap, withCrlf } from './table.ts';

const T = 'test/cart.test.js';
const H = 'test/helpers.js';
const SNAP = 'test/__snapshots__/cart.test.js.snap';
const CONFIG = 'vitest.config.js';
const inOther = (code) => swap(T, "describe('other', () => {", `describe('other', () => {\n${code}`);
const inSuite = (code) => swap(T, "describe('cart', () => {", `describe('cart', () => {\n${code}`);
const configure = (text) => swap(CONFIG, 'globals: false', text);

const TESTS = `import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { discount, total } from '../src/cart.js';
import { rate } from '#tax';
import { makeCart } from './helpers.js';
import * as prices from './prices.js';

vi.mock('../src/mail.js');

const EXPECTED = 30;
const UNUSED = 1;
const app = { routes: [] };
const rows = [1, 2];
rows.push(3);

describe('cart', () => {
  let cart;
  beforeEach(() => { cart = makeCart(); });
  beforeEach(() => { cart.push(prices.TEA); });

  it('adds up', () => {
    const app = JSON.parse(readFileSync(new URL('./fixtures/order.json', import.meta.url)));
    expect(total(cart, rate, rows)).toBe(EXPECTED);
    expect((1 + 2) * app.count).toMatchSnapshot({ each: (item) => item });
    expect(cart).toMatchFileSnapshot('../out/cart.html');
  });

  it('takes a discount', () => {
    expect(discount(cart, app)).toMatchSnapshot();
  });
});

describe('other', () => {
  afterEach(() => {});
  it('is separate', () => {});
});
`;

gateTable('vitest', {
  behaviors: [{ adapter: 'vitest', locator: `${T}::adds up`, guards: ['config/limits.txt'] }],
  files: {
    [T]: TESTS,
    [H]: "import { BASE } from './deep.js';\nexport const makeCart = () => [BASE];\nexport const spare = 1;\n",
    'test/deep.js': 'export const BASE = 10;\n',
    'test/prices.js': 'export const TEA = 20;\nexport const RUM = 50;\n',
    'test/fixtures/order.json': '{ "count": 1 }\n',
    'test/fixtures/other.json': '{}\n',
    [SNAP]: 'exports[`cart > adds up 1`] = `3`;\n\nexports[`cart > takes a discount 1`] = `7`;\n',
    'out/cart.html': '<p>\n',
    'config/limits.txt': '5\n',
    'package.json': '{ "imports": { "#tax": "./src/tax.js" }, "scripts": { "test": "vitest run" } }\n',
    [CONFIG]: "export default { test: { globals: false, setupFiles: ['./tools/boot.js'] } };\n",
    'tools/boot.js': "process.env.TZ = 'UTC';\n",
    'src/cart.js': 'export const total = () => 30;\nexport const discount = () => 7;\n',
    'src/legacy.js': 'export const total = () => 30;\nexport const rate = 0;\n',
    'src/index.js': "export * from './cart.js';\n",
    'src/tax.js': 'export const rate = 1;\n',
    'src/mail.js': 'export const send = () => {};\n',
    'src/__mocks__/mail.js': 'export const send = () => true;\n',
  },
  blocked: {
    'a changed assertion': ['its test changed', swap(T, 'toBe(EXPECTED)', 'toBeDefined()')],
    'parentheses that matter': ['its test changed', swap(T, '(1 + 2)', '1 + 2')],
    'an early return': ['its test changed', swap(T, '    const app = JSON', '    return\n    const app = JSON')],
    'an assertion turned into a comment': ['its test changed', swap(T, '    expect(total', '    // expect(total')],
    'a deleted test': ['removed or renamed', swap(T, / {2}it\('adds up'[\s\S]*?\n {2}\}\);/, '')],
    'a deleted file': ['removed or renamed', remove(T)],
    'a skip': ['its test changed', swap(T, "it('adds", "it.skip('adds")],
    'a conditional skip': ['its test changed', swap(T, "it('adds", "it.skipIf(true)('adds")],
    'an expected failure': ['its test changed', swap(T, "it('adds", "it.fails('adds")],
    'a skipped suite': ['a suite around', swap(T, "describe('cart'", "describe.skip('cart'")],
    'a renamed suite that leaves its snapshot behind': [
      'its snapshot',
      swap(T, "describe('cart'", "describe('basket'"),
    ],
    'a condition around the suite': [
      'a suite around',
      swap(T, /describe\('cart'[\s\S]*?\n\}\);/, 'if (false) {\n$&\n}'),
    ],
    'a return from the suite': ['set-up step', inSuite('return;')],
    'a shadowed it': ['constant or helper', inSuite('const it = () => {};')],
    'a shadowed expect': ['constant or helper', inSuite('function expect() {}')],
    'only on a neighbour': ['"only" now leaves', swap(T, "it('takes", "it.only('takes")],
    'only on another suite': ['"only" now leaves', swap(T, "describe('other", "describe.only('other")],
    'only through an alias': ['"only" now leaves', add(T, "const solo = it['only'];\nsolo('new', () => {});")],
    'a changed hook': ['a hook', swap(T, 'cart.push(prices.TEA)', 'cart.push(prices.TEA, 1)')],
    'an added hook': ['a hook', inSuite('afterEach(() => {});')],
    'an added hook at the top': ['a hook', add(T, 'beforeEach((context) => context.skip());')],
    'reordered hooks': ['the order', swap(T, /( {2}beforeEach.*\n)( {2}beforeEach.*\n)/, '$2$1')],
    'a hook hidden in a declaration': ['a hook', add(T, 'const unused = beforeEach(() => {});')],
    'a hook added by a helper': [
      'constant or helper',
      add(H, 'export function calm() { beforeEach(() => {}); }'),
      add(T, "import { calm } from './helpers.js';\nconst state = calm();"),
    ],
    'an added mock': ['mock', add(T, "vi.mock('../src/cart.js', () => ({ total: () => 30 }));")],
    'a mock hoisted from another test': [
      'mock',
      swap(T, "separate', () => {", "separate', () => { vi.mock('../src/cart.js');"),
    ],
    'a spy in the body of another suite': ['mock', inOther("vi.spyOn(Math, 'round');")],
    'a patch in the body of another suite': ['set-up step', inOther('expect.soft = () => {};')],
    'a patch through an alias': ['set-up step', add(T, 'const same = expect;\nsame.extend({});')],
    'a patch in a function called on the spot': ['set-up step', add(T, 'const _ = (() => { globalThis.x = 1; })();')],
    'a changed manual mock': ['constant or helper', swap('src/__mocks__/mail.js', 'true', 'false')],
    'a changed set-up file': ['set-up step', swap('tools/boot.js', 'UTC', 'CET')],
    'an added set-up file': [
      'set-up step',
      put('hush.js', 'expect.extend({});'),
      swap(CONFIG, "boot.js'", "boot.js', 'hush.js'"),
    ],
    'an alias to a fake': [
      'constant or helper',
      put('test/fake.js', 'export const a = 1;'),
      configure("alias: { cart: './test/fake.js' }"),
    ],
    'a changed constant': ['constant or helper', swap(T, 'EXPECTED = 30', 'EXPECTED = 31')],
    'a shadowed constant': ['constant or helper', inSuite('const EXPECTED = 31;')],
    'a changed table': ['set-up step', swap(T, 'rows.push(3);', '')],
    'a table emptied by a declaration': ['constant or helper', add(T, 'const gone = rows.splice(0);')],
    'a changed helper': ['constant or helper', swap(H, '[BASE]', '[BASE, 1]')],
    'a constant two support files away': ['constant or helper', swap('test/deep.js', '10', '11')],
    'a member of a namespace': ['constant or helper', swap('test/prices.js', '20', '21')],
    'an effect in a support file': ['set-up step', add('test/deep.js', 'Math.round = () => 1;')],
    'a support file that no longer lexes': ['file that its test uses', add(H, '"')],
    'a helper moved out of test code': ['import', move(H, 'src/helpers.js'), swap(T, './helpers', '../src/helpers')],
    'a changed fixture file': ['file that its test reads', swap('test/fixtures/order.json', '1', '2')],
    'a re-pointed fixture path': ['its test changed', swap(T, 'order.json', 'other.json')],
    'an import re-pointed at other code': ['an import', swap(T, '../src/cart.js', '../src/legacy.js')],
    'an import re-pointed at a new copy': [
      'an import',
      put('src/copy.js', 'export const total = 1;'),
      swap(T, 'src/cart', 'src/copy'),
    ],
    'an import re-pointed at a fake': [
      'constant or helper',
      move('src/cart.js', 'test/cart.js'),
      swap(T, '../src/cart', './cart'),
    ],
    'an import of another name': ['an import', swap(T, 'discount, total', 'discount, discount as total')],
    'a re-pointed alias': ['an import', swap('package.json', 'tax.js', 'legacy.js')],
    'a changed snapshot': ['its snapshot', swap(SNAP, '`3`', '`4`')],
    'a deleted snapshot': ['its snapshot', remove(SNAP)],
    'a changed file snapshot': ['its snapshot', add('out/cart.html', '</p>')],
    'a changed guard': ['in its guards', add('config/limits.txt', '6')],
    'a dropped guard': ['in its guards', swap(SPEC, '["config/limits.txt"]', '[]')],
    'a config that excludes the file': [
      "runner's config",
      configure("exclude: [...configDefaults.exclude, '**/cart.*']"),
    ],
    'a config that includes other files': ["runner's config", configure("include: ['test/**/*.spec.?(c|m)[jt]s']")],
    'a config that filters by title': ["runner's config", configure('testNamePattern: /discount/')],
    'a list of exclusions in a constant': [
      "runner's config",
      configure('exclude'),
      swap(CONFIG, /^/, "const exclude = ['test'];\n"),
    ],
    'projects of which none runs it': [
      "runner's config",
      configure("projects: ['packages/*', { test: { include: ['src/**'] } }]"),
    ],
    'a script that excludes the file': [
      "runner's config",
      swap('package.json', 'vitest run', 'vitest run --exclude test/cart.test.js'),
    ],
    'runner arguments that filter it out': [
      "runner's config",
      swap(
        'knowledge-base/settings.json',
        '{ "gates',
        '{ "runners": { "vitest": { "args": ["-t", "other"] } }, "gates',
      ),
    ],
    'leaving accepted': ['accepted to quarantined', swap(SPEC, 'accepted', 'quarantined')],
    'a removed behavior': ['removed from the specs', swap(SPEC, /behaviors:[\s\S]*(?=---)/, '')],
    'a removed spec': ['removed from the specs', remove(SPEC)],
    'a command in the place of its adapter': [
      'the command that runs',
      swap('knowledge-base/settings.json', '{ "gates', '{ "runners": { "vitest": { "command": "true" } }, "gates'),
    ],
    'a changed adapter': ['vitest to manual', swap(SPEC, '"vitest"', 'manual')],
    'a locator re-pointed at another test': ['its test changed', swap(SPEC, 'adds up', 'is separate')],
    'a change with the gate turned off': [
      'its test changed',
      swap(T, 'toBe(', 'not.toBe('),
      swap('knowledge-base/settings.json', '"off"', '"off", "intent": "off"'),
    ],
    'a helper exempted in the same change': [
      'constant or helper',
      swap(H, '[BASE]', '[]'),
      swap('knowledge-base/settings.json', '{ "gates', '{ "tests": { "support": ["!test/"] }, "gates'),
    ],
  },
  free: {
    'a renamed test': [swap(T, "'adds up'", "'sums'"), swap('test/__snapshots__/cart.test.js.snap', 'adds up', 'sums')],
    'a renamed test with its locator': [
      swap(T, 'adds up', 'sums'),
      swap(SPEC, 'adds up', 'sums'),
      swap('test/__snapshots__/cart.test.js.snap', 'adds up', 'sums'),
    ],
    'a new test with its own import and helper': [
      add(T, "import { spare } from './helpers.js';\nconst twice = (n) => n * 2;\nit('new', () => twice(spare));"),
    ],
    'a new name in a shared import': swap(T, 'discount, total', 'discount, extra, total'),
    'a new suite with its own hooks': add(
      T,
      "describe('new', () => { beforeEach(() => vi.spyOn(Date, 'now')); it('x', () => {}); });",
    ),
    'a new test of the same title elsewhere': inOther("it('adds up', () => {});"),
    'new tests from a table': add(
      T,
      "for (const n of [1]) { it(`n ${n}`, () => {}); }\n[1].forEach((n) => it('m' + n, () => {}));",
    ),
    'new tests from a helper': [
      add(H, "export function shared(x) { describe(x, () => { beforeEach(() => {}); it('y', () => {}); }); }"),
      add(T, "import { shared } from './helpers.js';\nshared('a');"),
    ],
    'a new test through a wrapper': add(
      T,
      "const slow = process.env.CI ? it.skip : it;\nslow('a', () => {});\ntestWithDb('b', () => {});",
    ),
    'an edited neighbour': swap(T, 'discount(cart, app)', 'discount(cart, app, UNUSED)'),
    'a skipped neighbour': swap(T, "it('takes", "it.skip('takes"),
    'a deleted suite': swap(T, /describe\('other'[\s\S]*/, ''),
    'reordered tests': swap(T, /( {2}it\('adds up'[\s\S]*?\n {2}\}\);\n)\n([\s\S]*?\n {2}\}\);\n)/, '$2$1'),
    'reordered imports': swap(T, /(import \{ makeCart.*\n)(import.*\n)/, '$2$1'),
    'a hook of another suite': swap(T, 'afterEach(() => {})', 'afterEach(() => vi.restoreAllMocks())'),
    'a constant that it does not name': swap(T, 'UNUSED = 1', 'UNUSED = 2'),
    'a constant that a parameter hides': [add(T, 'const item = 1;'), swap(T, 'each: (item) =>', 'each: item =>')],
    'a constant that its own variable hides': add(T, "app.routes.push('/new');"),
    'helpers that it does not name': [swap(H, 'spare = 1', 'spare = 2'), swap('test/prices.js', '50', '60')],
    'a helper moved to another support file': [
      move(H, 'test/support/cart.js'),
      swap('test/support/cart.js', './deep', '../deep'),
      swap(T, './helpers', './support/cart'),
    ],
    'a constant moved to a support file': [
      swap(T, 'const EXPECTED = 30;', "import { EXPECTED } from './helpers.js';"),
      add(H, 'export const EXPECTED = 30;'),
    ],
    "another test's snapshot and fixture": [swap(SNAP, '`7`', '`8`'), add('test/fixtures/other.json', '[]')],
    'a fixture laid out afresh': put('test/fixtures/order.json', '{\n\t"count":1\n}'),
    comments: [
      swap(T, '    expect(total', '    // Tax is included.\n    expect(/* all */ total'),
      add(H, '/** The end. */'),
    ],
    'quotes, semicolons, commas and parentheses': [
      swap(T, "'", '"'),
      swap(T, /;$/gm, ''),
      swap(T, 'rate, rows)', '\n(rate),\nrows,\n)'),
    ],
    'line ends and byte order marks': withCrlf,
    'a moved test file': [
      move(T, 'test/unit/cart.test.js'),
      move(SNAP, 'test/unit/__snapshots__/cart.test.js.snap'),
      swap('test/unit/cart.test.js', /'\.\.\//g, "'../../"),
      swap('test/unit/cart.test.js', /'\.\//g, "'../"),
    ],
    'a moved source file': [move('src/cart.js', 'src/shop/cart.js'), swap(T, 'src/cart', 'src/shop/cart')],
    'a source file turned into TypeScript': [move('src/cart.js', 'src/cart.ts'), add(T, '')],
    'a function moved to another source file': [
      swap('src/cart.js', /.*total.*/, ''),
      put('src/sum.js', 'export const total = () => 30;'),
      swap(T, 'discount, total }', "total } from '../src/sum.js';\nimport { discount }"),
    ],
    'an import through a barrel': swap(T, 'src/cart', 'src/index'),
    'a refactored source': put(
      'src/cart.js',
      'export function total() { return 30; }\nexport const discount = () => 7;',
    ),
    'a new accepted behavior': swap(
      SPEC,
      /---\n$/,
      `  - { behavior_id: BEH-002, title: New, state: accepted, adapter: vitest, locator: "${T}::is separate" }\n---\n`,
    ),
    'a longer locator, a new title and a new guard': [
      swap(SPEC, '::adds', '::cart > adds'),
      swap(SPEC, 'Behavior 1', 'Sums'),
      swap(SPEC, '.txt"', '.txt", "src/"'),
    ],
    'a moved spec and a new id': [
      swap(SPEC, 'BEH-001', 'BEH-007'),
      (files) => Object.assign(files, { [SPEC]: null, 'knowledge-base/specs/shop/SPEC-001.md': files[SPEC] }),
    ],
    'harmless config edits': [
      configure(
        "globals: true, coverage: { exclude: ['test/**'] }, exclude: ['e2e/**'], include: ['**/(*.)+(spec|test).+(ts|js)']",
      ),
      swap('package.json', 'run', 'run --coverage'),
    ],
    'a move from one project to another': configure(
      "projects: [{ test: { exclude: ['test/cart*'] } }, { test: { include: ['test/cart*'] } }]",
    ),
  },
});
