import assert from 'node:assert/strict';
import { test } from 'node:test';
import { outline } from '../../support/outlines.ts';

const unitOf = (code) => outline('.go', `package a\n${code}`).units.at(-1);
const usesOf = (code) => unitOf(`func f() {\n${code}\n}`).uses.sort().join(' ');

test('a name is local only where Go lets its declaration be seen', () => {
  for (const [code, uses] of [
    ['a := 1; g(a)', 'g'],
    ['a := a', 'a'],
    ['{ a := 1 }; g(a)', 'a g'],
    ['if a := g(); a { g(a) } else { g(a) }', 'g'],
    ['for _, a := range a {}', 'a'],
    ['switch a := b.(type) { case T: g(a) }', 'T b g'],
    ['switch { case b: a := 1; default: g(a) }', 'a b g'],
    ['select { case a := <-b: g(a) }', 'b g'],
    ['var h func(a T); h(a)', 'T a'],
    ['g(func(a T) (b T) { return a })', 'T g'],
    ['type T struct{ next *T }; const a = 1; g(T{}, a)', 'g'],
    ['a: for { break a }', ''],
    ['var a p.T; a.Do(p.b.c)', '.Do p.T p.b.c'],
  ])
    assert.equal(usesOf(code), uses, code);
  assert.deepEqual(unitOf('func (s *Set[K]) Has(key K) {}').uses, ['Set']);
});

test('what gofmt changes outside a function does not count', () => {
  for (const [before, after] of [
    ['package a\nimport ("b"; `a`; "b")', 'package a\nimport (\n"a"\n"b"\n)\n'],
    [
      'package a\nvar (a = f(1)); const (b = 1; c = "d")',
      'package a\nvar (\na = f(1)\n)\nconst (\nb = 1\nc = "d"\n)\n',
    ],
    ['// +build a,b c\n\npackage a', '//go:build (a && b) || c\n// +build a,b c\n\npackage a'],
    ['package a\nfunc f(a (int)) () { for ;a; {} }', 'package a\nfunc f(a int) { for a {} }'],
    ['package a\nfunc f() { for ;; {;} }', 'package a\nfunc f() { for {} }'],
  ]) {
    assert.equal(outline('.go', before).problem, undefined);
    assert.equal(outline('.go', before).digest, outline('.go', after).digest, before);
  }
});

test('`new` may be given an expression', () => {
  assert.equal(usesOf('g(new(a + 1), new([]T), new([]T{a}), new([]struct{}), new(T))'), 'T a g new');
  assert.notEqual(unitOf('var a = "new(1)"').digest, unitOf('var a = "NEW(1)"').digest);
});

test('a test has its checks, rows and subtests', () => {
  const { body } = unitOf(`var cases = []row{{name: "one"}, {"two", 2}}
func TestA(t *testing.T) {
  for _, step := range []int{1, 2} { prepare(step) }
  for _, each := range cases {
    t.Run("inner", func(u *testing.T) {
      if each.bad { u.Error("a"); u.FailNow() }
      require.NoError(u, err)
      is := assert.New(u)
      is.True(each.ok)
      u.Log(err.Error())
    })
  }
  { t := other(); t.Fatal() }
}`);
  assert.deepEqual(
    body.checks.map(({ line }) => line),
    [7, 8, 10],
  );
  assert.deepEqual(
    body.rows.map(({ title }) => title),
    ['one', 'two'],
  );
  assert.deepEqual(body.subtests, [{ line: 6, title: 'inner' }]);
  assert.equal(unitOf('func Example() {\n// Output: 1\n}').body.checks.length, 1);
});

test('a function of the file may be named make', () => {
  assert.ok(unitOf('var a = func() int { make := func(n int) int { return n }; return make(n - 1) + make(2) }').digest);
  assert.notEqual(unitOf('var a = make(chan *int)').digest, unitOf('var a = MAKE(b)').digest);
});
