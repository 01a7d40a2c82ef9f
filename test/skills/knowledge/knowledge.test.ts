import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { parse } from 'yaml';
import { BUNDLE, createFolder } from '../../support/repo.ts';
import { edge, K, node, OVERLAY, routes, withKnowledge, yamlFile } from './support.ts';

const CONFIG = `${K}/graph/propagation_config.yaml`;
const use = (id, coverage = 'sufficient', useful = true) => ({ id, useful, coverage });
const many = (count, fields) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`n${n}`, fields(n)]));
const headerOf = (loadout) => parse(loadout.split('---\n')[1]);

describe('reading', () => {
  test("an existing folder of AKMS is used, and another project's knowledge/ is not", async () => {
    const folderOf = async (files) =>
      (await withKnowledge({ files }).json('knowledge', 'build')).graph_path.replace('/graph/graph.json', '');
    assert.equal(await folderOf({ '.knowledge/x': '', 'knowledge/local-nodes/a.md': node('a') }), '.knowledge');
    assert.equal(await folderOf({ 'knowledge/local-nodes/a.md': node('a') }), 'knowledge');
    assert.equal(await folderOf({ 'knowledge/faq.md': '' }), K);
  });

  test('a node as people save it gives the same graph, and payloads and a README are no nodes', async () => {
    const clean = withKnowledge({ vault: { a: { tags: ['2024'] } } });
    const typed = withKnowledge();
    const text = node('a', { tags: 2024, status: 'Established', confidence: '0.9', subdomain: null, load_with: null });
    typed.vault.write({
      'deep/A.MD': `\ufeff${text.replaceAll('\n', '\r\n')}`,
      'README.md': '# Vault',
      'content/x.md': '---\na: 1\n---',
    });
    assert.deepEqual(await typed.graph(), await clean.graph());
    assert.equal((await typed.ok('knowledge', 'audit')).stderr, '');
  });

  test('a query sees an edit made after the build, also in a folder that git ignores', async () => {
    const project = withKnowledge({ local: { a: {} }, files: { '.gitignore': 'knowledge/' }, git: true });
    await project.graph();
    project.replace(`${K}/local-nodes/a.md`, '- a', '- b');
    assert.deepEqual([await project.ids('a'), await project.ids('b')], [[], ['a']]);
    assert.match((await project.ok('knowledge', 'audit')).stdout, /graph\.json is behind its sources/);
  });
});

describe('query', () => {
  test('the index that build stores gives the same answer, and is dropped when any source changes', async () => {
    const vault = { a: { load_with: ['c'], edges: [edge('b', 'pitfall')] }, b: {}, c: { title: 'Über\nall' } };
    const project = withKnowledge({ vault, local: { a: {} }, git: true });
    const ask = () => project.json('knowledge', 'query', 'a', 'd');
    for (const change of [
      () => project.update({ nodes_used: [use('b')] }),
      () => project.vault.write({ 'd.md': node('d') }),
      () => project.vault.replace('d.md', '0.9', '0.8'),
      () => project.vault.write({ 'c.md': null }),
      () => project.write({ [CONFIG]: yamlFile({ loadout: { max_pitfall_nodes: 1 } }) }),
    ]) {
      const fresh = await ask();
      await setTimeout(25);
      await project.graph();
      assert.deepEqual(await ask(), fresh);
      await change();
      assert.notDeepEqual(await ask(), fresh);
    }
  });

  test("it follows the role's edges in both directions, to the depth, and never through a draft", async () => {
    const project = withKnowledge({
      vault: {
        seed: { edges: [edge('needed'), edge('rival', 'contradicts'), edge('hidden')] },
        needed: { confidence: 0.8, edges: [edge('second', 'feeds-into')] },
        second: { confidence: 0.7, edges: [edge('third')] },
        third: { confidence: 0.6 },
        caller: { confidence: 0.5, edges: [edge('seed')] },
        doubted: { confidence: 0.2, edges: [edge('seed')] },
        rival: { confidence: 0.7, domain: 'fft-galerkin' },
        hidden: { status: 'draft', edges: [edge('beyond')] },
        beyond: {},
      },
    });
    assert.deepEqual(await project.ids('seed'), ['seed', 'needed', 'second', 'caller']);
    assert.ok((await project.ids('seed', '--depth', '3')).includes('third'));
    assert.deepEqual(await project.ids('seed', '--role', 'physics_reviewer'), ['rival', 'seed', 'needed', 'caller']);
    project.write({
      [CONFIG]: yamlFile({ query_roles: { implementer: { edge_types: [], exclude_domains: ['shop'] } } }),
    });
    assert.deepEqual(await project.ids('seed'), ['rival']);
  });

  test('four pitfall nodes come first, use lifts the rest, and companions pass the cap', async () => {
    const overlay = {
      nodes: { n11: { activations: 2 } },
      local_edges: [0, 1, 2, 3, 4].map((n) => ({ from: `n${n}`, ...edge('far', 'pitfall') })),
    };
    const vault = {
      ...many(12, (n) => ({ tags: ['x'], confidence: n < 5 ? 0.1 : 0.8, load_with: ['aide'] })),
      far: { status: 'draft' },
      aide: { confidence: 0 },
    };
    const project = withKnowledge({ vault, files: { [OVERLAY]: yamlFile(overlay) } });
    assert.deepEqual(await project.ids('x'), ['n0', 'n1', 'n2', 'n3', 'n11', 'n10', 'n5', 'n6', 'aide']);
  });
});

describe('loadout', () => {
  test("routing gives summaries and full gives bodies, but a node's own priority beats either", async () => {
    const project = withKnowledge({
      vault: {
        plain: { edges: [edge('whole')] },
        whole: { reading_priority: 'full' },
        brief: { reading_priority: 'summary' },
        wary: {
          reading_priority: 'pitfalls-only',
          body: '## Summary\n\nS.\n\n## 4. Known Pitfalls\n\nMind the gap.\n\n## Other\n\nMore on wary.',
        },
      },
    });
    const expanded = async (mode) =>
      (await project.loadout('plain,brief,wary', '--mode', mode)).match(/(?<=More on )\w+|Mind/g);
    assert.deepEqual(await expanded('routing'), ['Mind', 'whole']);
    assert.deepEqual(await expanded('full'), ['plain', 'Mind', 'whole']);
    assert.match(await project.loadout('plain'), /## Suggested Reading Order\n\n1\. `whole`\n2\. `plain`/);
  });

  test('content comes from the vault, falls back to the body, and never from outside', async () => {
    const secret = createFolder({ 'key.md': 'SECRET' }).path('key.md');
    const project = withKnowledge({
      vault: { a: { content_ref: 'content\\a.md' }, b: { content_ref: 'content/gone.md' }, c: { content_ref: secret } },
    });
    project.vault.write({ 'content/a.md': '# Payload\n\n## Pitfall Warnings\n\n```js\n# unclosed' });
    const full = await project.loadout('a,b,c', '--mode', 'full');
    assert.match(
      full,
      /#### Payload\n\n##### Pitfall Warnings\n\n```js\n# unclosed\n```\n\n### `b`.*More on b.*More on c/s,
    );
    assert.doesNotMatch(full, /SECRET/);
    assert.match(await project.loadout('a'), /`<vault>\/content\/a\.md`\n\nAbout a\./);
  });

  test('the whole file keeps to its budget in both modes, and the best node is served first', async () => {
    const long = (n) => ({
      tags: ['x'],
      confidence: 0.5 + n / 100,
      body: `## Summary\n\n${'word '.repeat(400)}\n\n\`\`\`\n${'code\n'.repeat(2000)}\`\`\`\nEnd of ${n}.`,
    });
    const project = withKnowledge({ vault: many(8, long) });
    for (const [mode, budget] of [
      ['full', 12_000],
      ['full', 4000],
      ['routing', 12_000],
      ['routing', 1000],
    ]) {
      const text = await project.loadout('x', '--mode', mode, '--budget', String(budget));
      assert.ok(
        text.length <= Math.min(budget, mode === 'routing' ? 2400 : budget) * 4,
        `${mode} ${budget}: ${text.length}`,
      );
      assert.equal((text.match(/^```/gm) ?? []).length % 2, 0);
      assert.equal(text.includes('End of 7.'), mode === 'full');
      assert.match(text, /cut to fit/);
    }
    assert.equal((await project.troth('knowledge', 'loadout', 'T', '--tags', 'x', '--budget', '50')).exit, 2);
  });

  test('the room that is left chooses the mode, and the file has a header for programs', async () => {
    const project = withKnowledge({ vault: { a: {} } });
    assert.equal(headerOf(await project.loadout('a', '--available-context', '9999')).loadout_mode, 'routing');
    await project.ok(
      'knowledge',
      'loadout',
      '007',
      '--tags',
      'a',
      '--phase',
      '2',
      '--available-context',
      '10000',
      '--date',
      '2026-01-31',
    );
    const { task_id, loadout_mode, generated_at, graph_version } = headerOf(
      project.read(`${K}/loadouts/2-007-loadout.md`),
    );
    assert.deepEqual([task_id, loadout_mode, generated_at], ['007', 'full', '2026-01-31T00:00:00+00:00']);
    assert.equal(graph_version, (await project.json('knowledge', 'build')).graph_version);
  });
});

describe('update', () => {
  const CHAIN = {
    base: {},
    user: { edges: [edge('base')] },
    far: { edges: [edge('user')] },
    rival: { edges: [edge('base', 'contradicts')] },
  };
  const confidences = (project) =>
    Object.fromEntries(Object.entries(project.overlay().nodes).map(([id, entry]) => [id, entry.confidence]));

  test('a gap lowers a node and, one hop away, what leans on it', async () => {
    const project = withKnowledge({ vault: CHAIN });
    await project.update({ nodes_used: [use('base', 'outdated')] });
    assert.deepEqual(confidences(project), { base: 0.782, user: 0.87168 });
    const deeper = withKnowledge({ vault: CHAIN, files: { [CONFIG]: yamlFile({ confidence: { hop_limit: 2 } }) } });
    await deeper.update({ nodes_used: [use('base', 'outdated')] });
    assert.equal(confidences(deeper).far, 0.893203);
  });

  test('a gain stays where it is, and confidence stays between the floor and 0.99', async () => {
    const project = withKnowledge({ vault: { ...CHAIN, top: { confidence: 0.98 }, firm: { confidence_floor: 0.85 } } });
    const { notes } = await project.update({
      nodes_used: [use('base'), use('top'), use('firm', 'missing-detail', false), use('typo')],
    });
    assert.deepEqual(confidences(project), { base: 0.92, top: 0.99, firm: 0.85 });
    assert.match(notes[0], /no node is typo/);
  });

  test("a task's memory adds a session and a pitfall that later loadouts show, and keeps unknown keys", async () => {
    const memory = {
      task_id: 'T7',
      phase_id: 3,
      timestamp: '2026-03-04T10:32:00',
      agent_model: 'm',
      loadout_used: '',
      status: 'complete',
      tests_passed: 1,
      tests_total: 1,
    };
    const feedback = {
      nodes_used: [use('a', 'sufficient', 'yes')],
      pitfalls_discovered: [{ node_ref: 'a', description: 'no: rounding', severity: 'High' }],
    };
    const files = {
      'm.md': `---\n${yamlFile({ ...memory, ...feedback })}---\nNotes`,
      [OVERLAY]: yamlFile({ ours: 'on', nodes: { a: { mood: 1 } } }),
    };
    const project = withKnowledge({ vault: { a: {} }, files });
    await project.ok('knowledge', 'update', 'm.md');
    const overlay = parse(project.read(OVERLAY), { version: '1.1' });
    assert.deepEqual(overlay.nodes.a, {
      mood: 1,
      confidence: 0.92,
      activations: 1,
      last_activated: '2026-03-04',
      activated_by_tasks: ['T7'],
      session_refs: ['sessions/T7.md'],
    });
    assert.deepEqual(
      [overlay.ours, overlay.session_nodes['session-T7'].outcome, overlay.local_edges[0].weight],
      ['on', 'success', 0.8],
    );
    assert.match(
      await project.loadout('a'),
      /## Pitfall Warnings\n\n- `a` → `session-T7`: no: rounding\n\n## Session History\n\n- `a`: `sessions\/T7\.md`/,
    );
    assert.deepEqual(await project.ids('phase3'), []);
    assert.match(
      (await project.replace('m.md', 'agent_model: m\n', '').troth('knowledge', 'update', 'm.md')).stderr,
      /m\.md:\d+ {2}"agent_model" is missing/,
    );
  });

  test("a phase's hand-off records what it blocks", async () => {
    const failing = ['blocking', 'low'].map((impact) => ({
      tests: `${impact}.test.js`,
      reason: 'Red',
      impact_on_next_phase: impact,
    }));
    const handoff = {
      phase_id: 2,
      plan_file: 'p',
      branch: 'b',
      date: '2026-01-31',
      loadout_used: 'l',
      next_phase_warnings: ['w'],
    };
    const results = {
      overall_test_status: { dedicated_passing: 1, dedicated_total: 2 },
      known_issues: { failing_tests: failing },
    };
    const project = withKnowledge({ files: { 'h.md': `---\n${yamlFile({ ...handoff, ...results })}---\n` } });
    await project.ok('knowledge', 'update', 'h.md');
    assert.equal(project.overlay().session_nodes['session-phase-2'].outcome, 'partial');
    assert.deepEqual(project.overlay().blocked_tasks, [
      { task: 'blocking.test.js', reason: 'Red', source_id: 'phase-2', phase: 2, date: '2026-01-31' },
    ]);
  });

  test('a draft joins a tentative node that says nearly the same, and otherwise gets a free id', async () => {
    const text = 'refunds are rounded down to the cent before tax is added back';
    const tentative = { title: 'Refunds', status: 'tentative', body: text };
    const project = withKnowledge({
      vault: { theirs: { ...tentative, domain: 'tax' }, taken: {} },
      local: { ours: tentative },
    });
    const { knowledge_events: events } = await project.update({
      new_knowledge: [
        { suggested_id: 'x', domain: 'shop', content_draft: `${text} again` },
        { suggested_id: 'y', domain: 'tax', content_draft: text },
        { suggested_id: 'taken', domain: 'post', title: 'a: "b"\n---', content_draft: text },
      ],
    });
    assert.deepEqual(
      events.map(({ action, node_id: id }) => `${action} ${id}`),
      ['dedup_append x', 'dedup_global_skip theirs-local', 'created taken-1'],
    );
    assert.ok(project.read(`${K}/local-nodes/ours.md`).endsWith(`${text}\n\n---\n\n${text} again\n`));
    const created = (await project.graph()).nodes.find(({ id }) => id === 'taken-1');
    assert.deepEqual(
      [created.title, created.tags, created.confidence, project.overlay().dedup_events.length],
      ['a: "b"\n---', ['post'], 0.5, 2],
    );
  });

  test('updates that run at once lose nothing', async () => {
    const tasks = ['A', 'B', 'C', 'D'];
    const files = Object.fromEntries(tasks.map((id) => [`${id}.json`, { task_id: id, nodes_used: [use('n0')] }]));
    const project = withKnowledge({ vault: many(60, () => ({})), files });
    const run = (id) =>
      promisify(execFile)(process.execPath, [join(BUNDLE, 'troth.mjs'), 'knowledge', 'update', `${id}.json`], {
        cwd: project.root,
        env: project.env,
      });
    await Promise.all(tasks.map(run));
    const { nodes, processed_sources: sources } = project.overlay();
    assert.deepEqual([nodes.n0.activations, nodes.n0.confidence, sources.sort()], [4, 0.98, tasks]);
  });
});

describe('life cycle', () => {
  test('only the status changes, and graph.json follows', async () => {
    const file = `${K}/local-nodes/any name.md`;
    const text = `\ufeff${node('a', { body: 'status: tentative' }).replace('established', '"Tentative" # check').replaceAll('\n', '\r\n')}`;
    const project = withKnowledge({ files: { [file]: text } });
    await project.graph();
    for (const [verb, status] of [
      ['promote', 'established'],
      ['suppress', 'draft'],
      ['deprecate', 'deprecated'],
    ]) {
      await project.ok('knowledge', verb, 'a');
      assert.equal(project.read(file), text.replace('Tentative', status));
      assert.equal(JSON.parse(project.read(`${K}/graph/graph.json`)).nodes[0].status, status);
    }
    assert.equal((await project.troth('knowledge', 'promote', 'a')).exit, 1);
    assert.equal((await project.troth('knowledge', 'promote', 'nothing')).exit, 2);
  });
});

describe('resolve-task', () => {
  const INDEX = routes(
    { 'src/pay/a.js': 'a', 'src\\ship\\b1.js': 'b', 'docs/c.md': 'c', 'app/[id]/d.js': 'd' },
    { 'Cart.total': 'c' },
  );
  const shop = (more = {}) =>
    withKnowledge({ vault: { a: { confidence: 0 }, b: {}, c: {}, d: {} }, files: INDEX, ...more });
  const required = async (project, ...args) =>
    headerOf((await project.resolve(...args, '--dry-run')).loadout).required_nodes.join('');

  test('paths, folders, globs and symbols find their routes', async () => {
    const project = shop();
    for (const [task, expected] of [
      [{ scope: '.\\src\\pay\\' }, 'a'],
      [{ scope: ['src/pay'] }, 'a'],
      [{ scope: ['src/**/*.js'] }, 'ab'],
      [{ scope: ['src/*.js', 'src/ship/b[!1].js'] }, ''],
      [{ scope: ['src/ship/b[0-9].js', 'app/[id]/d.js'] }, 'bd'],
      [{ deliverables: ['src', 'Update src/pay/a.js', 'src/ship/b1.js'] }, 'b'],
      [{ changed_files: ['src/*/a.js'] }, ''],
      [{ scope: ['docs/'] }, ''],
      [{ scope: ['docs/', 'src/x.js'] }, 'c'],
      [{ symbols: ['Cart.total'] }, 'c'],
    ]) {
      assert.equal(await required(project, task), expected, JSON.stringify(task));
    }
  });

  test("changed files come from git or a list, and the resolver's own output is not among them", async () => {
    const project = shop({ git: true }).commit().write({ 'src/pay/a.js': '' });
    const { fingerprint, changed_paths: changed } = await project.resolve({}, '--base', 'HEAD');
    assert.deepEqual(
      [changed, (await project.resolve({}, '--base', 'HEAD')).fingerprint],
      [['src/pay/a.js'], fingerprint],
    );
    for (const list of ['src/ship/b1.js\r\n', ['src/ship/b1.js']])
      assert.equal(await required(project.write({ list }), {}, '--changed-paths', 'list'), 'b');
  });

  test('a named loadout or manifest replaces an earlier one, and no other file', async () => {
    const project = shop().write({ 'notes.md': 'Mine' });
    for (const _again of [1, 2])
      assert.equal((await project.resolve({}, '--out', 'out.md', '--manifest', 'out.json')).status, 'ok');
    for (const flag of ['--out', '--manifest'])
      assert.match((await project.resolve({}, flag, 'notes.md')).error, /will not replace notes.md/);
    assert.match((await project.resolve({}, '--out', 'one', '--manifest', 'one')).error, /two files/);
    assert.equal((await project.troth('knowledge', 'loadout', 'T', 'a', '--out', 'notes.md')).exit, 2);
    assert.equal(project.read('notes.md'), 'Mine');
  });

  test('a task that is given as evidence is refused, so its id is not used up', async () => {
    const project = shop().write({ 'task.json': { task_id: 'T1', scope: ['src/'] } });
    assert.match((await project.troth('knowledge', 'update', 'task.json')).stderr, /this is a task, not evidence/);
    assert.equal((await project.update({})).replayed, false);
  });

  test('each bad input has its code', async () => {
    const project = shop({ git: true })
      .commit()
      .write({ list: [1] });
    for (const [code, task, ...args] of [
      ['invalid_task_id', { task_id: 'a/b' }],
      ['invalid_phase', { phase: 'two' }],
      ['invalid_task_json', { scope: ['../x'] }],
      ['invalid_role', {}, '--role', 'cook'],
      ['invalid_changed_paths', {}, '--changed-paths', 'list'],
      ['ambiguous_diff_inputs', {}, '--changed-paths', 'list', '--base', 'HEAD'],
      ['invalid_diff', {}, '--head', 'HEAD'],
      ['git_diff_failed', {}, '--base', 'nowhere'],
    ]) {
      assert.equal((await project.resolve(task, ...args)).error_code, code);
    }
    assert.match((await project.troth('knowledge', 'resolve-task', '--task-json', 'none')).stdout, /✗ task_not_found/);
    for (const index of [
      routes({ 'x.js': 'absent' }),
      routes({ '/x.js': 'a' }),
      routes({ 'x.js': 'a', './x.js': 'b' }),
    ]) {
      assert.equal((await project.write(index).resolve({})).error_code, 'resolve_error');
    }
  });

  test('required text is never cut, but past the guard a mirror falls to its summary', async () => {
    const project = shop().write({ 'src/pay/a.js': `export const a = 1;\n${'// filler\n'.repeat(900)}// last` });
    await project.ok('knowledge', 'mirror');
    const resolve = () => project.resolve({ scope: ['src/pay/'] }, '--mode', 'full', '--budget', '500', '--dry-run');
    const whole = await resolve();
    assert.match(whole.loadout, /\/\/ last/);
    assert.match(whole.notes.join(), /over the budget of 500/);
    project.write({ [CONFIG]: yamlFile({ loadout: { full_mode_max_tokens: 1000 } }), 'src/pay/a.js': '' });
    const guarded = await resolve();
    assert.deepEqual(headerOf(guarded.loadout).full_mode_guard, { summarized_mirrors: ['mirror-src-pay-a-js'] });
    assert.match(guarded.notes.join(), /mirror of src\/pay\/a\.js is behind/);
  });
});

describe('mirror and status', () => {
  test('each language is mirrored under an id of its own, and follows its source', async () => {
    const sources = {
      'src/a/b.py': 'def f(): pass',
      'src/content/x.ts': 'export const s = `\n```\n`;\r\n',
      'src/content-x.ts': '',
      'm.go': 'package m',
    };
    const project = withKnowledge({ files: sources });
    await project.ok('knowledge', 'mirror');
    const { nodes } = await project.graph();
    assert.deepEqual(nodes.map((each) => each.source_file).sort(), Object.keys(sources).sort());
    assert.ok(nodes.some(({ id, content_ref: ref }) => id === 'mirror-src-a-b' && ref === 'code-mirror/src/a/b.md'));
    const stale = async () => (await project.json('knowledge', 'status')).stale_mirrors.map((each) => each.source_file);
    assert.deepEqual(await stale(), []);
    project.write({ 'm.go': null, 'src/a/b.py': 'def g(): pass' });
    assert.deepEqual(await stale(), ['m.go', 'src/a/b.py']);
    const { written, removed, unchanged } = await project.json('knowledge', 'mirror');
    assert.deepEqual([written.length, removed.length, unchanged, await stale()], [1, 1, 2, []]);
  });

  test('status lists what needs a person, and exits 0', async () => {
    const overlay = { nodes: { old: { last_activated: '2026-01-01', confidence: 0.3 }, gone: {} } };
    const vault = {
      old: { edges: [edge('unsure'), edge('absent')] },
      unsure: { status: 'tentative' },
      alone: {},
      routed: { status: 'draft' },
    };
    const project = withKnowledge({ vault, files: { [OVERLAY]: yamlFile(overlay), ...routes({ 'a.js': 'routed' }) } });
    assert.deepEqual((await project.json('knowledge', 'status', '--date', '2026-04-01')).stale_nodes, []);
    const { stdout } = await project.ok('knowledge', 'status', '--date', '2026-04-02');
    assert.deepEqual(stdout.match(/(?<=^ {2}).*/gm), [
      ...['a route requires routed, which is draft', 'old  0.30', 'unsure  (global)', 'old  91 days'],
      ...['alone', 'old requires absent', 'gone'],
    ]);
  });
});
