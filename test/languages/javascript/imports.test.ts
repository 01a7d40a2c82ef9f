import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scanModule } from '../../../lib/languages/javascript/imports/scan.ts';
import { createRepo } from '../../support/repo.ts';

for (const [name, source, expected, extension = '.ts'] of [
  [
    'comments and strings hold no imports',
    "// import 'a'\n/* require('b') */ const s = \"import 'c'\"; import 'd'",
    ['d'],
  ],
  [
    'a regular expression may hold a quote or a comment opener',
    "const r = /['/*]/; if (x) /\"/.test(y); import 'a'",
    ['a'],
  ],
  ['a slash after an operand divides', "const n = a! / 2 + b[0] / 2; import 'a'; c / 2", ['a']],
  ['templates nest', "`${`${require('a')}`} import 'b'`; import 'c'", ['a', 'c']],
  [
    'JSX text holds bare quotes and slashes',
    "const e = <p a='x'>it's // {require('a')}<br/></p>; import 'b'",
    ['a', 'b'],
    '.tsx',
  ],
  ['a generic arrow is no element', "const f = <T,>(x: T) => x; type G = <U>(x: U) => U; import 'a'", ['a'], '.tsx'],
  [
    'every static form counts',
    "import a, { b } from 'a'; export * as c from 'c'; import d = require('d'); import e from 'e' with { type: 'json' }",
    ['a', 'c', 'd', 'e'],
  ],
  ['a method named import or require is not one', "a.import('a'); b.require('b'); class C { import(x) {} }", []],
  [
    'mocks, URLs and references count',
    "/// <reference path='a' />\nvi.mock('b'); new URL('c', import.meta.url); import.meta.glob(['d'])",
    ['a', 'b', 'c', 'd'],
  ],
]) {
  test(name, () => {
    const scan = scanModule(source, extension);
    assert.deepEqual(
      scan.imports.map(([specifier]) => specifier),
      expected,
    );
    assert.equal(scan.problem, undefined);
  });
}

async function targets(files, from) {
  return (await createRepo(files).json('code-graph', 'query', from)).imports.map((edge) => edge.to);
}

test('relative imports resolve as the compiler resolves them', async () => {
  const files = {
    'src/a.ts': '',
    'src/b.ts': '',
    'src/b/index.ts': '',
    'src/App.viewport.tsx': '',
    'src/index.ts': '',
    'src/data.json': '{}',
  };
  const source = ['./a.js', './b', './b/', './App.viewport', '.', './data.json?raw', './missing', '@scope/name/deep']
    .map((name) => `import '${name}';`)
    .join('\n');
  assert.deepEqual(await targets({ ...files, 'src/main.ts': source }, 'src/main.ts'), [
    'src/a.ts',
    'src/b.ts',
    'src/b/index.ts',
    'src/App.viewport.tsx',
    'src/index.ts',
    'src/data.json',
    'unresolved:./missing',
    'external:@scope/name',
  ]);
});

test('paths come from the referenced project that owns the file, through extends', async () => {
  const files = {
    'tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
    'tsconfig.app.json': { extends: './config/base', include: ['src'] },
    'config/base.json': '{ // shared\n "compilerOptions": { "paths": { "@/*": ["../src/*"], }, }, }',
    'src/a.ts': '',
    'src/main.ts': "import '@/a'; import '@/missing';",
  };
  assert.deepEqual(await targets(files, 'src/main.ts'), ['src/a.ts', 'unresolved:@/missing']);
});

test('package imports, self-names and unbuilt workspace packages resolve', async () => {
  const files = {
    'app/package.json': {
      name: 'app',
      imports: { '#lib/*': './lib/*.js' },
      exports: { './a': { import: './lib/a.js' } },
    },
    'app/lib/a.ts': '',
    'app/main.ts': "import '#lib/a'; import 'app/a'; import 'core';",
    'core/package.json': { name: 'core', exports: { '.': { types: './dist/index.d.ts', default: './dist/index.js' } } },
    'core/src/index.ts': '',
  };
  assert.deepEqual(await targets(files, 'app/main.ts'), ['app/lib/a.ts', 'app/lib/a.ts', 'core/src/index.ts']);
});

test('a computed import is reported, and leads to what it could load', async () => {
  assert.deepEqual(await targets({ 'main.js': 'import(`./lang/${name}.js`)', 'lang/de.js': '' }, 'main.js'), [
    'unresolved:./lang/*',
    'lang/de.js',
  ]);
});

test('the types that JSDoc imports count in a JavaScript file', async () => {
  const source = `/** @import { A } from './a.js' */
/** @param {import('./b.js').B} b Loaded by import('./c.js') */
export const f = (b) => "/** @import { C } from './c.js' */";`;
  const repo = createRepo({ 'main.js': source, 'a.js': '', 'b.js': '', 'c.js': '' });
  const { imports } = await repo.json('code-graph', 'query', 'main.js');
  assert.deepEqual(
    imports.map(({ to, line, type_only }) => [to, line, type_only]),
    [
      ['a.js', 1, true],
      ['b.js', 2, true],
    ],
  );
});

test('a glob import leads to its matches, or is reported', async () => {
  const files = {
    'main.js': "import.meta.glob(['./pages/*.md', '/data/*', '!**/x', '@/*'])",
    'pages/a.md': '',
    'data/b.json': '',
  };
  assert.deepEqual(await targets(files, 'main.js'), ['pages/a.md', 'data/b.json', 'unresolved:@/*']);
});
