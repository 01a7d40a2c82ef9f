import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import Ajv from 'ajv';
import { schema } from 'mutation-testing-report-schema';
import { FARES } from '../support/fares.ts';
import { BUNDLE, createFolder } from '../support/repo.ts';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const FILE = 'test/fare.test.js';
const HEAD = "const assert = require('node:assert/strict');\nconst { fare } = require('../src/fare.js');\n";
const project = (more = {}) => runnerRepo({ ...FARES.mocha.files, ...more }, ['mocha']).commit();
const strengths = ({ tests }) =>
  tests.map(
    ({ locator, strength, reason }) => `${locator.split('::')[1]}: ${strength === 'unknown' ? reason : strength}`,
  );

describe('prove', needs('mocha'), () => {
  it('shows hollow tests, then survivors as diffs with a boundary first, and blocks only if asked', async () => {
    const repo = project();
    const { stdout } = await repo.ok('prove');
    assert.match(stdout, /^✗ hollow {2}only calls {2}test\/fare\.test\.js:12\n {2}it runs no check$/m);
    assert.match(
      stdout,
      /\n\n! src\/fare\.js:4 {2}no test notices this\n {2}- if \(age > 64\) return BASE \/ 2;\n {2}\+ if \(age >= 64\)/,
    );
    assert.match(
      stdout,
      /^6 tests: 3 proved, 3 hollow\n\d+ mutants: \d+ noticed, 3 survived, 2 in code that no test runs$/m,
    );
    for (const what of ['hollow', 'survivor']) assert.equal((await repo.troth('prove', '--fail-on', what)).exit, 1);
    await repo.ok('prove', `${FILE}::counts down`, '--fail-on', 'hollow');
  });

  it('takes a behavior, and gives only its test and the code that this runs', async () => {
    const repo = project();
    await repo.ok('spec', 'adopt', 'test');
    const { tests, survivors } = await repo.json('prove', 'beh-002');
    assert.deepEqual(
      tests.map(({ locator, behavior, strength }) => [locator, behavior, strength]),
      [[`${FILE}::charges adults in full`, 'BEH-002', 'proved']],
    );
    assert.deepEqual([...new Set(survivors.map(({ line }) => line))], [4]);
  });

  it('with a base, mutates only the changed lines and judges only the changed tests', async () => {
    const repo = project().replace('src/fare.js', '  return BASE;', '  if (age < 3) return 0;\n  return BASE;');
    repo.write({ [FILE]: `${repo.read(FILE)}it('is new', () => { fare(1); });\n` });
    const answer = await repo.json('prove', '--base', 'HEAD');
    assert.deepEqual([...new Set(answer.survivors.map(({ file, line }) => `${file}:${line}`))], ['src/fare.js:5']);
    assert.deepEqual(strengths(answer), ['is new: hollow']);
    assert.match((await repo.commit().ok('prove', '--base', 'HEAD')).stdout, /^nothing to prove/);
  });

  it('with a base, judges a new test that only the report knows', async () => {
    const repo = project({ 'test/make.js': "module.exports = (...given) => globalThis['i' + 't'](...given);\n" });
    repo.write({ [FILE]: `${repo.read(FILE)}require('./make.js')('made', () => { fare(1); });\n` });
    assert.deepEqual(strengths(await repo.json('prove', '--base', 'HEAD')), ['made: hollow']);
  });

  it('gives one test only a few of the mutants that run as its code loads', async () => {
    const constants = Array.from({ length: 60 }, (_, at) => `exports.rate${at} = ${at + 2};\n`).join('');
    const repo = project({ 'src/fare.js': FARES.mocha.files['src/fare.js'] + constants });
    const { survivors } = await repo.json('prove', `${FILE}::charges adults in full`);
    const ofConstants = survivors.filter(({ from }) => /^\d+$/.test(from) || from.includes('rate'));
    assert.ok(ofConstants.length > 0 && ofConstants.length <= 22, `${ofConstants.length} survivors`);
  });

  it("asks other test files about what a source's own tests miss", async () => {
    const other = `${HEAD}it('has a limit', () => assert.deepEqual([fare(64), fare(65)], [10, 5]));\n`;
    const { survivors } = await project({ 'test/limit.test.js': other }).json('prove', 'src/fare.js');
    assert.deepEqual(
      survivors.filter(({ reached }) => reached),
      [],
    );
  });

  it('calls a red, a skipped or a flaky test unknown, and lets none of them notice a mutant', async () => {
    const tests = `${HEAD}const fs = require('node:fs');
it('is flaky', () => { const seen = fs.existsSync(process.env.SEEN); fs.writeFileSync(process.env.SEEN, ''); fare(64); assert.ok(!seen); });
`;
    const red = `${HEAD}it('is red', () => assert.equal(fare(64), 0));\nit.skip('is skipped', () => fare(64));\n`;
    const repo = project({ [FILE]: red, 'test/flaky.test.js': tests });
    repo.env.SEEN = repo.path('.git/seen');
    const answer = await repo.json('prove', 'test');
    assert.match(
      strengths(answer).join('\n'),
      /^is red: it fails with no mutant: .*\nis skipped: it is skipped\nis flaky: it is flaky$/,
    );
    assert.equal(answer.mutants.noticed, 0);
  });

  it('proves a test that checks what an earlier one left behind', async () => {
    const tests = `${HEAD}let paid;\nit('pays', () => { paid = fare(70); });\nit('has paid half', () => assert.equal(paid, 5));\n`;
    const answer = await project({ [FILE]: tests }).json('prove');
    assert.deepEqual(strengths(answer), ['pays: hollow', 'has paid half: proved']);
  });

  it('follows a test into the program that it starts', async () => {
    const tests = `const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
it('greets', () => assert.equal(String(execFileSync(process.execPath, ['src/cli.js'])), 'hi'));
`;
    const answer = await project({ [FILE]: tests, 'src/cli.js': "process.stdout.write('hi');\n" }).json(
      'prove',
      'src/cli.js',
    );
    assert.deepEqual([strengths(answer), answer.survivors], [['greets: proved'], []]);
  });

  it('stops a mutant that loops by a count, and writes a valid shared report', async () => {
    const repo = project();
    await repo.ok('prove', '--report', '.git/report.json');
    await repo.ok('prove', '--report', '.git/report.json');
    const report = JSON.parse(repo.read('.git/report.json'));
    const ajv = new Ajv({ strict: false, validateFormats: false });
    assert.ok(ajv.validate(schema, report), ajv.errorsText());
    const { mutants } = report.files['src/fare.js'];
    assert.deepEqual(
      mutants.filter(({ status }) => status === 'Timeout').map(({ location }) => location.start),
      [{ line: 10, column: 5 }],
    );
    assert.match((await repo.troth('prove', '--report', FILE)).stderr, /will not replace/);
  });

  it('stops the loop of a light test early, though its neighbour is heavy', async () => {
    const repo = project({
      'src/fare.js': 'exports.count = (n, tick) => {\n  while (n > 0) {\n    tick();\n    n--;\n  }\n};\n',
      [FILE]: `const assert = require('node:assert/strict');
const { count } = require('../src/fare.js');
it('is light', () => {
  let ticks = 0;
  try { count(2, () => ticks++); } finally { require('node:fs').appendFileSync(process.env.TICKS, ticks + ' '); }
  assert.equal(ticks, 2);
});
it('is heavy', () => count(10000, () => {}));
`,
    });
    repo.env.TICKS = repo.path('.git/ticks');
    await repo.ok('prove');
    const most = Math.max(...repo.read('.git/ticks').split(' '));
    assert.ok(most > 10_000 && most < 200_000, `${most} turns`);
  });

  it('runs nothing again on the same content, and again after the code changes', async () => {
    const counting = `${HEAD}it('counts', () => { require('node:fs').appendFileSync(process.env.RUNS, '.'); assert.equal(fare(70), 5); });\n`;
    const repo = project({ [FILE]: counting });
    repo.env.RUNS = repo.path('.git/runs');
    const first = await repo.json('prove');
    const runs = repo.read('.git/runs');
    assert.deepEqual(await repo.write({ 'README.md': 'Fares\n' }).json('prove'), first);
    assert.equal(repo.read('.git/runs'), runs);
    await repo.replace('src/fare.js', '64', '60').ok('prove');
    assert.notEqual(repo.read('.git/runs'), runs);
  });

  it('says that it could not check where the runner is missing, and names what it does not know', async () => {
    const repo = runnerRepo(FARES.mocha.files).commit();
    const { exit, stdout } = await repo.troth('prove');
    assert.deepEqual([exit, /mocha is not installed/.test(stdout)], [2, true]);
    assert.match((await repo.troth('prove', 'package.json')).stderr, /package.json holds no test/);
    assert.match((await repo.troth('prove', 'BEH-009')).stderr, /BEH-009/);
  });

  it('leaves no process and no changed file when it is interrupted', async () => {
    const waiting = `${HEAD}it('waits', () => { require('node:fs').writeFileSync(process.env.PID, String(process.pid)); for (;;); });\n`;
    const repo = project({ [FILE]: waiting });
    const child = spawn(process.execPath, [join(BUNDLE, 'troth.cjs'), 'prove'], {
      cwd: repo.root,
      env: { ...repo.env, PID: repo.path('.git/pid') },
    });
    while (!repo.exists('.git/pid') || repo.read('.git/pid') === '') await setTimeout(50);
    child.kill('SIGINT');
    assert.equal((await once(child, 'exit'))[0], 130);
    const isAlive = () => /^[^Z]/.test(repo.run('ps', ['-o', 'stat=', '-p', repo.read('.git/pid')]).stdout);
    for (let tries = 0; isAlive() && tries < 100; tries++) await setTimeout(50);
    assert.deepEqual([isAlive(), repo.git('status', '--porcelain')], [false, '']);
  });
});

it('leaves out and counts a mutant that does not compile', needs('go'), async () => {
  const repo = runnerRepo({
    'go.mod': 'module example.test/size\n\ngo 1.21\n',
    'size.go': 'package size\n\nfunc Of(n uint) uint {\n\tif n == 0 {\n\t\treturn n\n\t}\n\treturn n + n\n}\n',
    'size_test.go':
      'package size\n\nimport "testing"\n\nfunc TestOf(t *testing.T) {\n\tif Of(1) != 2 {\n\t\tt.Fail()\n\t}\n}\n',
  }).commit();
  const { mutants, tests } = await repo.json('prove');
  assert.deepEqual([mutants.invalid, tests[0].strength], [1, 'proved']);
});

describe('strength shows', needs('mocha'), () => {
  it('in what adopt accepts', async () => {
    const { adopted, notes } = await project().json('spec', 'adopt', 'test', '--accept');
    assert.deepEqual(
      adopted.filter(({ state }) => state === 'proposed').map(({ title }) => title),
      ['works'],
    );
    assert.match(notes.join(), /BEH-006 stays proposed: its test checks nothing and runs no product code/);
  });

  it('in the status, by the text and then by what prove found', async () => {
    const helped = "const isFull = (age) => assert.equal(fare(age), 10);\nit('has a helper', () => isFull(3));\n";
    const repo = project({ [FILE]: FARES.mocha.files[FILE] + helped });
    assert.deepEqual((await repo.json('status')).weak_tests, {
      no_check: [`${FILE}::only calls`, `${FILE}::works`],
      proved: 0,
      hollow: [],
    });
    await repo.ok('prove');
    assert.match((await repo.ok('status')).stdout, /able to fail: 4 tests[\s\S]*Hollow tests: 3/);
    repo.replace(FILE, "it('works', () => {})", "it('works', () => assert.ok(fare(1)))");
    assert.equal((await repo.json('status')).weak_tests.hollow.length, 2);
  });

  it('in the summary of a pull request, for new tests', async () => {
    const repo = project();
    repo.write({ [FILE]: `${repo.read(FILE)}it('is new', () => { fare(1); });\n` });
    const { stdout } = await repo.ok('check', '--format', 'markdown');
    assert.match(stdout, /### Strength of the tests\n\n- \S+is new is new, and has no check\n\n/);
  });
});

describe("a mutant that gets a path wrong destroys none of the user's files", () => {
  const PROJECTS = {
    mocha: {
      ...FARES.mocha.files,
      'src/fare.js':
        "const { rmSync } = require('node:fs');\nconst folder = () => require('node:path').join(process.env.DATA, 'cache');\nexports.clear = () => rmSync(folder(), { recursive: true, force: true });\n",
      [FILE]: "it('clears', () => require('../src/fare.js').clear());\n",
    },
    pytest: {
      ...FARES.pytest.files,
      'fare.py':
        'import os, shutil\ndef clear():\n    shutil.rmtree(os.path.join(os.environ["DATA"], "cache"), ignore_errors=True)\n',
      'tests/test_fare.py': 'from fare import clear\ndef test_clears():\n    clear()\n',
    },
    go: {
      ...FARES.go.files,
      'fare.go':
        'package fare\n\nimport "os"\n\nfunc Clear() {\n\tfolder := os.Getenv("DATA") + "/cache"\n\tos.RemoveAll(folder)\n}\n',
      'fare_test.go': 'package fare\n\nimport "testing"\n\nfunc TestClears(t *testing.T) { Clear() }\n',
    },
  };
  for (const [tool, files] of Object.entries(PROJECTS))
    it(tool, needs(tool), async () => {
      const [repo, data] = [
        runnerRepo(files, tool === 'mocha' ? [tool] : []).commit(),
        createFolder({ 'thesis.txt': 'Years of work' }),
      ];
      repo.env.DATA = data.root;
      const { mutants, notes } = await repo.json('prove');
      assert.deepEqual([notes, mutants.noticed > 0, data.exists('thesis.txt')], [[], true, true]);
    });
});
