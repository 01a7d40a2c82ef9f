import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { test } from 'node:test';
import { mayHoldSecret } from '../../lib/skills/security/offline/secret-hints.ts';
import { findSecrets } from '../../schemas/secrets.ts';
import { addRemote } from '../support/hooked.ts';
import { createRepo } from '../support/repo.ts';
import { fakeKey, fakeToken } from '../support/security.ts';

const places = async (repo, ...args) => (await repo.json('check', ...args)).findings.map(({ file }) => file);
const project = (files = {}) => createRepo({ 'knowledge-base/settings.json': {}, ...files }).commit();

function sneak(repo, files) {
  repo.write(files).git('add', '-A');
  repo.git('-c', 'core.hooksPath=none', 'commit', '-m', 'Sneak');
  return repo;
}

test('a token that was added and removed does not reach the remote, until it is out of history', async () => {
  const repo = project();
  await repo.ok('init');
  addRemote(repo.commit());
  repo.git('push', 'origin', 'main');
  const culprit = sneak(repo, { 'a.env': fakeToken() }).git('rev-parse', '--short=7', 'HEAD');
  sneak(repo, { 'a.env': null });
  const { exit, output } = repo.tryGit('push', 'origin', 'main');
  assert.notEqual(exit, 0);
  assert.match(
    output,
    new RegExp(`a\\.env:1 {2}commit ${culprit}\\w* adds a secret[^]*git rebase -i ${culprit}\\w*~1`),
  );
  assert.doesNotMatch(output, /ghp_/);
  assert.deepEqual(await places(repo, '--base', 'origin/main'), ['a.env']);
  repo.git('reset', '--hard', 'origin/main');
  repo.write({ 'a.env': 'TOKEN=' }).commit().git('push', 'origin', 'main');
});

test('a token that only a merge wrote is found, in a project below the top too', async () => {
  const repo = createRepo({ 'app/knowledge-base/settings.json': {} }).commit();
  repo.git('branch', 'start');
  repo.git('switch', '-qc', 'side');
  repo.write({ 'app/a.txt': 'a' }).commit().git('switch', '-q', 'main');
  repo.write({ 'app/b.txt': 'b' }).commit().git('merge', '--no-commit', 'side');
  repo.write({ 'app/c d.txt': fakeToken(), 'other.txt': fakeToken('two') }).commit();
  repo.write({ 'app/c d.txt': null }).commit();
  assert.deepEqual(await places(repo, '--project', 'app', '--base', 'start'), ['c d.txt']);
});

test('the staged text is searched, whatever the work tree holds', async () => {
  const repo = project().write({
    'a.txt': fakeToken(),
    'wide.txt': Buffer.from(`\ufeff${fakeToken('two')}`, 'utf16le'),
  });
  repo.git('add', '-A');
  assert.deepEqual(await places(repo.write({ 'a.txt': 'clean' }), '--staged'), ['a.txt', 'wide.txt']);
});

test('a copy of a committed key, a placeholder, and large or binary files do not block', async () => {
  const key = fakeKey();
  const repo = project({ 'test/key.pem': key }).write({
    'test/b.test.js': `const key = ${JSON.stringify(key)};\n`,
    'README.md': `ghp_${'x'.repeat(36)} xoxb-your-bot-token xoxb-not-a-token postgres://app:pw@localhost/app`,
    'blob.dat': Buffer.alloc(100),
    'dump.sql': '',
  });
  truncateSync(repo.path('dump.sql'), 6_000_000);
  assert.match((await repo.ok('check')).stdout, /larger than 5 MB, so not searched: dump\.sql/);
  assert.match((await repo.commit().ok('check', '--base', 'HEAD~1', '--head', 'HEAD')).stdout, /searched: dump\.sql\n/);
});

test('a value that the head marks as no secret is none in earlier commits', async () => {
  const repo = project()
    .write({ 'a.js': `'${fakeToken()}'` })
    .commit();
  repo.write({ 'a.js': `'${fakeToken()}' // secretlint-disable-line` }).commit();
  assert.deepEqual(await places(repo, '--base', 'HEAD~2'), []);
});

test('a first push takes the test keys from before troth for samples, and no other secret', async () => {
  const repo = createRepo({ 'test/key.pem': fakeKey() }).commit();
  await repo.ok('init');
  addRemote(repo.commit());
  repo.git('tag', 'adopted');
  assert.match(
    sneak(repo, { 'test/new.pem': fakeKey() }).tryGit('push', 'origin', 'main').output,
    /Blocked: 1 finding/,
  );
  assert.equal(repo.tryGit('push', 'origin', 'adopted:refs/heads/main').exit, 0);
});

/** Each way through a pattern's alternatives and optional parts, with a NUL wherever the text is not fixed. */
function spellings(source) {
  const tokens = source.match(/\\p\{\w+\}|\\.|\[(?:\\.|[^\]])*\]|\((?:\?(?:<?[=!]|<\w+>|:))?|\{\d+,?\d*\}|./g);
  function alternatives() {
    const done = [];
    let current = [''];
    for (let token = tokens.shift(); token && token !== ')'; token = tokens.shift()) {
      if (token === '|') {
        done.push(...current);
        current = [''];
        continue;
      }
      let options = [/^(\[|\\[a-zA-Z]|[.^$])/.test(token) ? '\0' : token.at(-1)];
      if (/^\[[a-z]+\]$/.test(token)) options = [...token.slice(1, -1)];
      if (token[0] === '(') options = alternatives();
      if (/^\(\?<?[=!]/.test(token)) options = [''];
      if (/^[?*+{]/.test(tokens[0] ?? '')) options = tokens.shift() === '?' ? ['', ...options] : ['\0'];
      current = [...new Set(current.flatMap((start) => options.map((option) => start + option)))];
    }
    return [...done, ...current];
  }
  return alternatives();
}

test('every text that a rule can match gets past the pre-filter', () => {
  const patterns = [];
  // A rule that did anything with the text but match a pattern would throw here.
  const text = new Proxy(
    {},
    {
      get(_, name) {
        assert.equal(name, 'matchAll');
        return (pattern) => patterns.push(pattern) && [];
      },
    },
  );
  for (const file of ['a.txt', 'package.json', '.npmrc']) findSecrets(text, file);
  assert.ok(patterns.length > 75);
  const PASSWORD_IN_URL = String.raw`:\/\/(?<user>[-a-zA-Z0-9_]{1,256}):(?<password>[-a-zA-Z0-9_]{1,256})@`;
  assert.ok(mayHoldSecret(`://${'-aZ0_'.repeat(51)}:${'-aZ0_'.repeat(51)}@`));
  for (const { source, ignoreCase } of patterns.filter(({ source }) => !source.includes(PASSWORD_IN_URL)))
    for (const spelling of spellings(source))
      assert.ok(mayHoldSecret(spelling) && (!ignoreCase || mayHoldSecret(spelling.toUpperCase())), source);
  assert.equal(mayHoldSecret("import { token } from 'https://example.com/a';"), false);
});
