import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { createRepo } from '../support/repo.ts';

const SPEC = 'openspec/specs/fees/spec.md';
const DELTA = 'openspec/changes/raise-fee/specs/fees/spec.md';
const PROPOSAL = 'openspec/changes/raise-fee/proposal.md';
const TEST = 'test/fees.test.js';
const KEY = 'fees/late-fee/a-late-day-costs-money';
const WHY = 'The council doubled the daily charge for overdue books.';

const lateFee = (amount, more = '') =>
  `### Requirement: Late fee\nThe library SHALL charge for late days.\n\n#### Scenario: A late day costs money\n- **WHEN** a book is a day late\n- **THEN** the fee is ${amount}\n${more}`;
const proposal = (delta = `## MODIFIED Requirements\n\n${lateFee(4)}`) => ({
  [PROPOSAL]: `## Why\n\n${WHY}\n\n## What Changes\n\n- The fee.\n`,
  [DELTA]: delta,
});

function library(files = {}) {
  const repo = createRepo({
    'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
    'src/fees.js': 'export const late = (days) => days * 2;\nexport const lost = () => 30;\n',
    [TEST]: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { late, lost } from '../src/fees.js';

test('a late day costs money', () => {
  assert.equal(late(1), 2);
});

test('losing a book has a price', () => {
  assert.equal(lost(), 30);
});
`,
    [SPEC]: `## Purpose\nFees.\n\n## Requirements\n\n${lateFee(2)}\n### Requirement: Lost books\nThe library SHALL charge for lost books.\n\n#### Scenario: Book is lost\n- **THEN** the price is 30\n`,
  });
  return repo.write(files);
}

function committed(files = {}) {
  const repo = library(files);
  repo.commit('Start');
  return repo;
}

const raise = (repo, from = 2, to = 4) =>
  repo.replace('src/fees.js', `* ${from}`, `* ${to}`).replace(TEST, `late(1), ${from}`, `late(1), ${to}`);
const raiseLost = (repo) => repo.replace('src/fees.js', '30', '50').replace(TEST, '30', '50');
const json = async (repo, ...args) => JSON.parse((await repo.ok(...args, '--format', 'json')).stdout);
const linksOf = async (repo) =>
  (await json(repo, 'spec', 'list')).requirements.flatMap(({ key, tests }) =>
    tests.map(({ test }) => `${key} ${test}`),
  );

async function assertBlocked(repo, why, ...args) {
  const { exit, output } = await repo.troth('verify-intent', ...args);
  assert.equal(exit, 1, output);
  assert.match(output, why);
}

describe('the specs of other tools', () => {
  it('lists, finds and shows scenarios, and those with no test block nothing', async () => {
    const repo = committed();
    assert.deepEqual(await linksOf(repo), [`${KEY} ${TEST}::a late day costs money`]);
    assert.match(
      (await repo.ok('spec', 'search', 'price')).stdout,
      /^.*OpenSpec\n {2}fees\/lost-books\/book-is-lost +no test.*\n$/,
    );
    assert.match((await repo.ok('spec', 'show', 'a-late-day-costs-money')).stdout, /the fee is 2\n.*\(by title\)/);
    assert.match((await repo.ok('status')).stdout, /Requirements with no test: 1 .*\n +fees\/lost-books\/book-is-lost/);
    repo.write({ 'openspec/specs/broken/spec.md': '## Requirements\n### Requirement: Bare\nIt SHALL work.\n' });
    assert.match((await repo.ok('check')).output, /broken\/spec.md:2 +this requirement has no "#### Scenario:"/);
    assert.match((await repo.ok('status')).stdout, /broken\/spec.md:2/);
  });

  it('names the requirement of a test that fails or is redefined', async () => {
    const repo = committed();
    const named = `Requirement ${KEY}: A late day costs money  ${SPEC}:9`;
    repo.replace('src/fees.js', '* 2', '* 4');
    assert.ok((await repo.troth('check')).output.includes(named));
    repo.replace(TEST, 'late(1), 2', 'late(1), 4');
    await assertBlocked(repo, new RegExp(named));
  });

  it('has wrap-up offer what a delta redefined as a lesson, and nothing for a delta alone', async () => {
    const repo = committed({ 'knowledge-base/settings.json': {} });
    const base = repo.git('rev-parse', 'HEAD');
    const offer = async () =>
      (await repo.json('wrap-up', '--base', base, '--dry-run')).phases.find(({ phase }) => phase === 'learn');
    repo.write(proposal()).commit('Propose');
    assert.equal(await offer(), undefined);
    raise(repo).commit('Raise');
    const [title, summary] = (await offer()).detail;
    assert.equal(title, `Changed on purpose: a late day costs money (src/fees.js, ${TEST})`);
    assert.ok(summary.includes(`${WHY} That is why OpenSpec change raise-fee redefined`), summary);
    await repo.ok('wrap-up', '--base', base, '--learn');
    assert.match((await repo.ok('context', 'src/fees.js')).stdout, /\(tentative\)[\s\S]*The council doubled/);
  });

  it('notes a rewording unless the test changed too', async () => {
    const repo = committed();
    repo.replace(SPEC, 'fee is 2', 'fee\n  is 2');
    assert.doesNotMatch((await repo.ok('verify-intent')).output, /reworded/);
    repo.replace(SPEC, 'is 2', 'is 4');
    assert.match((await repo.ok('verify-intent')).output, /costs-money .* was reworded, and no test of it changed/);
    assert.doesNotMatch((await raise(repo).troth('verify-intent')).output, /was reworded/);
  });

  it('reads Kiro and Spec Kit as people save them, and links by citations but not by fixtures', async () => {
    const criteria =
      '\ufeff## Requirements\r\n\r\n### requirement 1: Fees\r\n#### Acceptance Criteria\r\n1. 延滞料を取ること\r\n\r\n2. A lost book\r\n   SHALL cost 30\r\n';
    const repo = library({
      [SPEC]: null,
      '.kiro/specs/fees/requirements.md': criteria,
      '.kiro/specs/loans/requirements.md': criteria,
      'specs/003-fines/spec.md':
        '### User Story 1 - Pay (Priority: P1)\n**Acceptance Scenarios**:\n1. **Given** a loan, **Then** it is paid\n\n## Requirements\n- **FR-001**: It MUST charge\n- **FR-002** It MUST refund\n```\n- **FR-003**: An example\n```\n',
    });
    repo.replace(TEST, "test('a late", "// Feature: fees, Requirements 1.1-1.2\ntest('a late");
    repo.replace(
      TEST,
      '  assert.equal(lost()',
      '  // 003-fines: US1/AC1 and FR-001\n  const text = `\n// 003-fines FR-002`;\n  // Requirements: 1.2\n  assert.equal(lost()',
    );
    const { requirements, unread } = await json(repo, 'spec', 'list');
    assert.equal(requirements.length, 7);
    assert.equal(requirements.at(-1).text, 'A lost book SHALL cost 30');
    assert.deepEqual(await linksOf(repo), [
      `003-fines/US1/AC1 ${TEST}::losing a book has a price`,
      `003-fines/FR-001 ${TEST}::losing a book has a price`,
      `fees/1.1 ${TEST}::a late day costs money`,
      `fees/1.2 ${TEST}::a late day costs money`,
    ]);
    assert.match(unread[0].message, /not clear which spec/);
  });

  describe('numbers that may mislead', () => {
    const file = '.kiro/specs/desk/requirements.md';
    const TITLES = ['renews a loan twice', 'reserves a shelf copy', 'prints the paper receipt', 'blocks expired cards'];
    const criteria = (titles) =>
      `### Requirement 1\n${titles.map((title, at) => `${at + 1}. The library desk ${title}\n`).join('')}`;
    const desk = (tests) => library({ [SPEC]: null, [file]: criteria(TITLES), [TEST]: tests });
    const citing = (titles) => titles.map((title, at) => `// Requirement 1.${at + 1}\ntest('${title}', () => {});\n`);

    it('leaves unlinked, and names, the citations of a spec that was renumbered under them', async () => {
      const repo = desk(citing(TITLES).join(''));
      assert.equal((await linksOf(repo)).length, 4);
      repo.commit('Start');
      repo.write({ [file]: criteria([TITLES[0], 'greets each visitor', ...TITLES.slice(1)]) });
      assert.deepEqual(await linksOf(repo), [`desk/1.1 ${TEST}::renews a loan twice`]);
      assert.match((await repo.ok('status')).stdout, /fees.test.js:3 +the numbers of desk no longer fit/);
      assert.match((await repo.ok('verify-intent')).output, /desk\/1\.2/);
    });

    it('believes tests that are in other words, and one odd title among many', async () => {
      for (const titles of [
        ['verlängert', 'reserviert', 'druckt', 'sperrt'],
        [...TITLES.slice(0, 3), 'prints no paper receipt'],
      ])
        assert.equal((await linksOf(desk(citing(titles).join('')))).length, 4);
    });

    it("does not give the first test all of a list that repeats the file's heading", async () => {
      const list = '// Requirements 1.1, 1.2\n';
      const repo = desk(`${list}import 'x';\n\n${list}test('${TITLES[0]}', () => {});\ntest('opens', () => {});\n`);
      assert.deepEqual(
        (await linksOf(repo)).filter((link) => link.includes('::')),
        [`desk/1.1 ${TEST}::${TITLES[0]}`],
      );
    });

    it("gives a suite's list only to the tests that speak of a requirement more than the whole spec does", async () => {
      const tests = ['library desk renews a loan', 'library desk reserves a copy', 'library desk prints a receipt'];
      const repo = desk(
        `describe('Requirements 1.1, 1.2', () => {\n${tests.map((title) => `  test('${title}', () => {});\n`).join('')}});\n`,
      );
      assert.deepEqual(
        (await linksOf(repo)).map((link) => link.replace(/ .* > /, ' ')),
        [`desk/1.1 ${tests[0]}`, `desk/1.2 ${tests[1]}`],
      );
    });
  });

  it('suggests a link, and follows a stored one through a new number, title and file', async () => {
    const file = '.kiro/specs/fees/requirements.md';
    const repo = library({ [SPEC]: null, [file]: '### Requirement 1\n1. A lost book SHALL have a price\n' });
    assert.match(
      (await repo.ok('spec', 'link')).stdout,
      /\n {2}troth spec link fees\/1.1 'test\/fees.test.js::losing a book/,
    );
    assert.match((await repo.troth('spec', 'link', '1.1', TEST)).stderr, /could mean/);
    await repo.ok('spec', 'link', '1.1', `${TEST}::losing a book has a price`);
    repo.replace(file, '1. A lost', '1. Fees SHALL be whole\n2. A lost');
    repo.write({ [TEST]: null, 'test/books.test.js': repo.read(TEST).replace('losing a book has a price', 'loss') });
    assert.deepEqual(await linksOf(repo), ['fees/1.2 test/books.test.js::loss']);
    await repo.ok('spec', 'link', '1.2', '--remove');
    assert.deepEqual(await linksOf(repo), []);
  });

  it('reads citations in Python and Go, and notes a number that now means another criterion', async () => {
    const file = '.kiro/specs/fees/requirements.md';
    const repo = createRepo({
      [file]: '### Requirement 1\n1. Late days cost\n2. Lost books cost\n',
      'pytest.ini': '[pytest]\n',
      'test_fees.py': 'def test_late():\n    """Validates: Requirements 1.1"""\n    assert 1\n',
      'go.mod': 'module fees\n',
      'fees_test.go':
        'package fees\n\nimport "testing"\n\n// Requirement 1.2\nfunc TestLost(t *testing.T) {\n\tt.Log()\n}\n',
    });
    repo.commit('Start');
    assert.deepEqual(await linksOf(repo), ['fees/1.1 test_fees.py::test_late', 'fees/1.2 fees_test.go::TestLost']);
    repo.replace(file, '2. Lost', '2. Fees are whole\n3. Lost');
    assert.match(
      (await repo.ok('verify-intent')).output,
      /fees\/1.2 .* is now 1.3, .* cited by fees_test.go::TestLost/,
    );
  });

  it('shares out what a suite cites among its tests', async () => {
    const repo = library({
      [SPEC]: null,
      '.kiro/specs/fees/requirements.md':
        '### Requirement 1\n1. Late days cost\n2. Lost books cost\n3. Fees are whole\n',
      [TEST]: `import { describe, it } from 'node:test';
describe('fees (Requirements 1.1, 1.2, 1.3)', () => {
  it('counts late days', () => {});
  it('prices lost books', () => {});
});
`,
    });
    const suite = `${TEST}::fees (Requirements 1.1, 1.2, 1.3)`;
    assert.deepEqual(await linksOf(repo), [
      `fees/1.1 ${suite} > counts late days`,
      `fees/1.2 ${suite} > prices lost books`,
      `fees/1.3 ${TEST}`,
    ]);
  });

  it('takes a constitution for principles, less what its template left unfilled', async () => {
    const text =
      '# Ours\n## Core Principles\n### I. Test First\nTests come first.\n### [PRINCIPLE_2_NAME]\n## Governance\nVote.\n';
    const repo = library({ '.specify/memory/constitution.md': text });
    assert.equal((await repo.ok('principles', 'list')).stdout, '101. Test First\n   Tests come first.\n');
  });
});

describe('an OpenSpec delta', () => {
  it('is the record of its linked test, and of no other', async () => {
    const repo = raise(committed()).write(proposal());
    const summary = (await repo.ok('check', '--format', 'markdown')).stdout;
    assert.ok(summary.includes(`#### OpenSpec change raise-fee: 1 test\n\n> ${WHY}`), summary);
    await assertBlocked(raiseLost(repo), /losing a book has a price[\s\S]*Blocked: 1 finding/);
  });

  it('is named beside the scenario that it changes', async () => {
    const repo = committed(proposal());
    for (const command of [
      ['spec', 'show', KEY],
      ['context', 'src/fees.js'],
    ])
      assert.match((await repo.ok(...command)).stdout, /fee is 2[\s\S]*modified by the open change raise-fee/);
  });

  it('does not let the test of a scenario go while it repeats that scenario', async () => {
    const more = '\n#### Scenario: A week late\n- **THEN** the fee is 10\n';
    const repo = committed().write(proposal(`## MODIFIED Requirements\n\n${lateFee(2, more)}`));
    await assertBlocked(repo.replace(TEST, /test\('a late[^}]*\}\);/, ''), /still promises "A late day costs money"/);
  });

  it('covers the removal of a test when it is archived in the same change', async () => {
    const repo = committed()
      .replace(TEST, /test\('a late[\s\S]*?\n\}\);/, '')
      .replace(SPEC, lateFee(2), '');
    await assertBlocked(repo, /removed/);
    for (const [path, text] of Object.entries(proposal('## REMOVED Requirements\n- `### Requirement: Late fee`\n')))
      repo.write({ [path.replace('raise-fee', 'archive/2026-01-05-raise-fee')]: text });
    await repo.ok('verify-intent');
  });

  it('allows one edit after it was committed, and none after it is archived', async () => {
    const repo = committed().write(proposal());
    repo.commit('Propose');
    await raise(repo).ok('verify-intent');
    repo.commit('Raise');
    await assertBlocked(raise(repo, 4, 6), /raise-fee is older than the last change to this test/);
    raise(repo, 6, 4).replace(SPEC, 'is 2', 'is 4').git('mv', 'openspec/changes', 'archive');
    repo.write({ 'openspec/changes/.keep': '' }).git('mv', 'archive', 'openspec/changes/archive');
    assert.doesNotMatch((await repo.ok('verify-intent')).output, /was reworded/);
    repo.commit('Archive');
    await assertBlocked(raise(repo, 4, 6).write(proposal()), /no new intent record names it/);
  });

  it('does not cover a test that the change or the delta itself links to it', async () => {
    const repo = raiseLost(committed()).write(proposal());
    await repo.ok('spec', 'link', KEY, `${TEST}::losing a book has a price`);
    await assertBlocked(repo, /covers only tests that were linked before this change/);
    const other = committed().write(
      proposal(`## MODIFIED Requirements\n${lateFee(2, '#### Scenario: Losing a book has a price\n- **THEN** 50\n')}`),
    );
    other.commit('Propose');
    await assertBlocked(raiseLost(other), /no new intent record names it/);
  });

  it('does not count with no reason, with no difference, or where signers are listed', async () => {
    const repo = raise(committed());
    await assertBlocked(repo.write({ ...proposal(), [PROPOSAL]: '## Why\nTODO\n' }), /gives no reason/);
    await assertBlocked(
      repo.write(proposal(`## MODIFIED Requirements\n${lateFee(2)}`)),
      /leaves its requirement as it was/,
    );
    const signers = [`ada@example.com ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${'A'.repeat(43)}`];
    const signed = committed({ 'knowledge-base/settings.json': JSON.stringify({ intent: { signers } }) });
    await assertBlocked(raise(signed).write(proposal()), /only through a record that a signer approves/);
  });
});
