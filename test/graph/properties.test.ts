import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { blobId } from '../../lib/base/digest.ts';
import { blindSpots, loadGraph } from '../../lib/graph/code-graph.ts';
import { tokenize as tokenizeGo } from '../../lib/languages/go/imports/lexer.ts';
import { tokenize as tokenizeJava } from '../../lib/languages/java/imports/lexer.ts';
import { tokenize as tokenizeScript } from '../../lib/languages/javascript/imports/lexer.ts';
import { tokenize as tokenizePython } from '../../lib/languages/python/imports/lexer.ts';
import { openCache } from '../../lib/repo/cache.ts';
import { openProject } from '../../scripts/support/open-project.ts';
import { createFolder } from '../support/repo.ts';

/** `TROTH_FUZZ_RUNS=5000 TROTH_FUZZ_SEED=7` searches further. */
const runs = (usual) => ({
  seed: Number(process.env.TROTH_FUZZ_SEED ?? 1),
  numRuns: Number(process.env.TROTH_FUZZ_RUNS ?? usual),
});

const home = createFolder();
const base = openProject({ cwd: home.root, env: home.env });

/** Everything that a graph says of some files, by way of the cache in a folder or of none. */
async function graphOf(texts, cacheFolder) {
  const files = new Map([...texts].map(([path, text]) => [path, blobId(Buffer.from(text))]));
  const snapshot = {
    kind: 'work-tree',
    files,
    links: new Map(),
    read: (paths) => paths.map((path) => Buffer.from(texts.get(path))),
  };
  const cache = openCache(cacheFolder, 'test');
  const graph = await loadGraph({ ...base, cache }, snapshot);
  cache.flush();
  const nodes = [...graph.files].map(([path, { language, exports, imports, problem }]) => [
    path,
    language,
    exports,
    imports,
    problem,
  ]);
  return { nodes, dependents: [...graph.dependents], excluded: graph.excludedSources, ...blindSpots(graph) };
}

const linesOf = (...lines) => fc.subarray(lines, { maxLength: 3 }).map((chosen) => chosen.join('\n'));
const withHeader = (headers, body) => fc.tuple(fc.constantFrom(...headers), body).map((parts) => parts.join('\n'));
const json = (...values) => fc.constantFrom('{ broken', ...values.map((value) => JSON.stringify(value)));

/** For each kind of file, a few paths and contents that can change each other's edges. */
const ECOSYSTEMS = {
  JavaScript: [
    [
      ['a.ts', 'a.js', 'a/index.ts', 'src/a.ts', 'src/b.ts', 'src/c.vue', 'ui/src/index.ts', 'ui/index.js'],
      linesOf(
        "import './a'",
        "import '../a.js'",
        "import type T from '@/b'",
        "export * from 'ui'",
        "import '#own'",
        "import('./src/' + x)",
        "import './base.json'",
        'export const e = `',
        '<script>import "./b"</script>',
      ),
    ],
    [
      ['tsconfig.json', 'src/tsconfig.json'],
      json({}, { extends: './base.json' }, { compilerOptions: { paths: { '@/*': ['./*'] } } }),
    ],
    [
      ['base.json'],
      json(
        { compilerOptions: { baseUrl: 'src', paths: { ui: ['a'] } } },
        { compilerOptions: { paths: { '@/b': ['a'] } } },
      ),
    ],
    [
      ['package.json', 'ui/package.json', 'deno.json'],
      json(
        { name: 'ui' },
        { name: 'ui', main: 'dist/index.js' },
        { workspaces: ['none'] },
        { imports: { '#own': './a.js' } },
      ),
    ],
    [['pnpm-workspace.yaml'], fc.constantFrom('packages: [ui]', 'packages: [none]', '[')],
  ],
  Python: [
    [
      ['a.py', 'p/__init__.py', 'p/a.py', 'p/q/b.py', 'src/p/a.py', 'tests/conftest.py', 'tests/test_a.py'],
      linesOf(
        'import a',
        'from p import a',
        'from . import a',
        'import b',
        'patch("p.q.b.f")',
        'import_module("p." + x)',
      ),
    ],
    [['pyproject.toml', 'p/pyproject.toml'], fc.constantFrom('', 'pythonpath = ["p/q"]', 'pythonpath = ["q"]')],
  ],
  Go: [
    [
      ['a.go', 'p/a.go', 'p/b.go', 'p/c.go', 'p/a_test.go', 'p/b_test.go', 'q/a.go'],
      withHeader(
        ['package p', 'package main'],
        linesOf('import "m/p"', 'import "n"', 'import "m/q"', '//go:embed *.mod'),
      ),
    ],
    [
      ['go.mod', 'q/go.mod', 'go.work'],
      fc.constantFrom('module m', 'module n', 'module m\nreplace n => ./p', 'use ./q'),
    ],
  ],
  Java: [
    [
      ['A.java', 'p/A.java', 'p/B.java', 'q/B.java', 'src/test/java/C.java'],
      withHeader(
        ['package p;', 'package q;'],
        linesOf('import p.A;', 'import q.*;', 'class A { B b; }', 'class B { p.C c; }', 'class C { A a; }'),
      ),
    ],
  ],
};
const SCOPE = [
  [['.trothignore'], linesOf('a.*', 'p/', 'ui/')],
  [['knowledge-base/settings.json'], fc.constantFrom('{}', '{"directories":{"p":"source","src":"exclude"}}')],
];

for (const [name, kinds] of Object.entries(ECOSYSTEMS)) {
  const anyOf = (make) =>
    fc.oneof(
      ...[...kinds, ...SCOPE].map(([paths, text]) => ({
        weight: paths.length,
        arbitrary: make(fc.constantFrom(...paths), text),
      })),
    );
  const write = anyOf((path, text) => fc.tuple(path, text));
  const step = fc.oneof(
    { weight: 6, arbitrary: fc.record({ writes: fc.array(write, { minLength: 1, maxLength: 2 }) }) },
    { weight: 1, arbitrary: anyOf((path) => fc.record({ from: path, to: path })) },
    { weight: 1, arbitrary: anyOf((path) => fc.record({ from: path })) },
  );

  test(`${name}: an incremental update equals a cold build after any edits, moves and deletions`, async () => {
    let projects = 0;
    const property = fc.asyncProperty(
      fc.array(write, { minLength: 20, maxLength: 30 }),
      fc.array(step, { minLength: 6, maxLength: 12 }),
      async (start, steps) => {
        const texts = new Map(start);
        const cacheFolder = home.path(`${name}-${projects++}`);
        for (const { writes = [], from, to } of [{}, ...steps]) {
          const moved = texts.get(from);
          texts.delete(from);
          if (to && moved !== undefined) texts.set(to, moved);
          for (const [path, text] of writes) texts.set(path, text);
          assert.deepEqual(await graphOf(texts, cacheFolder), await graphOf(texts, undefined));
        }
      },
    );
    await fc.assert(property, runs(25));
  });
}

test('many edits at once, and a damaged cache, change no answer', async () => {
  const texts = new Map(Array.from({ length: 40 }, (_, number) => [`${number}.ts`, '']));
  const folder = home.path('many');
  await graphOf(texts, folder);
  for (const path of texts.keys()) texts.set(path, "import './0'");
  const cold = await graphOf(texts, undefined);
  assert.deepEqual([await graphOf(texts, folder), await graphOf(texts, folder)], [cold, cold]);
  home.replace('many/graph-builtin-work-tree', '"./0"', '"./1"');
  assert.deepEqual(await graphOf(texts, folder), cold);
});

const FRAGMENTS = [
  ...'\'"`\\/*#(){}[]<>.,:;=!$ \n\r\té0a',
  '"""',
  '${',
  '//',
  '/*',
  '</',
  '/>',
  'f"',
  'import ',
  'from ',
  'export ',
  'require(',
  'package ',
  'class ',
  '<script>',
  '---\n',
];
const hostileText = fc
  .array(
    fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...FRAGMENTS) },
      { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
    ),
    { maxLength: 60, size: 'max' },
  )
  .map((parts) => parts.join(''));
const EXTENSIONS = ['.ts', '.tsx', '.vue', '.astro', '.py', '.go', '.java'];

test('every lexer ends on any text, with tokens in order and inside it', () => {
  const lexers = [
    (text) => tokenizeScript(text, '.ts'),
    (text) => tokenizeScript(text, '.tsx'),
    tokenizePython,
    tokenizeGo,
    tokenizeJava,
  ];
  const property = fc.property(hostileText, (text) => {
    for (const tokenize of lexers) {
      const { starts, ends, length } = tokenize(text);
      const bounds = [...Array.from({ length }, (_, index) => [starts[index], ends[index]]).flat(), text.length];
      assert.deepEqual(
        bounds,
        bounds.toSorted((a, b) => a - b),
      );
    }
  });
  fc.assert(property, runs(1000));
});

test('any text in any source or configuration file gives a graph', async () => {
  const paths = [
    ...EXTENSIONS.map((extension) => `a${extension}`),
    'package.json',
    'tsconfig.json',
    'deno.json',
    'go.mod',
    'pyproject.toml',
  ];
  const property = fc.asyncProperty(hostileText, async (text) => {
    const { nodes } = await graphOf(new Map(paths.map((path) => [path, text])), undefined);
    assert.ok(EXTENSIONS.every((extension) => nodes.some(([path]) => path === `a${extension}`)));
  });
  await fc.assert(property, runs(200));
});

// At these sizes, quadratic time or a call for each level would never finish.
test('a line of 10 MB is read to its end, and deep nesting is named', async () => {
  const texts = new Map([
    ['min.js', `${'a=b/c<d?"e":[/f/];'.repeat(560_000)}import './end.js'`],
    ['end.js', ''],
    ...EXTENSIONS.map((extension) => [`deep${extension}`, `<script>${'({[f"{<a>`${'.repeat(30_000)}`]),
  ]);
  const { dependents, unread } = await graphOf(texts, undefined);
  assert.deepEqual(dependents, [['end.js', ['min.js']]]);
  assert.deepEqual(
    unread.map(({ file }) => file),
    EXTENSIONS.map((extension) => `deep${extension}`).sort(),
  );
});
