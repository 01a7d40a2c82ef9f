import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv';
import { parse } from 'yaml';
import { BUNDLE, CHECKOUT, createRepo } from '../support/repo.ts';

// A released troth wrote this project. Never regenerate it: a new format version gets a new folder beside it.
function versionOne() {
  const repo = createRepo();
  cpSync(join(CHECKOUT, 'test/fixtures/stored/version-1'), repo.root, { recursive: true });
  return repo.commit();
}

test('format version 1 opens whole', async () => {
  const repo = versionOne();
  const { specs } = await repo.json('spec', 'list');
  assert.deepEqual(
    specs.map(({ title, behaviors }) => [title, ...behaviors.map(({ state }) => state)]),
    [
      ['login', 'accepted', 'quarantined', 'accepted'],
      ['Passkeys: sign in', 'confirmed', 'proposed'],
    ],
  );
  const [{ behaviors, approver, rationale }] = (await repo.json('intent', 'list')).intents;
  assert.deepEqual([behaviors, approver, rationale], [['BEH-002'], 'QA', 'Flaky: see #4']);
  assert.deepEqual((await repo.json('behavior-graph', 'implements', 'BEH-003')).implements, [
    'src/login.js',
    'src/users.js',
  ]);

  const status = await repo.json('status');
  assert.deepEqual([status.problems, status.broken_links], [[], []]);
  assert.deepEqual(
    [...status.open_findings, ...status.open_security_findings].map(({ id }) => id),
    ['F-c91e66fe', 'SEC-001'],
  );
  assert.match((await repo.ok('security-resolver', 'show', 'SEC-002')).stdout, /intentional[\s\S]*BEH-003/);
  assert.match((await repo.ok('principles', 'prior')).stdout, /The form of an address/);
  assert.match((await repo.ok('contradictions', 'prior')).stdout, /They go through the same module/);
  assert.match(
    (await repo.ok('context', 'src/users.js', 'src/login.js')).stdout,
    /Reveal nothing[\s\S]*ADR-001[\s\S]*Keep tests honest[\s\S]*Mail scanners open links/,
  );
  assert.deepEqual((await repo.json('docs', 'update', '--dry-run')).rewrites, []);
});

test('the first sync takes behavior.json from version 1 to 2, with every fingerprint', async () => {
  const repo = versionOne();
  const stored = () => JSON.parse(repo.read('knowledge-base/.graph/behavior.json'));
  const pathsIn = ({ behaviors }) =>
    Object.entries(behaviors).map(([id, { coverage, exercises }]) => [id, coverage, exercises.map(({ path }) => path)]);
  const before = stored();
  await repo.ok('sync');
  assert.deepEqual([stored().version, pathsIn(stored())], [2, pathsIn(before)]);
});

// Version 2 differs only in these files, which a trunk and a branch wrote.
test('format version 2 opens whole', async () => {
  const repo = versionOne();
  cpSync(join(CHECKOUT, 'test/fixtures/stored/version-2'), repo.root, { recursive: true });
  const exercised = async (id) => (await repo.json('behavior-graph', 'implements', id)).implements;
  assert.deepEqual(
    [await exercised('BEH-003'), await exercised('BEH-004')],
    [['src/login.js', 'src/users.js'], ['src/console.js']],
  );
});

test('its guarantees and rules still bind', async () => {
  const repo = versionOne()
    .replace('test/login.test.js', 'unknown.status, 200', 'unknown.status, unknown.status')
    .write({ 'test/new.js': "import '../src/users.js';" });
  const { findings } = await repo.json('check');
  assert.deepEqual(
    findings.map(({ gate }) => gate).filter((gate) => gate !== 'findings'),
    ['intent', 'rules'],
  );
});

for (const [file, command] of [
  ['settings.json', ['check']],
  ['.graph/behavior.json', ['behavior-graph', 'gaps']],
  ['security/codebase-security/findings.json', ['security-resolver', 'list']],
  ['drift-resolutions.jsonl', ['review', '--open']],
]) {
  test(`a newer ${file} is refused by name`, async () => {
    const repo = versionOne();
    const path = `knowledge-base/${file}`;
    const text = repo.read(path);
    repo.write({
      [path]: /"version": ?1/.test(text)
        ? text.replace(/"version": ?1/, '"version": 3')
        : text.replace('{', '{"version":3,'),
    });
    const { exit, output } = await repo.troth(...command);
    assert.notEqual(exit, 0);
    assert.match(output, /format version 3 is newer/);
  });
}

test('the JSON Schemas accept what troth wrote, and refuse a wrong value', () => {
  const repo = versionOne();
  const fits = (name, data) =>
    new Ajv({ strict: false }).validate(
      JSON.parse(readFileSync(join(BUNDLE, 'schemas', `${name}.schema.json`), 'utf8')),
      data,
    );
  const json = (path) => JSON.parse(repo.read(`knowledge-base/${path}`));
  const head = (path) => parse(repo.read(`knowledge-base/${path}`).split('---\n')[1]);
  const spec = head('specs/features/SPEC-001-login.md');
  for (const [name, data] of Object.entries({
    spec,
    settings: { ...json('settings.json'), $schema: 'x', gates: { intent: 'warn' } },
    intent: head('intents/INTENT-001-flaky-see-4-9479.md'),
    behavior: json('.graph/behavior.json'),
    findings: json('security/codebase-security/findings.json'),
  }))
    assert.ok(fits(name, data), name);
  assert.equal(fits('settings', { gates: { intent: 'of' } }), false);
  assert.equal(fits('spec', { ...spec, behaviors: [{ ...spec.behaviors[0], state: 'acepted' }] }), false);
});
