import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isProblem, toSighting } from '../../../lib/skills/security/sarif/results.ts';
import { readOsv, readOsvFile } from '../../../schemas/osv.ts';
import { parse } from '../../../schemas/sarif.ts';
import { advisory, fixedIn, npmLock } from '../../../scripts/dev/sandbox/osv.ts';
import { createRepo } from '../../support/repo.ts';

function read(result) {
  const [run] = parse(
    JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 't' } }, results: [result] }] }),
  ).value;
  return isProblem(run.results[0]) && toSighting(run, run.results[0], '', '');
}

test('a SARIF result is not lost or misjudged for the way its words are typed', () => {
  for (const kind of ['Fail', ' fail ', 'fail.', 'ｆａｉｌ']) assert.equal(read({ kind }).severity, 'medium', kind);
  for (const kind of ['Pass', 'notApplicable']) assert.equal(read({ kind }), false, kind);
  assert.equal(read({ suppressions: [{ status: 'Accepted' }] }).claim.by, 'scanner');
  assert.equal(read({ properties: { 'security-severity': '9,8' } }).severity, 'critical');
});

test('an OSV record is not lost for the way it is typed, and a list of records is refused by name', async () => {
  const record = advisory('X', 'npm a', fixedIn('2.0.0'));
  const typed = (ecosystem) => ({
    ...record,
    affected: [{ ...record.affected[0], package: { ecosystem, name: 'a ' } }],
  });
  for (const ecosystem of ['NPM', ' npm ', 'npm.', 'ｎｐｍ'])
    assert.deepEqual(readOsv(typed(ecosystem)), readOsv(record));
  const yaml = await readOsvFile('x.yaml', `id: X\nwithdrawn: null\naffected: ${JSON.stringify(record.affected)}`);
  assert.equal(yaml.value.get('npm a').withdrawn, false);
  for (const list of [[record], { vulns: [record] }])
    assert.match(readOsv(list).problems[0].message, /a list of records/);
});

test('a lockfile that the scope leaves out is named', async () => {
  const lock = npmLock({ a: '3.0.0' });
  const db = { 'db/x.json': advisory('X', 'npm a', fixedIn('2.0.0')) };
  const repo = createRepo({
    ...db,
    '.trothignore': 'old/\n',
    'package-lock.json': lock,
    'old/package-lock.json': lock,
  });
  assert.match(
    (await repo.ok('dependency-check', '--db', 'db')).stdout,
    /scope leaves them out: old\/package-lock\.json/,
  );
});
