import assert from 'node:assert/strict';
import { test } from 'node:test';
import { GENERATED, quick, shopFiles, TEST_TEXT } from '../support/hooked.ts';
import { specText } from '../support/projects.ts';
import { createFolder, createRepo } from '../support/repo.ts';

test('two branches that each accept a behavior merge with no driver, and the trunk then holds both in one file', async () => {
  const proposed = (number, title) => ({
    [`test/${title}.test.js`]: TEST_TEXT,
    [`knowledge-base/specs/SPEC-00${number}-${title}.md`]: specText(
      [{ state: 'proposed', adapter: 'node-test', locator: `test/${title}.test.js::costs two` }],
      { id: `SPEC-00${number}`, first: number },
    ),
  });
  const repo = quick(createRepo({ ...shopFiles('node-test'), ...proposed(2, 'left'), ...proposed(3, 'right') }));
  await repo.ok('init');
  const trunk = repo.commit().git('branch', '--show-current');
  for (const id of ['BEH-002', 'BEH-003']) {
    repo.git('checkout', '--quiet', '-b', id, trunk);
    await repo.ok('spec', 'set-state', id, 'accepted');
    assert.match(
      repo.commit().git('show', '--name-only', '--format='),
      /^knowledge-base\/\.graph\/behavior\.d\/00001-\w+\.json$/,
    );
  }
  repo.git('checkout', '--quiet', trunk);

  const host = createFolder();
  host.git('clone', '--quiet', repo.root, '.');
  for (const id of ['BEH-002', 'BEH-003']) host.git('merge', '--quiet', '--no-ff', '--no-edit', `origin/${id}`);
  for (const id of ['BEH-002', 'BEH-003'])
    assert.deepEqual((await host.json('behavior-graph', 'implements', id)).implements, ['src/price.js']);
  await host.ok('sync');
  assert.deepEqual(Object.keys(JSON.parse(host.read(GENERATED)).behaviors), ['BEH-001', 'BEH-002', 'BEH-003']);
  assert.deepEqual(
    [host.git('ls-files', 'knowledge-base/.graph/behavior.d'), host.git('status', '--porcelain')],
    ['', ''],
  );
});
