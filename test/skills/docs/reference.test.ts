import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { createRepo } from '../../support/repo.ts';
import { scriptedWorker } from '../../support/worker.ts';

const page = (name) => `knowledge-base/reference/${name}.md`;

const service = () =>
  createRepo({
    'package.json': { engines: { node: '>=20' }, scripts: { start: 'node src/api/server.js | `tee` log' } },
    '.env.example': 'DATABASE_URL=postgres://not-for-the-docs\n',
    Dockerfile: '',
    'src/api/server.js':
      "import '../db/pool.js';\n// app.get('/commented', x)\napp.get('/users/:id', show);\nlisten(process.env.PORT);",
    'src/db/pool.js': "import pg from 'pg';",
    'test/a.test.js': "import 'node:test'; process.env.ONLY_IN_TESTS;",
  });

test('init writes the documents that apply, from the code, and marks what a person must add', async () => {
  const repo = service().write({ [page('DEPLOYMENT')]: 'Ours' });
  const { kept, not_applicable } = await repo.json('docs', 'init');
  assert.deepEqual([kept, repo.read(page('DEPLOYMENT'))], [[page('DEPLOYMENT')], 'Ours']);
  assert.deepEqual(not_applicable, ['STYLE_GUIDE', 'INFRASTRUCTURE', 'SECURITY']);
  assert.match(
    repo.read(page('ARCHITECTURE')),
    /TODO\(person\)[\s\S]*n0\["src\/api"\]\n {2}n1\["src\/db"\]\n {2}n0 --> n1/,
  );
  assert.match(repo.read(page('API')), /---\s\|\n\| GET \| `\/users\/:id` \| `src\/api\/server\.js` \|\n\n/);
  assert.match(repo.read(page('ENVIRONMENT')), /\| `DATABASE_URL` \| `\.env\.example` \|\n\| `PORT` \|.*\n\n/);
  assert.ok(repo.read(page('DEVELOPER')).includes('| `npm run start` | `` node src/api/server.js \\| `tee` log `` |'));
  assert.match(repo.read(page('TESTING')), /\| node-test \| `test\/` \|/);
  await repo.ok('docs', 'verify');
});

test('update refreshes derived parts, and keeps what a person wrote until it has been shown and applied', async () => {
  const repo = service();
  await repo.ok('docs', 'init');
  const file = page('ENVIRONMENT');
  repo.replace(file, '## Values', '## Values\n\nAsk operations.').replace('src/api/server.js', 'PORT', 'HTTP_PORT');
  assert.deepEqual((await repo.json('docs', 'update', '--dry-run')).refreshed, [file]);
  assert.doesNotMatch(repo.read(file), /HTTP_PORT/);
  await repo.ok('docs', 'update');
  assert.match(repo.read(file), /Ask operations[\s\S]*HTTP_PORT/);
  assert.match(
    (await repo.replace(file, '| --- | --- |', '|:------|------|').ok('docs', 'update')).stdout,
    /up to date/,
  );

  repo.replace(file, '`HTTP_PORT` |', '`HTTP_PORT` (8080) |');
  assert.match((await repo.ok('docs', 'update')).stdout, /- \| `HTTP_PORT` \(8080\)[\s\S]*--apply/);
  assert.match(repo.read(file), /8080/);
  await repo.ok('docs', 'update', '--apply');
  assert.doesNotMatch(repo.read(file), /8080/);
});

test('update refuses a page that is not UTF-8, rather than spoil its letters', async () => {
  const repo = service();
  await repo.ok('docs', 'init');
  const file = page('ENVIRONMENT');
  const saved = Buffer.from(`${repo.read(file)}\nCafé\n`, 'latin1');
  repo.write({ [file]: saved }).replace('src/api/server.js', 'PORT', 'HTTP_PORT');
  assert.match((await repo.troth('docs', 'update')).stderr, /ENVIRONMENT\.md is not UTF-8/);
  assert.deepEqual(readFileSync(repo.path(file)), saved);
});

test('a derived part that has lost its end marker is named, and the text below it is safe', async () => {
  const repo = service();
  await repo.ok('docs', 'init');
  const file = page('PROJECT_OVERVIEW');
  const saved = repo.replace(file, '<!-- troth:end -->', 'Our own words.').read(file);
  const { stderr } = await repo.troth('docs', 'update', '--apply');
  assert.match(stderr, /PROJECT_OVERVIEW\.md:9 {2}the derived part that opens here has no/);
  assert.equal(repo.read(file), saved);
});

test('init has a worker draft what is asked, also in a document that it wrote before', async (t) => {
  const repo = service();
  const worker = await scriptedWorker(t, (prompt) => {
    if (prompt.includes('section "Conventions"')) return { body: '<!-- troth:end -->' };
    return { body: prompt.includes('section "Responsibilities"') ? 'The pool costs $& more.' : null };
  });
  await repo.ok('docs', 'init', '--dry-run', ...worker.flags);
  assert.deepEqual([worker.prompts, repo.git('status', '--porcelain').includes('knowledge-base')], [[], false]);
  const { drafted, notes } = await repo.json('docs', 'init', ...worker.flags);
  assert.deepEqual(drafted, [page('ARCHITECTURE')]);
  assert.match(repo.read(page('ARCHITECTURE')), /A model drafted.*\n\nThe pool costs \$& more\.\n\n## Module map/);
  assert.match(notes.join('\n'), /API\.md, Conventions: the draft was dropped/);
  assert.match(worker.prompts[0], /import pg from/);
  assert.doesNotMatch(worker.prompts.join(), /not-for-the-docs/);

  const second = await scriptedWorker(t, () => ({ body: 'Later.' }));
  await repo.ok('docs', 'init', '--fresh', ...second.flags);
  assert.match(repo.read(page('API')), /Later\./);
  assert.doesNotMatch(repo.read(page('ARCHITECTURE')), /Later\./);
});

test('init still writes the documents when the worker fails, and exits 2', async (t) => {
  const [repo, worker] = [service(), await scriptedWorker(t, () => 'no idea')];
  const { exit, stderr } = await repo.troth('docs', 'init', '--max-calls', '1', ...worker.flags);
  assert.equal(exit, 2);
  assert.match(stderr, /Purpose: not drafted/);
  assert.match(repo.read(page('API')), /TODO\(person\): Describe authentication/);
});
