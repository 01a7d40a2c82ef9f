import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scanGo } from '../../../lib/languages/go/imports/scan.ts';
import { builtGraph, targetsIn, targetsOf } from '../../support/graph.ts';
import { createRepo } from '../../support/repo.ts';

const SHOP = {
  'go.mod': 'module "example.com/shop" // the shop\r\n\r\ngo 1.22\r\n',
  'cart/a.go': 'package cart',
  'cart/b.go': 'package cart',
  'cart/c.go': 'package cart',
  'cart/gen.go': '//go:build ignore\npackage main',
  'cart/_old.go': 'package cart',
  'cart/a_test.go': 'package cart',
  'cart/b_test.go': 'package cart_test',
};

test('a scan finds the package, imports, exports and embeds, and nothing in strings', () => {
  const scan = scanGo(`package shop
import "a"
import (
	b "b/c" // "comment"
	. \`d\`
)
//go:embed e/*.txt "f g"
var Files, text = load(\`
//go:embed in-string
import "no"\`)
const (
	One = Two
	three
)
func (Cart) Method() {}
func Total(Sum int) { var Local = "h" }
type Cart struct{ Field int }`);
  assert.equal(scan.declares, 'shop');
  assert.deepEqual(scan.imports, [
    ['a', 2],
    ['b/c', 4],
    ['d', 5],
  ]);
  assert.deepEqual(scan.embeds, [
    ['e/*.txt', 7],
    ['f g', 7],
  ]);
  assert.deepEqual(scan.exports, ['Cart', 'Files', 'One', 'Total']);
});

test('an import leads to each file that is built into the package', async () => {
  const targets = await targetsIn({
    ...SHOP,
    'main.go': 'package main\nimport ("fmt"; "example.com/shop/cart"; "example.com/shop/gone"; "example.com/shopping")',
  });
  assert.deepEqual(targets('main.go'), [
    'external:fmt',
    'cart/a.go',
    'cart/b.go',
    'cart/c.go',
    'unresolved:example.com/shop/gone',
    'external:example.com/shopping',
  ]);
});

test('a change to any file of a package reaches the rest and its tests, but not a generator', async () => {
  const repo = createRepo({
    ...SHOP,
    'cart/testdata/order.json': '{}',
    'cart/testdata/bad.go': '{',
    'cart/fast.s': '',
  });
  const affected = async (file) =>
    (await repo.json('code-graph', 'impact', file)).all_affected.map((path) => path.slice(5));
  for (const file of ['a.go', 'b.go', 'c.go'])
    assert.deepEqual(await affected(`cart/${file}`), ['a.go', 'a_test.go', 'b.go', 'b_test.go', 'c.go']);
  assert.deepEqual(await affected('cart/b_test.go'), ['a_test.go', 'b_test.go']);
  assert.deepEqual(await affected('cart/testdata/order.json'), ['a_test.go', 'b_test.go', 'testdata/order.json']);
  assert.deepEqual(await affected('cart/gen.go'), ['gen.go']);
  assert.equal((await affected('cart/fast.s')).length, 6);
  assert.deepEqual((await repo.json('code-graph', 'build')).unread, []);
});

test('the edges inside a package grow with its size, and survive the exclusion of a file', async () => {
  const repo = createRepo(
    Object.fromEntries(Array.from({ length: 50 }, (_, number) => [`f${number}.go`, 'package big'])),
  );
  assert.equal((await repo.json('code-graph', 'build')).edges.internal, 98);
  repo.write({ '.trothignore': 'f0.go' });
  assert.equal((await repo.json('code-graph', 'impact', 'f7.go')).all_affected.length, 49);
});

test('go.work and replace join modules, and one that is merely in the repository is inferred', async () => {
  const module = (name) => ({ [`${name}/go.mod`]: `module example.com/${name}`, [`${name}/x.go`]: `package ${name}` });
  const targets = await targetsIn({
    ...module('used'),
    ...module('fork'),
    ...module('apart'),
    'go.work': 'use (\n\t./app\n\t./used\n)',
    'app/go.mod':
      'module example.com/app\nreplace (\n\tupstream.org/lib v1.0.0 => ../fork\n\tother.org/a => other.org/b v2.0.0\n)',
    'app/main.go': 'package main\nimport ("example.com/used"; "upstream.org/lib"; "example.com/apart"; "other.org/a")',
  });
  assert.deepEqual(targets('app/main.go'), ['used/x.go', 'fork/x.go', '~apart/x.go', 'external:other.org/a']);
});

test('embedded files are nodes', async () => {
  const graph = await builtGraph(
    createRepo({
      'web/site.go': 'package web\n//go:embed static *.sql all:raw gone\nvar files embed.FS',
      'web/static/css/a.css': '',
      'web/static/_draft.css': '',
      'web/raw/.keep': '',
      'web/schema.sql': '',
    }),
  );
  assert.deepEqual(targetsOf(graph, 'web/site.go'), [
    'web/static/css/a.css',
    'web/schema.sql',
    'web/raw/.keep',
    'unresolved:gone',
  ]);
  assert.equal(graph.files['web/schema.sql'].language, 'asset');
});
