import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createRepo } from '../../support/repo.ts';
import { scriptedWorker } from '../../support/worker.ts';

const GUIDE = `# Guide

## Login

Call \`checkPassword()\` in \`src/login.js:1\`.

## Server

See [the server](../src/server.js), and \`users.js\`.

\`\`\`sh
# Not a heading
\`\`\`

## Prose

Nothing cited.
`;

const project = (guide = GUIDE) =>
  createRepo({
    'docs/guide.md': guide,
    'src/login.js': 'export function checkPassword() {}\n',
    'src/server.js': "import './login.js';\n",
    'src/users.js': 'export const users = [];\n',
  }).commit();

const staleTitles = async (repo) => (await repo.json('docs', 'stale')).stale.map((section) => section.title);

test('a section is linked to what it cites by path, by link and by a unique name', async () => {
  for (const guide of [GUIDE, `\uFEFF${GUIDE.replaceAll('\n', '\r\n')}`]) {
    const repo = project(guide);
    await repo.ok('docs', '--build');
    const { sections } = JSON.parse(repo.read('knowledge-base/.graph/docs.json')).docs['docs/guide.md'];
    assert.deepEqual(
      sections.map(({ slug, start_line, edges }) => [
        slug,
        start_line,
        ...edges.map(({ via, target, line }) => `${via} ${target} ${line}`),
      ]),
      [
        ['guide', 1],
        ['login', 3, 'citation src/login.js 5', 'name src/login.js 5'],
        ['server', 7, 'link src/server.js 9', 'citation src/users.js 9'],
        ['prose', 15],
      ],
    );
  }
});

test('impact names the sections that cite a changed file, then those that cite its importers', async () => {
  const repo = project();
  const summary = ({ sections }) => sections.map(({ title, direct }) => [title, direct]);
  assert.deepEqual(summary(await repo.json('docs', 'impact', 'src/login.js')), [
    ['Login', true],
    ['Server', false],
  ]);
  assert.deepEqual(summary(await repo.write({ 'src/login.js': null }).json('docs', 'impact')), [
    ['Login', true],
    ['Server', false],
  ]);
});

test('a section is stale from a change to its code until its own text is edited', async () => {
  const repo = project();
  assert.deepEqual(await staleTitles(repo.replace('src/login.js', '{}', '{   }')), []);
  repo.replace('src/users.js', '[]', '[1]').replace('src/login.js', 'checkPassword', 'verify').commit();
  assert.match(
    (await repo.ok('docs', 'stale')).stdout,
    /^docs\/guide\.md:3 {2}Login.*\n {2}src\/login\.js: checkPassword was renamed to verify\n.*Server/,
  );
  repo.replace('docs/guide.md', '# Guide\n', '# Guide\n\nMore lines above.\n').commit();
  assert.deepEqual(await staleTitles(repo), ['Login', 'Server']);
  repo.replace('docs/guide.md', 'checkPassword', 'verify');
  assert.deepEqual(await staleTitles(repo), ['Server']);
  assert.deepEqual(await staleTitles(repo.commit()), ['Server']);
  await repo.ok('docs', 'reviewed');
  assert.deepEqual(await staleTitles(repo), []);
  assert.match((await repo.write({ 'src/server.js': null }).ok('docs', 'stale')).stdout, /src\/server\.js is gone/);
});

test('verify finds dead links, anchors and paths, and passes over what is not ours', async () => {
  const repo = project().write({
    '.gitignore': 'src/built/\n',
    'docs/my page.md': '# Ünïcode `title`!\n',
    'docs/manual.rst': '',
    'docs/examples.md': '<!-- troth: example paths -->\n\nYour `src/app.js`.\n',
    'README.md': [
      '[a](docs/gone.md) [b](docs/guide.md#logn)',
      '`src/old/users.js`',
      '[c](docs/my%20page.md#ünïcode-title) [d](https://example.com/x) [e](docs/guide) [f](src/) <img src="docs/guide.md">',
      '`src/built/out.js` `other/project.js` `application/json` `src/*.js`',
    ].join('\n'),
  });
  const { findings, notes, status } = await repo.json('docs', 'verify');
  assert.deepEqual(
    findings.map(({ rule, line }) => [rule, line]),
    [
      ['dead-link', 1],
      ['dead-anchor', 1],
      ['dead-path', 2],
    ],
  );
  assert.deepEqual([status, findings[2].fix], ['blocked', 'Did it move to src/users.js?']);
  assert.match(notes[0], /only the links of Markdown are checked.*manual\.rst/);
});

test('a path in a folder that is gone is dead, and one in a folder that never was is an example', async () => {
  const repo = project()
    .write({ 'src/old/a.js': '', 'README.md': '`src/old/a.js` `src/yours/b.js` `src/typo.js`' })
    .commit();
  const { findings, notes } = await repo.write({ 'src/old': null }).commit().json('docs', 'verify');
  assert.deepEqual(
    findings.map(({ message }) => message),
    ['src/old/a.js does not exist', 'src/typo.js does not exist'],
  );
  assert.match(notes[0], /taken for examples.*src\/yours\/b\.js/);
});

test("a worker's draft is shown, and replaces prose only with --apply", async (t) => {
  const repo = project().replace('src/login.js', 'checkPassword', 'verify');
  assert.match((await repo.ok('docs', 'update')).stdout, /Not judged: no worker is set/);
  const worker = await scriptedWorker(t, () => ({ body: 'Call `verify()` in `src/login.js`.', reason: 'renamed' }));
  assert.match(
    (await repo.ok('docs', 'update', ...worker.flags)).stdout,
    /- Call `checkPassword.*\n {2}\+ Call `verify/,
  );
  assert.match(worker.prompts[0], /export function verify/);
  assert.equal(repo.read('docs/guide.md'), GUIDE);
  await repo.ok('docs', 'update', '--apply', ...worker.flags);
  assert.equal(
    repo.read('docs/guide.md'),
    GUIDE.replace('checkPassword()` in `src/login.js:1', 'verify()` in `src/login.js'),
  );
  assert.equal(worker.prompts.length, 1);
});

test('a worker that does not answer leaves the section not judged', async (t) => {
  const repo = project().replace('src/login.js', 'checkPassword', 'verify');
  const worker = await scriptedWorker(t, () => 'no idea');
  const { exit, stderr } = await repo.troth('docs', 'update', '--max-calls', '1', ...worker.flags);
  assert.equal(exit, 2);
  assert.match(stderr, /Login: not judged/);
});

test('impact takes a folder for the files in it', async () => {
  const { sections, notes } = await project().json('docs', 'impact', 'src');
  assert.deepEqual([sections.map(({ title }) => title), notes], [['Login', 'Server'], []]);
});

test("a page's related_code takes folders, patterns and exclusions, as a spec's does", async () => {
  const repo = project('---\nrelated_code: [src/*.js, "!src/users.js", lib/*.js, ../other.js]\n---\nOpening.\n');
  const reached = async (file) => (await repo.json('docs', 'impact', file)).sections.length;
  assert.deepEqual([await reached('src/server.js'), await reached('src/users.js')], [1, 0]);
  assert.deepEqual(
    (await repo.json('docs', 'verify')).findings.map(({ message }) => message),
    ['lib/*.js matches no file', '../other.js does not exist'],
  );
});

test('a page that cannot be read does not pass verify', async () => {
  const { exit, stdout } = await project(Buffer.from('[a](gone.md)', 'utf16le')).troth('docs', 'verify');
  assert.equal(exit, 2);
  assert.match(stdout, /docs\/guide\.md:1 {2}this file is not UTF-8/);
});

test('frontmatter that cannot be read is a fault only if it hides related_code', async () => {
  const verify = (key) => project(`---\n${key}: [src/login.js\ntitle: Guide\n---\nOpening.\n`).troth('docs', 'verify');
  assert.equal((await verify('sidebar')).exit, 0);
  const { exit, stdout } = await verify('related_code');
  assert.equal(exit, 2);
  assert.match(stdout, /docs\/guide\.md:\d/);
});

test('a blame.ignoreRevsFile that is missing hides no stale section', async () => {
  const repo = project().replace('src/users.js', '[]', '[1]');
  repo.git('config', 'blame.ignoreRevsFile', '.git-blame-ignore-revs');
  assert.deepEqual(await staleTitles(repo), ['Server']);
});

test('a draft does not undo what was saved while the worker wrote it', async (t) => {
  const repo = project().replace('src/login.js', 'checkPassword', 'verify');
  const saved = `A new opening.\n\n${GUIDE}`;
  const worker = await scriptedWorker(t, () => {
    repo.write({ 'docs/guide.md': saved });
    return { body: 'Drafted.', reason: 'renamed' };
  });
  const { exit, stderr } = await repo.troth('docs', 'update', '--apply', ...worker.flags);
  assert.deepEqual([exit, repo.read('docs/guide.md')], [2, saved]);
  assert.match(stderr, /docs\/guide\.md has changed since/);
});
