import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const told = (report) => report.findings.map(({ rule, test }) => `${rule} ${test}`);
const runsIn = ({ stderr }) => stderr.match(/troth: running/g)?.length ?? 0;

const MOCHA = {
  'package.json': { scripts: { test: 'mocha' } },
  'src/p.js': 'exports.days = (weeks) => weeks * 7;\n',
  'test/a.test.js': "it('opens', () => { globalThis.shop = 'open'; });\n",
  'test/b.test.js': `const assert = require('node:assert');
const p = require('../src/p.js');
it('counts', () => {
  assert.equal(shop, 'open');
  assert.ok(p.days(2) > 13);
});
`,
};

const CASES = {
  mocha: { files: MOCHA, packages: ['mocha'], source: 'src/p.js', leaning: 'test/b.test.js::counts' },
  pytest: {
    files: {
      'pytest.ini': '[pytest]\n',
      'lib/shop.py': 'def days(weeks):\n    return weeks * 7\n',
      'test_a.py': "import sys\n\n\ndef test_path():\n    sys.path.insert(0, 'lib')\n",
      'test_b.py': 'def test_days():\n    import shop\n\n    assert shop.days(2) == 14\n',
    },
    source: 'lib/shop.py',
    leaning: 'test_b.py::test_days',
  },
  go: {
    files: {
      'go.mod': 'module shop\n\ngo 1.21\n',
      'shop.go': 'package shop\n\nfunc Days(weeks int) int { return weeks * 7 }\n',
      'a_test.go': 'package shop\n\nimport "testing"\n\nvar weeks int\n\nfunc TestOpens(t *testing.T) { weeks = 2 }\n',
      'b_test.go':
        'package shop\n\nimport "testing"\n\nfunc TestDays(t *testing.T) {\n\tif Days(weeks) != 14 {\n\t\tt.Fatal("wrong")\n\t}\n}\n',
    },
    source: 'shop.go',
    leaning: 'b_test.go::TestDays',
  },
};

describe('a test that passes only after one of another file', () => {
  for (const [runner, { files, packages, source, leaning }] of Object.entries(CASES))
    test(`is held to a plain run under ${runner}`, needs(runner), async () => {
      const repo = runnerRepo(files, packages).commit();
      await repo.ok('check', '--all');
      const edited = (sum) => repo.write({ [source]: files[source].replace('weeks * 7', sum) });
      assert.doesNotMatch((await edited('7 * weeks').ok('check')).stdout, /did not pass/);
      for (const _ of ['first', 'again'])
        assert.deepEqual(told(await edited('weeks * 6').json('check')), [`test-failed ${leaning}`]);
    });

  test('may not change its input as a red test may', needs('mocha'), async () => {
    const repo = runnerRepo(MOCHA, ['mocha']).commit();
    const eased = MOCHA['test/b.test.js'].replace(
      '  assert.ok(p.days(2)',
      '  const weeks = 9;\n  assert.ok(p.days(weeks)',
    );
    const before = MOCHA['test/b.test.js'].replace(
      '  assert.ok(p.days(2)',
      '  const weeks = 2;\n  assert.ok(p.days(weeks)',
    );
    repo.write({ 'test/b.test.js': before }).commit().write({ 'test/b.test.js': eased });
    assert.equal((await repo.troth('verify-intent')).exit, 1);
  });
});

test('a test that is red among the others too stays a note, and has them run once', needs('mocha'), async () => {
  const repo = runnerRepo({ ...MOCHA, 'test/a.test.js': "it('opens', () => {});\n" }, ['mocha']).commit();
  await repo.ok('check', '--all');
  const first = await repo.write({ 'src/p.js': 'exports.days = (weeks) => 7 * weeks;\n' }).ok('check');
  assert.match(first.stdout, /did not pass at the base either: test\/b\.test\.js::counts/);
  assert.match(first.stderr, /running 2 .*before this change/);
  assert.equal(runsIn(await repo.ok('check')), 0);
});
