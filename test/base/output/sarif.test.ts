import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatSarif } from '../../../lib/base/output/sarif.ts';
import { validSarif } from '../../support/sarif.ts';

const rule = { id: 'eval', title: 'Evaluated text', help: 'Parse it.', securitySeverity: 5 };
const log = (results, more = {}) => formatSarif({ version: '1.0.0', results, complete: true, notes: [], ...more });

test('rules, locations and suppressions fit the SARIF schema', () => {
  const run = validSarif(
    log(
      [
        { rule, level: 'warning', message: 'a {0} [b](1)', file: 'src/a b#é.js', line: 3, fingerprint: 'SEC-001' },
        { rule: { id: 'links', title: 'Links' }, level: 'error', message: 'nowhere' },
        { rule: { ...rule, securitySeverity: 8 }, level: 'note', message: 'meant', file: 'a', suppression: 'BEH-003' },
      ],
      { prefix: 'app/', complete: false, notes: ['not judged'] },
    ),
  );
  assert.deepEqual(
    run.results.map((result) => run.tool.driver.rules[result.ruleIndex].id),
    ['eval', 'links', 'eval'],
  );
  assert.equal(run.tool.driver.rules[0].properties['security-severity'], '8.0');
  assert.equal(run.results[0].message.text, 'a {{0}} \\[b\\](1)');
  assert.equal(run.results[0].locations[0].physicalLocation.artifactLocation.uri, 'app/src/a%20b%23%C3%A9.js');
  assert.equal(run.results[2].suppressions[0].justification, 'BEH-003');
  assert.equal(run.invocations[0].executionSuccessful, false);
});

test('the schema check accepts an empty run and rejects a wrong one', () => {
  assert.deepEqual(validSarif(log([])).results, []);
  assert.throws(() => validSarif(log([{ rule, level: 'fatal', message: 'x' }])), /level/);
});
