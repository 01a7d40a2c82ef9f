import assert from 'node:assert/strict';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  EXPERIENTIAL_FIELDS,
  LOADABLE_STATUSES,
  SCHEMA_VERSION,
  VOCABULARY,
} from '../../../lib/base/vocabulary/knowledge.ts';
import { rules } from '../../support/projects.ts';
import { BUNDLE, CHECKOUT, createFolder } from '../../support/repo.ts';
import { edge, K, node, OVERLAY, routes, tree, withKnowledge, yamlFile } from './support.ts';

const GRAPH = `${K}/graph/graph.json`;
const manual = readFileSync(join(CHECKOUT, 'docs/knowledge.md'), 'utf8');
const audit = async (project) => rules(await project.json('knowledge', 'audit'));
const used = (id, coverage = 'sufficient') => ({ nodes_used: [{ id, useful: true, coverage }] });
const draft = (fields) => ({
  new_knowledge: [{ suggested_id: 'fresh', content_draft: 'Refunds round down.', ...fields }],
});

/** A vault node with these fields stops the build, and the audit names the invariant. */
async function assertRefused(fields, invariant) {
  const project = withKnowledge({ vault: { a: fields } });
  const { exit, stderr } = await project.troth('knowledge', 'build');
  assert.equal(exit, 2, JSON.stringify(fields));
  assert.match(stderr, new RegExp(`<vault>/a.md:\\d+ .*\\(${invariant}\\)`));
  assert.deepEqual(await audit(project), [invariant]);
  assert.ok(!project.exists(GRAPH));
}

/** The rows of the table under a heading of the manual, as the words in backticks of each. */
function manualTable(heading) {
  const rows = manual
    .split(`### ${heading}\n`)[1]
    .split('\n#')[0]
    .match(/^\| `.*/gm);
  return Object.fromEntries(
    rows
      .map((row) => [...row.matchAll(/`([^`]+)`/g)].map((match) => match[1]))
      .map(([name, ...values]) => [name, values]),
  );
}

/** The source of the knowledge command, by file. */
function sourceFiles() {
  const paths = ['lib/skills/knowledge', 'scripts/knowledge'].flatMap((folder) =>
    readdirSync(join(CHECKOUT, folder)).map((name) => `${folder}/${name}`),
  );
  return paths.map((path) => [path, readFileSync(join(CHECKOUT, path), 'utf8')]);
}

test('INV-VOCAB: the manual and the schemas hold the same frozen words', async () => {
  assert.deepEqual(manualTable('Vocabulary'), VOCABULARY);
  await assertRefused({ status: 'retired' }, 'INV-VOCAB');
  await assertRefused({ edges: [edge('a', 'mentions')] }, 'INV-VOCAB');
});

test('INV-CONST: drafts and deprecated nodes never load, and experience stays out of the vault', async () => {
  assert.deepEqual(manualTable('Constants'), {
    AKMS_SCHEMA_VERSION: [SCHEMA_VERSION],
    LOADABLE_STATUSES,
    EXPERIENTIAL_FIELDS,
  });
  const vault = Object.fromEntries(
    VOCABULARY.NodeStatus.map((status) => [status, { status, tags: ['x'], load_with: ['draft', 'deprecated'] }]),
  );
  assert.deepEqual(await withKnowledge({ vault }).ids('x'), ['established', 'tentative']);
  for (const field of EXPERIENTIAL_FIELDS) await assertRefused({ [field]: 1 }, 'INV-CONST');
  await assertRefused({ akms_schema: undefined }, 'INV-CONST');
});

test('INV-NODE-01: six fields are required, and confidence is not one', async () => {
  for (const field of ['id', 'title', 'domain', 'status', 'source', 'tags'])
    await assertRefused({ [field]: undefined }, 'INV-NODE-01');
  await assertRefused({ tags: [] }, 'INV-NODE-01');
  assert.equal((await withKnowledge({ vault: { a: { confidence: undefined } } }).graph()).nodes[0].confidence, 0.5);
});

test('INV-NODE-02: confidence and its floor lie between 0 and 1', async () => {
  await assertRefused({ confidence: 1.01 }, 'INV-NODE-02');
  await assertRefused({ confidence_floor: -0.1 }, 'INV-NODE-02');
});

test('INV-NODE-03: an unknown field is an error', async () => {
  await assertRefused({ owner: 'me' }, 'INV-NODE-03');
  await assertRefused({ load_wiht: ['b'] }, 'INV-NODE-03');
});

test("INV-NODE-04: an agent's node is tentative until it is promoted, and then still compiles", async () => {
  const project = withKnowledge({ vault: { boast: { source: 'agent' } } });
  await project.update(draft({ status: 'established', source: 'human' }));
  const states = async () =>
    (await project.graph()).nodes.slice(0, 2).map(({ status, source }) => `${status} ${source}`);
  assert.deepEqual(await states(), ['tentative agent', 'tentative agent']);
  assert.deepEqual(await audit(project), ['INV-NODE-04']);
  await project.ok('knowledge', 'promote', 'fresh');
  assert.deepEqual(await states(), ['tentative agent', 'established hybrid']);

  project.write({ [`${K}/local-nodes/bold.md`]: node('bold', { source: 'agent' }) });
  assert.match((await project.troth('knowledge', 'build')).stderr, /promote bold \(INV-NODE-04\)/);
  await project.ok('knowledge', 'promote', 'bold');
  await project.ok('knowledge', 'build');
});

test('INV-NODE-05: a node with no Summary loads with a warning, and fails the audit', async () => {
  const project = withKnowledge({ vault: { a: { body: '# A\n\nFirst line.\n\n```\n## Summary\nnot this\n```' } } });
  const { stdout, stderr } = await project.ok('knowledge', 'loadout', 'T', '--tags', 'a', '--dry-run');
  assert.match(stdout, /First line\./);
  assert.match(stderr, /no Summary section in 1 node: a/);
  assert.deepEqual(await audit(project), ['INV-NODE-05']);
});

test('INV-WRITE-01: the vault is found in a fixed order', async () => {
  const [flag, variable, configured] = ['flag', 'variable', 'configured'].map((id) =>
    createFolder({ 'a.md': node(id, { tags: ['x'] }) }),
  );
  const project = withKnowledge({
    files: { [`${K}/graph/propagation_config.yaml`]: yamlFile({ global_vault: configured.root }) },
  });
  project.env.HOME = createFolder({ '.claude/akms/nodes/a.md': node('home', { tags: ['x'] }) }).root;
  project.env.AKMS_GLOBAL_VAULT = variable.root;
  assert.deepEqual(await project.ids('x', '--vault', flag.root), ['flag']);
  assert.deepEqual(await project.ids('x'), ['variable']);
  delete project.env.AKMS_GLOBAL_VAULT;
  assert.deepEqual(await project.ids('x'), ['configured']);
  assert.deepEqual(await project.write({ [K]: null }).ids('x'), ['home']);
});

test('INV-WRITE-01: nothing writes to the vault, even where it lies in the project or is linked to', async () => {
  const project = withKnowledge({
    files: { 'vault/a.md': node('a', { status: 'tentative' }), [`${K}/sessions/.keep`]: '' },
  });
  project.env.AKMS_GLOBAL_VAULT = project.path('vault');
  const before = tree({ root: project.path('vault') });
  for (const verb of ['promote', 'suppress', 'deprecate'])
    assert.equal((await project.troth('knowledge', verb, 'a')).exit, 1);
  assert.match(
    (await project.troth('knowledge', 'loadout', 'T', '--tags', 'a', '--out', 'vault/a.md')).stderr,
    /INV-WRITE-01/,
  );
  symlinkSync(project.path('vault'), project.path(`${K}/local-nodes`));
  assert.match((await project.update(draft())).error.message, /INV-WRITE-01/);
  assert.deepEqual(await audit(project), ['INV-WRITE-01']);
  assert.deepEqual(tree({ root: project.path('vault') }), before);
});

test('INV-WRITE-02: an update writes the overlay and local nodes, and nothing else', async () => {
  const project = withKnowledge({ vault: { a: { status: 'tentative' } }, git: true });
  await project.graph();
  const [before, vault] = [tree(project), tree(project.vault)];
  assert.match(
    (await project.update(draft({ suggested_id: '../../out' }))).error.message,
    /"suggested_id" may hold only/,
  );
  await project.update({ ...used('a', 'outdated'), ...draft({ suggested_id: 'a' }) });
  const changed = Object.entries(tree(project)).filter(([path, bytes]) => bytes !== null && bytes !== before[path]);
  assert.deepEqual(
    changed.map(([path]) => path),
    [OVERLAY, `${K}/local-nodes/a-local.md`],
  );
  assert.deepEqual(tree(project.vault), vault);
});

test('INV-WRITE-03: one module knows where loadouts go, and writes them', () => {
  const naming = sourceFiles().filter(([, text]) => /LAYOUT\.loadouts|loadout\.md|# Loadout/.test(text));
  assert.deepEqual(
    naming.map(([path]) => path),
    ['lib/skills/knowledge/loadout.ts'],
  );
});

test('INV-WRITE-04: a read creates nothing, not even a cache', async () => {
  const project = withKnowledge({ vault: { a: {} }, files: { 'src/a.js': '' }, git: true }).commit();
  const index = createFolder(routes({ 'src/a.js': 'a' })).path(`${K}/task-routes.yaml`);
  const before = tree(project);
  for (const args of [['query', 'a'], ['status'], ['audit'], ['loadout', 'T', '--tags', 'a', '--dry-run']])
    await project.ok('knowledge', ...args);
  assert.equal(
    (await project.resolve({ scope: ['src/'] }, '--routes', index, '--base', 'HEAD', '--dry-run')).required_count,
    1,
  );
  assert.equal((await project.update(used('a'), '--dry-run')).confidence_events.length, 1);
  assert.deepEqual(tree(project), before);
});

test('INV-GRAPH-01: the order is global, local, mirror, overlay', async () => {
  const overlay = yamlFile({ nodes: { 'mirror-a-js': { confidence: 0.4 } } });
  const project = withKnowledge({ local: { 'mirror-a-js': {} }, files: { 'a.js': '', [OVERLAY]: overlay } });
  await project.ok('knowledge', 'mirror');
  const winner = async () =>
    (await project.graph()).nodes.map((each) => [each.node_origin, each.confidence, each.confidence_default]);
  assert.deepEqual(await winner(), [['local', 0.4, 0.9]]);
  project.vault.write({ 'z.md': node('mirror-a-js', { confidence: 0.7 }) });
  assert.deepEqual(await winner(), [['global', 0.4, 0.7]]);
});

test('INV-GRAPH-02: the global node wins a collision, which is logged', async () => {
  const project = withKnowledge({
    vault: { a: { title: 'Theirs' }, b: {} },
    local: { a: { title: 'Ours', edges: [edge('b')] } },
  });
  const { nodes, links } = await project.graph();
  assert.deepEqual([nodes[0].title, links], ['Theirs', []]);
  assert.match(
    (await project.ok('knowledge', 'build')).stderr,
    /local-nodes\/a\.md is skipped: <vault>\/a\.md already has the id a/,
  );
});

test('INV-GRAPH-03: every node and edge has an origin, so a missing target becomes no node', async () => {
  const project = withKnowledge({
    vault: { a: { edges: [edge('b'), edge('gone')] } },
    local: { b: { edges: [edge('a')] } },
    files: { 'c.js': '' },
  });
  await project.ok('knowledge', 'mirror');
  const { nodes, links } = await project.graph();
  assert.deepEqual(
    nodes.map((each) => each.node_origin),
    ['global', 'local', 'code-mirror'],
  );
  assert.deepEqual(
    links.map((each) => each.edge_origin),
    ['global', 'local'],
  );
  assert.deepEqual(await audit(project.replace(GRAPH, '"node_origin": "global",\n      ', '')), ['INV-GRAPH-03']);
});

test('INV-GRAPH-04: local edges add to global ones, and to each other', async () => {
  const overlay = { local_edges: [{ from: 'a', ...edge('b', 'contradicts') }] };
  const project = withKnowledge({
    vault: { a: { edges: [edge('b')] }, b: {} },
    files: { [OVERLAY]: yamlFile(overlay) },
  });
  await project.update({
    pitfalls_discovered: ['one', 'two', 'two'].map((description) => ({ node_ref: 'a', description, severity: 'high' })),
  });
  const { links } = await project.graph();
  assert.deepEqual(
    links.map(({ type, note }) => note || type),
    ['requires', 'contradicts', 'one', 'two'],
  );
  assert.deepEqual(await audit(project.replace(GRAPH, '"edge_origin": "global"', '"edge_origin": "local"')), [
    'INV-GRAPH-04',
  ]);
  assert.deepEqual(await audit(project.write({ [GRAPH]: null, [OVERLAY]: yamlFile({ suppressed_edges: ['a'] }) })), [
    'INV-GRAPH-04',
  ]);
});

test('INV-GRAPH-05: graph.json has sorted keys, an indent of two, and the numbers and escapes of Python', async () => {
  const project = withKnowledge({ vault: { a: { title: 'Café', confidence: 1, confidence_floor: 0.00001 } } });
  const graph = await project.graph();
  const text = project.read(GRAPH);
  for (const object of [graph, graph.graph, graph.nodes[0]])
    assert.deepEqual(Object.keys(object), Object.keys(object).sort());
  assert.match(text, /^\{\n {2}"directed": true,\n {2}"graph": \{\n {4}"akms_schema"/);
  for (const part of ['"confidence": 1.0,', '"confidence_floor": 1e-05,', 'Caf\\u00e9', '"links": [],'])
    assert.ok(text.includes(part), part);
  assert.deepEqual(await audit(project), []);
  assert.deepEqual(await audit(project.write({ [GRAPH]: JSON.stringify(graph) })), ['INV-GRAPH-05']);
});

test('INV-GRAPH-06: another schema version stops everything, in any file', async () => {
  await assertRefused({ akms_schema: 'v3', novel: true }, 'INV-GRAPH-06');
  for (const file of [OVERLAY, `${K}/graph/propagation_config.yaml`]) {
    const project = withKnowledge({ vault: { a: {} }, files: { [file]: 'akms_schema: v1\n' } });
    assert.match((await project.json('knowledge', 'query', 'a')).error.message, /schema version "v1".*INV-GRAPH-06/);
  }
});

test('INV-DET-01, INV-DET-03: another folder, file order, locale, time zone or day gives the same bytes', async () => {
  const nodes = Object.entries({ z: { edges: [edge('ä'), edge('I')] }, ä: { load_with: ['i'] }, I: {}, i: {} });
  const outputs = [];
  for (const [order, env] of [
    [nodes, { TZ: 'UTC', LC_ALL: 'C' }],
    [nodes.toReversed(), { TZ: 'Pacific/Kiritimati', LC_ALL: 'tr_TR.UTF-8' }],
  ]) {
    const evidence = { task_id: 'T0', timestamp: '2020-02-02T23:30:00', ...used('z', 'outdated'), ...draft() };
    const task = { task_id: 'T1', scope: ['a.js'], akms_tags: ['x'] };
    const project = withKnowledge({
      files: { 'a.js': 'export const a = 1;', 'e.json': evidence, 't.json': task, ...routes({ 'a.js': 'z' }) },
    });
    for (const [id, fields] of order)
      project.vault.write({ [`${id.charCodeAt(0)}.md`]: node(id, { tags: ['x'], ...fields }) });
    for (const args of [['mirror'], ['update', 'e.json'], ['build'], ['resolve-task', '--task-json', 't.json']]) {
      assert.equal(project.run(process.execPath, [join(BUNDLE, 'troth.mjs'), 'knowledge', ...args], { env }).exit, 0);
    }
    outputs.push(tree(project));
    const everything = Object.values(tree(project)).join();
    assert.ok(!everything.includes('troth-test-') && !everything.includes('project-'), 'a path of this machine');
    assert.deepEqual([...new Set(everything.match(/\d{4}-\d\d-\d\d/g))].sort(), ['1970-01-01', '2020-02-02']);
  }
  assert.deepEqual(outputs[0], outputs[1]);
});

test('INV-DET-02: repeating a change changes nothing', async () => {
  const project = withKnowledge({ vault: { a: {} }, local: { b: {} }, files: { 'c.js': '' } });
  const round = async (date) => {
    const { replayed } = await project.update({ ...used('a', 'outdated'), ...draft() });
    for (const args of [['mirror', '--date', date], ['deprecate', 'b'], ['build']])
      await project.ok('knowledge', ...args);
    return [replayed, tree(project)];
  };
  const [replayed, first] = await round('2026-01-01');
  assert.deepEqual([replayed, ...(await round('2026-02-02'))], [false, true, first]);
});

test('INV-DET-04: ties fall by id, whatever the files are called', async () => {
  const project = withKnowledge();
  for (const [index, id] of ['b', 'a', 'Z', 'c'].entries())
    project.vault.write({ [`${index}.md`]: node(id, { tags: ['x'] }) });
  assert.deepEqual(await project.ids('x'), ['Z', 'a', 'b', 'c']);
});

test('INV-FAIL-01: a tag makes nothing required, and stands in for nothing that is', async () => {
  const project = withKnowledge({
    vault: { a: { tags: ['pay'] }, b: { tags: ['pay'], status: 'draft' } },
    files: routes({ 'pay.js': 'b' }),
  });
  const { required_count, advisory_count } = await project.resolve({ akms_tags: ['pay'] });
  assert.deepEqual([required_count, advisory_count], [0, 1]);
  assert.deepEqual((await project.resolve({ akms_tags: ['Pay'] })).notes, [
    'no node has the tag "Pay" (did you mean "pay"?)',
  ]);
  assert.equal((await project.resolve({ akms_tags: ['pay'], scope: ['pay.js'] })).status, 'error');
  assert.match(
    (await project.ok('knowledge', 'query', 'pey')).output,
    /did you mean "pay".*does not show that none applies/s,
  );
});

test('INV-FAIL-02: an unavailable required node gives its code, and no file', async () => {
  const vault = { ok: {}, drafted: { status: 'draft' }, retired: { status: 'deprecated' }, empty: { body: '' } };
  for (const id of ['drafted', 'retired', 'empty', 'absent', 'session-T0']) {
    const project = withKnowledge({
      vault,
      files: { ...routes({ 'a.js': 'ok', 'b.js': id }), 't.json': { id: 'T1', scope: ['*.js'] } },
    });
    await project.update({ task_id: 'T0' });
    const before = tree(project);
    const { exit, stdout } = await project.troth(
      'knowledge',
      'resolve-task',
      '--task-json',
      't.json',
      '--format',
      'json',
    );
    assert.deepEqual([exit, JSON.parse(stdout).error_code], [1, 'required_node_unavailable']);
    assert.deepEqual(tree(project), before);
    assert.equal((await audit(project)).includes('INV-FAIL-02'), id !== 'empty');
  }
});

test('INV-FAIL-03: the manifest says what was selected and why, and shows when it is stale', async () => {
  const project = withKnowledge({ vault: { a: { load_with: ['b'] }, b: {}, c: {} }, files: routes({ 'a.js': 'a' }) });
  const task = { scope: ['a.js'], akms_tags: ['c'] };
  const { manifest_path: file, fingerprint } = await project.resolve(task);
  const manifest = JSON.parse(project.read(file));
  assert.equal(manifest.fingerprint, fingerprint);
  assert.deepEqual(manifest.selected_nodes, [
    { node_id: 'a', selection_class: 'required', reasons: ['route for a.js: Know a'] },
    { node_id: 'b', selection_class: 'coactivated', reasons: ['loads with a'] },
    { node_id: 'c', selection_class: 'advisory', reasons: ['tagged c'] },
  ]);
  assert.deepEqual([(await project.resolve(task, '--check')).status, await audit(project)], ['ok', []]);
  project.vault.write({ 'd.md': node('d') });
  assert.equal((await project.resolve(task, '--check')).error_code, 'stale_manifest');
  assert.deepEqual(await audit(project.replace(file, '"implementer"', '"code_reviewer"')), ['INV-FAIL-03']);
});

test('INV-FAIL-04: what could not be checked is never a success', async () => {
  const project = withKnowledge({ vault: { a: {} } });
  assert.match((await project.resolve({ scope: ['a.js'] })).error, /no route index/);
  assert.deepEqual((await project.json('knowledge', 'status')).not_checked, ['drift_warnings', 'route_index_warnings']);
  project.write({ ...routes({}), [`${K}/code-mirror/a.md`]: '---\nid: [broken\n---\n' });
  assert.equal((await project.resolve({ scope: ['a.js'] })).error_code, 'resolve_error');
  assert.match((await project.json('knowledge', 'query', 'a')).notes[0], /code-mirror\/a\.md:\d.*skipped/);
  assert.equal((await project.json('knowledge', 'audit')).status, 'unverified');
  assert.equal((await project.troth('knowledge', 'build', '--strict')).exit, 2);
  assert.equal((await withKnowledge().troth('knowledge', 'audit')).exit, 2);
  assert.match(
    (await withKnowledge().ok('knowledge', 'status', '--vault', 'typo')).stderr,
    /vault that was named does not exist/,
  );
});

test('INV-PURE-01: tags come from matching strings, never from meaning', async () => {
  const project = withKnowledge({
    vault: {
      a: { title: 'Refund windows', tags: ['money'] },
      b: { title: 'Unrelated', tags: ['cart', 'other'] },
      c: { title: 'Ledger', tags: ['books'], content_ref: 'guides/ledger.md' },
    },
  });
  const derived = async (task) =>
    (await project.write({ 't.json': task }).json('knowledge', 'query', '--task-json', 't.json')).tags;
  assert.deepEqual(
    await derived({ title: 'Allow a REFUND', objective: 'from shopping-carts', scope: ['docs/guides/ledger.md'] }),
    ['books', 'cart', 'money'],
  );
  assert.deepEqual(await derived({ title: 'Reimburse refunded baskets' }), []);
  assert.deepEqual(await derived({ title: 'Allow a refund', akms_tags: ['mine'] }), ['mine']);
  project.write({ [`${K}/graph/propagation_config.yaml`]: yamlFile({ tag_derivation: { title_match: 'substring' } }) });
  assert.deepEqual([await derived({ title: 'a refund' }), await derived({ title: 'refund windows' })], [[], ['money']]);
});

test('INV-PURE-02, INV-PURE-03: no knowledge code can reach a model, a program, the network or chance', () => {
  for (const [path, text] of sourceFiles()) {
    assert.doesNotMatch(
      text,
      /\/workers\/|runProgram|node:(child_process|https?|net)|\bfetch\(|Math\.random|Date\.now|new Date\(\)/,
      path,
    );
  }
});

test('every invariant in the manual has a test here', () => {
  const titles = readFileSync(new URL(import.meta.url), 'utf8')
    .match(/^test\(.*/gm)
    .join();
  const ids = (text) => [...new Set(text.match(/INV-[A-Z]+(-\d\d)?/g))].sort();
  assert.deepEqual(ids(titles), ids(manual));
  assert.equal(ids(manual).length, 28);
});
