import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { decode } from '../../lib/base/text.ts';
import { createRepo } from '../support/repo.ts';

const SAVED_AS = {
  'UTF-8 with a mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16 LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16 BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};
const FILE = 'knowledge-base/specs/features/SPEC-001-cafe.md';
const spec = (state) =>
  `---\nid: SPEC-001\ntitle: Café 🍰\nbehaviors:\n  - behavior_id: BEH-001\n    title: Opens\n    state: ${state}\n---\n\nÜber 日本\n`.replaceAll(
    '\n',
    '\r\n',
  );

for (const [name, save] of Object.entries(SAVED_AS)) {
  test(`a file in ${name} is read, and an edit changes no other byte of it`, async () => {
    assert.equal(decode(save('flask==2.0 # é🍰')), 'flask==2.0 # é🍰');
    const repo = createRepo({ [FILE]: save(spec('proposed')) });
    await repo.ok('spec', 'set-state', 'BEH-001', 'confirmed');
    assert.deepEqual(readFileSync(repo.path(FILE)), save(spec('confirmed')));
  });
}

test('renumbering edits a UTF-16 record, and keeps its encoding', async () => {
  const save = SAVED_AS['UTF-16 LE'];
  const second = spec('proposed').replace('SPEC-001', 'SPEC-002');
  const repo = createRepo({ [FILE]: save(spec('proposed')) }).commit();
  await repo
    .write({ 'knowledge-base/specs/b.md': save(second) })
    .commit()
    .ok('spec', 'renumber');
  assert.deepEqual(readFileSync(repo.path('knowledge-base/specs/b.md')), save(second.replace('BEH-001', 'BEH-002')));
});
