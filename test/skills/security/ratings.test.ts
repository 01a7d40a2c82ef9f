import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { readOsv } from '../../../schemas/osv.ts';
import { advisory, fixedIn, npmLock } from '../../../scripts/dev/sandbox/osv.ts';
import { BUNDLE, createRepo } from '../../support/repo.ts';

const scores = (...vectors) => ({ severity: vectors.map((score) => ({ type: 'CVSS', score })) });
const record = (rest) => advisory('X', 'npm a', fixedIn('2.0.0'), rest);
const rating = (data) => [...readOsv(data).value.values()][0].severity;
const CRITICAL = 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H';
const HIGH = 'CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:N/VI:N/VA:H/SC:N/SI:N/SA:N';

test('a record is rated by the base score of its CVSS 2, 3 or 4 vector', () => {
  const vectors = [
    [CRITICAL, 'critical'],
    [`${CRITICAL}/E:U/RL:O/RC:U`, 'critical'],
    ['CVSS:3.0/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N', 'medium'],
    ['CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:N/A:N', 'low'],
    ['CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:N', 'info'],
    [HIGH, 'high'],
    [`${HIGH}/E:U`, 'high'],
    ['AV:N/AC:L/Au:N/C:C/I:C/A:C', 'high'],
    ['AV:N/AC:M/Au:N/C:N/I:P/A:N', 'medium'],
    ['CVSS:3.1/AV:N', undefined],
    [CRITICAL.replace('AV:N', 'AV:Q'), undefined],
    ['grave', undefined],
  ];
  for (const [vector, expected] of vectors) assert.equal(rating(record(scores(vector))), expected, vector);
});

test("a package's own rating comes first, then the database's word, then the newest CVSS", () => {
  assert.equal(rating(record(scores(CRITICAL, HIGH))), 'high');
  const worded = record({ ...scores(CRITICAL), database_specific: { severity: 'MODERATE' } });
  assert.equal(rating(worded), 'medium');
  assert.equal(rating({ ...worded, affected: [{ ...worded.affected[0], ...scores(HIGH) }] }), 'high');
});

test('the bundle rates a record by its vector', () => {
  const repo = createRepo({ 'package-lock.json': npmLock({ a: '1.0.0' }), 'db/x.json': record(scores(CRITICAL)) });
  const { output } = repo.run(process.execPath, [join(BUNDLE, 'troth.cjs'), 'dependency-check', '--db', 'db']);
  assert.match(output, /X critical, fixed in 2\.0\.0/);
});
