import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { extensionOf } from '../../lib/base/paths.ts';
import { openTreeSitter } from '../../lib/graph/tree-sitter.ts';
import { expandClause } from '../../lib/languages/tree-sitter/import-clause.ts';
import { openProject } from '../../scripts/support/open-project.ts';
import { CHECKOUT, createFolder, createRepo } from '../support/repo.ts';
import { needs } from '../support/tools.ts';

const FIXTURES = join(CHECKOUT, 'test', 'fixtures', 'tree-sitter');
const PACKAGES = ['web-tree-sitter', '@vscode/tree-sitter-wasm'];
const OTHER_GRAMMARS = {
  ...Object.fromEntries(['dart', 'solidity', 'swift'].map((name) => [name, '@repomix/tree-sitter-wasms'])),
  ...Object.fromEntries(['kotlin', 'lua', 'zig'].map((name) => [name, `@tree-sitter-grammars/tree-sitter-${name}`])),
  ...Object.fromEntries(
    ['elixir', 'haskell', 'julia', 'objc', 'ocaml', 'scala'].map((name) => [name, `tree-sitter-${name}`]),
  ),
};
const grammarBytes = (name) =>
  readFileSync(join(CHECKOUT, 'node_modules', PACKAGES[1], 'wasm', `tree-sitter-${name}.wasm`));

/** A fixture is a project in one file: `--- path` starts each of its files, and `--- edges` what is expected. */
function readFixture(language) {
  const parts = readFileSync(join(FIXTURES, `${language}.txt`), 'utf8').split(/^--- (.*)\n/m);
  const { edges, ...files } = Object.fromEntries(
    parts.flatMap((part, index) => (index % 2 ? [[part, parts[index + 1]]] : [])),
  );
  return { files, edges: edges.trim().split('\n').sort() };
}

async function build(folder) {
  const project = openProject({ cwd: folder.root, env: folder.env });
  const snapshot = await project.workTree();
  const backend = await openTreeSitter(project, snapshot);
  if (backend.unusable) return backend;
  const paths = [...snapshot.files.keys()].filter((path) => backend.languages.has(extensionOf(path))).sort();
  const nodes = await backend.extract(project, snapshot, paths);
  project.cache.flush();
  const all = [...nodes].flatMap(([from, { imports }]) => imports.map((edge) => ({ from, ...edge })));
  const named = all.filter(({ specifier }) => specifier !== '');
  return {
    backend,
    nodes,
    edges: named.map(({ from, kind, to }) => `${from} ${kind} ${to}`).sort(),
    problems: Object.fromEntries([...nodes].flatMap(([path, { problem }]) => (problem ? [[path, problem]] : []))),
  };
}

const project = (files) => createFolder(files).install(...PACKAGES);

for (const language of readdirSync(FIXTURES).map((name) => name.replace('.txt', ''))) {
  const extra = OTHER_GRAMMARS[language] ? [OTHER_GRAMMARS[language]] : [];
  test(`${language}: every edge of the fixture is found, and no other`, needs(...extra), async () => {
    const { files, edges } = readFixture(language);
    const built = await build(project(files).install(...extra));
    assert.deepEqual(built.edges, edges);
    assert.deepEqual(built.problems, {});

    const fromWindows = Object.entries(files).map(([path, text]) => [path, `\ufeff${text.replaceAll('\n', '\r\n')}`]);
    assert.deepEqual((await build(project(Object.fromEntries(fromWindows)).install(...extra))).nodes, built.nodes);
  });
}

test('an edge has the line and spelling of its source, and says whether a statement named it', async () => {
  const { nodes } = await build(
    project({ 'a.rb': "# é😀\nrequire_relative 'b'\n\nB::LIMIT\n", 'b.rb': 'class B; end' }),
  );
  assert.deepEqual(nodes.get('a.rb').imports, [
    { to: 'b.rb', kind: 'imports', provenance: 'extracted', line: 2, specifier: 'b' },
    { to: 'b.rb', kind: 'references', provenance: 'inferred', line: 4, specifier: 'B.LIMIT' },
  ]);
  assert.deepEqual(nodes.get('b.rb').exports, ['B']);
});

test('characters beyond the basic plane parse wherever they fall', async () => {
  const table = `const A: &[char] = &[${"'😀',".repeat(3000)}];`;
  assert.deepEqual((await build(project({ 'a.rs': table }))).problems, {});
});

test('a name that two files define gives no edge, unless one of them is nearer', async () => {
  const files = { 'x/one.rb': 'class Twin; end', 'y/two.rb': 'class Twin; end', 'x/near.rb': 'Twin', 'far.rb': 'Twin' };
  assert.deepEqual((await build(project(files))).edges, ['x/near.rb references x/one.rb']);
});

test('a use of a type-only import is type-only', async () => {
  const { nodes } = await build(project(readFixture('typescript').files));
  const toPrice = nodes.get('cart.ts').imports.filter(({ to }) => to === 'price.ts');
  assert.deepEqual(
    toPrice.map(({ typeOnly }) => typeOnly),
    [true, true],
  );
});

test('a cached file follows a definition that moved', async () => {
  const repo = createRepo({
    '.gitignore': 'node_modules',
    'a.php': '<?php new B;',
    'b.php': '<?php class B {}',
  }).install(...PACKAGES);
  assert.deepEqual((await build(repo)).edges, ['a.php calls b.php']);
  repo.write({ 'b.php': '<?php', 'c.php': '<?php class B {}' });
  assert.deepEqual((await build(repo)).edges, ['a.php calls c.php']);
});

test('a file that cannot be read in full is named, and keeps the edges that were found', async () => {
  const { edges, problems } = await build(
    project({
      'src/lib.rs': 'mod a;\nfn broken( {\n',
      'src/a.rs': `// ${'x'.repeat(2_000_000)}`,
      'macros.c': '#include "src/a.rs"\nint x GUARDED_BY(lock) = ;',
    }),
  );
  assert.deepEqual(edges, ['macros.c imports src/a.rs', 'src/lib.rs imports src/a.rs']);
  assert.deepEqual(problems, {
    'src/lib.rs': 'the grammar cannot parse line 2',
    'src/a.rs': 'it has more than 2000000 characters',
  });
});

test('deep nesting, and modules or globs that lead back to themselves, end', async () => {
  const { edges, problems } = await build(
    project({
      'comments.cpp': '/* '.repeat(4000),
      'src/chain.rs': Array.from({ length: 3000 }, (_, index) => `use self::A${index + 1} as A${index};`).join(''),
      'src/lib.rs': '#[path = "lib.rs"] mod again; mod a; mod b; fn f() { a::Gone::new(); }',
      'src/a.rs': 'pub use crate::b::*;',
      'src/b.rs': `pub use crate::a::*; ${'mod m {'.repeat(2000)}${'}'.repeat(2000)}`,
    }),
  );
  assert.ok(edges.includes('src/lib.rs calls src/a.rs'), edges.join('\n'));
  assert.ok(edges.includes('src/b.rs re_exports src/a.rs'));
  assert.deepEqual(problems, { 'comments.cpp': 'the parser gave up on it', 'src/b.rs': 'it is nested too deeply' });
});

test('a renamed Cargo dependency leads to its crate', async () => {
  const { edges } = await build(
    project({
      'app/Cargo.toml': '[dependencies]\nserde = "1"\nbase = { package = "shop-core", path = "../core" }',
      'app/src/main.rs': 'use base::Cart;',
      'core/Cargo.toml': '[package]\nname = "shop-core"\n[lib]\npath = "root.rs"',
      'core/root.rs': 'pub struct Cart;',
    }),
  );
  assert.deepEqual(edges, ['app/src/main.rs imports core/root.rs']);
});

test('code-graph answers from the backend once it is chosen, and says so when its packages go', async () => {
  const folder = project(readFixture('rust').files);
  await folder.ok('code-graph', 'use', 'tree-sitter');
  const { direct_dependents } = await folder.json('code-graph', 'impact', 'shop-core/src/money/tax.rs');
  assert.deepEqual(direct_dependents, ['shop-core/src/cart/line.rs', 'shop-core/src/lib.rs']);
  const without = await folder.write({ node_modules: null }).troth('code-graph', 'build');
  assert.notEqual(without.exit, 0);
  assert.match(without.output, /web-tree-sitter is not installed/);
});

test('without its packages the backend says what to install', async () => {
  assert.deepEqual(await build(createFolder()), {
    unusable: 'web-tree-sitter is not installed in this project',
    fix: 'npm install --save-dev web-tree-sitter @vscode/tree-sitter-wasm',
  });
  assert.match((await build(createFolder().install(PACKAGES[0]))).unusable, /no tree-sitter grammar/);
  const withManifest = (content) => build(createFolder({ 'node_modules/web-tree-sitter/package.json': content }));
  assert.match((await withManifest({ version: '0.20.8' })).unusable, /0\.20\.8 is older than 0\.25/);
  assert.match((await withManifest('{')).unusable, /is damaged/);
});

test('a language without a grammar is not claimed', async () => {
  const { backend } = await build(project({}));
  assert.equal(backend.languages.get('.rs'), 'rust');
  assert.equal(backend.languages.has('.kt'), false);
});

test('a grammar can come from a path in the settings, and a wrong one is named', async () => {
  const folder = createFolder({
    'knowledge-base/settings.json': { substrate: { grammars: { Rust: '.\\tools\\rust.wasm' } } },
    'src/lib.rs': 'mod a;',
    'src/a.rs': '',
  }).install(PACKAGES[0]);
  assert.match((await build(folder)).unusable, /the rust grammar tools\/rust.wasm does not exist/);
  assert.deepEqual((await build(folder.write({ 'tools/rust.wasm': grammarBytes('rust') }))).edges, [
    'src/lib.rs imports src/a.rs',
  ]);
  for (const wrong of [grammarBytes('css'), 'not a grammar']) {
    const { problems } = await build(folder.write({ 'tools/rust.wasm': wrong }));
    assert.match(problems['src/lib.rs'], /^tools\/rust.wasm does not load as its grammar: /);
  }
  folder.write({ 'knowledge-base/settings.json': { substrate: { grammars: { rst: 'tools/rust.wasm' } } } });
  assert.match((await build(folder)).unusable, /"rst".*did you mean "rust"/);
});

test('import clauses expand, whatever the text', () => {
  const shown = (clause) => expandClause(clause).map(({ name, target }) => `${name}=${target}`);
  assert.deepEqual(shown('a::{self, b::*, /* x, */ c::{D as E, r#in}}'), ['a=a', '*=a.b', 'E=a.c.D', 'in=a.c.in']);
  assert.deepEqual(shown('use function \\A\\b;'), ['b=A.b']);
  assert.deepEqual(shown('X, * as all'), ['X=X', 'all=']);
  const clauses = fc.array(fc.constantFrom('a', '.', '::', '{', '}', ',', '*', ' as ', '/*', ' '));
  fc.assert(
    fc.property(clauses, (tokens) => expandClause(tokens.join('')).length <= tokens.length),
    { seed: 1 },
  );
});
