import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toReport } from '../../../lib/base/finding.ts';
import { formatAnnotations } from '../../../lib/base/output/github.ts';
import { gateSarif } from '../../../lib/flows/report/check-sarif.ts';
import { pullRequestSummary } from '../../../lib/flows/report/pull-request.ts';
import { validSarif } from '../../support/sarif.ts';

const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const finding = (index, more) => ({
  gate: 'rules',
  rule: 'text',
  file: 'a.js',
  line: index + 1,
  message: 'no',
  ...more,
});

test('the tenth annotation of a level holds all that GitHub would drop', () => {
  const report = toReport({ findings: many(25, finding), notes: many(10, String) });
  const printed = formatAnnotations(report, '', '').split('\n');
  assert.deepEqual(
    ['::error', '::warning'].map((level) => printed.filter((line) => line.startsWith(level)).length),
    [10, 10],
  );
  assert.match(printed[9], /^::error title=16 more findings::a\.js:10 .*a\.js:25 /);
});

test('each SARIF result has a line hash of its own, which a shift of lines keeps', () => {
  const hashes = (shift) =>
    validSarif(
      gateSarif(toReport({ findings: many(3, (index) => finding(index + shift)), notes: [] }), '1.0.0', ''),
    ).results.map((result) => result.partialFingerprints.primaryLocationLineHash);
  assert.equal(new Set(hashes(0)).size, 3);
  assert.deepEqual(hashes(7), hashes(0));
});

test('SARIF has no more results than GitHub takes, and says so', () => {
  const [run] = JSON.parse(gateSarif(toReport({ findings: many(25_002, finding), notes: [] }), '1.0.0', '')).runs;
  assert.equal(run.results.length, 25_000);
  assert.match(run.invocations[0].toolExecutionNotifications[0].message.text, /the 2 least grave/);
});

test('a summary fits in a comment, keeps every section and counts what it leaves out', () => {
  const long = '<é>'.repeat(3000);
  const behaviors = many(300, (index) => ({ id: `BEH-${index}`, title: long }));
  const gates = {
    intent: { changes: behaviors.map((behavior, line) => ({ behavior, line, evidence: long })), declared: new Map() },
    behaviors: {
      accepted: 300,
      reasons: new Map(),
      observations: new Map(behaviors.map((each) => [each, { verdict: 'failed' }])),
    },
  };
  const findings = many(300, (index) => finding(index, { message: long, detail: many(50, () => long) }));
  const impact = {
    input_files: [],
    direct_dependents: many(500, (index) => `${'a/'.repeat(100)}${index}`),
    transitive_dependents: [],
  };
  const summary = pullRequestSummary(
    { findings, notes: many(300, (index) => index + long), gates },
    impact,
    { no_check: [], hollow: [], proved: 0 },
    String,
  );
  assert.ok(Buffer.byteLength(summary) < 65_536, String(summary.length));
  assert.equal(summary.match(/And \d+ more\./g).length, 5);
});

test('a loosened gate leads the summary, with its record or the lack of one', () => {
  const loosened = [
    { message: 'one is off', record: { id: 'INTENT-001', rationale: 'Moving' } },
    { message: 'two is off' },
  ];
  const impact = { input_files: [], direct_dependents: [], transitive_dependents: [] };
  assert.match(
    pullRequestSummary(
      { findings: [], notes: [], gates: { settings: { loosened } } },
      impact,
      { no_check: [], hollow: [], proved: 0 },
      String,
    ),
    /^## .*passes, and loosens a gate\n\n### Gates loosened\n\n- one is off: INTENT-001: Moving\n- two is off: \*\*Not declared/,
  );
});
