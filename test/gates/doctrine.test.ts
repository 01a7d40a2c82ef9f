import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse, stringify } from 'yaml';
import { rules } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const HOME = 'knowledge-base/doctrine';
const GRAPH = `${HOME}/graph.yaml`;
const DIRECTIVE = `${HOME}/directives/a.yaml`;
const TACTIC = `${HOME}/tactics/small.yaml`;
const index = (action) => `${HOME}/missions/dev/actions/${action}/index.yaml`;

const SOURCES = {
  [DIRECTIVE]: 'id: A\ntitle: Be brief\nintent: Say less.\ntactic_refs: [small]\n',
  [TACTIC]: 'id: small\nname: Small steps\n',
  [`${HOME}/tactics/other.yaml`]: 'id: other\n',
  [index('plan')]: 'tactics: [small]\n',
  [index('implement')]: 'directives: [A]\n',
};

async function extracted(more = {}) {
  const repo = createRepo({ ...SOURCES, ...more });
  await repo.ok('doctrine', 'extract');
  return repo.commit();
}

const gate = (repo) => repo.json('check');
const addEdge = (repo, source, relation, target) =>
  repo.write({ [GRAPH]: `${repo.read(GRAPH)}- {source: "${source}", target: "${target}", relation: ${relation}}\n` });

const STALE = {
  'a reference is added': [
    (repo) => repo.replace(DIRECTIVE, '[small]', '[small, other]'),
    '+ directive:A requires tactic:other',
  ],
  'an artifact is added': [(repo) => repo.write({ [`${HOME}/tactics/new.yml`]: 'id: new\n' }), '+ tactic:new'],
  'an index is deleted': [(repo) => repo.write({ [index('plan')]: null }), '- action:dev/plan'],
  'a title changes': [(repo) => repo.replace(DIRECTIVE, 'Be brief', 'Be short'), '~ directive:A  (reworded)'],
};

for (const [name, [edit, shown]] of Object.entries(STALE))
  test(`the graph is stale when ${name}, until it is extracted`, async () => {
    const repo = edit(await extracted());
    const report = await gate(repo);
    assert.deepEqual([rules(report), report.findings[0].detail[0]], [['stale-graph'], shown]);
    assert.match(report.findings[0].fix, /troth doctrine extract$/);
    await repo.ok('doctrine', 'extract');
    await repo.ok('check');
  });

test('new wording, line ends and a byte order mark leave the graph fresh', async () => {
  const repo = (await extracted()).replace(DIRECTIVE, 'Say less', 'Say little');
  for (const file of [GRAPH, DIRECTIVE]) repo.write({ [file]: `\ufeff${repo.read(file).replaceAll('\n', '\r\n')}` });
  assert.match((await repo.ok('doctrine', 'check')).stdout, /true to its files/);
});

test('what is staged is judged, so a graph that is extracted and not added still blocks', async () => {
  const repo = (await extracted()).replace(DIRECTIVE, '[small]', '[small, other]');
  await repo.ok('check', '--staged');
  repo.git('add', '-A');
  await repo.ok('doctrine', 'extract');
  assert.deepEqual(rules(await repo.json('check', '--staged')), ['stale-graph']);
});

test('a node whose file is gone blocks, and extracting again does not hide it', async () => {
  const repo = (await extracted()).write({ [TACTIC]: null });
  const report = await gate(repo);
  assert.deepEqual(rules(report), ['missing-file']);
  assert.match(report.findings[0].fix, /index\.yaml:1, .*a\.yaml:4 and run: troth doctrine extract/);
  await repo.ok('doctrine', 'extract');
  assert.deepEqual(rules(await gate(repo)), ['missing-file']);
});

test('a tactic that is only opposed needs no file', async () => {
  const repo = await extracted({ [TACTIC]: 'id: small\nopposed_by: [{type: tactic, id: big-bang}]\n' });
  assert.equal((await gate(repo)).status, 'pass');
});

test('an artifact that cannot be read blocks at its line', async () => {
  const { findings } = await gate((await extracted()).write({ [TACTIC]: 'name: No id\n' }));
  assert.deepEqual(
    findings.map(({ rule, file }) => [rule, file]),
    [['unreadable-artifact', TACTIC]],
  );
});

test('a failed calibration blocks', async () => {
  const report = await gate(await extracted({ [index('plan')]: 'directives: [A]\n' }));
  assert.deepEqual(rules(report), ['surface-order']);
  assert.match(report.findings[0].fix, /troth doctrine calibrate/);
});

test('an edge added by hand fails parity, until the ledger accepts it', async () => {
  const spare = Array.from({ length: 8 }, (_, n) => [index(`spare${n}`), 'tactics: [other]\n']);
  const repo = addEdge(await extracted(Object.fromEntries(spare)), 'action:dev/implement', 'scope', 'tactic:other');
  const report = await gate(repo);
  assert.deepEqual(rules(report), ['parity']);
  assert.match(report.findings[0].fix, /accepted_differences\.yaml.*extract --force/);
  const signed = { reason: 'Only the graph can say so', accepted_by: 'maintainers', accepted_at: '2026-01-31' };
  const entries = (await repo.json('doctrine', 'parity')).differences.map(({ accepted, ...sets }) => ({
    ...sets,
    ...signed,
  }));
  await repo.write({ [`${HOME}/accepted_differences.yml`]: stringify({ schema_version: '1.0', entries }) }).ok('check');
});

test('the graph can take over from the references and the indexes, and still must hold every artifact', async () => {
  const repo = (await extracted()).replace(DIRECTIVE, 'tactic_refs: [small]\n', '');
  assert.match((await gate(repo)).findings[0].fix, /delete its generated_by line/);
  const asExtracted = repo.read(GRAPH);
  await repo.write({ [GRAPH]: stringify({ ...parse(asExtracted), generated_by: undefined }) }).ok('check');
  await repo.write({ [GRAPH]: asExtracted, [`${HOME}/missions`]: null }).ok('check');
  await addEdge(repo, 'action:dev/implement', 'scope', 'tactic:other').ok('check');
  const { findings } = await gate(repo.write({ [`${HOME}/tactics/new.yaml`]: 'id: new\n' }));
  assert.deepEqual(findings[0].detail, ['+ tactic:new']);
});

test('artifacts with no graph block, and misplaced ones are named', async () => {
  const repo = createRepo(SOURCES);
  assert.deepEqual(rules(await gate(repo)), ['no-graph']);
  assert.deepEqual(rules(await repo.json('doctrine', 'check')), ['no-graph']);
  const misplaced = await gate(createRepo({ [`${HOME}/rules/a.yaml`]: 'id: A\n' }));
  assert.equal(misplaced.status, 'pass');
  assert.match(misplaced.notes.join(), /not read as doctrine.*rules\/a\.yaml/);
});

test('above a base layer, a file that rewords a node needs no graph, and a new artifact does', async () => {
  const repo = createRepo({
    'base/graph.yaml': (await extracted()).read(GRAPH),
    'knowledge-base/settings.json': { doctrine: { base: ['base'] } },
    [TACTIC]: 'id: small\npurpose: Our own words\n',
  });
  await repo.ok('check');
  repo.write({ [`${HOME}/directives/ours.yaml`]: 'id: OURS\n' });
  assert.deepEqual(rules(await gate(repo)), ['no-graph']);
  const { stderr } = await repo.ok('doctrine', 'context', '--action', 'plan');
  assert.match(stderr, /not in the graph, so left out: \S+ours\.yaml; run troth doctrine extract/);
});
