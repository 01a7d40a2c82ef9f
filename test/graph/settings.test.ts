import assert from 'node:assert/strict';
import { test } from 'node:test';
import { graphFrom } from '../../lib/graph/code-graph.ts';
import { runTimeImports } from '../../lib/graph/run-time-imports.ts';
import { openProject } from '../../scripts/support/open-project.ts';
import { builtGraph, targetsOf } from '../support/graph.ts';
import { createFolder, createRepo } from '../support/repo.ts';

const SETTINGS = 'knowledge-base/settings.json';
const PAIR = { 'a.ts': "import './lib/b'", 'lib/b.ts': '' };

async function open(folder) {
  const project = openProject({ cwd: folder.root, env: folder.env });
  return [project, await project.workTree()];
}

test("freya's names for the built-in backend open without a word", async () => {
  for (const backend of ['auto', 'Homegrown']) {
    const { stderr } = await createRepo({ ...PAIR, [SETTINGS]: { substrate: { backend, symbols: false } } }).ok(
      'code-graph',
      'build',
    );
    assert.equal(stderr, '');
  }
});

test('a backend that cannot be used falls back, and every answer says so', async () => {
  for (const backend of ['graphify', 'tree-sitter']) {
    const repo = createRepo({ ...PAIR, [SETTINGS]: { substrate: { backend } } });
    for (const words of [
      'code-graph build',
      'code-graph query',
      'code-graph impact lib/b.ts',
      'code-graph why a.ts lib/b.ts',
      'spec shape',
    ]) {
      const { stdout, stderr } = await repo.ok(...words.split(' '), '--format', 'json');
      assert.equal(JSON.parse(stdout).degraded_from, backend);
      assert.match(
        stderr,
        new RegExp(`the built-in backend answered, since ${backend} cannot be used: .*\\n  (npm|troth) `),
      );
    }
    assert.equal((await builtGraph(repo)).substrate.backend, 'builtin');
  }
});

test('use records the backend and keeps the rest of the settings as they were typed', async () => {
  const repo = createRepo(PAIR);
  assert.match((await repo.ok('code-graph', 'use', 'tree-sitter')).stderr, /the built-in backend answers for now/);
  assert.deepEqual(JSON.parse(repo.read(SETTINGS)), { substrate: { backend: 'tree-sitter' } });
  const typed = '{\r\n\t// why\r\n\t"substrate": { "backend": "graphify" },\r\n\t"mine": 1,\r\n}\r\n';
  await repo.write({ [SETTINGS]: typed }).ok('code-graph', 'use', 'builtin');
  assert.equal(repo.read(SETTINGS), typed.replace('graphify', 'builtin'));
  assert.equal((await repo.troth('code-graph', 'use', 'other')).exit, 2);
  assert.equal((await repo.write({ [SETTINGS]: '{ "gates": ' }).troth('code-graph', 'use', 'builtin')).exit, 2);
  assert.equal(repo.read(SETTINGS), '{ "gates": ');
});

test('what a backend gives against the contract is dropped, and the file is named', async () => {
  const edge = { to: 'c.ts', kind: 'imports', provenance: 'extracted', line: 1, specifier: '' };
  const answers = {
    'a.ts': { to: 'nowhere.ts' },
    'b.ts': { kind: 'calls' },
    'c.ts': { provenance: 'guessed' },
    'd.ts': {},
  };
  const careless = {
    name: 'careless',
    relations: ['imports'],
    languages: new Map([['.ts', 'typescript']]),
    extract: async () =>
      new Map(
        Object.entries(answers).map(([path, fault]) => [
          path,
          { language: 'typescript', exports: [], imports: [{ ...edge, ...fault }] },
        ]),
      ),
  };
  const graph = await graphFrom(
    ...(await open(createFolder({ 'a.ts': '', 'b.ts': '', 'c.ts': '', 'd.ts': '', 'e.ts': '' }))),
    careless,
  );
  assert.deepEqual([...graph.dependents], [['c.ts', ['d.ts']]]);
  assert.deepEqual(
    graph.unread.map(({ file, reason }) => `${file} ${reason.replace('the careless backend gave ', '')}`),
    [
      'a.ts an edge to nowhere.ts, which is not a file',
      'b.ts an edge of the undeclared kind "calls"',
      'c.ts an edge of the unknown provenance "guessed"',
      'e.ts no answer for it',
    ],
  );
});

test('the deepest of the directories decides, before .trothignore and the defaults', async () => {
  const paths = [
    'gen/a.ts',
    'gen/keep/b.ts',
    'gen/keep/old/c.ts',
    'out/d.ts',
    'src/e.ts',
    'src/f.min.js',
    'vendor/g.go',
    'x/vendor/h.go',
  ];
  const repo = createRepo({
    ...Object.fromEntries(paths.map((path) => [path, ''])),
    '.trothignore': '# built\nout/\n*.min.js\n',
    [SETTINGS]: {
      directories: {
        gen: 'exclude',
        'gen\\keep': 'source',
        'gen/keep/old': 'Exclude',
        out: 'source',
        src: 'source',
        vendor: 'source',
        '../up': 'source',
      },
    },
  });
  const { files, substrate } = await builtGraph(repo);
  assert.deepEqual(Object.keys(files), ['gen/keep/b.ts', 'out/d.ts', 'src/e.ts', 'vendor/g.go']);
  assert.match(substrate.ignored_settings.join(), /directories\["\.\.\/up"\] is ignored/);
});

test('no setting hides a dependency from the gates', async () => {
  const repo = createRepo({
    ...PAIR,
    '.trothignore': '*.ts',
    [SETTINGS]: { directories: { lib: 'exclude' }, substrate: { backend: 'graphify' } },
  });
  const { exit, stderr } = await repo.troth('code-graph', 'build');
  assert.deepEqual([exit, /excludes 2 source files/.test(stderr)], [2, true]);
  const imports = await runTimeImports(...(await open(repo)), ['a.ts']);
  assert.deepEqual([...imports.closure('a.ts').keys()], ['a.ts', 'lib/b.ts']);
});

test('imports of every language resolve into an outside root, which gives no node', async () => {
  const parent = createFolder({
    'shared/ui/button.tsx': "import './never-read",
    'shared/money.ts': '',
    'shared/pkg/package.json': { main: 'unread.js' },
    'shared/tax/__init__.py': '',
    'shared/go/log/log.go': '',
    'shared/src/main/java/acme/Id.java': '',
    'undeclared/x.ts': '',
  });
  const project = createFolder(
    {
      [SETTINGS]: { outside: { shared: '..\\shared\\', ui: '../shared/ui' } },
      'package.json': { dependencies: { pkg: 'link:../shared/pkg' } },
      'tsconfig.json': { compilerOptions: { paths: { '@ui/*': ['../shared/ui/*'] } } },
      'a.ts':
        "import '../shared/money.js'; import '@ui/button'; import 'pkg'; import '../shared/gone'; import '../undeclared/x'",
      'a.py': 'import tax',
      'go.mod': 'module app\nreplace acme.org/base => ../shared/go',
      'a.go': 'package app\nimport "acme.org/base/log"',
      'A.java': 'import acme.Id;',
    },
    parent.path('app'),
  );
  const graph = await builtGraph(project);
  assert.deepEqual(
    Object.keys(graph.files).flatMap((file) => targetsOf(graph, file)),
    [
      'outside:shared/src/main/java/acme/Id.java',
      'outside:shared/go/log',
      '~outside:shared/tax/__init__.py',
      'outside:shared/money.ts',
      'outside:ui/button.tsx',
      'outside:shared/pkg',
      'unresolved:../shared/gone',
      'unresolved:../undeclared/x',
    ],
  );
  assert.deepEqual(graph.substrate.unread, []);
  assert.match(
    (await project.ok('code-graph', 'build')).stdout,
    /outside:ui \(\.\.\/shared\/ui\): 1 edge\n {2}outside:shared \(\.\.\/shared\): 5 edges/,
  );
});

test('an outside root that is not beside the project is refused by name', async () => {
  const repo = createRepo(PAIR);
  const outside = {
    absolute: repo.root,
    home: '~/code',
    missing: '../missing',
    inner: 'lib',
    above: '..',
    'a/b': '../x',
  };
  const { outside_roots, ignored_settings } = await repo.write({ [SETTINGS]: { outside } }).json('code-graph', 'build');
  assert.deepEqual(outside_roots, []);
  assert.deepEqual(
    ignored_settings.map((warning) => warning.replace(/.* outside\./, '')),
    [
      'absolute is ignored: the path must be relative to the project',
      'home is ignored: the path must be relative to the project',
      'missing is ignored: ../missing is not a folder',
      'inner is ignored: lib is inside the project',
      'above is ignored: .. holds the project',
      'a/b is ignored: an alias may hold only letters, digits and _ @ . -',
    ],
  );
});
