import assert from 'node:assert/strict';
import { test } from 'node:test';
import { instrument, sitesOf, testNames } from '../../lib/runners/go-test/instrument.ts';
import { loadParser } from '../../scripts/support/parsers/parsers.ts';
import { createFolder } from '../support/repo.ts';
import { adoptAll, afterChange, exercisedBy, NOTHING, runnerRepo, UNRELATED, usesOf } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

const SHOP = {
  'go.mod': 'module example.com/shop\n\ngo 1.20\n',
  'price/price.go': 'package price\n\nfunc Total[T int | float64](a, b T) T { return a + b }\n',
  'cart.go': `package shop

import "example.com/shop/price"

var hooks = []func(){}

func Double(n int) interface{} {
	return price.Total(n, n)
}
`,
  'tax.go': `package shop

import (
	_ "embed"
	"os"
)

//go:embed name.txt
var Name string

var Rate = func() string {
	text, _ := os.ReadFile("testdata/rate.txt")
	return string(text)
}
`,
  'name.txt': 'shop',
  'testdata/rate.txt': '20',
  'cart_test.go': `package shop

import "testing"

func TestDouble(t *testing.T) {
	t.Run("small one", func(t *testing.T) {
		if Double(1) != 2 {
			t.Fatal("wrong")
		}
	})
	t.Run("later", func(t *testing.T) { t.Skip() })
}

func TestRate(t *testing.T) {
	if Rate() != "20" || Name != "shop" {
		t.Error("wrong")
	}
}

func TestWaits(t *testing.T) { t.Skip() }
`,
};

test("go test gives each test's verdict, what it exercises and what it reads", needs('go'), async () => {
  const repo = runnerRepo(SHOP);
  assert.deepEqual(await adoptAll(repo, '.'), {
    'cart_test.go::TestDouble': 'accepted',
    'cart_test.go::TestRate': 'accepted',
    'cart_test.go::TestWaits': 'proposed',
  });
  assert.deepEqual(exercisedBy(repo, 'TestDouble'), ['cart.go', 'price/price.go']);
  assert.deepEqual(exercisedBy(repo, 'TestRate'), ['tax.go']);
  assert.deepEqual(usesOf(repo, 'go-test:cart_test.go'), ['*.go', 'price/*.go']);
  assert.deepEqual(await afterChange(repo, { ...UNRELATED, 'tools/other.go': 'package tools\n' }), NOTHING);
  assert.deepEqual((await afterChange(repo, { 'name.txt': 'inn' })).failed, ['TestRate']);
  assert.deepEqual((await afterChange(repo, { 'testdata/rate.txt': '21' })).failed, ['TestRate']);
  const both = ['TestDouble', 'TestRate'];
  assert.deepEqual((await afterChange(repo, { 'price/more.go': 'package price\n\nfunc Total() {}\n' })).failed, both);
  const panics = 'package price\n\nfunc Total(a, b int) int { panic("no") }\n';
  assert.deepEqual((await afterChange(repo, { 'price/price.go': panics })).failed, ['TestDouble']);
});

test('any change runs a test whose dependency reads files unseen', needs('go'), async () => {
  const libc = createFolder({ 'go.mod': 'module modernc.org/libc\n', 'libc.go': 'package libc\n' });
  const repo = runnerRepo({
    'go.mod': `module example.com/shop\n\nrequire modernc.org/libc v1.0.0\n\nreplace modernc.org/libc => ${libc.root}\n`,
    'a_test.go':
      'package shop\n\nimport (\n\t_ "modernc.org/libc"\n\t"testing"\n)\n\nfunc TestA(t *testing.T) { if t == nil { t.Fail() } }\n',
  });
  await adoptAll(repo, '.');
  assert.deepEqual((await afterChange(repo, { 'shop.db': '' })).files, ['a_test.go']);
});

test('instrumenting keeps every line, and leaves strings and types alone', async () => {
  const source = [
    'package a // import "b"',
    'const sample = `',
    'func TestQuoted(t *testing.T) {}',
    '`',
    'var table = map[string]func() struct{}{}',
    'func asm()',
    'func (s *S) TestMethod() struct{} { return struct{}{} }',
    'func Testimony() {}',
    'func TestReal(',
    '\tt *testing.T,',
    ') { exec.Command("ls") }',
  ];
  const sites = sitesOf(await loadParser('go'), source.join('\n'));
  const lines = instrument(source.join('\n'), sites, 'a_test.go', '1', 'm/probe').split('\n');
  assert.deepEqual(testNames(source.join('\n')), ['TestReal']);
  assert.deepEqual(
    source.flatMap((line, index) => (line === lines[index] ? [] : [lines[index]])),
    [
      'package a; import trothprobe "m/probe" // import "b"',
      'func (s *S) TestMethod() struct{} {trothFile1[0].Ran("a_test.go", 1); return struct{}{} }',
      'func Testimony() {trothFile1[1].Ran("a_test.go", 2);}',
      ') {trothprobe.Test(t);trothFile1[2].Ran("a_test.go", 3);trothprobe.Spawns(); exec.Command("ls") }',
    ],
  );
});
