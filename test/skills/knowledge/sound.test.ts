import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { parse } from 'yaml';
import { renameTags } from '../../../schemas/knowledge-node.ts';
import { renameRoutes } from '../../../schemas/knowledge-routes.ts';
import { assertRefused, filesOf, quick } from '../../support/hooked.ts';
import { K, node, OVERLAY, routes, withKnowledge, yamlFile } from './support.ts';

const [ROUNDING, ROUTES] = [`${K}/local-nodes/rounding.md`, `${K}/task-routes.yaml`];
const CODE = 'export function roundRefund(amount) {\n  return Math.ceil(amount);\n}\n';
const project = (files = {}) =>
  withKnowledge({
    git: true,
    vault: { personal: {} },
    local: { rounding: {}, about: { tags: ['src/pay.js', 'money'] } },
    files: { 'src/pay.js': CODE, ...routes({ 'src/pay.js': 'rounding' }), ...files },
  }).commit();
const contextOf = async (repo, file) => (await repo.ok('context', file)).stdout;

describe('knowledge new', () => {
  const YEN = ['knowledge', 'new', 'src/pay.js', '--title', 'Yen: no cents', '--summary'];

  test('a node is sound, tentative, shown for its file, and written once', async () => {
    const repo = project();
    const { file, created } = await repo.json(...YEN, '# Never\n---\nscale it');
    assert.deepEqual([file, created], [`${K}/local-nodes/yen-no-cents.md`, true]);
    await repo.ok('knowledge', 'audit');
    assert.match(await contextOf(repo, 'src/pay.js'), /Yen: no cents \(tentative\)[\s\S]*Never --- scale it/);
    assert.equal((await repo.json(...YEN, '# Never\n---\nscale it')).created, false);
    assert.match((await repo.troth(...YEN, 'Something else')).stderr, /already has the id yen-no-cents/);
    assert.match((await repo.ok(...YEN, 'Never scale it', '--id', 'again')).stderr, /says nearly the same/);
    await repo.ok('knowledge', 'deprecate', 'yen-no-cents');
    assert.doesNotMatch(await contextOf(repo, 'src/pay.js'), /Never --- scale it/);
  });

  test('bad input writes nothing', async () => {
    const repo = project();
    for (const [args, message] of [
      [['…'], /--summary must hold some words/],
      [['Text', '--id', '../out'], /may hold only/],
      [['Text', '--id', 'personal'], /<vault>\/personal.md already has/],
      [['Text', '--domain', 'session'], /kept for generated nodes/],
      [['Text', 'src/pya.js'], /src\/pya.js is not a file/],
    ])
      assert.match((await repo.troth(...YEN, ...args)).stderr, message);
    assert.equal(repo.git('status', '--short'), '');
  });
});

describe('the knowledge gate', () => {
  const messages = async (repo) => (await repo.json('check')).findings.map(({ message }) => message).join('\n');

  for (const [name, files, message] of [
    ['a routed node is deleted', { [ROUNDING]: null }, /requires rounding, which is not in the graph/],
    ['a routed node is retired', { [ROUNDING]: node('rounding', { status: 'deprecated' }) }, /which is deprecated/],
    ['a routed node is emptied', { [ROUNDING]: node('rounding', { body: '' }) }, /which has no text/],
    ["a route needs one person's vault", routes({ 'src/pay.js': 'personal' }), /requires personal/],
    ['the routes cannot be read', { [ROUTES]: 'by_path: [' }, /INV-FAIL-02/],
    ['a routed file is deleted', { 'src/pay.js': null }, /src\/pay.js is deleted, and its route to rounding/],
    ['a node has an unknown field', { [ROUNDING]: node('rounding', { owner: 'me' }) }, /INV-NODE-03/],
    ['an agent establishes its node', { [ROUNDING]: node('rounding', { source: 'agent' }) }, /INV-NODE-04/],
    ['a node has no Summary', { [ROUNDING]: node('rounding', { body: 'Text' }) }, /INV-NODE-05/],
    ['the overlay has another version', { [OVERLAY]: 'akms_schema: v3\n' }, /INV-GRAPH-06/],
  ]) {
    test(`it blocks when ${name}, and then no later work`, async () => {
      const repo = project().write(files);
      assert.match(await messages(repo), message);
      assert.equal(await messages(repo.commit().write({ 'a.js': '', [`${K}/local-nodes/b.md`]: node('b') })), '');
    });
  }

  test('a vault that the project names makes a route into it a note, and is read if it lies in the repository', async () => {
    const config = (global_vault) => ({ [`${K}/graph/propagation_config.yaml`]: yamlFile({ global_vault }) });
    const far = project(config('~/team')).write(routes({ 'src/pay.js': 'shared' }));
    assert.match((await far.ok('check')).output, /requires shared, which is not in the repository/);
    const near = project({ ...config('vault'), 'vault/shared.md': node('shared') });
    assert.equal(await messages(near.write(routes({ 'src/pay.js': 'shared' }))), '');
    assert.match(await messages(near.write(routes({ 'src/pay.js': 'shard' }))), /requires shard/);
  });

  test('a folder named knowledge of some other kind, a README and a payload are not nodes', async () => {
    const files = { 'knowledge/a.md': 'Text', [`${K}/local-nodes/README.md`]: 'Text' };
    assert.equal(await messages(project().write({ ...files, [`${K}/local-nodes/content/a.md`]: 'Text' })), '');
  });
});

describe('a moved file', () => {
  test('with hooks, the index is judged, and the artifact commit mends routes and tags both ways', async () => {
    const repo = quick(project());
    await repo.ok('init', '--hooks', 'plain');
    repo.commit().git('rm', '-q', '--cached', ROUNDING);
    assertRefused(repo.tryGit('commit', '-m', 'Drop'), /requires rounding/);
    const before = repo.read(ROUTES);
    repo.git('mv', 'src/pay.js', 'src/refund.js');
    repo.commit('Move');
    assert.deepEqual(filesOf(repo, 'HEAD'), [`${K}/local-nodes/about.md`, ROUTES]);
    assert.equal(repo.read(ROUTES), before.replace('pay.js', 'refund.js'));
    repo.git('mv', 'src/refund.js', 'src/pay.js');
    assert.equal(repo.commit('Move back').read(ROUTES), before);
  });

  test('without them it is found at once, through several moves, until sync mends it', async () => {
    const repo = project();
    const assertFound = async (file) => {
      assert.match(await contextOf(repo, file), /Title of rounding[\s\S]*Title of about/);
      assert.equal((await repo.resolve({ scope: [file] }, '--dry-run')).required_count, 1);
    };
    await repo.write({ 'src/pay.js': null, 'src/b.js': CODE }).ok('check');
    await assertFound('src/b.js');
    repo.commit().git('mv', 'src/b.js', 'src/c.js');
    repo.commit().write({ 'other.js': '' }).commit();
    await assertFound('src/c.js');
    await repo.ok('sync');
    assert.deepEqual(Object.keys(parse(repo.read(ROUTES)).by_path), ['src/c.js']);
  });

  test('only the path changes in a file as people save it', () => {
    const moved = new Map([['a/b.js', 'a/c: d.js']]);
    for (const [rename, text, old] of [
      [renameRoutes, '\ufeff# a/b.js\r\nby_path:\r\n  ./a/b.js: [] # ours\r\n', './a/b.js'],
      [renameRoutes, '\ufeff{\n\t// Ours\n\t"by_path": {"a/b.js": []}\n}', '"a/b.js"'],
      [renameTags, "\ufeff---\r\ntags: [x, 'a/b.js']\r\n---\r\na/b.js", "'a/b.js'"],
    ])
      assert.equal(rename(text, moved), text.replace(old, '"a/c: d.js"'));
    const both = 'by_path:\n  a/b.js: []\n  "a/c: d.js": []\n';
    assert.equal(renameRoutes(both, moved), both);
  });
});

test('a mirror is found by its path, its name or a symbol, after the written nodes', async () => {
  const repo = project({ 'src/mail.js': 'export const send = 1;\n' });
  await repo.ok('knowledge', 'mirror');
  for (const words of [['roundRefund'], ['REFUND'], ['pay'], ['--text', 'Fix the refund.']])
    assert.deepEqual(await repo.ids(...words), ['mirror-src-pay-js']);
  await repo.ok('knowledge', 'build');
  assert.deepEqual(await repo.ids('src/pay.js'), ['about', 'mirror-src-pay-js']);
  assert.equal((await repo.ok('knowledge', 'query', 'send')).stderr, '');
});
