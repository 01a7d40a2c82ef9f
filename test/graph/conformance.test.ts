// What holds whichever backend answers. A new backend is one more line in BACKENDS.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { relative } from 'node:path';
import { describe, test } from 'node:test';
import { BACKEND_NAMES } from '../../lib/graph/backends.ts';
import { builtGraph, targetsOf } from '../support/graph.ts';
import { createFolder, createRepo } from '../support/repo.ts';

const BACKENDS = {
  builtin: { packages: [], looksOutside: true },
  'tree-sitter': { packages: ['web-tree-sitter', '@vscode/tree-sitter-wasm'], looksOutside: false },
};

const SETTINGS = 'knowledge-base/settings.json';
const CHAIN = {
  'app/a.ts': "import './b';\nimport 'left-pad';\nimport './gone';",
  'app/b.ts': "export { c } from '../lib/c';\nimport type { T } from './types';",
  'app/types.ts': 'export type T = 1;',
  'lib/c.ts': "import data from './data.json';\nexport const c = data;",
  'lib/data.json': '{}',
};

test('every backend is held to the contract', () => assert.deepEqual(Object.keys(BACKENDS), BACKEND_NAMES));

for (const [backend, { packages, looksOutside }] of Object.entries(BACKENDS)) {
  const project = (files, settings = {}) =>
    createRepo({ '.gitignore': 'node_modules', [SETTINGS]: { substrate: { backend }, ...settings }, ...files }).install(
      ...packages,
    );

  describe(backend, () => {
    test('it saves the one shape, with every edge tagged and mirrored', async () => {
      const graph = await builtGraph(project(CHAIN));
      const { version, substrate, files } = graph;
      assert.deepEqual(
        [version, substrate.backend, substrate.degraded_from, substrate.unread],
        [2, backend, undefined, []],
      );
      assert.deepEqual(Object.keys(files), Object.keys(CHAIN));
      assert.deepEqual(targetsOf(graph, 'app/a.ts'), ['app/b.ts', 'external:left-pad', 'unresolved:./gone']);
      assert.deepEqual(targetsOf(graph, 'app/b.ts'), ['lib/c.ts', 'app/types.ts:type']);
      const nodes = Object.entries(files);
      const forward = nodes.flatMap(([from, node]) =>
        node.imports.filter(({ to }) => to in files).map(({ to, kind }) => `${from} ${kind} ${to}`),
      );
      const backward = nodes.flatMap(([to, node]) => node.dependents.map(({ from, kind }) => `${from} ${kind} ${to}`));
      assert.deepEqual(backward.sort(), forward.sort());
      for (const edge of forward) assert.ok(substrate.coverage.relations.includes(edge.split(' ')[1]));
    });

    test('a change reaches its dependents in each language, through types and assets too', async () => {
      const repo = project({
        ...CHAIN,
        'a.py': 'import b',
        'b.py': '',
        'go.mod': 'module m',
        'a.go': 'package a\nimport _ "m/b"\n',
        'b/b.go': 'package b\n',
        'A.java': 'class A extends B {}',
        'B.java': 'class B {}',
      });
      const impact = await repo.json(
        'code-graph',
        'impact',
        'b.py',
        'b/b.go',
        'B.java',
        'app/types.ts',
        'lib/data.json',
      );
      assert.deepEqual(impact.direct_dependents, ['A.java', 'a.go', 'a.py', 'app/b.ts', 'lib/c.ts']);
      assert.deepEqual([impact.transitive_dependents, impact.backend], [['app/a.ts'], backend]);
    });

    test('the dependents of a renamed file count', async () => {
      const repo = project(CHAIN).commit();
      repo.git('mv', 'app/types.ts', 'app/kinds.ts');
      const impact = await repo.commit().json('code-graph', 'impact', '--base', 'HEAD~1');
      assert.deepEqual(impact.all_affected, ['app/a.ts', 'app/b.ts', 'app/kinds.ts', 'app/types.ts']);
    });

    test('a warm build gives the same bytes as a cold one', async () => {
      const repo = project(CHAIN);
      await builtGraph(repo);
      const warm = await builtGraph(repo.write({ 'app/a.ts': "import '../lib/c';" }));
      await repo.ok('code-graph', 'clear');
      assert.equal(JSON.stringify(warm), JSON.stringify(await builtGraph(repo)));
      assert.deepEqual(targetsOf(warm, 'app/a.ts'), ['lib/c.ts']);
    });

    test('an excluded file is no node, and an import of it is a leaf', async () => {
      const graph = await builtGraph(
        project({ ...CHAIN, '.trothignore': 'types.ts\r\n' }, { directories: { './lib/': 'exclude' } }),
      );
      assert.deepEqual(Object.keys(graph.files), ['app/a.ts', 'app/b.ts']);
      assert.deepEqual(targetsOf(graph, 'app/b.ts'), ['external:./lib/c.ts', 'external:./app/types.ts:type']);
    });

    test('it names what it cannot read, and an empty graph is no success', async () => {
      const repo = project({ 'core/a.nim': '', 'core/b.nim': '' });
      const { exit, stderr } = await repo.troth('code-graph', 'build');
      assert.equal(exit, 2);
      assert.match(stderr, /2 \.nim \(in core\)[\s\S]*the graph is empty/);
      const { unread } = await repo.write({ 'bad.py': 'x = "' }).json('code-graph', 'build');
      assert.deepEqual(
        unread.map(({ file }) => file),
        ['bad.py'],
      );
    });

    test('an outside root is counted, or said not to have been looked at', async () => {
      const shared = createFolder({ 'money.ts': '' });
      const repo = project({});
      const path = relative(repo.root, shared.root);
      repo.write({
        [SETTINGS]: { substrate: { backend }, outside: { shared: path } },
        'a.ts': `import '${path}/money'`,
      });
      assert.deepEqual((await repo.json('code-graph', 'build')).outside_roots, [
        { alias: 'shared', path, crossings: looksOutside ? 1 : null },
      ]);
      assert.equal(/not looked/.test((await repo.ok('code-graph', 'dependencies', 'a.ts')).stderr), !looksOutside);
    });

    test('a link is followed inside the project, and never out of it', {
      skip: process.platform === 'win32',
    }, async () => {
      const repo = project({
        'lib/real.ts': '',
        'a.ts': "import './alias/real'; import './copy'; import './far/secret'",
      });
      symlinkSync('lib', repo.path('alias'));
      symlinkSync('lib/real.ts', repo.path('copy.ts'));
      symlinkSync(createFolder({ 'secret.ts': '' }).root, repo.path('far'));
      const graph = await builtGraph(repo);
      assert.deepEqual(targetsOf(graph, 'a.ts'), ['lib/real.ts', 'copy.ts', 'unresolved:./far/secret']);
      assert.deepEqual(targetsOf(graph, 'copy.ts'), ['~lib/real.ts']);
      assert.deepEqual(graph.substrate.escaping_links, ['far']);
    });
  });
}
