import assert from 'node:assert/strict';
import { test } from 'node:test';
import { K, routes, withKnowledge } from '../../skills/knowledge/support.ts';
import { specText } from '../../support/projects.ts';

const KB = 'knowledge-base';
const adr = (id, fields, decision = `What ${id} decided.`) =>
  `---\nid: ${id}\ntitle: Title of ${id}\n${fields}\n---\n\n## Decision\n\n${decision}\n`;
const spec = (id, first, behaviors, fields = '') =>
  specText(behaviors, { id, first }).replace('behaviors:', `${fields}\nbehaviors:`);
const observed = (...paths) => ({ coverage: 'observed', exercises: paths.map((path) => ({ path })) });
const finding = (id, file, status = 'open') => ({ id, title: 'Unsafe', severity: 'high', status, file, line: 1 });

const CODE = {
  'src/refunds.js': 'export const refund = 1;\n',
  'src/checkout.js': "import './refunds.js';\n",
  'src/other.js': '',
  'test/a.test.js': "import '../src/checkout.js';\n",
  'test/b.test.js': "import '../src/other.js';\n",
};

/** Each kind of record, with the section that it feeds and the files that hold it. */
const RECORDS = {
  principles: {
    [`${KB}/principles.md`]: '# Principles\n\n## Principles\n\n1. **Never lose money.** Round towards the customer.\n',
  },
  decisions: {
    [`${KB}/decisions/ADR-001-a.md`]: adr('ADR-001', 'status: accepted\nrelated_code: [src/checkout.js]'),
    [`${KB}/decisions/ADR-002-b.md`]: adr('ADR-002', 'status: accepted\nrelated_code: [src/other.js]'),
    [`${KB}/decisions/ADR-003-c.md`]: adr('ADR-003', 'status: accepted', 'Long. '.repeat(99)),
    [`${KB}/decisions/ADR-004-d.md`]: adr('ADR-004', 'status: proposed\nrelated_code: [src]'),
    [`${KB}/decisions/ADR-005-e.md`]: adr(
      'ADR-005',
      'status: accepted\nrules:\n  - files: src/ref*.js\n    forbid_imports: src/other.js',
    ),
  },
  specs: {
    [`${KB}/specs/SPEC-001-a.md`]: spec(
      'SPEC-001',
      1,
      ['test/a.test.js::one', { locator: 'test/a.test.js::two', state: 'proposed' }],
      'tags: [money]\nintentional_decisions: [No partial refunds]',
    ),
    [`${KB}/specs/SPEC-002-b.md`]: spec('SPEC-002', 3, ['test/a.test.js::three']),
    [`${KB}/specs/SPEC-003-c.md`]: spec('SPEC-003', 4, ['test/b.test.js::four']),
    [`${KB}/.graph/behavior.json`]: {
      version: 1,
      behaviors: {
        'BEH-001': observed('src/refunds.js'),
        'BEH-003': observed('src/checkout.js'),
        'BEH-004': observed('src/other.js'),
      },
    },
  },
  findings: {
    [`${KB}/security/codebase-security/findings.json`]: {
      findings: [
        finding('SEC-001', 'src/checkout.js'),
        finding('SEC-002', 'src/refunds.js'),
        finding('SEC-003', 'src/other.js'),
        finding('SEC-004', 'src/refunds.js', 'resolved'),
      ],
    },
  },
  doctrine: {
    [`${KB}/doctrine/graph.yaml`]: `schema_version: "1.0"
nodes: [{urn: "action:dev/implement", kind: action}, {urn: "action:dev/review", kind: action}, {urn: "directive:D", kind: directive}, {urn: "tactic:t", kind: tactic}]
edges: [{source: "action:dev/implement", target: "directive:D", relation: scope}, {source: "action:dev/review", target: "tactic:t", relation: scope}]`,
  },
  knowledge: routes({ 'src/refunds.js': 'rounding' }),
  docs: { 'README.md': '# Shop\n\n## Refunds\n\nSee `src/refunds.js`.\n\n## Other\n\nSee `src/other.js`.\n' },
};
const VAULT = {
  rounding: {},
  'by-path': { tags: ['Refund'] },
  'by-spec': { tags: ['money'] },
  noise: { tags: ['src', 'js'] },
};

function shop(sections = Object.keys(RECORDS)) {
  const files = Object.assign({}, CODE, ...sections.map((section) => RECORDS[section]));
  return withKnowledge({ vault: sections.includes('knowledge') ? VAULT : {}, files, git: true });
}

const ask = (project, ...args) => project.json('context', 'src/refunds.js', ...args);
const idsOf = (items) => items.map(({ id }) => id);

test('gives what bears on the change, in order of authority, each with its reason', async () => {
  const { items, cut, absent, notes } = await ask(shop());
  assert.deepEqual(
    items.map(({ id, required, why }) => `${id}${required ? '!' : ''} ${why}`),
    [
      'principle:1! holds for every change',
      'ADR-005! has a rule for src/refunds.js',
      'ADR-001 governs src/checkout.js, downstream',
      'ADR-003 names no code, so may apply anywhere',
      'SPEC-001 the change reaches its behaviors',
      'SPEC-002 the change reaches its behaviors',
      'SEC-002 at src/refunds.js:1',
      'SEC-001 at src/checkout.js:1, downstream',
      'directive:D for dev/implement',
      'rounding! route for src/refunds.js: Know rounding',
      'by-path tagged Refund',
      'by-spec tagged money',
      'README.md:3 cites src/refunds.js',
      'test/a.test.js lies downstream',
    ],
  );
  assert.deepEqual([cut, absent, notes, items[4].behaviors], [[], [], [], ['BEH-001']]);
});

test('the text holds the words that matter: decisions, rules, behaviors, findings and pitfalls', async () => {
  const project = shop().commit();
  await project.update({
    pitfalls_discovered: [{ node_ref: 'rounding', description: 'Yen has no cents', severity: 'high' }],
  });
  await project.ok(
    'principles',
    'raise',
    '--principle',
    '1',
    '--paths',
    'src/refunds.js',
    '--reason',
    'It rounds down',
  );
  const { stdout } = await project.ok('context', 'src/refunds.js');
  for (const part of [
    '# Context for src/refunds.js, with 2 files downstream',
    'Round towards the customer.',
    'What ADR-001 decided.',
    'Enforced: src/ref*.js may not import src/other.js',
    'On purpose: No partial refunds\n  1 accepted in test/a.test.js (runs src/refunds.js): BEH-001 Behavior 1',
    'It rounds down',
    'About rounding.\n  Pitfall: Yen has no cents',
  ]) {
    assert.ok(stdout.includes(part), `${part}\n\n${stdout}`);
  }
});

test('works with any one kind of record, and with none, and says what is absent', async () => {
  const all = Object.keys(RECORDS);
  for (const section of all) {
    const { items, absent } = await ask(shop([section]));
    assert.deepEqual(
      [[...new Set(items.map((item) => item.section))].filter((each) => each !== 'tests'), absent],
      [[section], all.filter((other) => other !== section)],
    );
  }
  assert.match(
    (await withKnowledge().ok('context')).stdout,
    /Nothing on record bears on this\.\n\nThis project records no principles/,
  );
});

test('at every budget the text fits, keeps what is required and lists the rest, or the command fails', async () => {
  const project = shop();
  const whole = await ask(project);
  const required = whole.items.filter((item) => item.required);
  const refused = await project.troth('context', 'src/refunds.js', '--budget', '50');
  assert.equal(refused.exit, 1);
  assert.doesNotMatch(refused.stdout, /principle:1/);
  const least = (await ask(project, '--budget', '50')).required_tokens;
  assert.equal((await ask(project, '--budget', String(least - 1))).error_code, 'over_budget');
  for (let budget = least; budget < whole.tokens; budget += 30) {
    const { items, cut } = await ask(project, '--budget', String(budget));
    const { stdout } = await project.ok('context', 'src/refunds.js', '--budget', String(budget));
    assert.ok(stdout.length <= budget * 4 && /cut to fit|…/i.test(stdout), stdout);
    assert.deepEqual(
      items.filter((item) => item.required),
      required,
    );
    assert.deepEqual(idsOf([...items, ...cut]).sort(), idsOf(whole.items).sort());
  }
});

test('takes its files from the work tree, the index or a range, deleted ones included', async () => {
  const project = shop().commit();
  assert.deepEqual(idsOf((await project.json('context')).items), ['principle:1', 'ADR-003', 'directive:D']);
  const expected = idsOf((await ask(project)).items);
  project.write({ 'src/refunds.js': null });
  assert.deepEqual(idsOf((await project.json('context')).items), expected);
  assert.deepEqual((await project.json('context', '--staged')).files, []);
  assert.deepEqual(idsOf((await project.commit().json('context', '--base', 'HEAD~1')).items), expected);
  assert.equal((await project.troth('context', 'src', '--base', 'HEAD~1')).exit, 2);
});

test('a behavior that was never observed is given wherever its test imports the change', async () => {
  const { items } = await ask(shop(['specs']).write({ [`${KB}/.graph`]: null }));
  assert.deepEqual(
    items.flatMap(({ behaviors = [] }) => behaviors),
    ['BEH-001', 'BEH-003'],
  );
});

test('the action chooses the doctrine, and an unknown one is an error', async () => {
  const project = shop(['doctrine']);
  assert.deepEqual(idsOf((await ask(project, '--action', 'review')).items), ['tactic:t', 'test/a.test.js']);
  assert.equal((await project.troth('context', '--action', 'dance')).exit, 2);
});

test('a file that does not exist yet gets the rules for its place', async () => {
  const { items, notes } = await shop(['decisions']).json('context', 'src/refnuds.js');
  assert.deepEqual(idsOf(items), ['ADR-005', 'ADR-003']);
  assert.match(notes[0], /taken as a new file \(did you mean "src\/refunds\.js"/);
});

test('a record that cannot be read is named in the text, and the rest still comes', async () => {
  const broken = {
    [`${KB}/decisions/ADR-001-a.md`]: 'no header',
    [`${KB}/doctrine/graph.yaml`]: 'nodes: [',
    [`${K}/local-nodes/x.md`]: '---\nid: x\n---\n',
  };
  const { stdout } = await shop().write(broken).ok('context', 'src/refunds.js');
  assert.match(stdout, /SPEC-001.*! .*ADR-001-a\.md:1.*! doctrine is left out.*! .*local-nodes\/x\.md/s);
});

test('a required node that cannot be had fails the whole answer', async () => {
  const project = shop();
  project.vault.write({ 'rounding.md': null });
  const { status, error_code: code, items } = await ask(project);
  assert.deepEqual([status, code, items], ['blocked', 'required_node_unavailable', undefined]);
  await project.ok('context', 'src/other.js');
});

test('a behavior is said to run a file only if a run showed it', async () => {
  const fingerprints = { 'BEH-001': { ...observed('src/refunds.js'), coverage: 'static' } };
  const files = { ...CODE, ...RECORDS.specs, [`${KB}/.graph/behavior.json`]: { version: 1, behaviors: fingerprints } };
  const { stdout } = await withKnowledge({ files }).ok('context', 'src/refunds.js');
  assert.match(stdout, /\(may run src\/refunds.js\): BEH-001/);
});
