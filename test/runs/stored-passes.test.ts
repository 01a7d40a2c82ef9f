import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { priceText, shop } from '../support/hooked.ts';
import { createFolder } from '../support/repo.ts';
import { adoptAll, afterChange, exercisedBy, NOTHING, runnerRepo, UNRELATED, usesOf } from '../support/runners.ts';
import { findProgram, needs } from '../support/tools.ts';

const HEAD = "const assert = require('node:assert');\nconst { test } = require('node:test');\n";
const outcomes = async (repo, ...args) =>
  (await repo.json('check', ...args)).behaviors.map(({ verdict, reused }) => (reused ? 'reused' : verdict));

const READS_A_VARIABLE = {
  JavaScript: [
    {},
    'p.js',
    {
      'p.js': "exports.mode = process.env.SHOP_MODE ?? '';\n",
      'p.test.js': `${HEAD}test('mode', () => assert.notEqual(require('./p.js').mode, 'broken'));`,
    },
  ],
  Python: [
    needs('pytest'),
    'p.py',
    {
      'p.py': 'import os\nmode = os.environ.get("SHOP_MODE")\n',
      'test_p.py': 'import p\ndef test_mode():\n    assert p.mode != "broken"\n',
    },
  ],
  Go: [
    needs('go'),
    'p.go',
    {
      'go.mod': 'module shop\n\ngo 1.20\n',
      'p.go': 'package shop\n\nimport "os"\n\nvar Mode = os.Getenv("SHOP_MODE")\n',
      'p_test.go':
        'package shop\n\nimport "testing"\n\nfunc TestMode(t *testing.T) {\n\tif Mode == "broken" {\n\t\tt.Fail()\n\t}\n}\n',
    },
  ],
};

const ADDS_NOTHING = { JavaScript: 'exports.more = 1;', Python: '; more = 1', Go: '+ ""' };

for (const [language, [options, source, files]] of Object.entries(READS_A_VARIABLE)) {
  test(
    `a ${language} pass is not reused under another value of a variable, which is stored nowhere`,
    options,
    async () => {
      const repo = runnerRepo(files);
      repo.env.SHOP_MODE = 'hunter2-value';
      await adoptAll(repo, Object.keys(files).at(-1));
      repo.write({ [source]: files[source].replace(/\n$/, ` ${ADDS_NOTHING[language]}\n`) });
      assert.deepEqual([await outcomes(repo), await outcomes(repo)], [['passed'], ['reused']]);
      for (const entry of readdirSync(repo.root, { recursive: true, withFileTypes: true }))
        if (entry.isFile()) assert.doesNotMatch(readFileSync(join(entry.parentPath, entry.name), 'utf8'), /hunter2/);
      repo.env.SHOP_MODE = 'broken';
      assert.deepEqual(await outcomes(repo), ['failed']);
    },
  );
}

test('what git and the terminal set for each command counts only where the code names it', async () => {
  const repo = runnerRepo({
    'p.js': 'const { TERM_PROGRAM } = process.env;\nexports.terminal = TERM_PROGRAM;\n',
    'p.test.js': `${HEAD}test('terminal', () => assert.notEqual(require('./p.js').terminal, 'broken'));`,
  });
  await adoptAll(repo, 'p.test.js');
  assert.deepEqual(await outcomes(repo.replace('p.js', '\n', '\nexports.more = 1;\n')), ['passed']);
  Object.assign(repo.env, { GIT_EDITOR: ':', SHLVL: '9', PATH: `/usr/lib/git-core:${repo.env.PATH}` });
  assert.deepEqual(await outcomes(repo), ['reused']);
  repo.env.TERM_PROGRAM = 'broken';
  assert.deepEqual(await outcomes(repo), ['failed']);
});

test('a push reuses the pass of its commit, though git sets other variables for each hook', async () => {
  const [repo, remote] = [await shop('node-test'), createFolder()];
  remote.git('init', '--quiet', '--bare');
  repo.git('remote', 'add', 'origin', remote.root);
  repo.git('push', '--quiet', '--no-verify', 'origin', 'main');
  assert.match(repo.write({ 'src/price.js': priceText('1 + 1') }).tryCommit().output, /1 ran and passed/);
  const { exit, output } = repo.tryGit('push', 'origin', 'main');
  assert.deepEqual([exit, /passed earlier/.test(output), /ran and passed/.test(output)], [0, true, false], output);
});

for (const [name, path, installed] of [
  ['a package that it imports', 'node_modules/rate/index.js', 'module.exports = 60;'],
  ['a package that another one imports', 'node_modules/inner/package.json', { main: 'next.js' }],
]) {
  test(`a pass is not reused once ${name} is installed anew`, async () => {
    const repo = runnerRepo({
      'package-lock.json': { version: 1 },
      'node_modules/rate/index.js': "module.exports = require('inner');",
      'node_modules/inner/package.json': {},
      'node_modules/inner/index.js': 'module.exports = 30;',
      'node_modules/inner/next.js': 'module.exports = 60;',
      'p.test.js': `${HEAD}test('rate', () => assert.equal(require('rate'), 30));`,
    });
    await adoptAll(repo, 'p.test.js');
    repo.write({ 'package-lock.json': { version: 2 } });
    assert.deepEqual([await outcomes(repo), await outcomes(repo)], [['passed'], ['reused']]);
    repo.write({ [path]: installed }).git('add', '-A');
    assert.deepEqual(await outcomes(repo, '--staged'), ['failed']);
  });
}

const unittestFile = (imports, check) =>
  `import unittest, ${imports}\nclass T(unittest.TestCase):\n    def test_it(self):\n        ${check}\n`;

test('a pass is not reused once a Python package is installed anew', needs('python'), async () => {
  const repo = runnerRepo({
    'requirements.txt': 'rate==1\n',
    'test_p.py': unittestFile('rate', 'assert rate.v == 30'),
  });
  repo.run(findProgram('python'), ['-m', 'venv', '--without-pip', '.venv']);
  repo.write({ '.git/info/exclude': '.venv\n' });
  const site = repo.run('.venv/bin/python', ['-B', '-c', 'import site; print(site.getsitepackages()[0])']).stdout;
  const module = `${site.trim().slice(repo.root.length + 1)}/rate/__init__.py`;
  await repo.write({ [module]: 'v = 30' }).ok('spec', 'adopt', 'test_p.py', '--accept');
  await repo.ok('behavior-graph', 'build');
  repo.commit().write({ 'requirements.txt': 'rate==2\n' });
  assert.deepEqual([await outcomes(repo), await outcomes(repo)], [['passed'], ['reused']]);
  assert.deepEqual(await outcomes(repo.write({ [module]: 'v = 600' })), ['failed']);
});

const setDays = (repo, days) =>
  repo.run(findProgram('python'), [
    '-c',
    `import sqlite3; sqlite3.connect("rates.db").executescript("drop table if exists r; create table r as select ${days} d")`,
  ]);

test('a database that node:sqlite opens is an input', needs('node-current', 'python'), async () => {
  const repo = runnerRepo({
    'knowledge-base/settings.json': { runners: { 'node-test': { program: findProgram('node-current') } } },
    'p.test.js': `${HEAD}const db = new (require('node:sqlite').DatabaseSync)('rates.db');
      test('days', () => assert.equal(db.prepare('select d from r').get().d, 30));`,
  });
  setDays(repo, 30);
  await adoptAll(repo, 'p.test.js');
  setDays(repo, 60);
  assert.deepEqual(await outcomes(repo), ['failed']);
});

for (const [how, check] of Object.entries({
  'by a URI':
    'assert sqlite3.connect("file:rates.db?mode=ro", uri=True).execute("select d from r").fetchone() == (30,)',
  'by ATTACH': `db = sqlite3.connect(":memory:"); db.execute("attach 'rates.db' as x"); assert db.execute("select d from r").fetchone() == (30,)`,
  'in a C library':
    'assert ctypes.CDLL("libc.so.6" if sys.platform == "linux" else "libc.dylib").access(b"rates.db", 0) == 0',
})) {
  test(`a file that Python opens ${how} is an input`, needs('python'), async () => {
    const repo = runnerRepo({ 'test_p.py': unittestFile('sqlite3, ctypes, sys', check) });
    setDays(repo, 30);
    await adoptAll(repo, 'test_p.py');
    assert.deepEqual((await afterChange(repo, { 'rates.db': null })).files, ['test_p.py']);
    if (how === 'by a URI') assert.deepEqual(await afterChange(repo, UNRELATED), NOTHING);
  });
}

test('a test runs on the content of a dirty submodule, each time that it changes', async () => {
  const inner = runnerRepo({ 'p.js': 'exports.days = 30;' }).commit();
  const repo = runnerRepo({ 'p.test.js': `${HEAD}test('days', () => assert.equal(require('./sub/p.js').days, 30));` });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.root, 'sub');
  await adoptAll(repo, 'p.test.js');
  assert.deepEqual(await outcomes(repo.write({ 'sub/p.js': 'exports.days = 15 + 15;' })), ['passed']);
  assert.deepEqual(await outcomes(repo.write({ 'sub/p.js': 'exports.days = 30 + 30;' })), ['failed']);
});

test("another file's callback is no part of what a test was seen to run", needs('mocha'), async () => {
  const repo = runnerRepo(
    {
      'package.json': { scripts: { test: 'mocha' } },
      'src/a.js': 'exports.later = () => setTimeout(() => {}, 150);',
      'src/b.js': 'exports.b = () => 1;',
      'test/a.js': "const a = require('../src/a.js');\nit('leaves', () => { a.later(); setTimeout(() => {}, 150); });",
      'test/b.js': `const { b } = require('../src/b.js');
        it('waits', (done) => { b(); setTimeout(done, 400); });`,
    },
    ['mocha'],
  );
  await adoptAll(repo, 'test');
  assert.deepEqual([exercisedBy(repo, 'leaves'), exercisedBy(repo, 'waits')], [['src/a.js'], ['src/b.js']]);
});

test('the files of a folder that a pytest module globs are recorded', needs('pytest'), async () => {
  const repo = runnerRepo({
    'reference/a.txt': 'a',
    'test_p.py': `import pathlib, pytest
@pytest.mark.parametrize("path", sorted((pathlib.Path(__file__).parent / "reference").glob("*.txt")))
def test_case(path):
    assert path.read_text() == path.stem
`,
  });
  await adoptAll(repo, 'test_p.py');
  const uses = usesOf(repo, 'pytest:test_p.py');
  assert.deepEqual(
    uses.filter((use) => use.startsWith('reference/')),
    ['reference/*', 'reference/a.txt'],
  );
});
