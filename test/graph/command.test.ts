import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createRepo } from '../support/repo.ts';

const chain = () =>
  createRepo({ 'a.ts': "import './b'", 'b.ts': "export { c } from './c'", 'c.ts': 'export const c = 1' }).commit();

test('build writes the graph with both directions, and git ignores it', async () => {
  const repo = chain();
  await repo.ok('code-graph', 'build');
  const { files } = JSON.parse(repo.read('knowledge-base/.graph/graph.json'));
  assert.deepEqual(files['b.ts'], {
    language: 'typescript',
    exports: ['c'],
    imports: [{ to: 'c.ts', kind: 're_exports', provenance: 'extracted', line: 1 }],
    dependents: [{ from: 'a.ts', kind: 'imports', provenance: 'extracted' }],
  });
  assert.doesNotMatch(repo.git('status', '--short', '-uall'), /graph\.json/);
  await repo.ok('code-graph', 'clear');
  assert.deepEqual([repo.exists('knowledge-base/.graph/graph.json'), repo.exists('.git/troth/cache')], [false, false]);
});

test('a query answers from the work tree and writes nothing there', async () => {
  const repo = chain();
  const impact = await repo.json('code-graph', 'impact', 'c.ts', 'nowhere.ts');
  assert.deepEqual(
    [impact.direct_dependents, impact.transitive_dependents, impact.not_in_graph],
    [['b.ts'], ['a.ts'], ['nowhere.ts']],
  );
  assert.equal(repo.git('status', '--short', '--ignored'), '');
  repo.write({ 'a.ts': "import './c'" });
  assert.deepEqual((await repo.json('code-graph', 'dependencies', 'a.ts')).dependencies, ['c.ts']);
});

test('the dependents of a deleted file count', async () => {
  const impact = await chain().write({ 'c.ts': null }).json('code-graph', 'impact', '--base', 'HEAD');
  assert.deepEqual(impact.all_affected, ['a.ts', 'b.ts', 'c.ts']);
});

test('every answer names what it could not read', async () => {
  const repo = chain().write({ 'bad.ts': 'const s = `open', 'native/lib.zig': '' });
  const { stderr } = await repo.ok('code-graph', 'dependents', 'c.ts');
  assert.match(stderr, /bad\.ts could not be read in full: line 1: a template is not closed/);
  assert.match(stderr, /1 \.zig \(in native\)/);
});
