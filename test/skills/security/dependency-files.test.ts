import assert from 'node:assert/strict';
import { test } from 'node:test';
import { advisory, fixedIn, npmLock } from '../../../scripts/dev/sandbox/osv.ts';
import { createFolder, createRepo } from '../../support/repo.ts';
import { LEDGER } from '../../support/security.ts';

const db = createFolder({
  'GHSA-1.json': advisory('GHSA-1', 'npm parser', fixedIn('1.2.0')),
  'PYSEC-1.json': advisory('PYSEC-1', 'PyPI flask', fixedIn('3.0')),
});
const check = (files) => createFolder(files).troth('dependency-check', '--db', db.root, '--date', '2026-01-15');

test('a requirements.txt as PowerShell writes it is read', async () => {
  const { exit, output } = await check({ 'requirements.txt': Buffer.from('\ufeffflask==2.0\r\n', 'utf16le') });
  assert.equal(exit, 1, output);
  assert.match(output, /PYSEC-1/);
});

test('a lockfile that lists no package is named', async () => {
  assert.match((await check({ 'yarn.lock': '# yarn lockfile v1\n' })).output, /yarn.lock lists no package/);
});

test('an importer that .trothignore leaves out still counts for a dependency', async () => {
  const { output } = await check({
    'package-lock.json': npmLock({ parser: '1.0.0' }),
    '.trothignore': 'gen/\n',
    'gen/api.js': "import 'parser';\n",
  });
  assert.match(output, /gen\/api\.js/);
});

test("an importer that .trothignore leaves out still counts for a finding's blast radius", async () => {
  const repo = createRepo({
    [LEDGER]: {
      findings: [{ id: 'SEC-001', title: 'Unsafe', severity: 'high', status: 'open', file: 'a.js', line: 1 }],
    },
    '.trothignore': 'gen/\n',
    'a.js': 'export const a = 1;\n',
    'gen/api.js': "import '../a.js';\n",
  });
  assert.equal((await repo.json('security-resolver', 'list')).findings[0].blast_radius, 1);
});
