import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { outline } from '../../support/outlines.ts';
import { findProgram, needs } from '../../support/tools.ts';

function read(text) {
  const result = outline('.py', `${text}\n`);
  assert.equal(result.problem, undefined, text);
  return result;
}

test('spellings that the grammar parses apart, and Python alike, have one digest', () => {
  for (const [a, b] of [
    ['def f() -> list[int] | a.b | None: pass', 'def f() -> (list[int] | a.b | None): pass'],
    ['x: dict[a, b[c].d] = 1', 'x: (dict[a, b[c].d,]) = 1'],
    ['with a if b else c as d: pass', 'with (a if b else c) as d: pass'],
    ['with a as b: pass', 'with (a as b,): pass'],
    ['def f():\n    x = (a + # Why.\nb)\n    y', 'def f():\n    x = a + b\n    y'],
    ['with a: pass', 'with (a,): pass'],
    ['x = *a.b(), c', 'x = (*(a.b()), c)'],
    ['f(a for a in b)', 'f((a for a in b),)'],
    ['type(a).b = 1', 'type(a,).b = (1)'],
    ['x = a not in b', 'x = (a not\n  in b)'],
    ['x = f"{a}b{{"', 'x = f"{a}" "b{"'],
    ['class A: pass', 'class A():\n  "About it."\n  pass\n  # End.'],
    ['match a:\n case b, 1: pass', 'match (a):\n case (b, 1,): pass'],
  ])
    assert.equal(read(a).digest, read(b).digest, a);
});

test('spellings that the grammar parses alike, and Python apart, have two digests', () => {
  const alike = [
    ['x[a:]', 'x[:a]'],
    ['f"{a: }"', 'f"{a:}"'],
    ['f"{a = }"', 'f"{a=}"'],
    ['f"{a:=5}"', 'f"{(a:=5)}"'],
    ['f"{a} {b}"', 'f"{a}{b}"'],
    ["r'\\\\'", "r''"],
    ["'\\1' '1'", "'\\11'"],
    ["b'a.b'", "'a.b'"],
    ["'\\ud83d\\ude00'", "'\\U0001f600'"],
  ].filter(([a, b]) => read(`x = ${a}`).units[0].digest === read(`x = ${b}`).units[0].digest);
  assert.deepEqual(alike, []);
});

test(
  'parentheses around any operation count exactly where they change the tree that Python reads',
  needs('python'),
  () => {
    const infixes = ['or', 'and', '<', 'not in', '|', '^', '&', '<<', '-', '*', '**', 'if q else', ':='];
    const prefixes = ['not', '-', 'await', 'lambda:', '*'];
    const texts = [
      ...infixes.flatMap((x) => infixes.flatMap((y) => [`a ${x} b ${y} c`, `(a ${x} b) ${y} c`, `a ${x} (b ${y} c)`])),
      ...prefixes.flatMap((x) =>
        [...infixes, '.'].flatMap((y) => [`${x} a ${y} b`, `(${x} a) ${y} b`, `${x} (a ${y} b)`]),
      ),
    ].map((text) => `x = [${text}]\n`);
    const oracle = fileURLToPath(new URL('../oracles/trees.py', import.meta.url));
    const trees = JSON.parse(
      execFileSync(findProgram('python'), [oracle], { input: JSON.stringify(texts), encoding: 'utf8' }),
    );
    const digests = texts.map((text) => outline('.py', text).digest);
    const clashes = texts.filter(
      (_, at) =>
        trees[at] &&
        digests.some((digest, other) => digest === digests[at] && trees[other] && trees[other] !== trees[at]),
    );
    assert.deepEqual(clashes, []);
  },
);

test('a layout that Python refuses is a problem that names its line', () => {
  for (const text of ['a = 1\n  b = 2', 'if a:\nb', 'if a:\n    b\n  c', 'a = 1 +\n2', 'if a: b\n  else: c'])
    assert.match(outline('.py', `${text}\n`).problem ?? '', /^line [1-3]/, text);
});

test('a test uses the names that Python would look up outside it', () => {
  for (const [body, uses] of [
    ['[a for a in a]', ['a']],
    ['[a for a in b]; a.c', ['b', 'a.c']],
    ['f = lambda a=b: a; a', ['b', 'a']],
    ['[(a := c) for c in b]; a', ['b']],
    ['global a; a = b = 1; b', ['a']],
    ['a = 1\n  def f():\n        global a\n        return a.b', ['a', 'a.b']],
    ['class A:\n    a = 1\n    def f(self): return a.b', ['a', 'a.b']],
    ['with a as (b, c): b(c=d)', ['a', 'd']],
    ['match a:\n    case B(c, d=e.F): c', ['a', 'B', 'e.F']],
    ['type(a).b = 1', ['type', 'a']],
  ])
    assert.deepEqual(read(`def test_a():\n  ${body}`).units[0].uses, uses, body);
});

test('a test has its checks, rows and subtests', () => {
  const text = `CASES = [1, pytest.param(2, id="two")]
@pytest.mark.parametrize("n", CASES)
def test_a(self, n):
    assert n
    with pytest.raises(KeyError): look(n)
    for word in ("a", "b"):
        with self.subTest("words"):
            self.assertEqual(word, n)
    send.assert_called_once()
    assert_type(n, int)`;
  const { body, start, end } = read(text).units[1];
  assert.equal(text.slice(start, end), text.slice(text.indexOf('@')));
  assert.deepEqual(JSON.parse(JSON.stringify(body)), {
    checks: [{ line: 4 }, { line: 5 }, { line: 8 }, { line: 9 }, { line: 10, isStatic: true }],
    rows: [{ line: 1 }, { line: 1, title: 'two' }, { line: 6 }, { line: 6 }],
    subtests: [{ line: 7, title: 'words' }],
  });
});
