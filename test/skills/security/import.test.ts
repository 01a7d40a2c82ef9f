import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createRepo } from '../../support/repo.ts';
import { LEDGER, places } from '../../support/security.ts';

const at = (artifactLocation, startLine, more = {}) => [
  { physicalLocation: { artifactLocation, region: { startLine, ...more } } },
];
const result = (ruleId, uri, line, more = {}) => ({
  ruleId,
  message: { text: 'Bad.' },
  locations: at({ uri }, line),
  ...more,
});
const run = (results, more = {}) => ({ tool: { driver: { name: 'Scanner' } }, results, ...more });
const project = () => createRepo({ 'src/a b.js': 'one\ntwo\nthree\n', 'src/c.js': 'pin = "4242-4242"\n' }).commit();
const load = (repo, runs, ...flags) =>
  repo.write({ 'in.sarif': { version: '2.1.0', runs } }).json('security', 'import', 'in.sarif', ...flags);

test('rules, messages, levels and locations are read as the standard lays them out', async () => {
  const rule = {
    id: 'sql',
    shortDescription: { text: 'Built query' },
    messageStrings: { default: { text: '{0} flows to [a sink](1) in {{braces}}' } },
    properties: { 'security-severity': '9.1', tags: ['external/cwe/cwe-089'] },
  };
  const tool = {
    driver: { name: 'Scanner', rules: [{ id: 'weak', defaultConfiguration: { level: 'note' } }] },
    extensions: [{ rules: [rule] }],
  };
  const results = [
    {
      rule: { index: 0, toolComponent: { index: 0 } },
      message: { id: 'default', arguments: ['id'] },
      locations: at({ index: 0 }, 2),
    },
    result('weak/md5', 'src\\c.js', 1),
    result('passed', 'src/c.js', 1, { kind: 'pass' }),
    result('mended', 'src/c.js', 1, { baselineState: 'absent' }),
    { ruleId: 'nowhere', level: 'error', message: { text: '\u001b[31mFirst.\u001b[0m\r\nSecond.' }, locations: null },
  ];
  const originalUriBaseIds = { TOP: { uri: 'file:///build/' }, SRC: { uri: 'src/', uriBaseId: 'TOP' } };
  const artifacts = [{ location: { uri: 'a%20b.js', uriBaseId: 'SRC' } }];
  const { findings } = await load(project(), [{ tool, results, originalUriBaseIds, artifacts }]);
  assert.deepEqual(
    findings.map((each) => [each.rule, each.severity, each.category, each.file, each.title, each.description]),
    [
      ['sql', 'critical', 'injection', 'src/a b.js', 'Built query', 'id flows to a sink in {braces}'],
      ['nowhere', 'high', undefined, '', 'First.', 'First. Second.'],
      ['weak', 'low', undefined, 'src/c.js', 'Bad.', 'Bad.'],
    ],
  );
});

test("another machine's paths are mapped, and none leaves the project", async () => {
  const uris = ['file:///C:/ci/app/src/c.js', '../src/c.js', 'src/%2E%2E/%2E%2E/x', 'file:///opt/c.js', 'gone.js'];
  const scan = await load(project(), [run(uris.map((uri, index) => result(`r${index}`, uri, 1)))]);
  const byRule = scan.findings.toSorted((a, b) => a.rule.localeCompare(b.rule));
  assert.deepEqual(
    byRule.map((each) => each.file),
    ['src/c.js', '', '', '', 'gone.js'],
  );
  assert.deepEqual(
    byRule.map((each) => each.review),
    [undefined, ...Array(4).fill('needs-review')],
  );
  assert.match(scan.notes[0], /paths under \/C:\/ci\/app\//);
});

test('a result keeps its id, and only a finished run of its own scanner closes it', async () => {
  const repo = project();
  await load(repo, [run([result('r', 'src/a%20b.js', 2)])]);
  repo.write({ 'src/a b.js': 'zero\none\ntwo\nthree\n' });
  assert.deepEqual(places(await load(repo, [run([result('r', 'src/a b.js', 3)])])), ['SEC-001 open src/a b.js:3']);
  const silent = [
    await repo.json('security', 'scan'),
    await load(repo, [run([])], '--partial'),
    await load(repo, [run([], { tool: { driver: { name: 'Other' } } })]),
    await load(repo, [run([], { automationDetails: { id: '/language:go/' } })]),
    await load(repo, [run([], { tool: { driver: { name: 'Scanner', rules: [{ id: 'unrelated' }] } } })]),
    await load(repo, [run([], { invocations: [{ executionSuccessful: false }] })]),
    await load(repo, [run(null)]),
  ];
  assert.deepEqual(
    silent.flatMap((scan) => scan.closed),
    [],
  );
  assert.deepEqual(
    silent.slice(-2).map((scan) => scan.status),
    ['unverified', 'unverified'],
  );
  assert.deepEqual((await load(repo, [run([])])).closed, ['SEC-001']);
});

test("a scanner's suppression holds until it is taken away", async () => {
  const repo = project();
  const status = async (suppressions) =>
    (await load(repo, [run([result('r', 'src/c.js', 1, { suppressions })])])).findings[0].status;
  assert.equal(await status([{ kind: 'inSource' }]), 'intentional');
  assert.equal(await status([{ kind: 'external', status: 'rejected' }]), 'open');
});

test("a secret scanner's snippet is not kept, and its line is not shown", async () => {
  const repo = project();
  const leak = {
    ruleId: 'pin',
    message: { text: 'Found 4242-4242' },
    locations: at({ uri: 'src/c.js' }, 1, { snippet: { text: '4242-4242' } }),
  };
  await load(repo, [run([leak], { tool: { driver: { name: 'gitleaks' } } })]);
  assert.doesNotMatch(repo.read(LEDGER) + (await repo.ok('security-resolver', 'show', '1')).output, /4242-/);
});

test('what is not SARIF 2.1.0 is refused with its cause, and writes nothing', async () => {
  const repo = project();
  const cases = [
    ['{\n"runs": [', /in\.sarif:2 {2}this is not valid JSON/],
    [{ version: '2.1.0', runs: [run([{ level: 'fatal' }])] }, /"level" is "fatal"/],
    [{ results: [] }, /not SARIF/],
    [{ version: '1.0.0', runs: [] }, /this is version 1\.0\.0/],
    [{ version: '2.1.0', runs: [] }, /holds no run/],
    [{ version: '2.1.0', runs: [run('none')] }, /in\.sarif:10 {2}"results" must be a list/],
    [(await repo.ok('security', 'scan', '--dry-run', '--format', 'sarif')).stdout, /written by troth/],
  ];
  for (const [content, message] of cases)
    assert.match((await repo.write({ 'in.sarif': content }).troth('security', 'import', 'in.sarif')).stderr, message);
  assert.match((await repo.troth('security', 'import', 'absent')).stderr, /is not a file/);
  assert.equal(repo.exists(LEDGER), false);
});
