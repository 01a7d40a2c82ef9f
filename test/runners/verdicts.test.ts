import assert from 'node:assert/strict';
import { test } from 'node:test';
import { faultyProject, isTooSlow, optionsFor, RUNNERS } from '../support/faulty.ts';

const SUITE = { name: 'shop', tests: [0, 1], teardown: 'all', rows: true, expected: true, retry: true };

const blocks = (rule, words) => (report) => {
  assert.equal(report.status, 'blocked', JSON.stringify(report));
  const found = report.findings.filter((finding) => finding.rule === rule);
  assert.notDeepEqual(found, [], JSON.stringify(report));
  if (words) assert.match(JSON.stringify(found), words);
};

const isNoPass = (report) => assert.notEqual(report.status, 'pass', JSON.stringify(report));

/** Each case is an edit of the code alone, what a runner must be able to say for it to apply, and the right answer. */
const CASES = {
  'a wrong result': [{ faults: { 0: 'wrong' } }, undefined, blocks('test-failed')],
  'a teardown that fails': [{ faults: { 0: 'leak' } }, undefined, blocks('test-failed')],
  'a late error': [{ faults: { 0: 'late' } }, undefined, blocks('test-failed')],
  'a crash': [{ faults: { 0: 'crash' } }, undefined, isNoPass],
  'a load error': [{ load: true }, undefined, blocks('test-failed', /it does not load/)],
  'every row skipped': [{ on: ['skip a', 'skip b'] }, 'rows', blocks('test-not-run')],
  'one more row skipped': [{ on: ['skip b'] }, 'rows', blocks('test-not-run')],
  'an expected failure': [{ on: ['expected'] }, 'expected', blocks('test-not-run')],
  'a pass on a retry': [
    { faults: { 2: 'flaky' }, on: ['retry'] },
    'retry',
    (report) => {
      assert.equal(report.status, 'pass', JSON.stringify(report));
      assert.match(report.notes.join('\n'), /flaky: passed only on a retry: BEH-\d+$/m);
    },
  ],
};

for (const [name, runner] of Object.entries(RUNNERS))
  test(`${name} gives a true verdict`, optionsFor(name), async (context) => {
    const { repo, adopted } = await faultyProject(name, [SUITE]);
    assert.deepEqual(new Set(adopted.map(({ state }) => state)), new Set(['accepted']));
    for (const [title, [state, ability, expect]] of Object.entries(CASES))
      if ((!ability || runner.can[ability]) && !isTooSlow(runner, title))
        await context.test(`${name}: ${title}`, async () => expect(await repo.write(runner.code(state)).json('check')));
  });
