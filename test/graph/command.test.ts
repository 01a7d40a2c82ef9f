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

test('impact takes a folder, and a file that is gone', async () => {
  const repo = chain().write({ 'lib/d.ts': '', 'c.ts': "import './lib/d'" }).commit();
  assert.deepEqual((await repo.json('code-graph', 'impact', 'lib')).all_affected, ['a.ts', 'b.ts', 'c.ts', 'lib/d.ts']);
  assert.deepEqual((await repo.write({ 'b.ts': null }).json('code-graph', 'impact', 'b.ts')).direct_dependents, [
    'a.ts',
  ]);
});

test('why prints the chain, or says that it runs the other way', async () => {
  const repo = chain().write({ 'd.ts': '' });
  const links = '  a.ts:1  imports     b.ts\n  b.ts:1  re-exports  c.ts\n';
  assert.equal((await repo.ok('code-graph', 'why', 'a.ts', 'c.ts')).stdout, `a.ts depends on c.ts:\n${links}`);
  assert.equal(
    (await repo.ok('code-graph', 'why', 'c.ts', 'a.ts')).stdout,
    `c.ts does not depend on a.ts.\nBut a.ts depends on it:\n${links}`,
  );
  const { depends, chain: found } = await repo.json('code-graph', 'why', 'a.ts', 'd.ts');
  assert.deepEqual([depends, found], [false, []]);
  assert.match((await repo.troth('code-graph', 'why', 'a.ts', 'e.ts')).stderr, /e\.ts is not in the graph/);
});

test("a file's neighbourhood is drawn to a depth, and any name stays text", async () => {
  const repo = chain().write({ '[id] #1&.ts': "import './c'" });
  const draw = async (...args) => (await repo.ok('code-graph', 'query', 'c.ts', '--format', ...args)).stdout;
  assert.equal(
    await draw('mermaid'),
    'flowchart LR\n  n0["#91;id#93; #35;1#38;.ts"]\n  n1["b.ts"]\n  n2["c.ts"]\n  n0 --> n2\n  n1 --> n2\n  style n2 stroke-width:3px\n',
  );
  assert.match(
    await draw('dot', '--depth', '2'),
    /"c\.ts" \[penwidth=3\];\n {2}"\[id\] #1&amp;\.ts" -> "c\.ts";\n {2}"a\.ts" -> "b\.ts";/,
  );
});

test('the folder-level graph counts the edges between folders', async () => {
  const repo = createRepo({
    'src/ui/deep/a.ts': "import '../../db/b'; import '../../db/c'",
    'src/db/b.ts': "import './c'",
    'src/db/c.ts': '',
    'main.ts': "import './src/db/b'",
  });
  assert.equal(
    (await repo.ok('code-graph', 'query')).stdout,
    '.       ->  src/db  1 edge\nsrc/ui  ->  src/db  2 edges\n',
  );
  assert.deepEqual((await repo.json('code-graph', 'query', 'src')).edges, [
    { from: 'src/ui/deep', to: 'src/db', edges: 2 },
  ]);
  assert.match((await repo.ok('code-graph', 'build', '--format', 'mermaid')).stdout, /n2 -->\|2\| n1/);
});

test('the shape of a project follows from its internal edges, and from what could not be read', async () => {
  const repo = createRepo({ 'a.ts': "import 'react'", 'b.ts': '' });
  const shape = async (changes) => (await repo.write(changes).json('spec', 'shape')).shape;
  assert.equal(await shape({}), 'greenfield');
  assert.equal(await shape({ '.trothignore': '*.ts' }), 'unknown');
  assert.equal(await shape({ '.trothignore': null, 'main.rs': '' }), 'unknown');
  assert.equal(await shape({ 'b.ts': "import './a'" }), 'brownfield');
});

test('a file saved as UTF-16 is read, and a broken manifest is named only while an import rests on it', async () => {
  const repo = createRepo({
    'a.ts': "import 'ui'",
    'ui/package.json': '{',
    'wide.ts': Buffer.from("\ufeffimport './a'", 'utf16le'),
  });
  const unread = async () => (await repo.json('code-graph', 'query')).unread.map(({ file }) => file);
  assert.deepEqual(await unread(), ['ui/package.json']);
  assert.match((await repo.ok('code-graph', 'dependents', 'a.ts')).stdout, /wide\.ts/);
  repo.write({ 'a.ts': '' });
  assert.deepEqual(await unread(), []);
});

test('a source file past the limit is named as unread', async () => {
  const repo = createRepo({ 'a.ts': '', 'huge.ts': `import './a';\n${'// x\n'.repeat(3.3e6)}` });
  const { unread } = await repo.json('code-graph', 'query');
  assert.deepEqual(unread, [{ file: 'huge.ts', reason: 'it is over the limit of 16 MB' }]);
});
