import assert from 'node:assert/strict';
import { test } from 'node:test';
import { builtGraph, targetsIn } from '../../support/graph.ts';
import { createRepo } from '../../support/repo.ts';

const importing = (...specifiers) => specifiers.map((specifier) => `import '${specifier}';`).join('\n');

const MEMBERS = {
  'packages/ui/package.json': { name: '@acme/ui', main: 'dist/bundle.js' },
  'packages/ui/src/index.ts': '',
  'packages/ui/src/button.tsx': '',
  'packages/private/package.json': { name: 'private' },
  'packages/private/index.js': '',
  'fixtures/react/package.json': { name: 'react' },
  'fixtures/react/index.js': '',
  'app/main.ts': importing('@acme/ui', '@acme/ui/button', 'private', 'react'),
};

for (const [manager, files] of Object.entries({
  npm: { 'package.json': { workspaces: ['./packages/*/', '!packages/private'] } },
  yarn: { 'package.json': { workspaces: { packages: ['packages\\{ui,web}'] } } },
  pnpm: { 'pnpm-workspace.yaml': "\ufeffpackages:\r\n  - 'packages/**' # all\r\n  - '!**/private'\r\n" },
})) {
  test(`only the members of a workspace of ${manager} are linked`, async () => {
    assert.deepEqual((await targetsIn({ ...MEMBERS, ...files }))('app/main.ts'), [
      '~packages/ui/src/index.ts',
      '~packages/ui/src/button.tsx',
      'external:private',
      'external:react',
    ]);
  });
}

test('a dependency may name a folder, or a package under another name', async () => {
  const targets = await targetsIn({
    ...MEMBERS,
    'app/package.json': {
      dependencies: { mini: 'file:../fixtures/react', kit: 'workspace:@acme/ui@*', private: 'npm:other@1' },
    },
    'app/main.ts': importing('mini', 'kit', 'private', 'kit/gone'),
  });
  assert.deepEqual(targets('app/main.ts'), [
    '~fixtures/react/index.js',
    '~packages/ui/src/index.ts',
    'external:private',
    'unresolved:kit/gone',
  ]);
});

test('unbuilt output stands for its source, by outDir or by the name of a bundle', async () => {
  const targets = await targetsIn({
    'a/package.json': { name: 'a', exports: { './*': './target/*.js' } },
    'a/tsconfig.json': { compilerOptions: { outDir: 'target', rootDir: 'code' } },
    'a/code/deep/x.ts': '',
    'b/package.json': { name: 'b', exports: './build/big.module.js' },
    'b/src/Big.js': '',
    'b/src/cli.ts': '',
    'main.js': importing('a/deep/x', 'b', './b/dist/cli.js'),
  });
  assert.deepEqual(targets('main.js'), ['~a/code/deep/x.ts', '~b/src/Big.js', '~b/src/cli.ts']);
});

test("a config may extend a workspace package's export, with paths from its own folder", async () => {
  const targets = await targetsIn({
    'config/package.json': { name: '@acme/config', exports: { './base': './ts/base.json' } },
    'config/ts/base.json': {
      compilerOptions: {
        paths: { 'own/*': ['${configDir}/src/*'] },
        rootDirs: ['${configDir}/src', '${configDir}/generated'],
      },
    },
    'app/tsconfig.json': { extends: '@acme/config/base' },
    'app/src/a.ts': '',
    'app/generated/b.ts': '',
    'app/src/main.ts': importing('own/a', './b'),
  });
  assert.deepEqual(targets('app/src/main.ts'), ['app/src/a.ts', 'app/generated/b.ts']);
});

test('an extends loop is an error that names it, and a broken config is named', async () => {
  const repo = createRepo({
    'tsconfig.json': { extends: './base.json' },
    'base.json': { extends: './tsconfig' },
    'a.ts': '',
  });
  const { exit, stderr } = await repo.troth('code-graph', 'build');
  assert.equal(exit, 2);
  assert.match(stderr, /tsconfig\.json extends itself: tsconfig\.json -> base\.json -> tsconfig\.json/);
  for (const broken of ['{ "compilerOptions": ', '['.repeat(100_000)])
    assert.match(
      (await repo.write({ 'base.json': broken }).ok('code-graph', 'build')).stderr,
      /base\.json could not be read in full: it is not JSON/,
    );
});

test('what the compiler sees and what a runtime loads are both edges', async () => {
  const targets = await targetsIn({
    'a.d.ts': '',
    'a.js': '',
    'b.ts': '',
    'b.js': '',
    'c.css': '',
    'c.d.css.ts': '',
    '#/d.js': '',
    'e.js': '',
    'main.ts': importing('./a', './b.js', './c.css', './#/d.js', './e.js?worker'),
  });
  assert.deepEqual(targets('main.ts'), ['a.d.ts', '~a.js', 'b.ts', '~b.js', 'c.d.css.ts', '~c.css', '#/d.js', 'e.js']);
});

test("Deno's import maps, scopes and workspaces resolve", async () => {
  const targets = await targetsIn({
    'deno.jsonc': '{ // root\n "workspace": ["./libs/*"], "importMap": "./maps/imports.json" }',
    'maps/imports.json': {
      imports: {
        '@/': '../src/',
        log: '../src/log.ts',
        chalk: 'npm:chalk@5',
        assert: 'jsr:@std/assert@^1',
        money: 'jsr:@acme/money@1',
      },
      scopes: { '../test/': { log: '../test/quiet.ts' } },
    },
    'libs/money/deno.json': { name: '@acme/money', exports: { '.': './mod.ts', './tax': './tax.ts' } },
    'libs/money/mod.ts': '',
    'libs/money/tax.ts': '',
    'src/log.ts': '',
    'src/main.ts': importing(
      '@/log.ts',
      'chalk',
      'assert/equals',
      'money',
      '@acme/money/tax',
      'npm:zod@4/mini',
      'https://example.com/x.ts',
      '@/gone.ts',
    ),
    'test/quiet.ts': '',
    'test/main.ts': importing('log'),
  });
  assert.deepEqual(targets('src/main.ts'), [
    'src/log.ts',
    'external:chalk',
    'external:@std/assert',
    '~libs/money/mod.ts',
    '~libs/money/tax.ts',
    'external:zod',
    'external:https://example.com/x.ts',
    'unresolved:@/gone.ts',
  ]);
  assert.deepEqual(targets('test/main.ts'), ['test/quiet.ts']);
});

test('the script blocks of Vue, Svelte and Astro files count, on their own lines', async () => {
  const { files, substrate } = await builtGraph(
    createRepo({
      'src/lib/store.ts': '',
      'src/theme.css': '',
      'src/Card.vue': `<template><p>It's import 'text'</p></template>
<!-- <script>import 'commented'</script> -->
<script setup lang="ts" generic="T extends Array<string>">
import { store } from '@/lib/store'
const size = <number>store.size
</script>
<style src="./theme.css" />`,
      'src/Page.svelte': `<script module>import '$lib/store';</script>
<script type="application/ld+json">{ "it's": 1 </script>
{#await import('./Card.vue') then card}{/await}`,
      'src/index.astro': `---\r\nimport Page from './Page.svelte';\r\n---\r\n<Page />\r\n<script>import './lib/store';</script>`,
    }),
  );
  const lines = (file) => files[file].imports.map(({ to, line }) => `${line} ${to}`);
  assert.deepEqual(lines('src/Card.vue'), ['4 src/lib/store.ts', '7 src/theme.css']);
  assert.deepEqual(lines('src/Page.svelte'), ['1 src/lib/store.ts', '3 src/Card.vue']);
  assert.deepEqual(lines('src/index.astro'), ['2 src/Page.svelte', '5 src/lib/store.ts']);
  assert.deepEqual(substrate.unread, []);
});

test('what only a bundler would find is inferred', async () => {
  const targets = await targetsIn({
    'app/package.json': { type: 'module', imports: { '#up': '../up.ts' } },
    'app/tsconfig.json': { compilerOptions: { module: 'NodeNext' } },
    'app/a.ts': '',
    'app/b.mjs': '',
    'up.ts': "import './app/a'; import './app/b'",
    'app/main.ts': importing('./a', './a.js', '#up'),
  });
  assert.deepEqual(targets('app/main.ts'), ['~app/a.ts', 'app/a.ts', '~up.ts']);
  assert.deepEqual(targets('up.ts'), ['app/a.ts', '~app/b.mjs']);
});
