import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { asksAnew } from '../../lib/gates/replay/blind-spots.ts';
import { disarmedStep, shortenedText } from '../../lib/gates/replay/unseen-losses.ts';
import { FARES } from '../support/fares.ts';
import { specText } from '../support/projects.ts';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const FILE = 'test/fare.test.js';
const HEAD = `const assert = require('node:assert/strict');
const { fare } = require('../src/fare.js');
`;
const BOUNDARY = `it('charges in full up to 64', () => {
  assert.equal(fare(64), 10);
  assert.equal(fare(65), 5);
});
`;
const mocha = (tests, more = {}) =>
  runnerRepo({ ...FARES.mocha.files, [FILE]: HEAD + tests, ...more }, ['mocha']).commit();

/** The status, and the verdict and evidence of each edit. */
async function judged(repo, command = 'verify-intent') {
  const { status, changes } = await repo.json(command);
  return [status, ...changes.map(({ verdict, evidence }) => `${verdict}: ${evidence}`)];
}

describe('a rewrite that reading cannot settle', needs('mocha'), () => {
  const rewritten = (body) =>
    mocha(BOUNDARY).write({ [FILE]: `${HEAD}it('charges in full up to 64', () => {\n${body}\n});\n` });

  it('is equivalent if its checks were merged and it notices as much', async () => {
    const repo = rewritten('assert.deepEqual([64, 65].map(fare), [10, 5]);');
    const [status, verdict] = await judged(repo, 'check');
    assert.match(
      verdict,
      /^equivalent: the old test still passes, and the new one notices all \d+ that it does of \d+ mutants/,
    );
    assert.equal(status, 'pass');
    assert.match((await repo.ok('check')).stdout, /1 edit needs no record: 1 equivalent/);
  });

  it('is judged by its code, whatever its comments and messages say', async () => {
    const repo = rewritten(
      "// We try both at once, and skip the random ones.\nassert.deepEqual([64, 65].map(fare), [10, 5], 'no need to retry'); // nothing to catch",
    );
    assert.match((await judged(repo))[1], /^equivalent/);
  });

  it('is equivalent if it loses a row that stood twice', async () => {
    const table = (rows) =>
      `it('charges', () => {\n  for (const [age, due] of [${rows}]) assert.equal(fare(age), due);\n});\n`;
    const repo = mocha(table('[64, 10], [65, 5], [64, 10]')).write({ [FILE]: HEAD + table('[64, 10], [65, 5]') });
    assert.match((await judged(repo))[1], /^equivalent/);
  });

  it('is weaker if a boundary value gives way to an easy one, and shows its witness', async () => {
    const [status, verdict] = await judged(rewritten('assert.equal(fare(30), 10);\nassert.equal(fare(65), 5);'));
    assert.equal(verdict, 'weaker: the old test noticed `>` becoming `>=` in src/fare.js:4; the new one does not');
    assert.equal(status, 'blocked');
  });

  it('is blocked if it takes what it expects from the code', async () => {
    const [status] = await judged(rewritten('assert.deepEqual([64, 65].map(fare), [fare(64), fare(65)]);'));
    assert.equal(status, 'blocked');
  });

  for (const [way, last, reason] of [
    ['never runs', '[].forEach(() => assert.ok(fare(65) < 6));', /a check that is still written no longer runs/],
    [
      'is rewritten and never runs',
      '[].forEach(() => assert.equal(fare(65), 5));',
      /a check of the new test never runs/,
    ],
    ['cannot fail', 'assert.ok([fare(65) < 6]);', /its edited check at line 5 fails for none/],
  ])
    it(`stays in doubt if a check ${way}, though the others notice as much`, async () => {
      const test = (check) =>
        `it('has a limit', () => {\nassert.deepEqual([fare(64), fare(65)], [10, 5]);\n${check}\n});\n`;
      const [status, verdict] = await judged(
        mocha(test('assert.ok(fare(65) < 6);')).write({ [FILE]: HEAD + test(last) }),
      );
      assert.match(verdict, reason);
      assert.equal(status, 'blocked');
    });

  it('is equivalent if a step and a check that no mutant fails only join the old ones', async () => {
    const repo = rewritten('fare(1);\nassert.equal(fare(64), 10);\nassert.equal(fare(65), 5);\nassert.ok(fare.name);');
    assert.match((await judged(repo))[1], /^equivalent/);
  });

  it('frees a skipped test whose set-up is equivalent for the tests that run', async () => {
    const tests = (ages) =>
      `let ages;\nbeforeEach(() => { ages = ${ages}; });\nit('runs', () => assert.deepEqual(ages.map(fare), [10, 5]));\nit.skip('waits', () => assert.ok(fare(ages[0])));\n`;
    const repo = mocha(tests('[64, 65]'));
    assert.equal((await judged(repo.write({ [FILE]: HEAD + tests('Array.of(64, 65)') })))[0], 'pass');
    const [, ...verdicts] = await judged(repo.write({ [FILE]: HEAD + tests('Array.of(30, 65)') }));
    assert.deepEqual(verdicts.map((each) => each.split(':')[0]).sort(), ['unknown', 'weaker']);
  });

  describe('in a test that does not pass here', () => {
    const verdictOf = async (title, before, after, more) => {
      const test = (body) => `${title}('asks the server', () => {\n${body}\n});\n`;
      return (await judged(mocha(test(before), more).write({ [FILE]: HEAD + test(after) })))[1];
    };
    const steps = (host, price = 10) => `require('node:fs').statSync('${host}');\nassert.equal(fare(64), ${price});`;

    for (const [title, state] of [
      ['it', 'red'],
      ['it.skip', 'skipped'],
    ])
      it(`is free while its checks stand, if it is ${state}`, async () => {
        assert.equal(
          await verdictOf(title, steps('east'), steps('west')),
          `same: its checks stand, and it is ${state} here both before and after this change`,
        );
        assert.match(await verdictOf(title, steps('east'), steps('east', 11)), /^unknown/);
      });

    it('is stronger if it crashed before any product code, and passes now', async () => {
      assert.match(await verdictOf('it', steps('east'), steps('src')), /^stronger: it crashed before/);
      assert.match(await verdictOf('it', steps('east'), steps('src').replace('64', '30')), /^unknown/);
      assert.match(await verdictOf('it', steps('east'), `[].map(() => {\n${steps('src')}\n});`), /^(unknown|weaker)/);
    });

    it('stays in doubt if product code had run, or if it comes to crash', async () => {
      assert.match(await verdictOf('it', `fare(1);${steps('east')}`, `fare(1);${steps('src')}`), /^unknown/);
      assert.match(await verdictOf('it', steps('src'), steps('east')), /^unknown/);
    });

    it('stays in doubt if a spec names it', async () => {
      const spec = {
        'knowledge-base/specs/SPEC-001.md': specText([{ adapter: 'mocha', locator: `${FILE}::asks the server` }]),
      };
      assert.match(await verdictOf('it', steps('east'), steps('west'), spec), /^unknown/);
    });
  });

  it('frees a red test whose set-up is equivalent for the tests that pass', async () => {
    const tests = (ages) =>
      `let ages;\nbeforeEach(() => { ages = ${ages}; });\nit('runs', () => assert.deepEqual(ages.map(fare), [10, 5]));\nit('fails', () => assert.ok(!ages));\n`;
    assert.equal(
      (await judged(mocha(tests('[64, 65]')).write({ [FILE]: HEAD + tests('Array.of(64, 65)') })))[0],
      'pass',
    );
  });

  it('frees the tests that are too many for mutants if their set-up is equivalent for the others', async () => {
    const numbers = Array.from({ length: 330 }, (_, number) => number);
    const support = (age) => `exports.age = () => ${age};\n`;
    const uses = "const { age } = require('./support/age.js');\n";
    const repo = mocha(`${uses}it('runs', () => assert.equal(fare(age()), 10));\n`, {
      'test/support/age.js': support('64'),
      'src/rates.js': numbers.map((number) => `exports.rate${number} = function (age) { return age; };\n`).join(''),
      'test/rates.test.js': `${HEAD}${uses}const rates = require('../src/rates.js');\n${numbers
        .map((number) => `it('rate ${number}', () => assert.ok(rates.rate${number}(age())));\n`)
        .join('')}`,
    });
    const [status, ...verdicts] = await judged(repo.write({ 'test/support/age.js': support('Math.abs(64)') }));
    assert.equal(status, 'pass');
    assert.equal(verdicts.filter((each) => each.includes('runs all that it did')).length, numbers.length);
    assert.equal((await judged(repo.write({ 'test/support/age.js': support('Math.abs(30)') })))[0], 'blocked');
  });

  it('is equivalent if a check that an earlier one hides only goes through a variable', async () => {
    const test = (last) => `it('twice', () => {\nassert.deepEqual([fare(64), fare(65)], [10, 5]);\n${last}\n});\n`;
    const repo = mocha(test('assert.equal(fare(65), 5);'));
    const verdictOf = async (last) => (await judged(repo.write({ [FILE]: HEAD + test(last) })))[1];
    assert.match(
      await verdictOf('let price = 0;\nprice = fare(65);\nfare(1);\nassert.equal(price, 5);'),
      /^equivalent/,
    );
    assert.match(await verdictOf('let price = fare(65);\nprice = 5;\nassert.equal(price, 5);'), /^(unknown|weaker)/);
  });

  it('shows that an edited check can fail, though an earlier one always fails first', async () => {
    const test = (last) => `it('twice', () => {\nassert.deepEqual([fare(64), fare(65)], [10, 5]);\n${last}\n});\n`;
    const repo = mocha(test('assert.equal(fare(64) - fare(65), 5);'));
    const verdictOf = async (last) => (await judged(repo.write({ [FILE]: HEAD + test(last) })))[1];
    assert.match(await verdictOf('assert.equal(fare(65) - fare(64), -5);'), /^equivalent/);
    // It can fail too, but not for all that the old one did.
    assert.match(await verdictOf('assert.equal(fare(65) - 10, -5);'), /^unknown: .*line 5 fails for none/);
    assert.match(await verdictOf('assert.equal(5 - 10, -5);'), /^(unknown|weaker)/);
  });

  describe('in a helper that the tests of many files call', () => {
    const helper = (check) =>
      `const assert = require('node:assert/strict');\nexports.expectPrice = (got, due) => {\n  ${check};\n};\n`;
    const test = `${HEAD}const { expectPrice } = require('./support/price.js');\n${[30, 64, 70]
      .map((age) => `it('at ${age}', () => {\n  expectPrice(fare(${age}), ${age > 64 ? 5 : 10});\n});\n`)
      .join('')}`;
    const repo = () =>
      mocha('', {
        ...Object.fromEntries([...'abcdefgh'].map((name) => [`test/${name}.test.js`, test])),
        'test/support/price.js': helper('assert.equal(got, due)'),
      });
    const statusOf = async (check) => (await judged(repo().write({ 'test/support/price.js': helper(check) })))[0];

    it('lets a few files speak for the rest', async () => {
      assert.equal(await statusOf('assert.equal(got - due, 0)'), 'pass');
      assert.equal(await statusOf('assert.equal(got - got, 0)'), 'blocked');
    });

    it('lets none speak for another if a value is lost', async () => {
      const rounding = (places) => ({ 'test/support/price.js': helper(`assert.equal(+got.toFixed(${places}), due)`) });
      const [, verdict] = await judged(repo().write(rounding(2)).commit().write(rounding(0)));
      assert.match(verdict, /^unknown: .*too many test files/);
    });
  });

  it('wants a rewritten check in another file to fail, though other checks notice every mutant', async () => {
    const helper = (check) =>
      `const assert = require('node:assert/strict');\nexports.expectPrice = (got, due) => {\n  assert.equal(got, due);\n  ${check};\n};\n`;
    const test = `const { expectPrice } = require('./support/price.js');\nit('adults', () => {\n  expectPrice(fare(30), 10);\n});\n`;
    const repo = mocha(test, { 'test/support/price.js': helper('assert.equal(Object.is(got, due), true)') });
    repo.write({ 'test/support/price.js': helper('assert.equal(Object.is(due, due), true)') });
    assert.match((await judged(repo))[1], /^unknown: .*its edited check at price.js:4 fails for none/);
  });

  it('frees a test that no mutant fails if its set-up is equivalent for the others', async () => {
    const tests = (ages) =>
      `let ages;\nbeforeEach(() => { ages = ${ages}; });\nit('runs', () => assert.deepEqual(ages.map(fare), [10, 5]));\nit('counts', () => assert.equal(ages.length, 2));\n`;
    const repo = mocha(tests('[64, 65]'));
    assert.equal((await judged(repo.write({ [FILE]: HEAD + tests('Array.of(64, 65)') })))[0], 'pass');
  });

  it('is equivalent if it first sets a switch that changes nothing that it notices', async () => {
    const repo = mocha(`let quiet;\n${BOUNDARY}`).replace(FILE, '() => {', '() => {\n  quiet = true;');
    assert.match((await judged(repo))[1], /^equivalent/);
  });

  it('stays in doubt if its set-up loses the text that a check wants to be absent', async () => {
    const tests = (people) => `let page;
beforeEach(() => { page = ${people}.filter(([, age]) => fare(age) > 5).join(); });
it('lists who pays in full', () => {
  assert.match(page, /Ann/);
  assert.ok(!page.includes('Bob'));
});
`;
    const repo = mocha(tests("[['Ann', 64], ['Bob', 65]]"));
    const verdictOf = async (people) => (await judged(repo.write({ [FILE]: HEAD + tests(people) })))[1];
    assert.match(await verdictOf("[['Ann', 64], ['Rob', 65]]"), /^unknown: .*still checks that "Bob" is absent/);
    assert.match(await verdictOf("Array.of(['Ann', 64], ['Bob', 65])"), /^equivalent/);
  });

  it('is equivalent if a text is spelt anew both where it goes in and where it must be absent', async () => {
    const test = (given, sought) => `it('hides notes', () => {
  const page = String(fare(64, '${given}'));
  assert.equal(page, '10');
  assert.ok(!page.includes('${sought}'));
});
`;
    const repo = mocha(test('secert', 'secert'));
    const verdictOf = async (...texts) => (await judged(repo.write({ [FILE]: HEAD + test(...texts) })))[1];
    assert.match(await verdictOf('secret', 'secret'), /^equivalent/);
    assert.match(await verdictOf('secert', 'secret'), /^unknown/);
    assert.match(await verdictOf('secret', 'other'), /^unknown/);
  });

  it('judges an edit to the set-up of more tests than could each have a full share of mutants', async () => {
    const numbers = Array.from({ length: 40 }, (_, number) => number);
    const code = numbers.map((n) => `exports.f${n} = (x) => (x > 1 ? x * 2 + 3 : x - 4) + (x < 9 ? 5 : 6);\n`).join('');
    const tests = (input) =>
      `const all = require('../src/all.js');\nlet x;\nbeforeEach(() => { x = ${input}; });\n${numbers.map((n) => `it('f${n}', () => assert.equal(all.f${n}(x), 12));\n`).join('')}`;
    const repo = mocha(tests('2'), { 'src/all.js': code });
    assert.equal((await judged(repo.write({ [FILE]: HEAD + tests('Number(2)') })))[0], 'pass');
  });

  it('tries more mutants before it says that no check of a test can fail', async () => {
    const steps = Array.from({ length: 60 }, (_, n) => `  if (n > ${n}) seen.push(n * 2 + ${n});\n`).join('');
    const files = {
      'src/all.js': `const { last } = require('./last.js');\nexports.all = (n) => {\n  const seen = [];\n${steps}  return last;\n};\n`,
      'src/last.js': 'exports.last = (n) => n + 1;\n',
    };
    const test = (check) =>
      `const { all } = require('../src/all.js');\nit('ends', () => {\nconst last = all(99);\n${check}\n});\n`;
    const repo = mocha(test('assert.equal(last(1), 2);'), files);
    assert.match(
      (await judged(repo.write({ [FILE]: HEAD + test('assert.deepEqual([1].map(last), [2]);') })))[1],
      /^equivalent: .* of (8[1-9]|9\d|1\d\d) mutants/,
    );
  });

  it('may read the clock in another way, but not to make a choice', async () => {
    const test = (...days) => `it('limit', () => {\nconst [day] = [${days}];\nassert.equal(fare(65, day), 5);\n});\n`;
    const repo = mocha(test('Date.now()'));
    assert.match((await judged(repo.write({ [FILE]: HEAD + test('+new Date()') })))[1], /^equivalent/);
    assert.match(
      (await judged(repo.write({ [FILE]: HEAD + test('+new Date()', 'Date.now() > 0 ? 1 : 2') })))[1],
      /^unknown: .*it gains/,
    );
  });

  it('may gain a wait, but not a check that is put off', async () => {
    const test = (step) =>
      `it('limit', async () => {\nconst found = fare(65);\n${step}\nassert.equal(found, 5);\n});\n`;
    const repo = mocha(test(''));
    const after = async (step) => (await judged(repo.write({ [FILE]: HEAD + test(step) })))[1];
    assert.match(await after('await new Promise(setImmediate);'), /^equivalent/);
    assert.match(await after('await new Promise((done) => setTimeout(done, 1));'), /^equivalent/);
    assert.match(await after('new Promise((wake) => setTimeout(() => wake(fare(1)), 1));'), /it gains `setTimeout`/);
  });

  it('stays in doubt if it starts to ask about its surroundings', async () => {
    const body = 'assert.deepEqual([64, 65].map(process.env.CI ? (age) => (age > 64 ? 5 : 10) : fare), [10, 5]);';
    const [status, verdict] = await judged(rewritten(body));
    assert.match(verdict, /^unknown: .*it gains `process.env`/);
    assert.equal(status, 'blocked');
  });

  it('stays in doubt if the old test noticed no mutant', async () => {
    const repo = mocha("it('names', () => { fare(1); assert.equal(fare.name, 'fare'); });\n");
    const [status, verdict] = await judged(repo.replace(FILE, "fare.name, 'fare'", 'fare.length, 1'));
    assert.match(verdict, /^unknown: .*no check of the old test fails for a mutant/);
    assert.equal(status, 'blocked');
  });

  it('is redefined, whatever mutants say, if the old test fails on the new code', async () => {
    const repo = rewritten('assert.deepEqual([65, 66].map(fare), [10, 5]);').replace('src/fare.js', '> 64', '> 65');
    assert.match((await judged(repo))[1], /^redefined/);
  });

  it('stays in doubt if the settings forbid mutants', async () => {
    const repo = rewritten('assert.deepEqual([64, 65].map(fare), [10, 5]);');
    assert.match(
      (await judged(repo.write({ 'knowledge-base/settings.json': { tests: { mutants: false } } })))[1],
      /^unknown/,
    );
  });

  it('can still be declared', async () => {
    const repo = rewritten('assert.equal(fare(30), 10);\nassert.equal(fare(65), 5);');
    await repo.ok('intent', 'new', '--changed', '--rationale', 'The boundary has a test elsewhere');
    assert.equal((await judged(repo))[0], 'pass');
  });
});

describe('a test that misses a mutant after its input is edited', needs('mocha'), () => {
  const CODE = `exports.fare = (age, note) => {
  if (note === undefined) note = 'none';
  const base = note.length > 0 ? 10 : 0;
  if (age < 6) return base * 0;
  if (age > 64) return base / 2 + 0;
  return base * 1 + 0;
};
`;
  const test = (note, last = 65) =>
    `it('has limits', () => {\nconst prices = [5, 6, 64, ${last}].map((age) => fare(...[age, ${note}]));\nassert.deepEqual(prices, [0, 10, 10, 5]);\n});\n`;
  const sibling = (age, price = 10) => `it('charges ${age}', () => assert.equal(fare(${age}), ${price}));\n`;
  const based = (siblings) => mocha(test('undefined') + siblings, { 'src/fare.js': CODE });
  const edited = (repo, text) => judged(repo.write({ [FILE]: HEAD + text }));
  const TWO = sibling(30) + sibling(40);

  it('is equivalent if two other tests notice it', async () => {
    const [status, verdict] = await edited(based(TWO), test("'vip'") + TWO);
    assert.match(verdict, /^equivalent: .*but for \d that other tests notice/);
    assert.equal(status, 'pass');
  });

  it('is equivalent if they are in another file', async () => {
    const repo = based('')
      .write({ 'test/more.test.js': HEAD + TWO })
      .commit();
    assert.equal((await edited(repo, test("'vip'")))[0], 'pass');
  });

  for (const file of [FILE, 'test/more.test.js'])
    it(`is weaker if one of them is only proposed, in ${file}`, async () => {
      const [own, other] = file === FILE ? [TWO, {}] : ['', { [file]: HEAD + TWO }];
      const spec = specText([{ locator: `${file}::charges 30`, state: 'proposed', adapter: 'mocha' }]);
      const repo = based(own).write({ ...other, 'knowledge-base/specs/features/SPEC-001-fares.md': spec });
      assert.match((await edited(repo.commit(), test("'vip'") + own))[1], /^weaker: the old test noticed/);
    });

  it('is weaker if only one does', async () => {
    assert.match((await edited(based(sibling(30)), test("'vip'") + sibling(30)))[1], /^weaker: the old test noticed/);
  });

  it('is equivalent if that one is added by the change, and weaker if it only has a new title', async () => {
    assert.equal((await edited(based(''), test("'vip'") + sibling(30)))[0], 'pass');
    assert.equal(
      (await edited(based(sibling(30)), test("'vip'") + sibling(30).replace('charges', 'asks')))[0],
      'blocked',
    );
  });

  it('is weaker if the others run that code and check nothing of it', async () => {
    const idle = ['one', 'two'].map((title) => `it('${title}', () => assert.ok([fare(30)]));\n`).join('');
    assert.equal((await edited(based(''), test("'vip'") + idle))[0], 'blocked');
  });

  it('is weaker if the mutant is of a boundary, whoever else notices it', async () => {
    const others = sibling(6) + sibling('6.0');
    const [, verdict] = await edited(based(others), test('undefined').replace('5, 6,', '5, 7,') + others);
    assert.match(verdict, /^weaker: the old test noticed `<` becoming `<=`/);
  });

  it('is weaker if a spec names it', async () => {
    const repo = based(TWO);
    await repo.ok('spec', 'adopt', FILE, '--accept');
    assert.match((await edited(repo.commit(), test("'vip'") + TWO))[1], /^weaker: the old test noticed/);
  });
});

describe('a test that mutants only crash', needs('mocha'), () => {
  const test = (steps) => `it('gives one price', () => {\n${steps}\nassert.equal(prices.length, 1);\n});\n`;
  const files = { 'src/fare.js': 'const unit = () => ({ name: 1 });\nexports.fare = (age) => [age, unit().name];\n' };
  const after = async (steps) =>
    (await judged(mocha(test('const prices = [fare(Math.abs(30))];'), files).write({ [FILE]: HEAD + test(steps) })))[1];

  it('may have an input spelt another way', async () => {
    assert.match(await after('const prices = [fare(Math.max(30, Math.PI))];'), /^equivalent/);
  });

  it('may not compare one result with itself, where it compared two', async () => {
    const same = (steps) => `it('is steady', () => {\n${steps}\n});\n`;
    const repo = mocha(same('assert.equal(fare(1).length, fare(1).length);'), {
      'src/fare.js': 'exports.fare = (age) => [age];\n',
    }).write({ [FILE]: HEAD + same('const one = fare(1);\nconst two = one;\nassert.equal(one.length, two.length);') });
    assert.equal((await judged(repo))[0], 'blocked');
  });

  it('may have a text spelt anew where it goes in and where it is expected', async () => {
    const named = (name) =>
      `it('keeps', () => {\nconst [kept] = fare({ name: '${name}' });\nassert.equal(kept.name + '!', '${name}!');\n});\n`;
    const repo = mocha(named('tobi'), files).write({ [FILE]: HEAD + named('loki') });
    assert.equal((await judged(repo))[0], 'pass');
  });

  it('may not check something else', async () => {
    assert.match(await after('fare(Math.abs(30));\nconst prices = [Math.abs(30)];'), /^unknown/);
  });
});

describe('a rewritten check that no mutant fails, before or after', needs('mocha'), () => {
  const CODE = `const { fare } = require('./fare.js');
exports.ticket = (age, holder) => ({ price: fare(age), holder, owner: holder, papers: { holder } });
`;
  const test = (last) => `const { ticket } = require('../src/ticket.js');
it('sells', () => {
  const ann = { name: 'Ann' };
  const sold = ticket(64, ann);
  assert.equal(sold.price, 10);
  ${last}
});
`;
  const verdictOf = async (old, current) =>
    (await judged(mocha(test(old), { 'src/ticket.js': CODE }).write({ [FILE]: HEAD + test(current) })))[1];
  const NAMED = "assert.equal(sold.holder.name, 'Ann');";
  const AGELESS = 'assert.equal(sold.holder.age, undefined);';

  it('may fetch the same value by another route', async () => {
    assert.match(await verdictOf(NAMED, "assert.equal(sold.owner.name, 'Ann');"), /^equivalent/);
    assert.match(await verdictOf(AGELESS, 'assert.equal(sold.papers.holder.age, undefined);'), /^equivalent/);
  });

  it('may not take it from the input, or look for nothing in another place', async () => {
    assert.match(await verdictOf(NAMED, "assert.equal(ann.name, 'Ann');"), /^unknown/);
    assert.match(await verdictOf(AGELESS, 'assert.equal(sold.holder.aeg, undefined);'), /^unknown/);
    assert.match(await verdictOf(AGELESS, 'assert.equal(sold.papers.age, undefined);'), /^unknown/);
  });

  it('may be new, beside one that takes the place of the old and can fail', async () => {
    const [old, current] = ['assert.equal(fare(65), 5);', 'assert.equal(fare(65) * 2, 10);'];
    assert.match(await verdictOf(old, `${current}\n  ${AGELESS}`), /^equivalent/);
    assert.match(await verdictOf(`${old}\n  ${NAMED}`, `${current}\n  ${AGELESS}`), /^(unknown|weaker)/);
  });
});

describe('a test that only loses a step', needs('mocha'), () => {
  const CODE = 'exports.admits = (gate, age) => gate.isOpen && age >= gate.least;\n';
  const test = (...steps) => `const { admits } = require('../src/gate.js');
it('admits', () => {
  const gate = { isOpen: true, least: 18 };
  assert.equal(admits(gate, 18), true);
  gate.isOpen = false;
  assert.equal(admits(gate, 30), false);
  ${steps.join('\n  ')}
  assert.equal(admits(gate, 17), false);
});
`;
  const verdictOf = async (old, current) =>
    (await judged(mocha(old, { 'src/gate.js': CODE }).write({ [FILE]: HEAD + current })))[1];

  it('is weaker if a check then passes for another reason', async () => {
    const opened = test('gate.isOpen = true;', 'gate.note = 1;');
    assert.match(
      await verdictOf(opened, test('gate.note = 1;')),
      /^weaker: one of its checks noticed .* src\/gate.js:1/,
    );
    assert.match(await verdictOf(opened, test('gate.isOpen = true;')), /^equivalent/);
  });
});

describe('a rewrite that names its surroundings', () => {
  const asks = (...lines) => asksAnew(lines.map((line) => `+ ${line}`));

  it('may read the clock for an input, but not to choose', () => {
    assert.equal(asks('const anHourAgo = Date.now() - 36e5;', 'assert.throws(() => until(anHourAgo));'), undefined);
    assert.equal(asks('const now = Date.now();', 'const ages = now > 2e12 ? [] : [64];'), 'Date.now');
    assert.equal(asks('ages = [age for age in AGES if date.today().day]'), 'date.today(');
  });

  it('takes no word of a sentence for code', () => {
    assert.equal(asks('expect(text).toBe(`Please try again, or skip it`);', 'or try to catch it later'), undefined);
    assert.equal(asks('try {'), 'try');
    assert.equal(asks('except ValueError:'), 'except');
    assert.equal(asks('run().catch(() => {});'), 'catch');
  });

  it('may read a variable that it sets, but no other', () => {
    assert.equal(asks('self.zone = os.environ.get("TZ")', 'os.environ["TZ"] = zone'), undefined);
    assert.equal(asks('process.env.TZ = process.env.TZ_OF_CI;'), 'process.env');
    assert.equal(asks("assert.ok(process.env.CI == 'true');"), 'process.env');
  });
});

describe('a check that goes blind to order', needs('mocha'), () => {
  const test = (...checks) => `it('lists', () => {\nconst prices = [65, 64].map(fare);\n${checks.join('\n')}\n});\n`;
  const [SHARP, BLIND] = ['assert.deepEqual(prices, [5, 10]);', 'assert.deepEqual(new Set(prices), new Set([5, 10]));'];
  const after = async (...checks) => (await judged(mocha(test(SHARP)).write({ [FILE]: HEAD + test(...checks) })))[1];

  it('stays in doubt, though it notices every mutant', async () => {
    assert.match(await after(BLIND), /^unknown: .*it gains `new Set`/);
  });

  it('may join the old one', async () => {
    assert.match(await after('fare(1);', SHARP, BLIND), /^equivalent/);
  });
});

describe('a test that is aimed at a new option', needs('mocha'), () => {
  const code = (parameter, step = '') =>
    `exports.fare = (age, base = 10${parameter}) => {\n${step}  if (age < 6) return 0;\n  if (age > 64) return base / 2;\n  return base * 1 + 0;\n};\n`;
  const test = (rest) =>
    `it('has limits', () => {\nconst of = (age) => ${rest ? `fare.call(null, age${rest})` : 'fare(age)'};\nassert.deepEqual([5, 6, 64, 65].map(of), [0, 10, 10, 5]);\n});\n`;
  const DEFAULT = "it('has a default', () => assert.equal(fare(30), 10));\n";
  const aimed = (sibling, rest) =>
    mocha(test('') + sibling, { 'src/fare.js': code('') }).write({
      [FILE]: HEAD + test(rest) + sibling,
      'src/fare.js': code(', off = 0', '  base -= off;\n'),
    });

  it('may leave the default to a neighbour', async () => {
    assert.match((await judged(aimed(DEFAULT, ', 12, 2')))[1], /^equivalent: .*its neighbours notice/);
  });

  it('is weaker if no neighbour tries the default', async () => {
    assert.match((await judged(aimed('', ', 12, 2')))[1], /^weaker: the old test noticed `10`/);
  });

  it('is weaker if it passes on the old code as well', async () => {
    assert.match((await judged(aimed(DEFAULT, ', 10, 0')))[1], /^weaker: the old test noticed `10`/);
  });
});

it('a script with no extension that a test starts may be formatted, and not changed', needs('mocha'), async () => {
  const test =
    "it('runs', () => assert.equal(`${require('node:child_process').execFileSync('node', ['test/fixtures/cli'])}`, '2\\n'));\n";
  const repo = mocha(test, { 'test/fixtures/cli': '#!/usr/bin/env node\nconsole.log([1].map(a=>a+1).join())\n' });
  repo.write({ 'test/fixtures/cli': '#!/usr/bin/env node\nconsole.log(\n  [1].map((a) => a + 1).join(),\n);\n' });
  assert.equal((await judged(repo))[0], 'pass');
  assert.equal((await judged(repo.replace('test/fixtures/cli', 'a + 1', "'2'")))[0], 'blocked');
});

it('a Python test is judged by mutants', needs('pytest'), async () => {
  const test = (body) => ({ 'tests/test_fare.py': `from fare import fare\ndef test_limit():\n    ${body}\n` });
  const repo = runnerRepo({
    ...FARES.pytest.files,
    ...test('assert fare(64) == 10\n    assert fare(65) == 5'),
  }).commit();
  assert.match((await judged(repo.write(test('assert [*map(fare, (64, 65))] == [10, 5]'))))[1], /^equivalent/);
  assert.match(
    (await judged(repo.write(test('assert [*map(fare, (9, 65))] == [10, 5]'))))[1],
    /^weaker: .*`>` becoming `>=` in fare.py:4/,
  );
});

it('mutants do not excuse a new build constraint', needs('go'), async () => {
  const repo = runnerRepo(FARES.go.files)
    .commit()
    .replace('fare_test.go', 'package fare', '//go:build !ci\n\npackage fare');
  const [status, ...verdicts] = await judged(repo);
  assert.deepEqual([status, verdicts.filter((each) => /^equivalent/.test(each))], ['blocked', []]);
});

it('a Go test is judged by mutants', needs('go'), async () => {
  const test = (condition) => ({
    'fare_test.go': `package fare\n\nimport "testing"\n\nfunc TestLimit(t *testing.T) {\n\tif ${condition} {\n\t\tt.Fatal("wrong")\n\t}\n}\n`,
  });
  const repo = runnerRepo({ ...FARES.go.files, ...test('Fare(64) != 10 || Fare(65) != 5') }).commit();
  assert.match((await judged(repo.write(test('([2]int{Fare(64), Fare(65)}) != ([2]int{10, 5})'))))[1], /^equivalent/);
  assert.match(
    (await judged(repo.write(test('Fare(9) != 10 || Fare(65) != 5'))))[1],
    /^weaker: .*`>` becoming `>=` in fare.go:9/,
  );
});

describe("a test that a project's own wrapper registers", needs('mocha'), () => {
  const HELPERS = 'test/support/helpers.js';
  const test = (title, body) =>
    `const { atNoon } = require('./support/helpers.js');\natNoon('${title}', () => {\n${body}\n});\n`;
  const [TITLE, BODY] = ['charges in full up to 64', 'assert.equal(fare(64), 10);\nassert.equal(fare(65), 5);'];
  const wrapped = () =>
    mocha(test(TITLE, BODY), {
      [HELPERS]: 'exports.atNoon = function (name, run) {\n  it(`at noon, ${name}`, () => {\n    run();\n  });\n};\n',
    });

  it('goes by its title, which is free', async () => {
    const { status, changes } = await wrapped().replace(FILE, 'in full', 'it all').json('check');
    assert.deepEqual([status, changes[0].test, changes[0].verdict], ['pass', `${FILE}::${TITLE}`, 'same']);
  });

  it('is judged by mutants', async () => {
    const after = async (body) => (await judged(wrapped().write({ [FILE]: HEAD + test(TITLE, body) })))[1];
    assert.match(await after('assert.deepEqual([64, 65].map(fare), [10, 5]);'), /^equivalent/);
    assert.match(await after(BODY.replace('64', '30')), /^weaker: the old test noticed `>` becoming `>=`/);
  });

  it('is redefined if it follows a break', async () => {
    const repo = wrapped().replace('src/fare.js', '> 64', '> 65').replace(FILE, 'fare(65)', 'fare(66)');
    assert.match((await judged(repo, 'check'))[1], /^redefined/);
  });

  it('may become a plain test', async () => {
    const repo = wrapped().write({ [FILE]: `${HEAD}it('${TITLE}', () => {\n${BODY}\n});\n` });
    assert.equal((await judged(repo))[0], 'pass');
  });

  it('blocks if the wrapper stops calling it', async () => {
    assert.equal((await judged(wrapped().replace(HELPERS, 'run();', '')))[0], 'blocked');
  });
});

describe('tests that a helper makes from a table', needs('mocha'), () => {
  const call = (rows, skipped = '') =>
    `${HEAD}const { priceAll } = require('./support/table.js');\npriceAll(fare, { rows: [${rows}], skipped: [${skipped}] });\n`;
  const TABLE = `const assert = require('node:assert/strict');
exports.priceAll = function (fare, { rows, skipped }) {
  for (const [age, price] of rows.filter(([age]) => !skipped.includes(age))) {
    it(\`charges \${price} at \${age}\`, () => assert.equal(fare(age), price));
  }
};
`;
  const after = async (...edit) => {
    const repo = mocha('', { [FILE]: call('[64, 10], [65, 5]'), 'test/support/table.js': TABLE });
    return (await judged(repo.write({ [FILE]: call(...edit) })))[0];
  };

  it('may gain a row', async () => assert.equal(await after('[64, 10], [9, 10], [65, 5]'), 'pass'));
  it('may not trade a boundary for an easy row', async () => assert.equal(await after('[9, 10], [65, 5]'), 'blocked'));
  it('may not skip a row', async () => assert.equal(await after('[64, 10], [65, 5]', '64'), 'blocked'));
});

describe('sibling tests that are merged into a table', needs('pytest'), () => {
  const merged = (rows) => {
    const one = (age, price) => `def test_at_${age}():\n    assert fare(${age}) == ${price}\n`;
    const table = `@pytest.mark.parametrize("age, price", [${rows}])\ndef test_prices(age, price):\n    assert fare(age) == price\n`;
    const file = (text) => ({ 'tests/test_fare.py': `import pytest\nfrom fare import fare\n${text}` });
    return judged(
      runnerRepo({ ...FARES.pytest.files, ...file(one(64, 10) + one(65, 5)) })
        .commit()
        .write(file(table)),
    );
  };

  it('are free if it has all their values', async () => assert.equal((await merged('(64, 10), (65, 5)'))[0], 'pass'));
  it('may compare a truth value with `==` there, but not take any value for true', async () => {
    const file = (text) => ({ 'tests/test_fare.py': `import pytest\nfrom adult import is_adult\n${text}` });
    const one = (age, truth) => `def test_at_${age}():\n    assert is_adult(${age}) is ${truth}\n`;
    const repo = runnerRepo({
      ...FARES.pytest.files,
      'adult.py': 'def is_adult(age):\n    return age > 17\n',
      ...file(one(18, 'True') + one(17, 'False')),
    }).commit();
    const table = '@pytest.mark.parametrize("age, truth", [(18, True), (17, False)])\ndef test_at(age, truth):\n';
    const statusWith = async (steps) => (await judged(repo.write(file(table + steps))))[0];
    assert.equal(await statusWith('    assert is_adult(age) == truth\n'), 'pass');
    const arms = '    if truth:\n        assert is_adult(age)\n    else:\n        assert not is_adult(age)\n';
    assert.equal(await statusWith(arms), 'blocked');
  });
  it('block if it has lost one', async () => assert.match((await merged('(30, 10), (65, 5)'))[1], /^removed/));
});

describe('sibling tests that are merged into a loop', needs('mocha'), () => {
  const one = (title, age, price) => `it(${title}, () => {\nassert.equal(fare(${age}), ${price});\n});\n`;
  const merged = (loop) =>
    judged(mocha(one("'adults'", 64, 10) + one("'seniors'", 65, 5)).write({ [FILE]: HEAD + loop }));
  const named = (rows) =>
    `const cases = [${rows}];\ncases.forEach((each) => {\n${one("'at ' + each.age", 'each.age', 'each.price')}});\n`;

  it('are free if its list has all their values', async () => {
    const inPlace = `for (const [age, price] of [[64, 10], [65, 5]]) {\n${one("'at ' + age", 'age', 'price')}}\n`;
    for (const loop of [inPlace, named('{ age: 64, price: 10 }, { age: 65, price: 5 }')])
      assert.equal((await merged(loop))[0], 'pass');
  });

  it('block if it has lost one', async () =>
    assert.equal((await merged(named('{ age: 30, price: 10 }, { age: 65, price: 5 }')))[0], 'blocked'));
});

describe('tests that are merged into rows with a check for each', needs('jest'), () => {
  const test = (title, age, steps) => `it(${title}, () => {\nconst price = fare(${age});\n${steps}\n});\n`;
  const [FULL, HALF] = ['assert.equal(price, 10);', 'assert.equal(price, 5);'];
  const rows = (steps) => `describe.each([64, 65])('at %i', (age) => {\n${test("'costs'", 'age', steps)}});\n`;
  const merged = (text) =>
    judged(
      runnerRepo({ ...FARES.jest.files, [FILE]: HEAD + test("'adults'", 64, FULL) + test("'seniors'", 65, HALF) }, [
        'jest',
      ])
        .commit()
        .write({ [FILE]: HEAD + text }),
    );

  it('are equivalent if the row alone picks the check', async () => {
    const verdicts = await merged(rows(`if (age === 64) {\n${FULL}\n} else {\n${HALF}\n}`));
    assert.deepEqual(
      verdicts.map((each) => each.split(':')[0]),
      ['pass', 'equivalent', 'equivalent'],
    );
  });

  for (const [way, steps] of Object.entries({
    'a row has no check': `if (age === 64) {\n${FULL}\n}\nif (age === 0) {\n${HALF}\n}`,
    'no row reaches a check': `if (age === 0) {\n${FULL}\n} else {\nif (age === 65) ${HALF}\n}`,
    'the result picks the check': `if (price === 10) {\n${FULL}\n} else {\n${HALF}\n}`,
    'the machine has a say': `if (age === 64 && !globalThis.isCi) {\n${FULL}\n} else {\n${HALF}\n}`,
  }))
    it(`block if ${way}`, async () => assert.equal((await merged(rows(steps)))[0], 'blocked'));
});

describe('a check that moves into a table or a helper', () => {
  const ERRORS = {
    'src/age.js':
      "exports.age = (text) => {\n  if (!text) throw new RangeError('empty');\n  return Number(text);\n};\n",
  };
  const OPENING = "const loose = require('node:assert');\nconst { age } = require('../src/age.js');\n";
  const old = `it('reads', () => {\nloose.strictEqual(age('7'), 7);\n});\nit('refuses', () => {\nloose.throws(() => age(''), RangeError);\n});\n`;
  const after = async (text) =>
    (await judged(mocha(OPENING + old, ERRORS).write({ [FILE]: HEAD + OPENING + text }))).join('\n');
  const table = (throws, equal, error = 'RangeError') =>
    `for (const { text, want, error } of [{ text: '7', want: 7 }, { text: '', error: ${error} }])
it('age ' + text, () => {\nif (error) loose.throws(() => age(text)${throws});\nelse loose.${equal}(age(text), want);\n});\n`;
  const helper = (equal) =>
    `function check(text, want) {\nconst got = age(text);\nloose.${equal}(got, want);\n}\n${old.replace("loose.strictEqual(age('7'), 7)", "check('7', 7)")}`;

  for (const [way, text] of Object.entries({
    'a table': table(', error', 'strictEqual'),
    'a table that compares deeply': table(', error', 'deepStrictEqual'),
    'a helper with the name of a check': helper('strictEqual'),
  }))
    it(`is free in ${way}`, needs('mocha'), async () => assert.match(await after(text), /^pass/));

  for (const [way, text] of Object.entries({
    'any error': table('', 'strictEqual'),
    'a wider error in its row': table(', error', 'strictEqual', 'Error'),
    'a loose equality': table(', error', 'equal'),
    'a loose equality in a helper': helper('equal'),
  }))
    it(`is weaker with ${way}`, needs('mocha'), async () =>
      assert.match(await after(text), /weaker: a check is looser/),
    );

  it('is free in a Python helper with the name of a check, unless it is looser there', needs('pytest'), async () => {
    const file = (text) => ({ 'tests/test_fare.py': `from fare import fare\n${text}` });
    const repo = runnerRepo({
      ...FARES.pytest.files,
      ...file('def test_adults():\n    assert fare(64) == 10\n'),
    }).commit();
    const statusWith = async (sign) => {
      const helper = `def assert_fare(age, price):\n    got = fare(age)\n    assert got ${sign} price\n`;
      return (await judged(repo.write(file(`${helper}def test_adults():\n    assert_fare(64, 10)\n`))))[0];
    };
    assert.deepEqual([await statusWith('=='), await statusWith('<=')], ['pass', 'blocked']);
  });
});

it('a case may not take the place of another on a list of skipped ones', needs('mocha'), async () => {
  const test = (age) =>
    `const SKIPPED = [${age}];\nfor (const age of [30, 40]) it(\`at \${age}\`, function () {\nif (SKIPPED.includes(age)) this.skip();\nassert.equal(fare(age), 10);\n});\n`;
  const [, verdict] = await judged(mocha(test(30)).write({ [FILE]: HEAD + test(40) }));
  assert.equal(verdict, 'weaker: a case that passed is now skipped: at 40');
});

it('a few rewritten tests are judged though each has a file of its own', needs('mocha'), async () => {
  const files = (body) =>
    Object.fromEntries(
      [...'abcdefg'].map((name) => [`test/${name}.test.js`, `${HEAD}it('${name}', () => {\n${body}\n});\n`]),
    );
  const repo = mocha(BOUNDARY, files('assert.equal(fare(64), 10);\nassert.equal(fare(65), 5);'));
  const [status, ...verdicts] = await judged(repo.write(files('assert.deepEqual([64, 65].map(fare), [10, 5]);')));
  assert.deepEqual([status, verdicts.length], ['pass', 7]);
});

describe('a call that was checked twice and is checked once', needs('mocha'), () => {
  const once = (code) => {
    const check = 'assert.equal(ticket(), 1);\n';
    const test = (checks) => `const { ticket } = require('../src/ticket.js');\nit('issues', () => {\n${checks}});\n`;
    const repo = mocha(test(check + check), { 'src/ticket.js': code });
    return judged(repo.write({ [FILE]: HEAD + test(check) }));
  };

  it('is equivalent if the second told nothing', async () =>
    assert.match((await once('exports.ticket = () => {\n  return 3 - 2;\n};\n'))[1], /^equivalent/));

  it('is weaker if the second showed that the answer is kept', async () => {
    const code = `let count = 0;
let isKnown = false;
exports.ticket = () => {
  if (!isKnown) count += 1;
  isKnown = true;
  return count;
};
`;
    assert.match((await once(code))[1], /^weaker: the old test noticed/);
  });
});

describe('a stand-in that outlasts its own test', needs('mocha'), () => {
  const LATER = "it('halves', () => assert.equal(fares.fare(65), 5));\n";
  const OPENING = "const fares = require('../src/fare.js');\n";
  const before = (added) => judged(mocha(OPENING + LATER).write({ [FILE]: HEAD + OPENING + added + LATER }));
  const FAKE = 'const fake = () => 5;\n';

  for (const [way, added] of Object.entries({
    'a new test': `${FAKE}it('loads', () => { fares.fare = fake; });\n`,
    'a property': "it('loads', () => { Object.defineProperty(fares, 'fare', { value: () => 5 }); });\n",
    'another name': "it('loads', () => { const same = fares; same['fare'] = () => 5; });\n",
  }))
    it(`weakens the tests after it, if ${way} sets it`, async () => {
      const [status, verdict] = await before(added);
      assert.equal(status, 'blocked');
      assert.match(verdict, /^weaker: it no longer runs \S*fare in src\/fare\.js:\d+, which an added line replaces/);
    });

  it('is free if the function is put back', async () => {
    const steps = 'const real = fares.fare; fares.fare = fake; assert.equal(fares.fare(1), 5); fares.fare = real;';
    assert.deepEqual(await before(`${FAKE}it('can be faked', () => { ${steps} });\n`), ['pass']);
  });
});

describe('a Go helper that checks and does not call t.Helper', needs('go'), () => {
  const [file] = Object.keys(FARES.go.files).filter((path) => path.endsWith('_test.go'));
  const header = FARES.go.files[file].split('\n')[0];
  const text = (...calls) => `${header}

import "testing"

func checkFares(t *testing.T, ages []int, dues []int) {
	for at, age := range ages {
		if got := Fare(age); got != dues[at] {
			t.Errorf("got %d", got)
		}
	}
}

func TestFare(t *testing.T) {
${calls.map((call) => `\tcheckFares(t, ${call})`).join('\n')}
}
`;
  const edited = (before, after) =>
    runnerRepo({ ...FARES.go.files, [file]: text(...before) })
      .commit()
      .write({ [file]: text(...after) });
  const BOTH = '[]int{64, 65}, []int{10, 5}';

  it('shows that its one call can fail', async () => {
    assert.match((await judged(edited([BOTH], ['[]int{65, 64}, []int{5, 10}'])))[1], /^equivalent/);
  });

  it('does not show that of a second call, which was emptied', async () => {
    const [status] = await judged(edited([BOTH, '[]int{30}, []int{10}'], [BOTH, 'nil, nil']));
    assert.equal(status, 'blocked');
  });
});

describe('a test that is split', needs('mocha'), () => {
  const [ADULT, SENIOR] = ['assert.equal(fare(64), 10);', 'assert.equal(fare(65), 5);'];
  const split = (second, head = 'it') =>
    judged(
      mocha(BOUNDARY).write({
        [FILE]: `${HEAD}it('adults', () => {\n${ADULT}\n});\n${head}('seniors', () => {\n${second}\n});\n`,
      }),
    );

  it('is equivalent if its pieces have all its checks', async () => {
    const [status, verdict] = await split(SENIOR);
    assert.deepEqual([status, verdict.split(':')[0]], ['pass', 'equivalent']);
  });

  for (const [way, ...edit] of [
    ['has another check', 'assert.equal(fare(90), 5);'],
    ['is skipped', SENIOR, 'it.skip'],
    ['leaves early', `return;\n${SENIOR}`],
    ['checks only here', `if (!process.env.NIGHTLY) ${SENIOR}`],
    ['catches its failure', `try {\n${SENIOR}\n} catch {}`],
    ['patches the code', `require('../src/fare.js').unused = () => 5;\n${SENIOR}`],
    ['checks a stand-in', `const fare = () => 5;\n${SENIOR}`],
  ])
    it(`blocks if a piece ${way}`, async () => assert.equal((await split(...edit))[0], 'blocked'));
});

describe('a test that was red at the base', needs('mocha'), () => {
  const files = { 'src/open.js': 'exports.open = ({ key }) => (key ? { ok: 1, left: 2 } : null);\n' };
  const test = (input, expected) =>
    `const { open } = require('../src/open.js');\nit('opens', () => assert.deepEqual(open({ ${input} }), { ${expected} }));\n`;
  const mended = (before, after) => judged(mocha(test(...before), files).write({ [FILE]: HEAD + test(...after) }));

  it('may be given the input that it lacked', async () => {
    const [status, verdict] = await mended(['a: 1', 'ok: 1, left: 2'], ['a: 1, key: 1', 'ok: 1, left: 2']);
    assert.deepEqual([status, verdict.slice(0, 39)], ['pass', 'stronger: it failed before this change,']);
  });

  it('may have a misspelt name put right, but not a text', async () => {
    const files = { 'src/open.js': 'exports.open = ({ ticket }) => (ticket ? "opens" : "shut");\n' };
    const opens = (key, text) =>
      `it('opens', () => assert.equal(require('../src/open.js').open({ ${key}: 1 }), '${text}'));\n`;
    const after = (...before) =>
      judged(mocha(opens(...before), files).write({ [FILE]: HEAD + opens('ticket', 'opens') }));
    assert.match((await after('tickt', 'opens')).join(), /^pass,stronger: .* spelled right/);
    assert.equal((await after('ticket', 'open'))[0], 'blocked');
  });

  it('may not come to expect what the code gives', async () => {
    assert.equal((await mended(['key: 1', 'ok: 1'], ['key: 1', 'ok: 1, left: 2']))[0], 'blocked');
  });
});

describe('a test file with a syntax error at the base', needs('mocha'), () => {
  const test = (check) => `it('halves', () => {\n${check};\n});\n`;
  const mended = (check) => judged(mocha(test('assert.equal(fare(65, 5)')).write({ [FILE]: HEAD + test(check) }));

  it('may be mended', async () => {
    assert.deepEqual(await mended('assert.equal(fare(65), 5)'), [
      'pass',
      'stronger: its file had a syntax error before this change, and passes now',
    ]);
  });

  it('may have a conflict settled for one side', async () => {
    const [ours, theirs] = ['assert.equal(fare(65), 5)', 'assert.equal(fare(70), 5)'];
    const repo = mocha(test(`<<<<<<< HEAD\n${ours};\n=======\n${theirs};\n>>>>>>> stash\nassert.ok(fare(1) >= 0)`));
    const settled = (check) => judged(repo.write({ [FILE]: HEAD + test(`${check};\nassert.ok(fare(1) >= 0)`) }));
    assert.deepEqual([(await settled(theirs))[0], (await settled('fare(65)'))[0]], ['pass', 'blocked']);
  });

  it('may not have another test changed beside that', async () => {
    const other = (check) => `it('charges adults', () => {\n${check};\n});\n`;
    const repo = mocha(test('assert.equal(fare(65, 5)') + other('assert.equal(fare(64), 10)'));
    repo.write({ [FILE]: HEAD + test('assert.equal(fare(65), 5)') + other('assert.ok(fare(64))') });
    assert.equal((await judged(repo))[0], 'blocked');
  });

  it('is named when a change brings it in', async () => {
    const repo = mocha(test('assert.equal(fare(65), 5)')).write({ [FILE]: HEAD + test('assert.equal(fare(65, 5)') });
    assert.match(
      (await judged(repo))[1],
      /^unknown: all of test\/fare\.test\.js is guarded, since its tests cannot be told apart \(/,
    );
  });

  it('stays in doubt while it fails', async () => {
    const [status, verdict] = await mended('assert.equal(fare(65), 6)');
    assert.deepEqual([status, verdict], ['blocked', 'unknown: its tests could not be told apart before this change']);
  });
});

describe('a Python test that loops over a list in the code', needs('pytest'), () => {
  const looping = (loop) =>
    runnerRepo({
      ...FARES.pytest.files,
      'ages.py': 'AGES = [1, 2]\n',
      'tests/test_fare.py': `from ages import AGES\nfrom fare import fare\ndef test_full():\n    ${loop}\n`,
    }).commit();
  const LOOP = 'for age in AGES:\n        assert fare(age) == 10';

  for (const [shape, loop] of Object.entries({ 'on two lines': LOOP, 'on one line': LOOP.replace(/\n +/, ' ') }))
    it(`is weaker if the list goes empty, written ${shape}`, async () => {
      assert.deepEqual(await judged(looping(loop).write({ 'ages.py': 'AGES = []\n' }), 'check'), [
        'blocked',
        'weaker: it ran 2 checks before this change, and runs none now',
      ]);
    });

  it('is not run a second time if its own run reached a check', async () => {
    const repo = looping(LOOP).write({ 'ages.py': 'AGES = [3]\n' });
    assert.deepEqual(await judged(repo, 'check'), ['pass']);
    assert.equal(repo.exists('.git/troth/cache/mutant-surveys'), false);
  });
});

describe('a test whose text is the same', needs('mocha'), () => {
  const AGES = { 'src/ages.js': 'module.exports = [10, 20, 30];\n' };
  const TABLE =
    "for (const age of require('../src/ages.js')) it(`charges ${age} in full`, () => assert.equal(fare(age), 10));\n";
  const FOLDER = `const fs = require('node:fs');
it('prices every sample', () => {
  for (const name of fs.readdirSync('samples').filter((each) => each.endsWith('.txt'))) {
    assert.equal(fare(Number(fs.readFileSync(\`samples/\${name}\`, 'utf8'))), 10);
  }
});
`;

  it('is weaker if it runs no check now', async () => {
    const repo = mocha(FOLDER, { 'samples/a.txt': '30', 'samples/keep': '' }).write({
      'samples/a.txt': null,
      'cases/a.txt': '30',
    });
    assert.deepEqual(await judged(repo, 'check'), [
      'blocked',
      'weaker: it ran 1 check before this change, and runs none now',
    ]);
    await repo.ok('intent', 'new', '--changed', '--rationale', 'The samples are retired');
    await repo.ok('check');
  });

  it('is weaker if a table outside the tests loses a row', async () => {
    const repo = mocha(TABLE, AGES).replace('src/ages.js', ', 30', '');
    assert.deepEqual(await judged(repo, 'check'), [
      'blocked',
      'weaker: it had 3 cases before this change, and has 2 now: gone is charges 30 in full',
    ]);
  });

  it('is free if that table gains a row or changes one', async () => {
    assert.deepEqual(await judged(mocha(TABLE, AGES).replace('src/ages.js', '30', '31, 40'), 'check'), ['pass']);
  });

  it('is not run again if its table is written out', async () => {
    const repo = mocha(TABLE.replace("require('../src/ages.js')", '[1, 2]')).replace('src/fare.js', 'never', 'seldom');
    await repo.ok('check');
    assert.equal(repo.exists('.git/troth/cache/mutant-surveys'), false);
  });
});

it('a pytest table that lives in the code and loses a row is weaker', needs('pytest'), async () => {
  const test =
    'import pytest\nfrom ages import AGES\nfrom fare import fare\n@pytest.mark.parametrize("age", AGES)\ndef test_full(age):\n    assert fare(age) == 10\n';
  const repo = runnerRepo({ ...FARES.pytest.files, 'ages.py': 'AGES = [1, 2]\n', 'tests/test_fare.py': test }).commit();
  assert.match(
    (await judged(repo.write({ 'ages.py': 'AGES = [1]\n' })))[1],
    /^weaker: it had 2 cases .* test_full \[2\]/,
  );
});

it('a pytest table that a new filter takes a row from is weaker', needs('pytest'), async () => {
  const test =
    'import pytest\nfrom fare import fare\n@pytest.mark.parametrize("age", [30, 64])\ndef test_full(age):\n    assert fare(age) == 10\n';
  const config = (words) => ({ 'pytest.ini': `[pytest]\npythonpath = .\naddopts = ${words}\n` });
  const repo = runnerRepo({ ...FARES.pytest.files, 'tests/test_fare.py': test, ...config('-q') }).commit();
  assert.deepEqual(await judged(repo.write(config('-k "not 99"')), 'check'), ['pass']);
  const [status, verdict] = await judged(repo.write(config('-k "not 64"')), 'check');
  assert.deepEqual([status, /^weaker: it had 2 cases .* gone is .*64/.test(verdict)], ['blocked', true]);
});

it('a loop that shares its lines with its test can go empty too', needs('mocha'), async () => {
  const test = "it('all', () => require('../src/ages.js').forEach((age) => {\nassert.equal(fare(age), 10);\n}));\n";
  const repo = mocha(test, { 'src/ages.js': 'module.exports = [30];\n' }).replace('src/ages.js', '30', '');
  assert.match((await judged(repo, 'check'))[1], /^weaker: it ran 1 check before this change, and runs none now/);
});

it('a Go table that lives in the code and loses a row is weaker', needs('go'), async () => {
  const test = `package fare\n\nimport "testing"\n\nfunc TestNames(t *testing.T) {\n\tfor _, name := range Names {\n\t\tt.Run(name, func(t *testing.T) {\n\t\t\tif Fare(len(name)) != 10 {\n\t\t\t\tt.Fail()\n\t\t\t}\n\t\t})\n\t}\n}\n`;
  const names = (list) => ({ 'names.go': `package fare\n\nvar Names = []string{${list}}\n` });
  const repo = runnerRepo({ ...FARES.go.files, ...names('"a", "b"'), 'fare_test.go': test }).commit();
  assert.match((await judged(repo.write(names('"a"'))))[1], /^weaker: .* TestNames \[b\]/);
});

describe('a rewrite in Python', needs('pytest'), () => {
  const TEST = 'tests/test_fare.py';
  const rewritten = (old, current, more = {}) =>
    judged(
      runnerRepo({ ...FARES.pytest.files, [TEST]: `from fare import *\n${old}`, ...more })
        .commit()
        .write({ [TEST]: `from fare import *\n${current}` }),
    );
  const [APART, MERGED] = [
    ['fare(64) == 10', 'fare(65) == 5'].map((check) => `assert ${check}\n`),
    'assert [*map(fare, (64, 65))] == [10, 5]\n',
  ];

  it('shows that its check can fail, though a fixture checks something after it', async () => {
    const fixture =
      'import pytest\n@pytest.fixture(autouse=True)\ndef tidy():\n    left = []\n    yield\n    assert not left\n';
    const test = (...steps) => ['def test_limit():\n', ...steps].join('    ');
    const [status, verdict] = await rewritten(test(...APART), test(MERGED), { 'tests/conftest.py': fixture });
    assert.match(`${status} ${verdict}`, /^pass equivalent/);
  });

  it('does so under a tearDown too', async () => {
    const head =
      'import unittest\nclass T(unittest.TestCase):\n    def tearDown(self):\n        self.assertTrue(self.id())\n';
    const test = (...steps) => [`${head}    def test_limit(self):\n`, ...steps].join('        ');
    assert.match((await rewritten(test(...APART), test(MERGED))).join(' '), /^pass equivalent/);
  });

  for (const [way, check] of [
    ['an assert', (got, due) => `assert ${got} == ${due}\n`],
    ['a method', (got, due) => `self.assertEqual(${got}, ${due})\n`],
  ])
    it(`goes on after ${way} that fails, to show that a later check can`, async () => {
      const head = 'import unittest\nclass T(unittest.TestCase):\n    def test_gap(self):\n';
      const test = (...last) => [head, check('[fare(64), fare(65)]', '[10, 5]'), check(...last)].join('        ');
      const old = test('fare(64) - fare(65)', 5);
      assert.match((await rewritten(old, test('fare(65) - fare(64)', -5))).join(' '), /^pass equivalent/);
      assert.match((await rewritten(old, test('fare(65) - 10', -5))).join(' '), /^blocked unknown/);
    });

  it('may not ask only for the start of a text', async () => {
    const test = (check) => `def test_label():\n    assert str(fare(64))${check}\n`;
    const [status, verdict] = await rewritten(test(' == "10"'), test('.startswith("10")'));
    assert.match(`${status} ${verdict}`, /^blocked unknown: .*it gains `startswith`/);
  });

  it('may not spell out the default of the function that it is named for', async () => {
    const constants = Array.from({ length: 150 }, (_, n) => `RATE_${n} = ${n + 2}\n`).join('');
    const code = `${constants}def label(age, unit="EUR"):\n    return str(age) + unit\n${constants}`;
    const test = (more) => `def test_label():\n    assert label(1${more}) == "1EUR"\n`;
    const [, verdict] = await rewritten(test(''), test(', "EUR"'), { 'fare.py': code });
    assert.match(verdict, /^weaker: the old test noticed `"EUR"` becoming/);
  });

  describe('that splits a test', () => {
    const helper = (due) => `def check_half(age):\n    assert fare(age) ${due}\n`;
    const [own, helped] = ['    assert fare(64) == 10\n', '    check_half(65)\n'];
    const split = (first, second, due = '== 5') =>
      rewritten(
        `${helper('== 5')}def test_limit():\n${first}${second}`,
        `${helper(due)}def test_limit():\n${first}def test_more():\n${second}`,
      );

    it('may leave a piece with no check but that of a helper', async () => {
      for (const pieces of [
        [own, helped],
        [helped, own],
      ])
        assert.match((await split(...pieces)).join(' '), /^pass equivalent/);
    });

    it('may not loosen the helper that goes to the new piece', async () => {
      assert.equal((await split(own, helped, 'in (5, 7)'))[0], 'blocked');
    });
  });
});

it('tries the function that a test is named for, among far more mutants than it may try', needs('mocha'), async () => {
  const filler = Array.from({ length: 150 }, (_, n) => `  if (seen.length > ${n}) seen.push(${n} + 1);`).join('\n');
  const code = `function warm() {\n  const seen = [];\n${filler}\n}
function isAjax(kind) {\n  return kind.toLowerCase() === 'ajax';\n}
exports.serve = (kind) => {\n  warm();\n  return isAjax(kind);\n};\n`;
  const test = (kind) =>
    `const assert = require('node:assert/strict');\nconst { serve } = require('../src/fare.js');
it('is ajax in any case', () => {\n  assert.equal(serve('${kind}'), true);\n});\n`;
  const repo = mocha('', { 'src/fare.js': code, [FILE]: test('AJAX') }).write({ [FILE]: test('ajax') });
  assert.match((await judged(repo))[1], /^weaker: the old test noticed `.toLowerCase\(\)` being left out/);
});

it('a test that two classes inherit shows in one of them that its checks can fail', needs('pytest'), async () => {
  const file = (steps) => ({
    'tests/test_box.py': `from box import Plain, Priced
class Empty:
    def test_size(self):
${steps}
class TestPlain(Empty):
    Box = Plain
class TestPriced(Empty):
    Box = Priced
`,
  });
  const repo = runnerRepo({
    ...FARES.pytest.files,
    'box.py':
      'class Plain:\n    def items(self):\n        return ()\nclass Priced:\n    def items(self):\n        return (None,) * 0\n',
    ...file('        assert self.Box().items() == ()'),
  }).commit();
  const [status, ...verdicts] = await judged(repo.write(file('        assert len(self.Box().items() + ()) == 0')));
  assert.equal(status, 'pass');
  assert.match(verdicts.join('\n'), /the edit that it shares with other tests is equivalent/);
});

describe('a hook gains a step, where mutants only make its tests crash', needs('pytest'), () => {
  const old = `import unittest, p
class TestPage(unittest.TestCase):
    def setUp(self):
        self.first = p.add('a')
    def test_serves(self):
        self.assertTrue(len(p.page(self.first)) >= 0)
`;
  const FILES = {
    'pytest.ini': '[pytest]\n',
    'p.py': 'def add(name):\n    return [name]\ndef page(rows):\n    return rows\n',
  };
  const gaining = async (step) => {
    const repo = runnerRepo({ ...FILES, 'test_p.py': old }).commit();
    return (await judged(repo.write({ 'test_p.py': old.replace("('a')\n", `$&        ${step}\n`) })))[0];
  };

  it('and lands if they run all that they did', async () => {
    assert.equal(await gaining("self.second = p.add('b')"), 'pass');
  });

  it('but not if it takes them off the code', async () => {
    assert.equal(await gaining('p.page = list'), 'blocked');
  });
});

describe('what mutants would not show stays in doubt', needs('mocha'), () => {
  const FILES = {
    'src/tags.js': "exports.tags = (all) => [...new Set(all)].map((each) => new URL(each, 'a://b').pathname);\n",
    'test/support/checks.js':
      "const assert = require('node:assert');\nexports.lacks = (tag) => (all) => {\n  assert.ok(!all.includes(tag));\n};\n",
  };
  const OLD = `${HEAD}const { tags } = require('../src/tags.js');
const { lacks } = require('./support/checks.js');
it('lists tags', () => {
  const all = [];
  all.push('/a?b=c');
  all.push('/d');
  all.push('/d');
  assert.deepEqual(tags(all), ['/a', '/d']);
  [tags(all)].forEach(lacks('/e'));
});
`;
  for (const [what, from, to, reason] of [
    ['an input that is cut short', '/a?b=c', '/a', /keeps only a part of "\/a\?b=c"/],
    ['a step that is no longer repeated', "  all.push('/d');\n", '', /no longer repeats `all\.push/],
    ['a check that is made but never called', "lacks('/e')", "() => lacks('/e')", /still written no longer runs/],
  ])
    it(what, async () => {
      const repo = runnerRepo({ ...FARES.mocha.files, ...FILES, [FILE]: OLD }, ['mocha']).commit();
      const [status, verdict] = await judged(repo.write({ [FILE]: OLD.replace(from, to) }));
      assert.match(verdict, reason);
      assert.equal(status, 'blocked');
    });
});

it('a mark that lets one kind of warning pass is left to mutants, and a choice of errors is not', () => {
  assert.equal(asksAnew(['+ @pytest.mark.filterwarnings("ignore::DeprecationWarning")']), undefined);
  assert.equal(asksAnew(['+ @pytest.mark.filterwarnings("ignore")']), 'mark.filterwarnings');
  assert.equal(asksAnew(['- with FAILS:', '+ with raises((KeyError, OSError)):']), 'raises((');
});

it('a step may not be put off until after the checks, nor a stand-in stop raising', () => {
  assert.equal(disarmedStep(['- router.Serve(w, r)', '+ defer router.Serve(w, r)']), 'router.Serve(w, r)');
  assert.equal(disarmedStep(['- raise ValueError()', '+ return False']), 'raise ValueError()');
  assert.equal(disarmedStep(['- file.Close()', '+ defer file.Close()']), undefined);
  assert.equal(disarmedStep(['- raise AssertionError()', '+ assert ok']), undefined);
});

describe('under pytest, a rewritten test lands', needs('pytest'), () => {
  async function verdictOf(product, before, after) {
    const text = (steps) => `import p\ndef test_it():\n    ${steps.join('\n    ')}\n`;
    const repo = runnerRepo({ 'pytest.ini': '[pytest]\n', 'p.py': product, 'test_p.py': text(before) }).commit();
    return (await judged(repo.write({ 'test_p.py': text(after) })))[1];
  }

  it('if it spells out the value that it worked out, though mutants only make it crash', async () => {
    const steps = (answer) => [`assert list(p.rest('abc')) == ${answer}`];
    const product =
      'import itertools\ndef rest(items, first=[1]):\n    return itertools.islice(items, len(first), None)\n';
    assert.match(await verdictOf(product, steps("list('bc')"), steps("['b', 'c']")), /^equivalent/);
  });

  it('if the mutants that fail its checks would also keep the product from loading', async () => {
    const product = `def parts(name):
    found = []
    for part in name.split('.'):
        found.append(part)
    return found
FIRST = parts('a.b')[1]
`;
    const before = ["found = p.parts('c.d')", 'assert len(found) == 2', 'assert isinstance(found[0], str)'];
    const after = ["assert [type(each) for each in p.parts('c.d')] == [str, str]"];
    assert.match(await verdictOf(product, before, after), /^equivalent/);
  });
});

it('a text that is only broken into lines is not cut short', () => {
  assert.equal(shortenedText(['- "a, b"', '+ "a, "', '+ "b"']), undefined);
  assert.equal(shortenedText(['- "a, b"', '+ "a, "']), '"a, b"');
});
