import assert from 'node:assert/strict';
import { test } from 'node:test';
import { rules, specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const F = 'features/auth/passkey-login.feature';
const SPEC = 'knowledge-base/specs/auth/SPEC-001-passkey-login.md';

async function scaffolded(files = {}) {
  const repo = createRepo(files);
  const titles = ['A passkey signs in', 'An expired challenge\nis refused: @always #1'];
  await repo.ok('spec', 'new', '--title', 'Passkey login', '--category', 'auth', '--behavior', ...titles);
  await repo.ok('spec', 'scaffold', 'spec-001');
  return repo;
}

const links = async (repo) => rules(await repo.json('verify-links'));

test('scaffold writes a tagged scenario with no real step for each behavior, and links it', async () => {
  const repo = await scaffolded();
  assert.match(repo.read(F), /^@SPEC-001\nFeature: Passkey login\n/);
  assert.match(
    repo.read(F),
    /\n {2}@BEH-002\n {2}Scenario: An expired challenge is refused: @always #1\n {4}# TODO\(scaffold\)/,
  );
  assert.match(
    repo.read(SPEC),
    /adapter: cucumber\n {4}locator: "?features\/auth\/passkey-login.feature#a-passkey-signs-in/,
  );
  assert.deepEqual(await links(repo), []);
  assert.deepEqual((await repo.json('spec', 'scaffold', 'SPEC-001')).scenarios, []);
});

test('scaffold adds to its own feature file, in its line ends, and to no other', async () => {
  const repo = await scaffolded({ 'app.py': '', 'other.feature': 'Feature: Other\n' });
  const before = repo.read(F).replaceAll('\n', '\r\n');
  repo
    .write({ [F]: before })
    .replace(SPEC, 'behaviors:\n', 'behaviors:\n  - behavior_id: BEH-003\n    title: Later\n    state: confirmed\n');
  const refusals = [
    [['SPEC-001', '--file', 'other.feature'], /not a feature tagged @SPEC-001/],
    [['SPEC-001', '--file', 'notes.txt'], /must end in \.feature/],
    [['SPEC-001', '--behavior', 'BEH-001'], /already has a test/],
    [['SPEC-002'], /no spec SPEC-002/],
  ];
  for (const [args, message] of refusals) assert.match((await repo.troth('spec', 'scaffold', ...args)).stderr, message);
  const { scenarios } = await repo.json('spec', 'scaffold', 'SPEC-001');
  assert.deepEqual(scenarios, [{ id: 'BEH-003', title: 'Later', adapter: 'behave', locator: `${F}#later` }]);
  assert.ok(repo.read(F).startsWith(`${before}\r\n  @BEH-003\r\n`));
});

test('tags are checked both ways', async () => {
  const repo = await scaffolded();
  const text = repo.read(F);
  const faults = [
    [text.replace('  @BEH-002\n', ''), ['missing-reverse-tag BEH-002']],
    [text.replace('@SPEC-001\n', ''), ['missing-spec-tag BEH-001', 'missing-spec-tag BEH-002']],
    [text.replace('@SPEC-001', '@SPEC-001 @SPEC-009'), ['orphan-spec-tag']],
    [`${text}\n  @BEH-009\n  Scenario: Stray\n`, ['orphan-behavior-tag']],
    [`${text}\n  @beh-001\n  Scenario: A second one for the same behavior\n`, []],
  ];
  for (const [faulty, expected] of faults) assert.deepEqual(await links(repo.write({ [F]: faulty })), expected);
  assert.deepEqual(await links(repo.write({ [F]: text, 'copy.feature': 'Feature: Copy\n@BEH-001\nScenario: x\n' })), [
    'orphan-behavior-tag',
  ]);
});

test('a scenario that is still a scaffold cannot be accepted', async () => {
  const repo = await scaffolded();
  await repo.ok('spec', 'set-state', 'BEH-002', 'accepted');
  assert.deepEqual(await links(repo), ['accepted-but-scaffold BEH-002']);
  assert.deepEqual(await links(repo.replace(F, /# TODO.*(?![\s\S]*TODO)/, '')), []);
});

test('each spelling of a locator finds its test, and a wrong one is told the nearest', async () => {
  const good = [
    't.py#Cart.test_a',
    't.py::Cart::test_a[1.5]',
    't.py#test_b',
    './a_test.go::TestA/sub',
    'a.feature#caf-cr-me',
    'a.feature#Café crème',
    'fr.feature#x',
  ];
  const repo = createRepo({
    't.py': 'class Cart(TestCase):\n    def test_a(self): pass\ndef test_b(): pass\ndef helper(): pass\n',
    'a_test.go': 'package a\nfunc TestA(t *testing.T) {}\n',
    'a.feature': 'Feature: A\n  Scenario: Café crème\n',
    'fr.feature': '# language: fr\nFonctionnalité: A\n',
    'knowledge-base/specs/SPEC-001.md': specText([...good, 't.py::Cart::test_x', 't.py#helper']),
  });
  const report = await repo.json('verify-links');
  assert.deepEqual(rules(report), ['locator-symbol-unresolved BEH-008', 'locator-symbol-unresolved BEH-009']);
  assert.match(report.findings[0].message, /no test "Cart::test_x".*t\.py::Cart::test_a/);
  assert.match(report.notes[0], /fr\.feature .*only English/);
});
