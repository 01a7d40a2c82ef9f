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

const adr = (title, more = '') =>
  `---\nid: ADR-001\ntitle: ${title}\nstatus: accepted\n---\n\n# ADR-001: ${title}\n\n## Decision\n\n${title}. ${more}\n`;

/** On `topic`, with `main` ahead. Each has taken SPEC-001, BEH-001 and ADR-001, and `topic` did so later. */
function clash() {
  const repo = createRepo({ 'notes.md': 'top\n\n\n\n\nbottom\n' }).commit();
  const add = (name, line, date) => {
    repo.env.GIT_COMMITTER_DATE = `@${date} +0000`;
    repo.write({
      [`knowledge-base/specs/SPEC-001-${name}.md`]: specText([
        { adapter: 'manual', title: name, locator: `${name}.test.js` },
      ]),
      [`knowledge-base/decisions/ADR-001-${name}.md`]: adr(name, 'See SPEC-001.'),
      [`${name}.test.js`]: `import { test } from 'node:test';\ntest('${name}', () => {});\n`,
    });
    repo.commit(name).replace('notes.md', line, `${name}: BEH-001, not BEH-0012, [why](ADR-001-${name}.md)\r`).commit();
  };
  repo.git('branch', 'topic');
  add('older', 'top', 1800000000);
  repo.git('switch', 'topic');
  add('newer', 'bottom', 1800000100);
  return repo;
}

const mentions = (repo) => repo.read('notes.md').trim().split(/\r\n+/);

for (const operation of [['merge', '--no-commit'], ['merge', '--no-edit'], ['rebase']])
  test(`a duplicate after \`git ${operation.join(' ')}\` blocks, and renumber repairs the newer with its references`, async () => {
    const repo = clash();
    repo.git(...operation, 'main');
    assert.match((await repo.troth('check')).stdout, /BEH-001 is also used[\s\S]*troth spec renumber/);
    const before = repo.git('status', '--short');
    assert.equal((await repo.json('spec', 'renumber', '--dry-run')).renumbered.length, 3);
    assert.equal(repo.git('status', '--short'), before);

    const { stderr } = await repo.write({ 'todo.txt': 'BEH-001' }).ok('spec', 'renumber');
    assert.match(stderr, /todo.txt:1 is not committed/);
    assert.deepEqual(mentions(repo), [
      'older: BEH-001, not BEH-0012, [why](ADR-001-older.md)',
      'newer: BEH-002, not BEH-0012, [why](ADR-002-newer.md)',
    ]);
    assert.match(repo.read('knowledge-base/decisions/ADR-002-newer.md'), /id: ADR-002[\s\S]*See SPEC-002/);
    assert.match(repo.read('knowledge-base/specs/SPEC-002-newer.md'), /id: SPEC-002[\s\S]*BEH-002/);
    await repo.ok('check');
    assert.match((await repo.ok('spec', 'renumber')).stdout, /no two records/);
  });

test('--keep leaves the newer record its ids', async () => {
  const repo = clash();
  repo.git('rebase', 'main');
  assert.equal((await repo.troth('spec', 'renumber', '--keep', 'notes.md')).exit, 2);
  await repo.ok('spec', 'renumber', '--keep', 'knowledge-base/specs/SPEC-001-newer.md');
  assert.match(mentions(repo).join(), /older: BEH-002.*ADR-001.*newer: BEH-001.*ADR-002/);
});

test('two intent records with one number only warn', async () => {
  const repo = createRepo(specAt(1, 1)).commit();
  for (const branch of ['one', 'two']) {
    repo.git('switch', '-c', branch, 'main');
    await repo.ok('intent', 'new', '--behavior', 'BEH-001', '--rationale', `Reason ${branch}`);
    repo.commit();
  }
  repo.git('merge', '--no-commit', 'one');
  assert.match((await repo.ok('check')).output, /! .*INTENT-001/);
});
