import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { renamePaths } from '../../../schemas/spec-writer.ts';
import { createRepo } from '../../support/repo.ts';
import { scriptedWorker } from '../../support/worker.ts';

const MARKER = 'knowledge-base/specs/.spec-last-update';

const project = () =>
  createRepo({
    'src/auth/login.js': "import '../db/users.js';\nexport const login = () => true;\n",
    'src/db/users.js': "import './pool.js';\nexport const findUser = () => {};\n",
    'src/db/pool.js': 'export const pool = {};\n',
    'test/login.test.js':
      "import { test } from 'node:test';\nimport { login } from '../src/auth/login.js';\n\ntest('logs in', () => {\n  login();\n});\n",
  }).commit();

test('scan proposes specs from tests and from clusters of code, once', async () => {
  const repo = project();
  const summary = ({ proposed }) => proposed.map(({ source, subject }) => `${source} ${subject}`);
  const expected = ['tests test/login.test.js', 'code src/db'];
  assert.deepEqual(summary(await repo.json('spec', 'scan', '--dry-run')), expected);
  assert.equal(repo.git('status', '--short'), '');
  const scan = await repo.json('spec', 'scan');
  assert.deepEqual(summary(scan), expected);
  assert.match(scan.notes.at(-1), /discovery areas were not judged/);
  const { specs } = await repo.json('spec', 'list');
  assert.deepEqual(
    specs.map(({ category, behaviors }) => [category, ...behaviors.map(({ state }) => state)]),
    [['auth', 'proposed'], ['data']],
  );
  assert.deepEqual(summary(await repo.json('spec', 'scan')), []);
});

test("a worker's specs are proposed, and one that cites no real file is dropped", async (t) => {
  const draft = {
    what: '# Finds <b>users</b>',
    certainty: 70,
    behaviors: ['An unknown user: not found'],
    state: 'accepted',
  };
  const worker = await scriptedWorker(t, () => ({
    specs: [
      { ...draft, title: 'User lookup', related_code: ['./src/db/users.js'] },
      { ...draft, title: 'Invented', related_code: ['src/none.js'] },
    ],
  }));
  const repo = project();
  const { proposed, notes } = await repo.json('spec', 'scan', 'src/db', ...worker.flags);
  assert.deepEqual(
    proposed.map(({ subject }) => subject),
    ['User lookup'],
  );
  assert.match(notes.join(), /"Invented" was dropped/);
  assert.match(repo.read(proposed[0].file), /state: proposed[\s\S]*\\# Finds \\<b\\>/);
  await repo.ok('verify-links');
});

test('specs whose suites or files share a name get titles that tell them apart', async () => {
  const suite = (name) =>
    `import { describe, test } from 'node:test';\ndescribe('${name}', () => { test('works', () => {}); });\n`;
  const repo = createRepo({
    'test/req.accepts.test.js': suite('req'),
    'test/req.get.test.js': suite('req'),
    'src/bun/conninfo.test.js': suite('getConnInfo'),
    'src/api/conninfo.test.js': suite('GetConnInfo'),
    'src/cors/index.test.js': suite('Middleware'),
    'src/etag/index.test.js': suite('Middleware'),
    'test/alone.test.js': suite('Router'),
  }).commit();
  const titles = (specs) => specs.map(({ title }) => title).sort();
  const expected = [
    'GetConnInfo (api/conninfo)',
    'Middleware (cors)',
    'Middleware (etag)',
    'Router',
    'getConnInfo (bun/conninfo)',
    'req.accepts',
    'req.get',
  ];
  assert.deepEqual(titles((await repo.json('spec', 'scan', '--dry-run')).proposed), expected);
  await repo.ok('spec', 'scan');
  assert.deepEqual(titles((await repo.json('spec', 'list')).specs), expected);
  await repo.write({ 'test/later.test.js': suite('Router') }).ok('spec', 'adopt', 'test/later.test.js');
  assert.ok(titles((await repo.json('spec', 'list')).specs).includes('Router (later)'));
});

const PRINCIPLES = { 'knowledge-base/principles.md': '1. **Fail closed.** An error denies access.\n' };

test('spec new shows the principles, and says nothing of them where there are none', async () => {
  const repo = project();
  assert.doesNotMatch((await repo.ok('spec', 'new', '--title', 'One')).stdout, /principle/);
  const { stdout } = await repo.write(PRINCIPLES).ok('spec', 'new', '--title', 'Two');
  assert.match(stdout, /principles.*\n {2}1\. Fail closed: An error denies access\./);
});

test('the worker drafts against the principles, and the decisions that it proposes bind nothing', async (t) => {
  const draft = { title: 'User lookup', what: '', certainty: 70, behaviors: [], related_code: ['src/db/users.js'] };
  const worker = await scriptedWorker(t, () => ({
    specs: [{ ...draft, intentional_decisions: ['A miss is silent,\n# to hide <b>users'] }, draft],
  }));
  const repo = project().write(PRINCIPLES).commit();
  const { stdout } = await repo.ok('spec', 'scan', 'src/db', ...worker.flags);
  assert.match(worker.prompts[0], /1\. Fail closed: An error denies access\./);
  assert.match(stdout, /User lookup \S+ A miss is silent, # to hide <b>users\n.*principles:\n {2}1\. Fail closed/);
  const { specs } = await repo.json('spec', 'list');
  assert.deepEqual(
    specs.map(({ title }) => title),
    ['User lookup (src/db/users.js)', 'User lookup (src/db/users.js) 2'],
  );
  assert.match(
    repo.read(specs[0].file),
    /intentional_decisions: \[\].*## Proposed decisions.*\n- A miss is silent, .*\\<b\\>users\n/s,
  );
  repo.commit().replace('src/db/users.js', '{}', '{ throw 1; }');
  assert.equal((await repo.json('drift', 'context')).skipped, 'no decision is declared');
});

test('update follows renamed files, and lists the specs in the blast radius', async () => {
  const repo = project();
  await repo.ok('spec', 'adopt', 'test');
  await repo.commit().ok('spec', 'update');
  repo.commit().git('mv', 'test/login.test.js', 'test/sign in.test.js');
  repo
    .write({ 'test/sign in.test.js': `${repo.read('test/sign in.test.js')}test('new', () => {});\n` })
    .replace('src/db/pool.js', '{}', '[]')
    .commit();
  const update = await repo.json('spec', 'update');
  assert.deepEqual(update.renamed, [{ spec: 'SPEC-001', from: 'test/login.test.js', to: 'test/sign in.test.js' }]);
  assert.deepEqual([update.to_review[0].reached, update.to_adopt], [['src/auth/login.js'], ['test/sign in.test.js']]);
  await repo.ok('verify-links');
  assert.match((await repo.commit().ok('spec', 'update')).stdout, /no spec is in the blast radius/);
  assert.equal(repo.git('status', '--short'), '');

  repo.write({ 'src/login.js': repo.read('src/auth/login.js'), 'src/auth': null });
  assert.equal((await repo.json('spec', 'update')).renamed[0].to, 'src/login.js');
});

test('a tracking commit that history has lost is reported, with the fallback', async () => {
  const repo = project();
  await repo.ok('spec', 'adopt', 'test');
  const fallback = repo
    .write({ [MARKER]: 'commit: 1234567\n' })
    .commit()
    .git('rev-parse', '--short=7', 'HEAD');
  const { stdout, stderr } = await repo.replace('src/auth/login.js', 'true', 'false').commit().ok('spec', 'update');
  assert.match(stderr, new RegExp(`names 1234567, which is not in this branch's history; counting from ${fallback}`));
  assert.match(stdout, /changed: src\/auth\/login\.js/);
});

test('a rename changes paths and nothing that only looks like one', () => {
  const text = (path) =>
    `---\nid: SPEC-001\ntitle: a.js\nrelated_code: [${path}, "${path}", b/a.js] # a.js\nbehaviors:\n  - behavior_id: BEH-001\n    title: a.js\n    state: proposed\n    locator: '${path}::a.js works'\n    guards:\n      - ${path}\n---\na.js\n`;
  assert.equal(renamePaths(text('a.js'), new Map([['a.js', 'c/d.js']])), text('c/d.js'));
});

test('a scan of a folder that does not exist is an error', async () => {
  const { exit, stderr } = await project().troth('spec', 'scan', 'scr');
  assert.equal(exit, 2);
  assert.match(stderr, /scr holds no file of this project/);
});

const SPEC = 'knowledge-base/specs/SPEC-001.md';
const specOn = (path) => `---\nid: SPEC-001\ntitle: Café\nrelated_code: [${path}]\n---\n`;

test('update follows a folder that has moved, and reports a file that has left one', async () => {
  const repo = project()
    .write({ [SPEC]: specOn('src/db/') })
    .commit();
  repo.git('mv', 'src/db', 'src/store');
  assert.deepEqual((await repo.json('spec', 'update')).to_review, []);
  assert.equal(repo.read(SPEC), specOn('src/store'));
  await repo.commit().ok('spec', 'update');
  repo.commit().git('mv', 'src/store/pool.js', 'src/pool.js');
  const { renamed, to_review } = await repo.json('spec', 'update');
  assert.deepEqual([renamed, to_review[0].gone], [[], ['src/store/pool.js']]);
});

test('a spec that is not UTF-8 is refused for an edit, rather than spoilt', async () => {
  const saved = Buffer.from(specOn('src/db/pool.js'), 'latin1');
  const repo = project()
    .write({ [SPEC]: saved })
    .commit();
  repo.git('mv', 'src/db/pool.js', 'src/pool.js');
  assert.match((await repo.troth('spec', 'update')).stderr, /SPEC-001\.md is not UTF-8/);
  assert.deepEqual(readFileSync(repo.path(SPEC)), saved);
});
