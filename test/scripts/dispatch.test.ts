import assert from 'node:assert/strict';
import { test } from 'node:test';
import { COMMANDS } from '../../scripts/support/cli/commands.ts';
import { createFolder, createRepo } from '../support/repo.ts';

const folder = createFolder({ 'a.js': "import './b.js';\n", 'b.js': '' });

test('every verb has help that shows its example', async () => {
  assert.match((await folder.ok()).stdout, /Usage: troth <command>/);
  for (const [name, load] of Object.entries(COMMANDS)) {
    assert.match((await folder.ok('help', name)).stdout, /Example:/);
    for (const [verb, { example }] of Object.entries((await load()).default.verbs)) {
      const { stdout } = await folder.ok(...[name, verb, '--help'].filter(Boolean));
      assert.ok(stdout.includes(example), `${name} ${verb}`);
    }
  }
});

for (const [args, message] of [
  [['chek'], /unknown command "chek" \(did you mean "check"\?\)/],
  [['code-graph', 'impcat'], /unknown verb "impcat" \(did you mean "impact"\?\)/],
  [['code-graph'], /a verb is needed/],
  [['check', '--stagde'], /unknown option --stagde \(did you mean "--staged"\?\)/],
  [['check', '--base'], /--base needs a value/],
  [['check', '--base', '--all'], /--base needs a value/],
  [['check', '--all=no'], /--all takes no value/],
  [['check', 'extra'], /unexpected argument "extra"/],
  [['check', '--format', 'xml'], /--format cannot be "xml"/],
  [['check'], /not in a git repository/],
  [['check', '--project', 'nowhere'], /nowhere is not a folder/],
  [['code-graph', 'dependents'], /FILE is required/],
  [['code-graph', 'query', '../elsewhere.js'], /outside the project/],
  [['doctrine', 'extract', '--out', '.'], /--out must be a file, and \. is a folder/],
  [['report', '--out', '..'], /--out must be a file/],
  [['spec', 'list', '--below', 'many'], /--below must be a number/],
  [['status', '--limit', '1.5'], /--limit must be a whole number/],
  [['spec', 'list', '--state', 'acepted'], /did you mean "accepted"/],
  [['spec', 'new', '--title', 'A', '--date', '2026-02-30'], /--date must be a date/],
]) {
  test(`"${args.join(' ')}" exits 2 and says why`, async () => {
    const { exit, stderr, stdout } = await folder.troth(...args);
    assert.equal(exit, 2);
    assert.match(stderr, message);
    assert.equal(stdout, '');
  });
}

test('a verb may be spelled as a flag, before or after the common options', async () => {
  const expected = await folder.json('code-graph', 'dependents', 'b.js');
  assert.deepEqual(expected.dependents, ['a.js']);
  assert.deepEqual(await folder.json('code-graph', '--dir', '.', '--dependents', './b.js'), expected);
  assert.deepEqual(await folder.json('code-graph', '--project', '.', 'dependents', folder.path('b.js')), expected);
});

test('an error is JSON too when JSON was asked for', async () => {
  const answer = await createRepo().json('check', '--base', 'nowhere');
  assert.equal(answer.status, 'unverified');
  assert.match(answer.error.message, /"nowhere" is not a commit/);
});

test('the project is found upward, and paths count from the working folder', async () => {
  const repo = createRepo({
    'app/knowledge-base/README.md': '',
    'app/src/a.js': "import './b.js';",
    'app/src/b.js': '',
  });
  const answer = await createFolder({}, repo.path('app/src')).json('code-graph', 'dependents', 'b.js');
  assert.deepEqual([answer.file, answer.dependents], ['src/b.js', ['src/a.js']]);
});

test('control characters in a repository cannot drive the terminal', async () => {
  const repo = createRepo();
  const { stdout } = await repo.ok('spec', 'new', '--title', 'A', '--behavior', 'red \u001b[31m text');
  assert.ok(stdout.includes('red \\u001b[31m text'));
});

test('a format, like any other choice, may be typed in capitals', async () => {
  const { stdout } = await folder.ok('code-graph', 'dependents', 'b.js', '--format', 'JSON');
  assert.deepEqual(JSON.parse(stdout).dependents, ['a.js']);
});

test('the help leads with the commands of a normal day, and names every command once', async () => {
  const { stdout } = await createFolder().ok('--help');
  const [daily, rest] = /normal day:\n([\s\S]*)\n\nThe rest:\n([\s\S]*)\n\nExample/.exec(stdout).slice(1);
  const first = daily.split('\n').map((line) => line.trim().split(' ')[0]);
  const others = rest.split('\n').flatMap((line) => line.trim().split(/ {2,}/)[1].split(', '));
  assert.equal(first.length, 6);
  assert.deepEqual([...first, ...others].sort(), Object.keys(COMMANDS).sort());
});
