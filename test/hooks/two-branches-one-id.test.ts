import assert from 'node:assert/strict';
import { test } from 'node:test';
import { specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const proposed = { state: 'proposed' };
const specAt = (number, first, folder = '') => ({
  [`${folder}knowledge-base/specs/SPEC-00${number}-a.md`]: specText([proposed], { id: `SPEC-00${number}`, first }),
});

for (const folder of ['', 'apps/web [1]/'])
  test(`new ids lie past every local and remote-tracking branch, in "${folder}"`, async () => {
    const repo = createRepo(specAt(1, 1, folder)).commit();
    repo.git('switch', '-c', 'local');
    repo.write({ ...specAt(4, 2, folder), [`${folder}knowledge-base/specs/README.md`]: 'Such as BEH-900' }).commit();
    repo.git('switch', '--detach', 'main');
    repo.write(specAt(2, 17, folder)).commit();
    repo.git('update-ref', 'refs/remotes/origin/theirs', 'HEAD');
    repo.git('switch', 'main');
    const args = ['spec', 'new', '--title', 'Next', '--behavior', 'Works', '--project', folder || '.'];
    assert.match(JSON.stringify(await repo.json(...args)), /SPEC-005.*BEH-018/);
    assert.match(JSON.stringify(await repo.json(...args)), /SPEC-006.*BEH-019/);
  });
