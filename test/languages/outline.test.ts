import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { locatorFor } from '../../lib/languages/locator.ts';
import { testCases } from '../../lib/syntax/outline.ts';
import { outline } from '../support/outlines.ts';

/** `TROTH_FUZZ=100000` makes a long run, from a fresh seed. */
const RUNS = process.env.TROTH_FUZZ ? { numRuns: Number(process.env.TROTH_FUZZ) } : { numRuns: 300, seed: 4 };

const meaningOf = (extension, text) => {
  const { units, problem } = outline(extension, text);
  assert.equal(problem, undefined, text);
  return units.map(({ role, digest, pointers }) => [role, digest, pointers]);
};

const WRAP = {
  '.tsx': (code) => `it('t', async () => {\n${code}\n})`,
  '.py': (code) => `def test_t():\n${code.replace(/^/gm, '    ')}`,
  '.go': (code) => `package a\nfunc TestT(t *testing.T) {\n${code}\n}`,
};

const SAME = {
  '.tsx': [
    ['f(a => a, "b", 0XFF, 1.50, /x/ig)', "f((a) => a, 'b', 0xff, 1.5, /x/gi,);"],
    ['x = {"a": 1, \'b-c\': new Map}', 'x = { a: 1, "b-c": new Map() };'],
    ['x = a && b || c % d * e', 'x = (a && b) || (c % d) * e'],
    ['f(a => b, (c: T): R => d)', 'f((a,) => b, (c: T,): R => d)'],
    ['x = a && (b && c)', 'x = a && b && c'],
    ['let x: {a: 1, b?: 2} | B\n;[x] = y', 'let x:\n| { a: 1; b?: 2 }\n| B;\n[x] = y;'],
    ['return a ? (b) : (await c)', 'return (\na ? b : await c\n);'],
    ['x = <p>a <b>c</b>  d</p>', "x = (\n<p>\n  a{' '}\n  <b>c</b> d\n</p>\n)"],
    ['x = <p id="a" hidden />', "x = <p id={'a'} hidden={true}></p>"],
    ['x = html`<p>${a}</p><br>`', 'x = html`\n  <p>${a}</p>\n  <br />\n`'],
    ['e.toMatchInlineSnapshot(`\n  a\n   b\n`)', 'e.toMatchInlineSnapshot(`\n\ta\n\t b\n\t`)'],
  ],
  '.py': [
    ["x = 'a\"b' 'c'; y = 0XFF, 1., U'\\xAB'", 'x = "a\\"bc"\ny = (0xff, 1.0, "\\xab",)'],
    ['for (a, b) in (c): del (a)', 'for a, b in c:\n  del a'],
    ['with a as b, \\\n  c as d: pass', 'with (\n  a as b,\n  c as d,\n):\n  pass'],
    ['assert a or b, c', 'assert (\n  a or b\n), (c)'],
    ['f(k=a if b else c, j=[x for x in y or z if x])', 'f(k=(a if b else c), j=[x for x in (y or z) if x],)'],
    ["x = F'{a!r:>{b}} \"', 1,", 'x = (f"{a!r:>{b}} \\"", 1)'],
    ['x = 1,', 'x = (1,)'],
  ],
  '.go': [
    ['if (a) { b(); c(0XFF,) }', 'if a {\n\tb()\n\tc(0xFF)\n}'],
    ['f := func() (int) { return ((1)) }', 'f := func() int { return (1) }'],
    ['switch a { case 1: b(); default: }', 'switch a {\ncase 1:\n\tb()\ndefault:\n}'],
  ],
};

const DIFFERENT = {
  '.tsx': [
    ['x = (a || b) && c', 'x = a || b && c'],
    ['x = a - (b - c)', 'x = a - b - c'],
    ['x = !(a === b)', 'x = !a === b'],
    ['(await a).b', 'await a.b'],
    ['x = (a?.b).c', 'x = a?.b.c'],
    ['f((a, b))', 'f(a, b)'],
    ['f(a); (b)()', 'f(a)(b)()'],
    ['a;[b].c()', 'a[b].c()'],
    ['if (a); f()', 'if (a) f()'],
    ['if (a) f(), g()', 'if (a) f(); g()'],
    ['return f()', 'return\nf()'],
    ['x = [a, ,]', 'x = [a]'],
    ["x = a ? 'b' : c", 'x = a ? b : c'],
    ["x = '1'", 'x = 1'],
    ["x = './a'", "x = '../a'"],
    ['x = <p>a <b /></p>', 'x = <p>a<b /></p>'],
    ['x = `a ${b}`', 'x = `a${b}`'],
  ],
  '.py': [
    ['x = (1,)', 'x = (1)'],
    ['x = a[1,]', 'x = a[1]'],
    ['f((a, b))', 'f(a, b)'],
    ['x = [(a, b)]', 'x = [a, b]'],
    ['x = (a, b), c', 'x = a, b, c'],
    ['x = (a or b) and c', 'x = a or b and c'],
    ['x = a in (b or c)', 'x = a in b or c'],
    ['x = [(a for a in b)]', 'x = [a for a in b]'],
    ["x = b'a'", "x = 'a'"],
    ["x = r'\\n'", "x = '\\n'"],
    ["x = f'{a}'", "x = '{a}'"],
    ['if a:\n  b\n  c', 'if a:\n  b\nc'],
  ],
  '.go': [
    ['x := (a + b) * c', 'x := a + b*c'],
    ['x := "a\\n"', 'x := `a\\n`'],
    ['x := "a"', "x := 'a'"],
    ['return\nf()', 'return f()'],
    ['f((a))', 'f(a)(a)'],
  ],
};

for (const [extension, wrap] of Object.entries(WRAP)) {
  test(`${extension}: what a formatter may change does not count`, () => {
    for (const [a, b] of SAME[extension])
      assert.deepEqual(meaningOf(extension, wrap(a)), meaningOf(extension, wrap(b)), a);
  });

  test(`${extension}: brackets, separators and quotes count where they change the meaning`, () => {
    for (const [a, b] of DIFFERENT[extension])
      assert.notDeepEqual(meaningOf(extension, wrap(a)), meaningOf(extension, wrap(b)), a);
  });
}

const PIECES = {
  '.tsx':
    "it|describe|test.each|Deno.test|.only|vi.mock|import|export|from|const|function|require|module.exports|Given|=>|=|'a'|`b${|a|<p>|</p>|<|>|!|?|:|*|/|projects|include",
  '.py':
    "def test_a|class TestA|@pytest.fixture|@given|import|from|if|else|for|in|lambda|with|as|self|'a'|f'{|'|a|=|:|*|\n    |\n        |\\\n|[pytest]|addopts",
  '.go':
    'package a|func|TestA|ExampleA|import|var|const|type|iota|if|:=|=|"a"|`|a|_|*|//go:build a|//go:embed a|// Output:',
  '.feature': 'Feature:|Rule:|Background:|Scenario:|Examples:|Given a|<a>|@a|@BEH-001|"""|#|\\|a'.concat(
    '|\n'.repeat(6),
  ),
};
const COMMON = ['(', ')', '{', '}', '[', ']', ',', ';', '.', '|', '\n', '\r\n', 'constructor', '__proto__'];

for (const [extension, pieces] of Object.entries(PIECES)) {
  const piece = fc.constantFrom(...pieces.split('|'), ...COMMON);
  const nested = fc.letrec((tie) => ({
    code: fc
      .array(fc.oneof({ maxDepth: 4 }, fc.constantFrom(...pieces.split('|'), ',', '.', '\n'), tie('group')), {
        maxLength: 7,
      })
      .map((items) => items.join(' ')),
    group: fc
      .tuple(fc.constantFrom('()', '()', '{}', '[]'), tie('code'))
      .map(([pair, code]) => pair[0] + code + pair[1]),
  })).code;

  test(`${extension}: any text gives a sound outline or a problem, the same with either line end`, () => {
    const texts = fc.oneof(
      fc.array(piece, { maxLength: 40, size: 'max' }).map((items) => items.join(' ')),
      nested,
    );
    const holds = (soup) => {
      const text = `${extension === '.feature' ? 'Feature: F\n' : ''}${soup}`.replaceAll('\r', '');
      const result = outline(extension, text);
      for (const [index, { scope }] of result.units.entries())
        assert.ok(scope === -1 || (scope < index && result.units[scope].role === 'suite'));
      for (const each of testCases(result)) locatorFor(`a${extension}`, result, each);
      assert.equal(outline(extension, text.replaceAll('\n', '\r\n')).digest, result.digest);
    };
    fc.assert(fc.property(texts, holds), RUNS);
  });
}

test('two JavaScript expressions with the same digest have the same value, wherever parentheses stand', () => {
  const operators = [
    '+',
    '-',
    '*',
    '/',
    '%',
    '**',
    '&&',
    '||',
    '&',
    '|',
    '^',
    '<',
    '>',
    '>=',
    '<=',
    '<<',
    '>>',
    '==',
    ',',
    '? 7 :',
  ];
  const operand = fc.record({
    prefix: fc.constantFrom('', '', '!', '- ', '~', 'typeof '),
    value: fc.nat(5),
    operator: fc.constantFrom(...operators),
  });
  const holds = (operands, from, length, outside) => {
    const [first, last] = [from % operands.length, Math.min(operands.length - 1, (from % operands.length) + length)];
    const spell = (open, close) =>
      operands
        .map(({ prefix, value, operator }, at) => {
          const opening = at === first ? open : '';
          return `${at > 0 ? operator : ''} ${outside ? opening + prefix : prefix + opening}${value}${at === last ? close : ''}`;
        })
        .join(' ');
    const [plain, grouped] = [spell('', ''), spell('(', ')')];
    if (outline('.ts', `x = [${plain}]`).digest !== outline('.ts', `x = [${grouped}]`).digest) return;
    const valueFrom = (code) => new Function(`return [${code}]`)();
    // `-1 ** 2` is no JavaScript.
    if (!/[-!~f] ?\d \*\*/.test(plain)) assert.deepEqual(valueFrom(grouped), valueFrom(plain), grouped);
  };
  fc.assert(fc.property(fc.array(operand, { minLength: 2, maxLength: 5 }), fc.nat(), fc.nat(3), fc.boolean(), holds), {
    ...RUNS,
    numRuns: RUNS.numRuns * 5,
  });
});

test('nesting past the limit is a problem, and long files are not', () => {
  for (const extension of ['.ts', '.py', '.go'])
    assert.match(outline(extension, `x = ${'('.repeat(5000)}${')'.repeat(5000)}`).problem, /nested more than 200/);
  const rows = '1, '.repeat(150_000);
  for (const [extension, wrap] of Object.entries(WRAP))
    assert.equal(testCases(outline(extension, wrap(`f(${rows})`))).length, 1);
});

const usesOf = (code) => outline('.tsx', `it('t', () => {\n${code}\n})`).units[0].uses.slice(1);

test('JavaScript: a test uses the names that nothing inside it declares where they stand', () => {
  for (const [code, uses] of [
    ['const f: (a: number) => void = (b?: 1) => a + b', ['a']],
    ['{ let a; var b } a; b', ['a']],
    ['f(function g(a = b) { var b; g(a) })', ['f', 'b']],
    ['try {} catch ({ a, b: [c] }) { a(b, c) }', ['b']],
    ['for (const a of b) a; a', ['b', 'a']],
    ['x = { a, b: 1, [c]: 2, d() {} }; e: for (;;) break e', ['x', 'a', 'c']],
    ['a.b!.c(d[e].f).g', ['a.b.c', 'd', 'e']],
    ['return <A b={c}><p /></A>', ['A', 'c']],
  ])
    assert.deepEqual(usesOf(code), uses, code);
});

const bodyOf = (text) => testCases(outline('.ts', text))[0].unit.body;

test('JavaScript: each check of a test is found once, on its line', () => {
  const checks = [
    'expect(a).not.toEqual(expect.any(String))',
    'await expect.soft(a).resolves.toBe(1)',
    'assert(a)',
    'same(a, 1)',
    'chai.expect(a).to.be.true',
    'a.should.have.length(2)',
    'request(app).get("/").expect(200)',
    '  .expect("ok", done)',
    't.assert.ok(a)',
    'expectRefund(a)',
    'type _ = Expect<Equal<A, B>>',
    'if (!a) throw new Error()',
  ];
  const others = 'checkout(expected.at(0), text.match(/a/))';
  const text = `import { equal as same } from 'node:assert'; it('t', async (t) => {\n${checks.join('\n')}\n${others} })`;
  assert.deepEqual(
    bodyOf(text).checks.map(({ line }) => line),
    checks.map((_, index) => index + 2),
  );
});

test('JavaScript: the rows of tables and of loops over written arrays are found, and so are subtests', () => {
  const titles = (pieces) => pieces.map(({ title }) => title);
  assert.deepEqual(titles(bodyOf("it.each([['a'], { name: 'b' }] as const)('t', () => {})").rows), [undefined, 'b']);
  assert.equal(bodyOf("it.each`\na | b\n${1} | ${2}\n${3} | ${4}`('t', () => {})").rows.length, 2);
  const { rows, subtests } = bodyOf(`const all = ['a', 'b'];
    test('t', async (t) => {
      for (const each of all) await t.test(\`has \${each}\`, () => /a/.test(each));
      ['c'].forEach((all) => { for (const each of all) t.step({ name: 'd', fn() {} }) });
    })`);
  assert.deepEqual(titles(rows), ['a', 'b', 'c']);
  assert.deepEqual(titles(subtests), ['has ${each}', 'd']);
});

test('casts nested so that the parser would take exponential time are a problem', () => {
  assert.match(outline('.ts', `x = ${'<a>('.repeat(40)}1${')'.repeat(40)}`).problem, /generics nested more than 10/);
});

test('a string is a path as an argument or an item, but not for parentheses or quotes that a formatter adds', () => {
  const pathsOf = (code) => outline('.js', code).units[0].paths;
  assert.deepEqual(pathsOf("load('data')"), ['data']);
  assert.equal(pathsOf("x = { a: ('data'), 'b-c': y['key'] }"), undefined);
  for (const list of ["['data']", "[('data')]"]) assert.deepEqual(pathsOf(`x = ${list}`), ['data']);
});
