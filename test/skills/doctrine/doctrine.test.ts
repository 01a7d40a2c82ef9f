import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { parse, stringify } from 'yaml';
import { KINDS, RELATIONS } from '../../../lib/skills/doctrine/model.ts';
import { rules } from '../../support/projects.ts';
import { CHECKOUT, createFolder, createRepo } from '../../support/repo.ts';

const HOME = 'knowledge-base/doctrine';
const GRAPH = `${HOME}/graph.yaml`;

/** A graph from "source relation target" lines. Every URN named becomes a node, unless `nodes` lists them. */
function graph(statements, nodes) {
  const edges = statements
    .map((line) => line.split(' '))
    .map(([source, relation, target]) => ({ source, target, relation }));
  const urns = nodes ?? [...new Set(edges.flatMap(({ source, target }) => [source, target]))];
  const asNode = (urn) => (typeof urn === 'string' ? { urn, kind: urn.split(':')[0] } : urn);
  return stringify({
    schema_version: '1.0',
    generated_at: 'STATIC',
    generated_by: 'test',
    nodes: urns.map(asNode),
    edges,
  });
}

const WALKS = [
  'action:dev/build scope directive:A',
  'directive:A requires tactic:needed',
  'tactic:needed requires tactic:needed-too',
  'tactic:needed suggests tactic:suggested-by-required',
  'directive:A suggests tactic:near',
  'tactic:near suggests tactic:far',
  'tactic:near requires tactic:required-by-suggested',
  'directive:A replaces tactic:old',
  'tactic:near vocabulary glossary_scope:billing',
  'agent_profile:junior specializes_from agent_profile:coder',
  'agent_profile:coder requires directive:B',
];

const context = (project, ...args) => project.json('doctrine', 'context', '--action', 'build', ...args);
const edgesOf = (project) =>
  parse(project.read(GRAPH)).edges.map(({ source, relation, target }) => `${source} ${relation} ${target}`);

async function starter() {
  const repo = createRepo();
  await repo.ok('init', '--doctrine', '--hooks', 'none');
  return repo;
}

describe('context', () => {
  test('follows requires to the end and suggests to the depth, and never mixes the two', async () => {
    const project = createFolder({ [GRAPH]: graph(WALKS) });
    const required = ['directive:A', 'tactic:needed', 'tactic:needed-too'];
    assert.deepEqual((await context(project, '--depth', '0')).artifacts, required);
    assert.deepEqual((await context(project, '--depth', '1')).artifacts, [...required, 'tactic:near'].sort());
    const answer = await context(project);
    assert.deepEqual(answer.artifacts, [...required, 'tactic:near', 'tactic:far'].sort());
    assert.deepEqual(answer.glossary_scopes, ['glossary_scope:billing']);
    assert.deepEqual(answer.reasons['tactic:far'], { relation: 'suggests', via: 'tactic:near' });
  });

  test('a profile adds what it and the profile that it specializes require', async () => {
    const project = createFolder({ [GRAPH]: graph(WALKS) });
    assert.ok((await context(project, '--profile', 'Junior')).artifacts.includes('directive:B'));
    assert.match((await context(project, '--profile', 'junoir')).error.message, /did you mean "junior"/);
  });

  test('an unknown or ambiguous action is an error', async () => {
    const project = createFolder({ [GRAPH]: graph([...WALKS, 'action:docs/build scope directive:B']) });
    const unknown = await project.troth('doctrine', 'context', '--action', 'biuld');
    assert.equal(unknown.exit, 2);
    assert.match(unknown.stderr, /unknown action "biuld" \(did you mean "build"/);
    assert.match((await context(project)).error.message, /dev\/build, docs\/build/);
    project.write({ 'knowledge-base/settings.json': { doctrine: { mission: 'docs' } } });
    assert.deepEqual((await context(project)).artifacts, ['directive:B']);
  });

  test('the text has each artifact in its own words, the guidelines and an estimate', async () => {
    const repo = await starter();
    repo.write({ [`${HOME}/missions/software-dev/actions/review/guidelines.md`]: 'Be kind.\r\n' });
    const { stdout } = await repo.ok('doctrine', 'context', '--action', ' Review ');
    assert.match(stdout, /- DIRECTIVE_004: Keep tests honest\n {2}A test that fails is information\./);
    assert.match(stdout, /- walk-the-edges: Walk the edges \(suggested\)\n.*\n {2}When: The code reads input/);
    assert.match(stdout, /## Guidelines\nBe kind\.\n\n10 artifacts, about \d+ tokens\./);
  });

  test('order, line ends, a byte order mark and a split into files change no byte of the answer', async () => {
    const expected = await context(createFolder({ [GRAPH]: graph(WALKS) }));
    const saved = `\ufeff${graph(WALKS.toReversed()).replace('"1.0"', '1.0').replaceAll('\n', '\r\n')}`;
    assert.deepEqual(await context(createFolder({ [GRAPH]: saved })), expected);
    const all = parse(graph(WALKS)).nodes;
    const outside = createFolder({ 'a.graph.yaml': graph(WALKS, []), 'b.graph.yaml': graph([], all) });
    assert.deepEqual(await context(createFolder(), '--graph', outside.root), expected);
  });

  test('the project adds to a base layer, relabels it, and may restate it', async () => {
    const base = createFolder({ 'graph.yaml': graph(WALKS) });
    const own = graph(
      ['action:dev/build scope directive:A', 'action:dev/build scope tactic:ours'],
      ['tactic:ours', { urn: 'directive:A', kind: 'directive', label: 'Our name' }],
    );
    const project = createFolder({ [GRAPH]: own });
    assert.match((await context(project)).error.message, /2 faults/);
    const answer = await context(project, '--base-graph', base.path('graph.yaml'));
    assert.ok(answer.artifacts.includes('tactic:ours') && answer.artifacts.includes('tactic:needed'));
    assert.match(answer.text, /- A: Our name/);
  });

  test('says what to run where there is no graph', async () => {
    assert.equal((await context(createFolder())).error.fix, 'troth init --doctrine');
    assert.match((await context(createFolder(), '--graph', 'nowhere')).error.message, /no doctrine at/);
  });
});

describe('validate', () => {
  test('lists every fault at once, each at its line', async () => {
    const text = graph(
      [
        'tactic:a requires tactic:b',
        'tactic:b requires tactic:a',
        'tactic:b requires tactic:c',
        'tactic:c requires tactic:c',
        'tactic:a suggests tactic:gone',
        'tactic:a requirse tactic:c',
        'tactic:c suggests tactic:a',
        'tactic:c suggests tactic:a',
        'tactic:a delegates_to tactic:c',
        'tactic:a rejects tactic:c',
        'tactic:a suggests nonsense',
      ],
      [
        'tactic:a',
        'tactic:b',
        'tactic:c',
        'tactic:a',
        'tactic:has space',
        { urn: 'tactic:d', kind: 'directive' },
        'trick:e',
        'anti_pattern:f',
      ],
    );
    const report = await createFolder({ [GRAPH]: text }).json('doctrine', 'validate');
    assert.equal(report.status, 'blocked');
    assert.deepEqual(rules(report), [
      ...['repeated-urn', 'malformed-urn', 'malformed-urn', 'unknown-kind', 'dangling-reference', 'unknown-relation'],
      ...[
        'repeated-edge',
        'wrong-kind',
        'wrong-kind',
        'malformed-urn',
        'requires-cycle',
        'requires-cycle',
        'unrejected-anti-pattern',
      ],
    ]);
    assert.match(report.findings[10].message, /tactic:a → tactic:b → tactic:a/);
    assert.match(text.split('\n')[report.findings[4].line], /target: tactic:gone/);
  });

  test('refuses a newer format by name, and a misspelt key', async () => {
    const message = async (text) =>
      (await createFolder({ [GRAPH]: text }).json('doctrine', 'validate')).findings[0].message;
    assert.match(await message(graph(WALKS).replace('1.0', '2.0')), /format version 2\.0/);
    assert.match(await message(graph(WALKS).replace('edges:', 'egdes:')), /did you mean "edges"/);
  });

  test('joins check, which judges the staged graph', async () => {
    const repo = (await starter()).commit();
    await repo.ok('check');
    const sound = repo.read(GRAPH);
    repo.replace(GRAPH, 'target: tactic:see-it-fail', 'target: tactic:see-it-fial').git('add', '-A');
    repo.write({ [GRAPH]: sound });
    assert.deepEqual(rules(await repo.json('check', '--staged')), ['dangling-reference']);
    await repo.ok('check');
  });

  test('check cannot verify a base layer that is not installed', async () => {
    const settings = { doctrine: { base: './node_modules/house-rules' } };
    const repo = createRepo({
      'knowledge-base/settings.json': settings,
      [GRAPH]: graph(['directive:A requires directive:B'], []),
    });
    assert.equal((await repo.json('check')).status, 'unverified');
    repo.write({ 'node_modules/house-rules/graph.yaml': graph(WALKS) });
    await repo.ok('check');
  });
});

const SOURCES = {
  [`${HOME}/directives/shipped/a.directive.yaml`]:
    'id: DIRECTIVE_007\ntitle: Seven\ntactic_refs: deep\nreferences:\n- {type: directive, id: 8-eight}\n- {type: template, id: form}\n',
  [`${HOME}/directives/shipped/b.directive.yaml`]: 'id: DIRECTIVE_008\ntitle: Eight\n',
  [`${HOME}/directives/draft.directive.yaml`]: 'id: DIRECTIVE_099\n',
  [`${HOME}/tactics/_proposed/idea.tactic.yaml`]: 'id: idea\n',
  [`${HOME}/tactics/nested/deep.tactic.yaml`]: stringify({
    id: 'deep',
    references: [
      { type: 'directive', id: '008', when: 'first' },
      { type: 'tatcic', id: 'x' },
    ],
    steps: [{ references: [{ type: 'directive', id: 'DIRECTIVE_008', when: 'second' }] }, 'A bare step'],
    opposed_by: [{ type: 'tactic', id: 'shallow', reason: 'too quick' }],
  }),
  [`${HOME}/procedures/p.procedure.yaml`]: 'id: p\nreferences: [{type: tactic, id: deep}]\n',
  [`${HOME}/styleguides/s.styleguide.yaml`]: 'id: s\nreferences: [any/where/deep.tactic.yaml, "https://example.com"]\n',
  [`${HOME}/agent_profiles/r.agent.yaml`]: 'profile-id: r\ndirective-references: [{code: 007}]\n',
  [`${HOME}/missions/dev/actions/implement/index.yaml`]: 'directives: [7-seven, 008]\nprocedures: [p]\n',
  [`${HOME}/missions/dev/actions/review/index.yaml`]: 'styleguides: [s]\n',
  [`${HOME}/missions/docs/actions/review/index.yaml`]: '',
};

describe('extract', () => {
  test('takes every kind of reference, normalises ids and calibrates each mission', async () => {
    const project = createFolder(SOURCES);
    const answer = await project.json('doctrine', 'extract');
    assert.deepEqual(edgesOf(project), [
      'action:dev/implement scope directive:DIRECTIVE_007',
      'action:dev/implement scope directive:DIRECTIVE_008',
      'action:dev/implement scope procedure:p',
      'action:dev/review scope directive:DIRECTIVE_007',
      'action:dev/review scope directive:DIRECTIVE_008',
      'action:dev/review scope styleguide:s',
      'agent_profile:r requires directive:DIRECTIVE_007',
      'directive:DIRECTIVE_007 requires directive:DIRECTIVE_008',
      'directive:DIRECTIVE_007 requires tactic:deep',
      'procedure:p suggests tactic:deep',
      'styleguide:s suggests tactic:deep',
      'tactic:deep suggests directive:DIRECTIVE_008',
      'tactic:deep replaces tactic:shallow',
    ]);
    assert.deepEqual(
      parse(project.read(GRAPH))
        .edges.slice(-2)
        .map((edge) => edge.when ?? edge.reason),
      ['first', 'too quick'],
    );
    assert.doesNotMatch(project.read(GRAPH), /099|idea/);
    assert.deepEqual(
      answer.missing.map(({ urn }) => urn),
      ['tactic:shallow'],
    );
    assert.match(answer.skipped[0].message, /did you mean "tactic"/);
    await project.ok('doctrine', 'validate');
  });

  test('is idempotent and changes no input', async () => {
    const project = createFolder(SOURCES);
    await project.ok('doctrine', 'extract');
    assert.equal((await project.json('doctrine', 'extract')).written, false);
    for (const [path, text] of Object.entries(SOURCES)) assert.equal(project.read(path), text);
    const other = createFolder();
    await other.ok('doctrine', 'extract', '--from', project.path(HOME), '--out', 'out.yaml');
    assert.equal(other.read('out.yaml'), project.read(GRAPH));
  });

  test('writes nothing on a dry run, for a loose end under --strict, or for a cycle', async () => {
    const project = createFolder(SOURCES);
    await project.ok('doctrine', 'extract', '--dry-run');
    assert.deepEqual(rules(await project.json('doctrine', 'extract', '--strict')), [
      'missing-target',
      'missing-target',
    ]);
    project.replace(`${HOME}/directives/shipped/b.directive.yaml`, 'title', 'directive_refs: [7]\ntitle');
    assert.deepEqual(rules(await project.json('doctrine', 'extract')), ['requires-cycle']);
    assert.ok(!project.exists(GRAPH));
  });

  test('drops a reference that was removed, but not an edge that a person added', async () => {
    const project = createFolder(SOURCES);
    await project.ok('doctrine', 'extract');
    project.write({ [`${HOME}/procedures/p.procedure.yaml`]: 'id: p\n' });
    assert.deepEqual((await project.json('doctrine', 'extract')).dropped, ['procedure:p suggests tactic:deep']);
    project.write({
      [GRAPH]: `${project.read(GRAPH)}- {source: "procedure:p", target: "styleguide:s", relation: requires}\n`,
    });
    assert.match(
      (await project.json('doctrine', 'extract')).error.message,
      /no reference states: procedure:p requires/,
    );
    await project.ok('doctrine', 'extract', '--force');
  });
});

describe('calibrate', () => {
  const scopes = (sizes) =>
    graph(
      Object.entries(sizes).flatMap(([action, size]) =>
        Array.from({ length: size }, (_, n) => `action:dev/${action} scope tactic:t${n}`),
      ),
    );

  test('names the action and both sizes', async () => {
    const project = createFolder({ [GRAPH]: scopes({ specify: 3, plan: 3, tasks: 16, implement: 15, review: 11 }) });
    assert.deepEqual(
      (await project.json('doctrine', 'calibrate')).findings.map(({ message }) => message),
      [
        'dev/specify has 3 artifacts, and must have fewer than plan, which has 3',
        'dev/tasks has 16 artifacts, and must have fewer than implement, which has 15',
        'dev/review has 11 artifacts, and needs 12: 0.8 of implement, which has 15',
      ],
    );
  });

  test('the threshold is met exactly, and can be changed', async () => {
    const project = createFolder({ [GRAPH]: scopes({ implement: 15, review: 12 }) });
    await project.ok('doctrine', 'calibrate');
    assert.equal((await project.troth('doctrine', 'calibrate', '--threshold', '0.9')).exit, 1);
  });

  test('nothing to compare is not a pass', async () => {
    assert.equal((await createFolder({ [GRAPH]: graph(WALKS) }).troth('doctrine', 'calibrate')).exit, 2);
  });

  test('the starter passes, counting what its scope requires, and init leaves it alone afterwards', async () => {
    const repo = await starter();
    const { status, surfaces } = await repo.json('doctrine', 'calibrate');
    assert.deepEqual([status, Object.values(surfaces)], ['pass', [8, 4, 9, 2, 5]]);
    repo.write({ [`${HOME}/tactics/walk-the-edges.tactic.yaml`]: null });
    assert.deepEqual((await repo.json('init', '--doctrine', '--hooks', 'none')).created, []);
  });
});

describe('parity', () => {
  const LEDGER = `${HOME}/accepted_differences.yaml`;
  const accept = (project, differences, reason = 'Tasks are cut by the release team') =>
    project.write({
      [LEDGER]: stringify({
        schema_version: '1.0',
        entries: differences.map(({ accepted, ...difference }) => ({
          ...difference,
          reason,
          accepted_by: 'maintainers',
          accepted_at: '2026-01-31',
        })),
      }),
    });

  /** The starter with a graph that reaches one more tactic for tasks, at all three depths. */
  async function drifted(extraActions) {
    const repo = await starter();
    for (let n = 0; n < extraActions; n++)
      repo.write({ [`${HOME}/missions/other/actions/a${n}/index.yaml`]: 'tactics: see-it-fail\n' });
    await repo.ok('doctrine', 'extract');
    await repo.ok('doctrine', 'parity');
    const edge = '- {source: "action:software-dev/tasks", target: "tactic:see-it-fail", relation: scope}\n';
    repo.write({ [GRAPH]: repo.read(GRAPH) + edge });
    return [repo, await repo.json('doctrine', 'parity')];
  }

  test('an extra artifact fails, until the ledger holds the exact sets', async () => {
    const [repo, report] = await drifted(5);
    assert.deepEqual([report.cases, rules(report)], [30, ['parity']]);
    assert.match(report.findings[0].detail[0], /^\+ tactic:see-it-fail/);
    await accept(repo, report.differences).ok('doctrine', 'parity');
    repo.replace(LEDGER, 'tactic:see-it-fail', 'walk-the-edges');
    assert.deepEqual(rules(await repo.json('doctrine', 'parity')), ['stale-entry', 'parity']);
  });

  test('the ledger takes no more than a tenth of the cases, and no excuse', async () => {
    const [repo, { differences }] = await drifted(4);
    assert.deepEqual(rules(await accept(repo, differences).json('doctrine', 'parity')), ['ledger-limit']);
    const excused = accept(repo, differences.slice(0, 1), 'Expected drift');
    assert.deepEqual(rules(await excused.json('doctrine', 'parity')), ['invalid-ledger']);
  });

  test('each profile is a row of the matrix', async () => {
    const project = createFolder(SOURCES);
    await project.ok('doctrine', 'extract');
    project.write({ [`${HOME}/agent_profiles/r.agent.yaml`]: 'profile-id: r\n' });
    const { cases, differences } = await project.json('doctrine', 'parity');
    assert.deepEqual([cases, [...new Set(differences.map(({ profile }) => profile))]], [18, ['r']]);
  });
});

test('the manual lists exactly the kinds and relations that troth knows', () => {
  const manual = readFileSync(join(CHECKOUT, 'docs/knowledge.md'), 'utf8').split('\n## Doctrine\n')[1];
  const listed = (heading) => {
    const rows = manual
      .split(`### ${heading}\n`)[1]
      .split('\n#')[0]
      .match(/^\|[^|]+/gm);
    return rows
      .join()
      .match(/(?<=`)\w+(?=`)/g)
      .sort();
  };
  assert.deepEqual(listed('Kinds'), KINDS.toSorted());
  assert.deepEqual(listed('Relations'), RELATIONS.toSorted());
});
