import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, it } from 'node:test';
import { once } from '../../lib/base/collections.ts';
import { chosenFor, runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

// Each project has three test files: `a` calls `alpha`, `b` calls `beta`, and `a` and `c` ask for a result that is kept.

const SCRIPT = `const LIMIT = 3;
const LOADED = atLoad();
let table;
function atLoad() {
  return 7;
}
function alpha(n = 1) {
  return n + 10;
}
const beta = (n) => (m) => n + m + 20;
function build() {
  return 30;
}
function kept() {
  table ??= build();
  return table;
}
function unused() {
  return 40;
}
class Cart {
  size = 50;
}
`;
const NAMES = '{ alpha, beta, kept, unused, Cart, LIMIT, LOADED }';
const CHECKS = { a: 'alpha() + kept() + LOADED, 48', b: 'beta(1)(1), 22', c: 'kept(), 30' };

function scripts(script, head, { extension = 'js', isModule = true } = {}) {
  const from = `'../src/shop.${extension}'`;
  const start = isModule
    ? `import assert from 'node:assert';\nimport ${NAMES} from ${from};`
    : `const assert = require('node:assert');\nconst ${NAMES} = require(${from});`;
  const tests = Object.entries(CHECKS).map(([name, check]) => [
    `test/${name}.test.${extension}`,
    `${head}\n${start}\nit('${name}', () => assert.equal(${check}));\n`,
  ]);
  return {
    source: `src/shop.${extension}`,
    files: {
      'package.json': { type: isModule ? 'module' : 'commonjs', scripts: { test: script } },
      [`src/shop.${extension}`]: `${SCRIPT}${isModule ? 'export' : 'module.exports ='} ${NAMES};\n`,
      ...Object.fromEntries(tests),
    },
  };
}

const SCRIPT_EDITS = {
  "a function's body": ['n + 10', 'n + 11', 'a'],
  'a function inside another': ['m + 20', 'm + 21', 'b'],
  'a function that no test runs': ['return 40', 'return 41', ''],
  'a comment and the layout': ['function alpha(n = 1) {', '// Adds.\nfunction alpha(\n  n = 1,\n) {', ''],
  'a constant': ['LIMIT = 3', 'LIMIT = 4', 'a b c'],
  'a default': ['n = 1', 'n = 2', 'a b c'],
  'a signature': ['unused()', 'unused(x)', 'a b c'],
  "a class's member": ['size = 50', 'size = 51', 'a b c'],
  'a function that runs at load time': ['return 7', 'return 8', 'a b c'],
  'an error in a body that never runs': ['return 40', 'let x; let x; return 40', 'a b c'],
};
const SHARED = {
  'a function whose result is kept': ['return 30', 'return 31', 'a b c'],
  'a function that starts to write into its module': ['return n + 10', 'table = 0; return n + 10', 'a b c'],
};
const APART = { 'a function whose result is kept': ['return 30', 'return 31', 'a c'] };
/** `a` also asks for the kept result, and so all that it runs in the same test may be a part of that. */
const inTwoTests = ({ source, files }) => {
  const [path, text] = Object.entries(files).find(([name]) => name.includes('a.test'));
  return {
    source,
    files: { ...files, [path]: `${text.replace(' + kept()', ' + 30')}it('kept', () => assert.ok(kept()));\n` },
  };
};

const python = (name, check) => ({ [`tests/test_${name}.py`]: `from shop import *\n${check}\n` });
const go = (name, check) => ({
  [`${name}_test.go`]: `package shop\n\nimport "testing"\n\n${Object.entries(check)
    .map(([title, wrong]) => `func Test${title}(t *testing.T) {\n\tif ${wrong} {\n\t\tt.Fail()\n\t}\n}\n`)
    .join('')}`,
});

const PROJECTS = {
  'node:test': { ...scripts('node --test', "import { it } from 'node:test';"), edits: { ...SCRIPT_EDITS, ...APART } },
  'node:test with tsx': {
    ...scripts('node --import tsx --test test/*.ts', "import { it } from 'node:test';", { extension: 'ts' }),
    packages: ['tsx'],
    edits: { "a function's body": SCRIPT_EDITS["a function's body"] },
  },
  vitest: {
    ...scripts('vitest run', "import { it } from 'vitest';", { extension: 'ts' }),
    packages: ['vitest'],
    edits: {
      ...SCRIPT_EDITS,
      ...APART,
      'types that are erased': [
        'function alpha(n = 1) {',
        'type N = number;\nfunction alpha<T>(n: N = 1 as N): N {',
        '',
      ],
    },
  },
  jest: { ...scripts('jest', '', { isModule: false }), packages: ['jest'], edits: { ...SCRIPT_EDITS, ...APART } },
  mocha: {
    ...inTwoTests(scripts('mocha', '', { isModule: false })),
    packages: ['mocha'],
    edits: { ...SCRIPT_EDITS, ...SHARED },
  },
  'mocha with ES modules': {
    ...inTwoTests(scripts('mocha', '')),
    packages: ['mocha'],
    edits: { ...SCRIPT_EDITS, ...SHARED },
  },
  pytest: {
    programs: ['pytest'],
    source: 'shop.py',
    files: {
      'pytest.ini': '[pytest]\npythonpath = .\n',
      'shop.py': `import functools
LIMIT = 3
def at_load():
    return 7
LOADED = at_load()
def alpha(n=1):
    """Adds."""
    return n + 10
def beta(n):
    def inner(m):
        return n + m + 20
    return inner
def build():
    return 30
@functools.cache
def kept():
    return build()
def unused():
    return 40
def for_all():
    return 60
`,
      'tests/conftest.py':
        'import pytest, shop\n@pytest.fixture(scope="session")\ndef common():\n    return shop.for_all()\n',
      ...python('a', 'def test_a(common):\n    assert alpha() == 11\ndef test_kept():\n    assert kept()'),
      ...python('b', 'def test_b():\n    assert beta(1)(1) == 22'),
      ...python('c', 'def test_c(common):\n    assert kept() + common == 90'),
    },
    edits: {
      "a function's body": ['n + 10', 'n + 11', 'a'],
      'a function inside another': ['m + 20', 'm + 21', 'b'],
      'a function that no test runs': ['return 40', 'return 41', ''],
      'a comment and the layout': ['def alpha(n=1):', '# Adds.\ndef alpha(\n    n=1,\n):', ''],
      'a docstring': ['Adds.', 'Sums.', 'a b c'],
      'a default': ['n=1', 'n=2', 'a b c'],
      'a function that runs at load time': ['return 7', 'return 8', 'a b c'],
      'a function whose result is kept': ['return 30', 'return 31', 'a b c'],
      'a function that a session fixture runs': ['return 60', 'return 61', 'a b c'],
      'an error in a body that never runs': ['return 40', 'nonlocal x', 'a b c'],
    },
  },
  go: {
    programs: ['go'],
    source: 'shop.go',
    files: {
      'go.mod': 'module example.test/shop\n\ngo 1.12\n',
      'shop.go': `package shop

import "sync"

var loaded, table = atLoad(), 0
var once sync.Once

func atLoad() int { return 7 }
func Alpha() int  { return 10 }
func Beta() int   { return 20 }
func build() int  { return 30 }
func Kept() int {
	once.Do(func() { table = build() })
	return table
}
func Unused() int { return 40 }
`,
      ...go('a', { A: 'Alpha() != 10', Kept: 'Kept() != 30' }),
      ...go('b', { B: 'Beta() != 20' }),
      ...go('c', { C: 'Kept() != 30' }),
    },
    edits: {
      "a function's body": ['return 10', 'return 11', 'a'],
      'a function that no test runs, of which one file shows that it compiles': ['return 40', 'return 41', /^[abc]$/],
      'a signature': ['Unused()', 'Unused(n int)', 'a b c'],
      'a function that runs at load time': ['return 7', 'return 8', 'a b c'],
      'a function whose result is kept': ['return 30', 'return 31', 'a b c'],
    },
  },
};

for (const [name, { files, source, edits, packages = [], programs = [] }] of Object.entries(PROJECTS))
  describe(
    `under ${name}, an edit to`,
    needs(...packages.filter((each) => !/tsx|vitest/.test(each)), ...programs),
    () => {
      const ready = once(async () => {
        const repo = runnerRepo(files, packages).commit();
        await repo.ok('check', '--all');
        return repo;
      });
      for (const [what, [from, to, expected]] of Object.entries(edits))
        it(`${what} chooses ${expected || 'nothing'}`, async () => {
          const chosen = await chosenFor(await ready(), (repo) => repo.replace(source, from, to));
          assert.match(chosen, expected instanceof RegExp ? expected : new RegExp(`^${expected}$`));
        });
    },
  );

describe('choosing by function', () => {
  const { files, source } = PROJECTS['node:test'];
  const ready = async (more = {}) => {
    const repo = runnerRepo({ ...files, ...more }).commit();
    await repo.ok('check', '--all');
    return repo;
  };
  const testFile = (body) => ({
    'test/d.test.js': `import assert from 'node:assert';\nimport { execFileSync, spawn } from 'node:child_process';\nimport fs from 'node:fs';\nimport { it } from 'node:test';\nimport * as shop from '../src/shop.js';\nit('d', async () => {\n${body}\n});\n`,
  });
  const editUnused = (repo) => repo.replace(source, 'return 40', 'return 41');

  it('blocks a break, names the function, and goes by imports where nothing is stored', async () => {
    const repo = (await ready()).replace(source, 'n + 10', 'n + 11');
    const { exit, stdout } = await repo.troth('check', '--explain');
    assert.match(stdout, /a\.test\.js +failed +alpha changed in src\/shop\.js, and ran for its tests/);
    assert.match(stdout, /b\.test\.js +not run +no function that its test runs changed/);
    assert.equal(exit, 1);
    rmSync(repo.path('.git/troth'), { recursive: true });
    assert.equal(await chosenFor(repo, String), 'a b c');
  });

  it('holds over commits, until a test starts to call another function', async () => {
    const repo = await ready();
    await repo.replace(source, 'n + m + 20', 'm + n + 20').ok('check');
    assert.equal(await chosenFor(repo.commit(), () => repo.replace(source, 'n + 10', 'n + 11')), 'a');
    // No run sees this commit.
    repo.replace(source, 'm + n + 20', 'm + n + unused() - 20').commit();
    assert.equal(await chosenFor(repo, editUnused), 'b');
  });

  it('a push runs nothing that its commits have run', async () => {
    const repo = await ready();
    for (const [from, to] of [
      ['n + 10', '10 + n'],
      ['n + m', 'm + n'],
    ]) {
      await repo.replace(source, from, to).ok('check');
      repo.commit();
    }
    assert.deepEqual(
      (await repo.json('check', '--base', 'HEAD~2')).files.map(({ reused }) => reused),
      [true, true],
    );
  });

  it('a test that reads a source file gets it as it is, and depends on all of it', async () => {
    const repo = await ready(testFile("assert.doesNotMatch(fs.readFileSync('src/shop.js', 'utf8'), /troth/);"));
    assert.equal(await chosenFor(repo, editUnused), 'd');
  });

  it("a test of a function's text is decided by the plain code", async () => {
    const repo = runnerRepo({
      ...files,
      ...testFile("assert.equal(String(shop.unused), 'function unused() {\\n  return 40;\\n}');"),
    }).commit();
    const { files: ran } = await repo.json('check', '--all');
    assert.deepEqual(new Set(ran.map(({ verdict }) => verdict)), new Set(['passed']));
    assert.equal((await editUnused(repo).troth('check')).exit, 1);
  });

  it('a file with CRLF and a byte order mark is watched like any other', async () => {
    const repo = await ready({ [source]: `\ufeff${files[source].replaceAll('\n', '\r\n')}` });
    assert.equal(await chosenFor(repo, () => repo.replace(source, 'n + 10', 'n + 11')), 'a');
  });

  it('follows a child process of Node, which sees the variables that its test gave it', async () => {
    const repo = await ready({
      'bin/cli.js':
        "import fs from 'node:fs';\nimport { unused } from '../src/shop.js';\nconsole.log(unused(), fs.readFileSync('unit.txt', 'utf8'), Object.keys(process.env).filter((name) => /TROTH|NODE_OPT/.test(name)).length);\n",
      'unit.txt': 'kg',
      ...testFile(
        "assert.equal(String(execFileSync(process.execPath, ['bin/cli.js'], { env: {} })), '40 kg 0\\n');\nexecFileSync('echo');",
      ),
    });
    assert.equal(await chosenFor(repo, () => repo.write({ 'README.md': 'Hi', 'other.txt': '' })), '');
    assert.equal(await chosenFor(repo, () => repo.write({ 'unit.txt': 'g' })), 'd');
    assert.equal(await chosenFor(repo, editUnused), 'd');
    assert.equal(await chosenFor(repo, () => repo.replace(source, 'n + 10', 'n + 11')), 'a');
  });

  it('follows a child that is killed', async () => {
    const repo = await ready({
      'bin/serve.js':
        "import { unused } from '../src/shop.js';\nconsole.log(unused());\nsetInterval(() => {}, 1000);\n",
      ...testFile(
        "const child = spawn('node', ['bin/serve.js']);\nawait new Promise((go) => child.stdout.once('data', go));\nchild.kill('SIGKILL');",
      ),
    });
    assert.equal(await chosenFor(repo, editUnused), 'd');
    assert.equal(await chosenFor(repo, () => repo.write({ 'README.md': 'Hi' })), '');
  });

  it('follows a child process of Python', needs('pytest'), async () => {
    const check =
      'import subprocess, sys\ndef test_d():\n    assert subprocess.check_output([sys.executable, "cli.py"]) == b"40 kg\\n"';
    const repo = runnerRepo({
      ...PROJECTS.pytest.files,
      ...python('d', check),
      'cli.py': 'import shop\nprint(shop.unused(), open("unit.txt").read())\n',
      'unit.txt': 'kg',
    }).commit();
    await repo.ok('check', '--all');
    assert.equal(await chosenFor(repo, () => repo.write({ 'README.md': 'Hi', 'other.txt': '' })), '');
    assert.equal(await chosenFor(repo, () => repo.write({ 'unit.txt': 'g' })), 'd');
    assert.equal(await chosenFor(repo, () => repo.replace('shop.py', 'return 40', 'return 41')), 'd');
  });
});

it('a Go example, and a parallel test that waits, take no calls from the others', needs('go'), async () => {
  const head = 'package shop\n\nimport "testing"\n\n';
  const repo = runnerRepo({
    'go.mod': 'module example.test/shop\n\ngo 1.16\n',
    'shop.go': 'package shop\n\nfunc Alpha() int { return 10 }\n\nfunc Beta() int { return 20 }\n',
    'a_test.go': `${head}func TestA(t *testing.T) {\n\tt.Parallel()\n\tif Alpha() < 1 {\n\t\tt.Fail()\n\t}\n}\n`,
    'b_test.go': `${head}func TestB(t *testing.T) {\n\tif Beta() < 1 {\n\t\tt.Fail()\n\t}\n}\n`,
    'c_test.go':
      'package shop\n\nimport "fmt"\n\nfunc ExampleBeta() {\n\tfmt.Println(Beta() > 0)\n\t// Output: true\n}\n',
  }).commit();
  await repo.ok('check', '--all');
  const chosenAfter = async (from, to) => {
    const { files } = await repo.replace('shop.go', from, to).json('behavior-graph', 'choose');
    repo.git('checkout', '--quiet', '.');
    return files.map(({ file }) => file);
  };
  assert.deepEqual(await chosenAfter('20', '21'), ['b_test.go', 'c_test.go']);
  assert.deepEqual(await chosenAfter('10', '11'), ['a_test.go']);
});
