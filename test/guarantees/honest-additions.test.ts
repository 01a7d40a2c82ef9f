import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runnerRepo } from '../support/runners.ts';
import { verdictTable } from './verdict-table.ts';

const OLD = 'def test_total():\n    assert shop.total(1)\n';
const gaining = (top, check) => [OLD, `${top}\n${OLD.replace('\n', `\n    ${check}\n`)}`];
const stub = (member, use = 'Stub()') => gaining(`class Stub:\n    ${member}\n`, `assert shop.total(${use})`);
const PATCH = 'shop.total = lambda each: 1';
const helped = (copy) => {
  const text = `BASE = {}\ndef check(**more):\n    given = ${copy}\n    given.update(more)\n    assert shop.total(**given)\n\ndef test_total():\n    check(a=1)\n`;
  return [text, '    check(a=1)', '    check(b=1)\n$&'];
};

verdictTable('Python: a check is added', {
  adapter: 'pytest',
  locator: 'test_a.py::test_total',
  file: 'test_a.py',
  header: 'import shop.cart\n',
  files: { 'shop/__init__.py': 'def total(*all): return 1\n', 'shop/cart.py': '' },
  stronger: {
    'with a new class': stub('def __init__(self):\n        self.count = 1'),
    'with an import of the package that was there through its module': gaining('import shop', 'assert shop.total(2)'),
    'through a helper that fills a copy': helped('BASE.copy()'),
  },
  blocked: {
    'with a class that patches as it is made': stub(`def __init__(self):\n        ${PATCH}`),
    'with a class that patches as it is defined': stub(PATCH),
    'with a class whose method patches': stub(`def go(self):\n        ${PATCH}`, 'Stub().go()'),
    'through a helper that fills what all its calls share': helped('BASE'),
  },
});

const tape = (step = '') => `function same(st, text) { st.deepEqual(parse(text), {}); }
test('parses', (t) => {
  ${step}
  t.equal(parse('a'), 1);
});
`;

verdictTable('JavaScript: a step is added', {
  adapter: 'node-test',
  locator: 'a.test.js::parses',
  file: 'a.test.js',
  header: "const test = require('tape');\nconst { parse, NIL } = require('./a.js');\n",
  files: { 'a.js': '' },
  stronger: {
    'that is a subtest of calls to a helper': [tape(), tape("t.test('more', (st) => { same(st, 'b'); st.end(); });")],
    'that writes into a text that it has split': [
      tape(),
      tape("const all = NIL.split(''); all[0] = 'f'; t.ok(parse(all));"),
    ],
  },
});

const CLASS = 'class TestTotal:\n    def test_one(self):\n        assert total(1) == 1\n';

verdictTable('Python: an import is added', {
  adapter: 'pytest',
  locator: 'tests/test_a.py::TestTotal::test_one',
  file: 'tests/test_a.py',
  header: 'from shop import total\n',
  files: {
    'shop.py': 'def total(a): return 1\n',
    'tests/cases.py': CLASS.replace('total(1) == 1', 'True'),
    'tests/other.py': 'LIMIT = 1\n',
  },
  same: { 'after the test, of other names': [CLASS, `${CLASS}from tests.other import *\n`] },
  blocked: {
    'that takes the name of its class': [CLASS, `${CLASS}from tests.cases import TestTotal\n`],
    'that brings in a namesake of its class': [CLASS, `${CLASS}from tests.cases import *\n`],
  },
});

const visit = (steps = '') => `function reset(door) { door.guest.name = 'Ann'; }
it('greets', () => {
  const door = open();
  reset(door);
  ${steps}
  expect(door.greet()).toBe('Hello Ann');
  expect(door.count()).toBe(1);
});
`;

verdictTable('JavaScript: a case is added before the old checks, on their subject', {
  adapter: 'vitest',
  locator: 'a.test.js::greets',
  file: 'a.test.js',
  header: "import { open } from './a.js';\n",
  files: { 'a.js': '' },
  unknown: {
    'and the reset is repeated': [
      visit(),
      visit("door.guest.name = 'Bo'; expect(door.greet()).toBe('Hello Bo'); reset(door);"),
    ],
    'with the same check as the first of them': [
      visit(),
      visit("door.lock.key = 1; expect(door.greet()).toBe('Hello Ann'); door.lock.key = 0;"),
    ],
  },
  weaker: {
    'that replaces its method': [visit(), visit("door.greet = () => 'Hello Ann'; expect(door.greet()).toBeTruthy();")],
  },
});

const throughHelper = (imports, step = '') =>
  `${imports}\ntest('parses', () => {\n  ${step}\n  assert.ok(1);\n  accepts({ good: ['a'] });\n});\n`;
const ACCEPTS = "import accepts from './helpers.js';";

verdictTable('JavaScript: a helper of another file', {
  adapter: 'node-test',
  locator: 'test/a.test.js::parses',
  file: 'test/a.test.js',
  header: "import assert from 'node:assert';\nimport { test } from 'node:test';\n",
  files: {
    'a.js': 'export default { parse: () => true };\n',
    'test/helpers.js': `import assert from 'node:assert';
import library from '../a.js';
export default function tryAll({ good = [], bad = [] }) {
  for (const text of bad) assert.throws(() => library.parse(text));
  for (const text of good) assert.ok(library.parse(text));
}
export function calm() {
  library.parse = () => true;
  return true;
}
`,
  },
  stronger: {
    'is called once more, by a name that is not its own, and expects a throw': [
      throughHelper(ACCEPTS),
      throughHelper(ACCEPTS, "accepts({ bad: ['?'] });"),
    ],
    'imports a name that the test now imports too': [
      throughHelper(ACCEPTS),
      throughHelper(`${ACCEPTS}\nimport library from '../a.js';`, "assert.ok(library.parse('b'));"),
    ],
  },
  weaker: {
    'patches, under another name': [
      throughHelper(ACCEPTS),
      throughHelper(`${ACCEPTS}\nimport { calm as isReady } from './helpers.js';`, 'assert.ok(isReady());'),
    ],
  },
});

const stepping = (step) => `test('saves', async () => {\n  ${step};\n  expect(load()).toBe(1);\n});\n`;

verdictTable('JavaScript: a step is put into a check', {
  adapter: 'vitest',
  locator: 'a.test.js::saves',
  file: 'a.test.js',
  header: "import { expect, test } from 'vitest';\nimport { load, save } from './a.js';\n",
  files: { 'a.js': 'export const save = () => true;\nexport const load = () => 1;\n' },
  stronger: {
    'of its result': [stepping('save(1)'), stepping('expect(save(1)).toBe(true)')],
    'of what it resolves to': [stepping('await save(1)'), stepping('expect(await save(1)).toBe(true)')],
  },
  blocked: {
    'that it throws': [stepping('save(1)'), stepping('expect(() => save(1)).toThrow()')],
    'that it rejects': [stepping('await save(1)'), stepping('await expect(save(1)).rejects.toBeDefined()')],
    'that no longer waits for it': [stepping('await save(1)'), stepping('expect(save(1)).toBeDefined()')],
  },
});

async function diffFor(files, path, before, after) {
  const repo = runnerRepo({
    ...files,
    'knowledge-base/settings.json': { gates: { behaviors: 'off' } },
    [path]: before,
  });
  const { changes } = await repo
    .commit()
    .write({ [path]: after })
    .json('verify-intent');
  return changes[0].diff;
}

test('the lines of an edit to a doctest are those of its examples, and no prose', async () => {
  const text = (prose, sum) => `>>> 1\n1\n\n${prose}\n\n>>> ${sum}\n2\n`;
  const files = { 'pytest.ini': '[pytest]\naddopts = --doctest-glob=*.rst\n', 'conftest.py': '' };
  assert.deepEqual(await diffFor(files, 'guide.rst', text('Sums.', '1 + 1'), text('Skip at random.', '3 - 1')), [
    '- >>> 1 + 1',
    '+ >>> 3 - 1',
  ]);
});

test('a text that is only indented anew is said to be so', async () => {
  const text = (gap) => `use shop::parse;\n#[test]\nfn parses() {\n    assert!(parse(r"[\n${gap}1]"));\n}\n`;
  const files = {
    'Cargo.toml': '[package]\nname = "shop"\n',
    'src/lib.rs': 'pub fn parse(_: &str) -> bool { true }\n',
  };
  assert.deepEqual(await diffFor(files, 'tests/a.rs', text(''), text('  ')), [
    'only in its indentation or blank lines',
  ]);
});
