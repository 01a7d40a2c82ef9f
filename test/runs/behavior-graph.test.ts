import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adoptedExample, breakLogin, specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const FILE = 'knowledge-base/.graph/behavior.json';

for (const [adapter, module, packages] of [
  ['node-test', 'node:test', []],
  ['vitest', 'vitest', ['vitest']],
]) {
  test(`${adapter} gives each test its own verdict and coverage, in one run`, async () => {
    const repo = createRepo({
      'package.json': { type: 'module' },
      'a.js': 'export const a = () => 1;',
      'b.js': 'export const b = () => 2;',
      'x.test.js': `import { describe, it } from '${module}';
        import { a } from './a.js';
        import { b } from './b.js';
        describe('suite', () => {
          it('uses a', () => { a(); });
          for (const n of [1, 2]) it(\`uses b \${n}\`, () => { b(); });
          it('fails', () => { throw new Error('on purpose'); });
          it.skip('skipped', () => {});
        });`,
      'knowledge-base/specs/SPEC-001.md': specText(
        ['uses a', 'uses b ${n}', 'fails', 'skipped'].map((title) => ({ adapter, locator: `x.test.js::${title}` })),
      ),
    }).install(...packages);
    const { stdout, stderr, exit } = await repo.troth('behavior-runner', 'run', '--format', 'json');
    const seen = Object.values(JSON.parse(stdout).fingerprints).map(({ verdict, exercises }) => [
      verdict,
      ...exercises.map((edge) => edge.path),
    ]);
    assert.deepEqual(seen, [['passed', 'a.js'], ['passed', 'b.js'], ['failed'], ['skipped']]);
    assert.equal(stderr.match(/running/g).length, 1);
    assert.equal(exit, 1);
  });
}

test('the blast radius runs both ways', async () => {
  const repo = (await adoptedExample()).write({
    'src/unused.ts': "import type { T } from './types.ts';",
    'src/types.ts': 'export type T = 1;',
  });
  assert.deepEqual((await repo.json('behavior-graph', 'implements', 'BEH-002')).implements, ['src/login.js']);
  assert.deepEqual((await repo.json('behavior-graph', 'covering', 'src/users.js', '--verify')).covering, [
    'BEH-001',
    'BEH-003',
  ]);
  assert.deepEqual((await repo.json('behavior-graph', 'affected', 'src/users.js')).affected, [
    'BEH-001',
    'BEH-002',
    'BEH-003',
  ]);
  assert.deepEqual((await repo.json('behavior-graph', 'gaps')).gaps, ['src/unused.ts']);
  const surface = await repo.json('behavior-graph', '--surface', '--base', 'HEAD');
  assert.deepEqual([surface.affected_accepted, surface.recall_gaps], [[], ['src/unused.ts']]);
  assert.equal((await repo.json('behavior-runner', '--list')).behaviors.length, 3);
});

test('behavior.json holds one behavior a line, and changes only when a fact does', async () => {
  const repo = await adoptedExample();
  assert.match(
    repo.read(FILE),
    /^"BEH-001": \{.*"coverage":"observed","exercises":\[\{"path":"src\/login\.js"\}.*\},$/m,
  );
  repo.replace('src/login.js', 'Hello', 'Hi').commit();
  assert.equal((await repo.json('behavior-graph', 'build')).changed, false);
});

test('build and then check fails on a red test, however often it is repeated', async () => {
  const repo = breakLogin(await adoptedExample());
  for (let round = 0; round < 3; round++) {
    repo.commit();
    await repo.ok('behavior-graph', '--build', '--project', '.');
    assert.deepEqual((await repo.json('behavior-graph', '--check', '--base', 'HEAD', '--project', '.')).failed, [
      'BEH-003',
    ]);
  }
});

test('a runner that cannot start is "could not check", and erases no fingerprint', async () => {
  const repo = await adoptedExample();
  const before = repo.read(FILE);
  repo.write({ 'knowledge-base/settings.json': { runners: { 'node-test': { args: ['--no-such-flag'] } } } });
  assert.equal((await repo.troth('behavior-graph', 'build')).exit, 2);
  assert.equal(repo.read(FILE), before);
  assert.equal((await repo.json('check')).status, 'unverified');
});
