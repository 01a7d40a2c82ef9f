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

const NO_IMPACT = { input_files: [], direct_dependents: [], transitive_dependents: [] };
const weak = { no_check: [], hollow: [], proved: 0 };

test('a summary of any size fits in a comment, and a loosened gate is the last thing that it gives up', () => {
  const long = '<é>'.repeat(3000);
  const edit = (line) => ({
    verdict: 'weaker',
    subject: long,
    evidence: long,
    file: 'a.js',
    line,
    changes: [{}],
    diff: many(50, () => long),
  });
  const entries = many(300, (index) => ({
    record: { id: `INTENT-${index}`, rationale: long, stamps: ['0'] },
    edits: [edit(index)],
    loosened: index === 299 ? [{ message: 'gates.links is off' }] : [],
  }));
  const findings = many(300, (index) => finding(index, { message: long, detail: many(50, () => long) }));
  const summary = pullRequestSummary(
    {
      result: { findings, notes: many(300, (index) => index + long), gates: {} },
      review: { entries, harness: [], newcomers: new Map() },
      impact: { ...NO_IMPACT, direct_dependents: many(500, (index) => `${'a/'.repeat(100)}${index}`) },
      weak,
    },
    String,
  );
  assert.ok(Buffer.byteLength(summary) < 65_536, String(summary.length));
  assert.match(
    summary,
    /INTENT-0: 1 test[\s\S]*gates.links is off[\s\S]*500 direct[\s\S]*300 notes[\s\S]*shortened to fit/,
  );
});

test('a loosened gate is in the heading, and stands under its record or the lack of one', () => {
  const entries = [
    { edits: [], loosened: [{ message: 'two is off' }] },
    {
      record: { id: 'INTENT-001', rationale: 'Moving', stamps: ['0'] },
      edits: [],
      loosened: [{ message: 'one is off' }],
    },
  ];
  assert.match(
    pullRequestSummary(
      {
        result: { findings: [], notes: [], gates: {} },
        review: { entries, harness: [], newcomers: new Map() },
        impact: NO_IMPACT,
        weak,
      },
      String,
    ),
    /^## .*passes, and loosens a gate\s+### Gates loosened\s+#### ❌ Not declared\s+.*two is off\s+#### INTENT-001\s+> Moving\s+.*one is off/,
  );
});
