import assert from 'node:assert/strict';
import { test } from 'node:test';
import { main } from '../../../scripts/troth.ts';
import { principledRepo } from '../../skills/governance/records.ts';
import { assertRefused, filesOf, priceText, shop } from '../../support/hooked.ts';
import { adoptedExample, redefineLogin, SPEC_FILE } from '../../support/projects.ts';
import { scriptedWorker } from '../../support/worker.ts';

const NODES = 'knowledge-base/knowledge/local-nodes';
const phase = ({ phases }, name) => phases.find((each) => each.phase === name);
const edit = (repo, file) => repo.write({ [file]: `${repo.read(file)}// edited\n` });

async function refuted() {
  const repo = edit(principledRepo(), 'src/auth.js');
  const at = ['--principle', '1', '--paths', 'src/auth.js', '--lines', '1'];
  await repo.ok('principles', 'raise', ...at, '--reason', 'It may log a password');
  await repo.ok('principles', 'resolve', ...at, '--verdict', 'refuted', '--reason', 'Only a hash is in scope');
  return repo;
}

test('a refuted finding is kept with --learn, committed, shown for its file, and never offered again', async () => {
  const repo = await refuted();
  const base = repo.git('rev-parse', 'HEAD');
  assert.equal(phase(await repo.json('wrap-up', '--dry-run', '--learn'), 'learn').summary, 'would keep 1 lesson');
  assert.equal(repo.exists(NODES), false);
  const [file] = phase(await repo.json('wrap-up', '--learn'), 'learn').detail;
  assert.ok(filesOf(repo, 'HEAD').includes(file));
  assert.match(repo.read(file), /source: agent\nstatus: tentative/);
  assert.match((await repo.ok('context', 'src/auth.js')).stdout, /\(tentative\)[\s\S]*Only a hash is in scope/);
  // As in another clone, which has the node and no memory of the offer.
  repo.write({ '.git/troth': null });
  assert.equal(phase(await repo.json('wrap-up', '--base', base), 'learn'), undefined);
});

test('at a terminal the answer decides, and a declined lesson stays declined', async () => {
  for (const answer of [true, false]) {
    const repo = await refuted();
    const base = repo.git('rev-parse', 'HEAD');
    const asked = [];
    const confirm = async (question) => asked.push(question) && answer;
    const io = { cwd: repo.root, env: repo.env, terminal: {}, stdout() {}, stderr() {}, confirm };
    for (const _again of [1, 2]) assert.equal(await main(['wrap-up', '--base', base], io), 0);
    await repo.ok('wrap-up', '--learn');
    assert.deepEqual([asked.length, repo.exists(NODES)], [1, answer]);
    assert.match(asked[0], /Only a hash is in scope[\s\S]*Keep this as tentative knowledge\?/);
  }
});

test("a behavior's record is about its test and the code that changed, and --yes is no consent to keep it", async () => {
  const repo = redefineLogin(await adoptedExample());
  await repo.ok('intent', 'new', '--behavior', 'BEH-003', '--rationale', 'The threat model changed');
  const { detail } = phase(await repo.json('wrap-up', '--yes'), 'learn');
  assert.match(detail[0], /^Changed on purpose: Unknown email.*\(src\/login.js, test\/login.test.js\)$/);
  assert.equal(repo.exists(NODES), false);
});

test('three different commits that one test refuses are a lesson, and one commit tried again is not', async () => {
  const repo = await shop('node-test');
  for (const price of [3, 3, 4]) assertRefused(repo.write({ 'src/price.js': priceText(price) }).tryCommit());
  const offer = async () =>
    phase(await repo.write({ 'src/price.js': priceText('1 + 1') }).json('wrap-up', '--dry-run'), 'learn');
  assert.equal(await offer(), undefined);
  assertRefused(repo.write({ 'src/price.js': priceText(5) }).tryCommit());
  assert.match(
    (await offer()).detail.join('\n'),
    /Easy to break: .*\n +3 different changes to src\/price.js .* BEH-001/,
  );
});

test('a security finding that a person dismissed is a lesson', async () => {
  const repo = principledRepo({ 'src/run.js': 'export const run = (text) => eval(text);\n' });
  await repo.ok('security', 'scan');
  await repo
    .commit()
    .ok('security-resolver', 'resolve', 'SEC-001', '--false-positive', '--reason', 'Only our own text');
  await repo.ok('wrap-up', '--learn');
  assert.match((await repo.ok('context', 'src/run.js')).stdout, /a false alarm \(tentative\)[\s\S]*Only our own text/);
});

test('tracking files alone get no commit and are not left changed, and only a spec with prose is to be read again', async () => {
  const repo = await adoptedExample();
  await repo.ok('security', 'scan');
  repo.commit();
  const stub = await edit(repo, 'src/login.js').json('wrap-up');
  assert.deepEqual([stub.commits.artifacts, repo.git('status', '--short')], [null, '']);
  assert.deepEqual(phase(stub, 'specs').detail, []);

  repo.replace(SPEC_FILE, /<!-- Why.*/, 'Nobody may learn who has an account.').commit();
  assert.match(phase(await edit(repo, 'src/login.js').json('wrap-up'), 'specs').detail[0], /^SPEC-001/);
  const unrelated = await repo.write({ 'a.js': '' }).json('wrap-up', '--include-untracked');
  assert.deepEqual(phase(unrelated, 'specs').detail, []);
});

test('the security phase asks the worker about the work, and never about a file that stays untracked', async (t) => {
  const repo = principledRepo();
  await repo.ok('security', 'scan');
  const worker = await scriptedWorker(t, () => ({ findings: [] }));
  edit(repo.commit(), 'src/auth.js').write({ 'diary.js': 'export const dearDiary = 1;\n' });
  assert.match(phase(await repo.json('wrap-up', ...worker.flags), 'security').summary, /judged 1 of 1 source file/);
  assert.ok(worker.prompts.length > 1);
  assert.doesNotMatch(worker.prompts.join(), /diary/i);
});
