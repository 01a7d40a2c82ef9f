import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createRepo } from '../../support/repo.ts';
import { fakeToken, flaw, LEDGER, places, REFUTED, securityWorker, UPHELD } from '../../support/security.ts';

const source = (amount) => Array.from({ length: amount }, (_, index) => `step(${index + 1});\n`).join('');
const LENSES = ['exploitability', 'compensating-controls', 'spec-intentional'];
const inAuth =
  (...flaws) =>
  (category) =>
    category === 'auth' ? flaws : [];

test('of all 27 vote patterns, only three refutals drop a finding and only three upholds confirm it', async (t) => {
  const patterns = [...'urx'].flatMap((a) => [...'urx'].flatMap((b) => [...'urx'].map((c) => a + b + c)));
  const flaws = patterns.map((title, index) => flaw('a.js', index * 5 + 1, { title }));
  const vote = (lens, prompt) =>
    ({ u: UPHELD, r: REFUTED, x: 'garbage' })[/^[urx]{3}$/m.exec(prompt)[0][LENSES.indexOf(lens)]];
  const worker = await securityWorker(t, inAuth(...flaws), vote);
  const repo = createRepo({ 'a.js': source(140) }).commit();
  const result = await repo.troth('security', 'scan', ...worker.flags, '--format', 'json');
  const scan = JSON.parse(result.stdout);
  const reviews = Object.fromEntries(scan.findings.map((finding) => [finding.title, finding.review]));
  for (const pattern of patterns)
    assert.equal(
      reviews[pattern],
      pattern === 'rrr' ? undefined : pattern === 'uuu' ? 'confirmed' : 'needs-review',
      pattern,
    );
  assert.deepEqual(
    scan.dropped.map((each) => each.title),
    ['rrr'],
  );
  assert.deepEqual([result.exit, scan.status], [2, 'unverified']);
  assert.deepEqual(scan.missing, ['27 challenges unanswered (the reply holds no JSON)']);
});

test('the six finders run at once, and see the docs but no secret and no test', async (t) => {
  const waiting = [];
  const find = () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === 6) for (const release of waiting) release([]);
    });
  const worker = await securityWorker(t, find);
  const files = {
    'a.js': `key = '${fakeToken()}'`,
    'README.md': 'A bank.',
    '.env': 'PIN=4242',
    'test/a.js': 'untold()',
  };
  const scan = await createRepo(files).json(
    'security',
    'scan',
    ...worker.flags,
    '--concurrency',
    '6',
    '--timeout',
    '20',
  );
  assert.deepEqual([scan.status, scan.workers.peak_concurrency, scan.coverage.api], ['complete', 6, 'worker']);
  assert.match(worker.prompts[0], /A bank\.[\s\S]*1\| key = '\[redacted\]'/);
  assert.doesNotMatch(worker.prompts.join(), /ghp_|4242|untold/);
});

test('duplicates merge, and a place that does not exist is never confirmed', async (t) => {
  const flaws = {
    auth: [
      flaw('a.js', 3, { severity: 'low' }),
      flaw('./a.js', 4),
      flaw('a.js', 99),
      flaw('ghost.js', 1),
      flaw('../b.js', 1),
    ],
    injection: [flaw('b.js', 1)],
    secrets: [flaw('b.js', 2, { description: 'The password is "hunter-two".' })],
  };
  const worker = await securityWorker(t, (category) => flaws[category]);
  const repo = createRepo({ 'a.js': source(9), 'b.js': 'eval(a)\nlogin("hunter-two")' });
  const { findings } = await repo.json('security', 'scan', ...worker.flags);
  assert.deepEqual(findings.map((each) => `${each.file}:${each.line} ${each.source} ${each.review}`).sort(), [
    ':undefined worker needs-review',
    'a.js:4 worker confirmed',
    'a.js:99 worker needs-review',
    'b.js:1 offline confirmed',
    'b.js:2 worker confirmed',
    'ghost.js:1 worker needs-review',
  ]);
  assert.doesNotMatch(repo.read(LEDGER), /hunter/);
});

test('a spent budget keeps what was found, and the next run finishes it', async (t) => {
  const worker = await securityWorker(t, inAuth(flaw('a.js', 1)));
  const repo = createRepo({ 'a.js': source(3) }).commit();
  const short = await repo.troth('security', 'scan', ...worker.flags, '--max-calls', '4');
  assert.equal(short.exit, 2);
  assert.match(short.stdout, /SEC-001.*needs review/);
  assert.match(short.stdout, /\? not judged for config, file: a\.js \(the budget of 4 calls is spent/);
  assert.match(short.stdout, /judged 0 of 1 source file\./);
  assert.match(short.stdout, /config, file got only the offline finders/);
  const rest = await repo.json('security', 'scan', ...worker.flags);
  assert.deepEqual([rest.status, rest.findings[0].id, rest.findings[0].review], ['complete', 'SEC-001', 'confirmed']);
  assert.equal(worker.prompts.length, 9);
});

test('a finding outlives a timeout and a forgetful finder, and closes when the challengers give it up', async (t) => {
  let find = inAuth(flaw('a.js', 4));
  let vote = () => UPHELD;
  const worker = await securityWorker(
    t,
    (category) => find(category),
    (lens) => vote(lens),
  );
  const repo = createRepo({ 'a.js': source(9) }).commit();
  const scan = (...more) => repo.json('security', 'scan', ...worker.flags, '--fresh', ...more);
  await scan();
  find = inAuth(flaw('a.js', 5, { title: 'Other words' }));
  assert.deepEqual(
    (await scan()).findings.map((each) => `${each.title} ${each.line}`),
    ['A flaw 4'],
  );
  find = (category) => (category === 'auth' ? new Promise(() => {}) : []);
  const late = await scan('--timeout', '0.2');
  assert.match(late.missing.join(), /not judged for auth.*no answer within 0\.2 s/);
  assert.deepEqual(places(late), ['SEC-001 open a.js:4']);
  find = () => [];
  assert.deepEqual(places(await scan()), ['SEC-001 open a.js:4']);
  assert.deepEqual(places(await repo.json('security', 'scan')), ['SEC-001 open a.js:4']);
  vote = (lens) => (lens === 'spec-intentional' ? UPHELD : REFUTED);
  assert.deepEqual((await scan()).closed, ['SEC-001']);
});

test('an audit repeats each search until two rounds bring nothing', async (t) => {
  const find = (category, prompt) => {
    const round = Number(/This is round (\d)/.exec(prompt)?.[1] ?? 1);
    return category === 'auth' && round !== 2 ? [flaw('a.js', Math.min(round, 3) * 5)] : [];
  };
  const worker = await securityWorker(t, find);
  const repo = createRepo({ 'a.js': source(20) }).commit();
  const short = await repo.json('security', 'audit', ...worker.flags, '--max-rounds', '3');
  assert.deepEqual(short.missing, ['not judged for auth: a.js (not dry after 3 rounds (--max-rounds))']);
  const audit = await repo.json('security', 'audit', ...worker.flags);
  assert.deepEqual([audit.status, ...places(audit)], ['complete', 'SEC-001 open a.js:5', 'SEC-002 open a.js:15']);
  assert.equal(worker.prompts.length, 5 * 2 + 5 + 2 * 3);
  assert.match((await repo.troth('security', 'audit')).stderr, /an audit needs a worker/);
});

test('nothing is spent in a dry run or without consent, and an offline update hides nothing from the worker', async (t) => {
  const worker = await securityWorker(t, () => []);
  const repo = createRepo({ 'a.js': source(12_000), 'b.js': '' }).commit();
  const plan = await repo.ok('security', 'scan', ...worker.flags, '--dry-run');
  assert.match(plan.stdout, /would send 24 prompts/);
  assert.equal(repo.exists('knowledge-base'), false);
  assert.equal((await repo.troth('security', 'scan', ...worker.choice)).exit, 2);
  assert.equal(worker.prompts.length, 0);

  await repo.ok('security', 'scan', ...worker.flags);
  assert.ok(worker.prompts.some((prompt) => prompt.includes('12000| step(12000);')));
  repo.write({ 'b.js': 'changed()' }).commit();
  await repo.ok('security', 'update');
  assert.equal((await repo.json('security', 'update', ...worker.choice)).status, 'unverified');
  assert.equal((await repo.json('security', 'update', ...worker.flags)).workers.calls.length, 6);
  assert.match(worker.prompts.at(-1), /changed\(\)/);
  assert.doesNotMatch(worker.prompts.at(-1), /step\(/);
  assert.equal((await repo.json('security', 'update', ...worker.flags)).files, 0);
});
