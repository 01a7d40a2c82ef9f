import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createRepo } from '../../support/repo.ts';
import { flaw, places, securityWorker } from '../../support/security.ts';
import { AUTH, principledRepo } from '../governance/records.ts';

const LOG = "console.log('login', token);";

for (const lines of [[], ['--lines', '5'], ['--lines', '4-6']])
  test(`a governance finding on ${lines[1] ?? 'a whole file'} stays open while its code stands, and its closing is listed`, async () => {
    const repo = principledRepo();
    const at = ['--principle', '1', '--paths', 'src/auth.js', ...lines];
    const [{ id }] = (await repo.json('principles', 'raise', ...at, '--reason', 'Logs a token')).findings;
    const check = (code, ...scope) => repo.write({ 'src/auth.js': AUTH.replace(LOG, code) }).json('check', ...scope);
    repo.commit();
    for (const code of [`void 0;\n${LOG}\nvoid 0;`, `void 0; ${LOG}`, `${LOG} void 0;`, `${LOG} // Fine`, `{ ${LOG} }`])
      assert.deepEqual(
        (await check(code, '--all')).findings.map(({ rule }) => rule),
        ['finding-open'],
        code,
      );
    const listed = ({ status, notes }) => [status, notes.some((note) => note.startsWith(`an edit closed ${id}`))];
    for (const code of [`// ${LOG}`, '', LOG.replace('token', 'hash(token)')])
      assert.deepEqual(listed(await check(code)), ['pass', true], code);
    assert.deepEqual(listed(await repo.commit().json('check')), ['pass', false]);
    assert.deepEqual(listed(await repo.json('check', '--all')), ['pass', true]);
    await repo.ok('principles', 'resolve', '--finding', id, '--verdict', 'fixed', '--reason', 'Hashed');
    assert.deepEqual(listed(await repo.json('check', '--all')), ['pass', false]);
  });

test('an offline finding outlasts statements put beside its call, and one that an edit closes is listed', async () => {
  const source = (between, value = '"ls " + name') =>
    `import { exec } from 'child_process';\nexport function list(name) {\n  let command = ${value};\n${between}exec(command);\n}\n`;
  const repo = createRepo({ 'a.js': source('') }).commit();
  await repo.ok('security', 'scan');
  const harmless = [
    'void 0;\n'.repeat(200),
    'command = command;\n',
    `${'\n'.repeat(9)}let x = 1; `,
    `let x = "${'x'.repeat(20_000)}";\n`,
  ];
  for (const between of harmless) {
    const { findings, closed } = await repo.write({ 'a.js': source(between) }).json('security', 'scan');
    assert.deepEqual([closed, findings.map(({ status }) => status)], [[], ['open']], between.slice(0, 30));
  }
  assert.match((await repo.write({ 'a.js': source('', '"ls"') }).ok('security', 'scan')).stdout, /Closed: SEC-001/);
});

test("a worker's finding outlasts a statement or a comment on its line", async (t) => {
  let found = [flaw('a.js', 2)];
  const { flags } = await securityWorker(t, (category) => (category === 'auth' ? found : []));
  const source = (line) => `export function enter(user) {\n  ${line}\n}\n`;
  const repo = createRepo({ 'a.js': source('grant(user);') }).commit();
  await repo.ok('security', 'scan', ...flags);
  found = [];
  const after = async (line) => places(await repo.write({ 'a.js': source(line) }).json('security', 'scan', ...flags));
  for (const line of ['void 0; grant(user);', 'grant(user); void 0; // Fine'])
    assert.deepEqual(await after(line), ['SEC-001 open a.js:2'], line);
  assert.deepEqual(await after('// grant(user);'), ['SEC-001 resolved a.js:2']);
});
