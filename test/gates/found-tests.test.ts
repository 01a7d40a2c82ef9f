import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const verdicts = async (repo) => (await repo.json('check')).changes.map(({ verdict, test }) => `${verdict} ${test}`);
const failures = async (repo) => (await repo.json('check')).findings.map(({ rule, test }) => `${rule} ${test}`);

describe("tests that pytest's config names", () => {
  const TEXT = `from shop import days

class DescribeDays:
    def it_counts(self):
        assert days() == 30
        assert days() > 0
`;
  const CONFIGS = {
    'pytest.ini': '[pytest]\npython_classes = Describe\npython_functions =\n  it_\n  they_\n',
    'setup.cfg': '[tool:pytest]\npython_classes = *Days\npython_functions = it_*\n',
    'pyproject.toml':
      '[tool.pytest.ini_options]\npython_classes = ["Test", "Describe"]\npython_functions = "it_ they_"\n',
  };
  const project = (name) =>
    runnerRepo({ [name]: CONFIGS[name], 'shop.py': 'def days():\n    return 30\n', 'test_shop.py': TEXT }).commit();
  const TEST = 'test_shop.py::DescribeDays::it_counts';

  for (const name of Object.keys(CONFIGS))
    test(`are guarded under ${name}`, needs('pytest'), async () => {
      const repo = project(name).write({ 'test_shop.py': TEXT.replace('        assert days() == 30\n', '') });
      assert.deepEqual(await verdicts(repo), [`weaker ${TEST}`]);
    });

  test('are removed when the config stops naming them', needs('pytest'), async () => {
    const repo = project('pytest.ini').write({ 'pytest.ini': '[pytest]\npython_classes = Describe\n' });
    assert.deepEqual(await verdicts(repo), [`removed ${TEST}`]);
    assert.match((await repo.troth('check')).stdout, /its runner no longer finds it/);
  });
});

describe('tests that a plug-in of pytest collects', () => {
  const check = 'assert days() == 30';
  const project = (plugIn, file, text) =>
    runnerRepo({
      'pytest.ini': '[pytest]\ntestpaths = tests\n',
      'dev-requirements.txt': `pytest\n${plugIn}>=2\n`,
      'shop.py': 'def days():\n    return 30\n',
      [file]: `from shop import days\n\n${text}`,
    })
      .commit()
      .write({ [file]: `from shop import days\n\n${text.replace(check, 'pass')}` });
  const edits = async (repo) =>
    (await repo.json('verify-intent')).changes.map((each) => `${each.verdict} ${each.test}`);

  test('are the public names of any file in the test paths, under pytest-relaxed', needs('pytest'), async () => {
    const text = `class days_:\n    class by_default:\n        def is_thirty(self):\n            ${check}\n            assert days\n`;
    assert.deepEqual(await edits(project('pytest-relaxed', 'tests/days.py', text)), [
      'weaker tests/days.py::days_::by_default::is_thirty',
    ]);
    assert.deepEqual(await edits(project('pytest-relaxed', 'tests/_days.py', text)), []);
    assert.deepEqual(await edits(project('pytest-mock', 'tests/days.py', text)), []);
  });

  test('are the functions inside a block, under pytest-describe', needs('pytest'), async () => {
    const text = `def describe_days():\n    def describe_default():\n        def is_thirty():\n            ${check}\n`;
    assert.deepEqual(await edits(project('pytest-describe', 'tests/test_days.py', text)), [
      'weaker tests/test_days.py::describe_days::describe_default::is_thirty',
    ]);
  });
});

describe('tests that one file of mocha loads from others', () => {
  const head = "const assert = require('node:assert');\nconst p = require('../src/p.js');\n";
  const FILES = {
    'package.json': { scripts: { test: 'mocha test/index.js' } },
    'src/p.js': 'exports.days = () => 30;\n',
    'test/index.js': "describe('shop', () => {\n  require('./days');\n  require('./least')(1);\n});\n",
    'test/days.js': `${head}it('gives thirty', () => {\n  assert.ok(p.days);\n  assert.equal(p.days(), 30);\n});\n`,
    'test/least.js': `${head}module.exports = (n) => {\n  it('gives some', () => assert.ok(p.days() > n));\n};\n`,
  };
  const edited = (file, from, to) =>
    runnerRepo(FILES, ['mocha'])
      .commit()
      .write({ [file]: FILES[file].replace(from, to) });
  const THIRTY = 'test/index.js::shop > gives thirty';

  test('may not lose a check, or their place in the list', needs('mocha'), async () => {
    assert.deepEqual(await verdicts(edited('test/days.js', 'assert.equal(p.days(), 30);', '')), [`weaker ${THIRTY}`]);
    assert.deepEqual(await verdicts(edited('test/index.js', "require('./days');", '')), [`removed ${THIRTY}`]);
    for (const repo of [
      edited('test/index.js', "require('./days')", 'if (false) $&'),
      edited('test/least.js', '> n', '> -n'),
    ])
      assert.equal((await repo.troth('verify-intent')).exit, 1);
  });

  test('are replayed, and held to the base', needs('mocha'), async () => {
    const repo = edited('src/p.js', '30', '60');
    assert.deepEqual(await failures(repo), [`test-failed ${THIRTY}`]);
    repo.write({ 'test/days.js': FILES['test/days.js'].replace('30', '60') });
    assert.deepEqual(await verdicts(repo), [`redefined ${THIRTY}`]);
  });

  test('may come to be run by themselves', needs('mocha'), async () => {
    const { 'test/least.js': _, ...files } = { ...FILES, 'test/index.js': "require('./days');\nrequire('./more');\n" };
    const repo = runnerRepo({ ...files, 'test/more.js': `${head}it('is there', () => assert.ok(p));\n` }, [
      'mocha',
    ]).commit();
    await repo.write({ 'test/index.js': null, 'package.json': { scripts: { test: 'mocha' } } }).ok('check');
  });

  test('may be joined by another file', needs('mocha'), async () => {
    const repo = edited('test/index.js', "require('./days');", "$&\n  require('./more');");
    await repo.write({ 'test/more.js': `${head}it('is even', () => assert.ok(p.days() % 2 === 0));\n` }).ok('check');
  });
});

test('a test of a runner that troth does not start may gain a check, and not lose or change one', async () => {
  const text = (...checks) =>
    `import test from 'ava';\nimport { days } from '../p.js';\ntest('counts', (t) => {\n${checks.join('\n')}\n});\n`;
  const [thirty, some] = ['t.is(days(), 30);', 't.true(days() > 0);'];
  const repo = runnerRepo({
    'package.json': { scripts: { test: 'ava' } },
    'p.js': 'export const days = () => 30;\n',
    'test/p.js': text(thirty, some),
  }).commit();
  await repo
    .write({ 'p.js': 'export const days = () => 15 * 2;\n', 'test/p.js': text(thirty, some, 't.truthy(days);') })
    .ok('check');
  assert.deepEqual(await verdicts(repo.write({ 'test/p.js': text(some) })), ['weaker test/p.js::counts']);
  const { exit, stdout } = await repo.write({ 'test/p.js': text(thirty.replace('30', '60'), some) }).troth('check');
  assert.equal(exit, 1, stdout);
  assert.match(stdout, /troth does not start its runner/);
});

test('the step that starts such a runner is held to the base', async () => {
  const repo = runnerRepo({
    'package.json': { scripts: { test: 'node bin/tape.js' } },
    'bin/tape.js': "globalThis.test = (title, run) => run();\nrequire('../test/p.js');\n",
    'p.js': 'exports.days = () => 30;\n',
    'test/p.js': "test('counts', () => require('node:assert').equal(require('../p.js').days(), 30));\n",
  }).commit();
  await repo.write({ 'p.js': 'exports.days = () => 15 * 2;\n' }).ok('check');
  const { findings } = await repo.write({ 'p.js': 'exports.days = () => 60;\n' }).json('check');
  assert.deepEqual(
    findings.map(({ message }) => message),
    ["the project's test command fails at `node bin/tape.js`"],
  );
});

describe('the step that starts such a runner', () => {
  const text = (title) =>
    `const test = require('tape');\ntest('${title}', (t) => {\n  t.equal(require('../p.js').${title}(), 30);\n});\n`;
  const FILES = {
    'package.json': { scripts: { test: 'tape -r ./boot.js test/*.js | tap-spec' } },
    'boot.js': '',
    'p.js': 'exports.days = exports.nights = () => 30;\n',
    'test/days.js': text('days'),
    'test/nights.js': text('nights'),
  };
  const script = (test) => ({ 'package.json': { scripts: { test } } });
  const evidenceOf = async (edits, files = {}) => {
    const { changes } = await runnerRepo({ ...FILES, ...files })
      .commit()
      .write(edits)
      .json('verify-intent');
    return changes.flatMap(({ verdict, test, evidence }) => (verdict === 'weaker' ? `${test}: ${evidence}` : []));
  };
  const both = (words) => ['test/days.js::days', 'test/nights.js::nights'].map((test) => `${test}: ${words}`);
  const DROPPED = ['test/nights.js::nights: the test script no longer names its file'];

  test('may not stop failing', async () => {
    const ignored = await evidenceOf(script('tape test/*.js || true'), script('tape test/*.js'));
    assert.deepEqual(ignored, both("the test script now ignores its runner's exit code"));
    const audited = (test) => ({ 'package.json': { scripts: { test, posttest: 'node audit.js' } } });
    const idle = await evidenceOf(audited('echo ok'), audited('tape test/*.js'));
    assert.deepEqual(idle, both('the test script no longer starts a runner'));
  });

  test('may not leave tests out', async () => {
    assert.deepEqual(await evidenceOf(script('tape test/days.js')), DROPPED);
    assert.deepEqual(await evidenceOf({ 'test/nights.js': null, 'test/nights.cjs': text('nights') }), DROPPED);
    assert.deepEqual(await evidenceOf(script('tape -i x test/*.js')), both('the test script now has `-i x`'));
  });

  test('may not leave tests out through the config of ava or tap', async () => {
    const dropped = ["test/nights.js::nights: its runner's config no longer names its file"];
    const withAva = (ava) => ({ 'package.json': { scripts: { test: 'ava' }, ava } });
    assert.deepEqual(await evidenceOf(withAva({ files: ['!test/nights.js'] }), withAva({})), dropped);
    assert.deepEqual(await evidenceOf(withAva({ files: ['test/**'], timeout: '1m' }), withAva({})), []);
    const matched = await evidenceOf({ 'ava.config.mjs': "export default { match: ['d*'] };\n" }, script('ava'));
    assert.deepEqual(matched, both("its runner's config now has `match d*`"));
    assert.deepEqual(await evidenceOf({ '.taprc': 'exclude:\n  - test/nights.js\n' }, script('tap')), dropped);
  });

  test('may be respelled, and follow a move', async () => {
    assert.deepEqual(await evidenceOf(script("nyc tape 'test/**/*.js'")), []);
    const moves = ['days', 'nights'].flatMap((name) => [
      [`test/${name}.js`, null],
      [`tests/${name}.js`, text(name)],
    ]);
    assert.deepEqual(await evidenceOf({ ...Object.fromEntries(moves), ...script('tape tests/*.js') }), []);
  });
});

describe('a break in code that the tests take from a build', () => {
  const broken = (test) => {
    const built = (days) => `exports.days = () => ${days};\n`;
    return runnerRepo({
      '.gitignore': 'build/\nnode_modules/\n',
      'package.json': { scripts: { test, compile: 'mkdir -p build && cp src/p.js build/', unit: 'node --test' } },
      'src/p.js': built(30),
      'test/p.test.js':
        "require('node:test').it('counts', () => require('node:assert').equal(require('../build/p.js').days(), 30));\n",
    })
      .commit()
      .write({ 'src/p.js': built(60) })
      .write({ 'build/p.js': built(60) });
  };
  const messageOf = async (repo) => (await repo.json('check')).findings.map(({ message }) => message).join();

  test('is held to a build of the base, where that comes before a condition in the script', async () => {
    const repo = broken('npm run compile && if test "$CI" = 2; then echo no; else npm run unit; fi');
    assert.equal(await messageOf(repo), 'it fails, and did not at the base');
  });

  test('blocks where the base cannot be built', async () => {
    assert.match(await messageOf(broken('node --test')), /^it fails\. Whether it did at the base is unknown/);
  });
});

describe("the cases of a rule tester, which its runner reports as a suite's tests", () => {
  const TEXT = `const { tester } = require('./tester.js');
const lint = require('../src/lint.js');
tester.run('lint', lint, {
  valid: [{ code: 'let a' }],
  invalid: [
    { code: 'var a', error: 'no var' },
    { code: 'var b', error: 'no var' },
  ],
});
`;
  const edited = (from, to) =>
    runnerRepo(
      {
        'package.json': { scripts: { test: 'mocha test/lint.js' } },
        'src/lint.js': "module.exports = (code) => (code.startsWith('var') ? 'no var' : undefined);\n",
        'test/tester.js': `const assert = require('node:assert');
const each = (title, cases, check) => describe(title, () => cases.forEach((one) => it(one.code ?? one, () => check(one))));
exports.tester = {
  run: (title, lint, { valid, invalid }) => describe(title, () => {
    each('valid', valid, (one) => assert.ok(!lint(one.code ?? one)));
    each('invalid', invalid, ({ code, error }) => assert.ok(error === true ? lint(code) : lint(code) === error));
  }),
};
`,
        'test/lint.js': TEXT,
      },
      ['mocha'],
    )
      .commit()
      .write({ 'test/lint.js': TEXT.replace(from, to) });
  const verdictOf = async (repo) =>
    (await repo.json('check')).changes.find(({ test }) => test === 'test/lint.js::lint');

  test('may be spelled another way', needs('mocha'), async () => {
    const { verdict, evidence } = await verdictOf(edited("{ code: 'let a' }", "'let a'"));
    assert.equal(verdict, 'equivalent', evidence);
  });

  test('are not called hollow', needs('mocha'), async () => {
    const { tests } = await edited('', '').json('prove', 'test/lint.js');
    assert.notEqual(tests.find(({ locator }) => locator === 'test/lint.js::lint').strength, 'hollow');
  });

  test('may not ask for less while another asks as much', needs('mocha'), async () => {
    assert.match((await verdictOf(edited("error: 'no var'", 'error: true'))).evidence, /loses a value/);
  });
});

test('files that one edit leaves out are one finding, which names that edit', async () => {
  const check = "it('holds', () => require('node:assert').ok(1));\n";
  const files = Object.fromEntries(
    ['a', 'b', 'c', 'd', 'kept'].map((name) => [`test/${name}.js`, `${check}// ${name}\n`]),
  );
  const workflow = (args) => ({ 'package.json': { scripts: { test: `mocha ${args}` } } });
  const repo = runnerRepo({
    ...workflow('test/*.js'),
    ...files,
    'knowledge-base/settings.json': { gates: { behaviors: 'off' } },
  }).commit();
  const { findings } = await repo.write(workflow('test/kept.js')).json('verify-intent');
  assert.deepEqual(
    findings.map(({ tests, detail }) => [tests.length, detail.at(-1)]),
    [[4, 'Look at what this change does to package.json']],
  );
  assert.match(findings[0].fix, /intent new --changed/);
});

describe('a failure under pytest', needs('pytest'), () => {
  const blocked = async (files, edits) => (await runnerRepo(files).commit().write(edits).troth('check')).stdout;
  const shop = (days, doc = '') => ({ 'shop.py': `def days():\n    '''${doc}'''\n    return ${days}\n` });

  test('names each class that inherits the test', async () => {
    const tests =
      'from shop import days\nclass TestA:\n    def test_it(self):\n        assert days() == 30\nclass TestB(TestA):\n    pass\n';
    const text = await blocked({ 'pytest.ini': '[pytest]\n', 'test_a.py': tests, ...shop(30) }, shop(31));
    assert.match(text, /✗ test_a\.py::TestA::test_it\n✗ test_a\.py::TestB::test_it\n/);
  });

  test('shows the error under a long stack', async () => {
    const files = { 'pytest.ini': '[pytest]\naddopts = --doctest-modules\n', ...shop(30, '>>> days()\n    30') };
    assert.match(
      await blocked(files, shop(30, '>>> days()\n    30\n\n    >>>days()\n    30')),
      /lacks blank after >>>/,
    );
  });
});
