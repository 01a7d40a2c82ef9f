import { verdictTable } from './verdict-table.ts';

/** Each text has its rows at `ROWS`, and gains one between the two. */
const gaining = ([first, added, last], texts) =>
  Object.fromEntries(
    Object.entries(texts).map(([name, text]) => [
      name,
      [`${first}, ${last}`, `${first}, ${added}, ${last}`].map((rows) => text.replace('ROWS', rows)),
    ]),
  );
const losing = (rows) => Object.fromEntries(Object.entries(rows).map(([name, texts]) => [name, texts.toReversed()]));

const PAIRS = ['[1, 2]', '[5, 6]', '[3, 4]'];
const ENTRIES = ['"a": 2', '"c": 6', '"b": 4'];

const CHECK = 'expect(next(a)).toBe(b);';
const js = (body, table = 'const CASES = [ROWS];') => `${table}\nit('counts', () => {\n${body}\n});\n`;
const JS_TABLES = {
  ...gaining(PAIRS, {
    'that is mapped': js(`for (const { a, b } of CASES.map(([a, b]) => ({ a, b }))) ${CHECK}`),
    'that is spread into another': js(`for (const [a, b] of [...CASES, [7, 8]]) ${CHECK}`),
    'whose index is only in a message': js("CASES.forEach(([a, b], i) => expect(next(a), 'row ' + i).toBe(b));"),
    'that is counted through': js(`for (let i = 0; i < CASES.length; i++) { const [a, b] = CASES[i]; ${CHECK} }`),
    'that is a member': js(`for (const [a, b] of ALL.good) ${CHECK}`, 'const ALL = { good: [ROWS], bad: [] };'),
    'in a row of another': js(`for (const { pairs } of [{ pairs: [ROWS] }]) for (const [a, b] of pairs) ${CHECK}`, ''),
    'that a helper runs': js('run([ROWS]);', `function run(rows) { for (const [a, b] of rows) ${CHECK} }`),
    'whose result is kept outside the loop': js(
      `let got;\nfor (const [a, b] of CASES) { got = next(a); expect(got).toBe(b); }`,
    ),
    'that a helper may be given': js(
      'run({ rows: [ROWS] });',
      'function run(given) { if (given.rows) (given.rows || []).forEach(([a, b]) => { if (next(a) !== b) throw new Error(a); }); }',
    ),
    'whose items are named like it': js(
      'run({ good: [ROWS] });',
      'function run(given) { given.good.forEach((good) => { if (next(good[0]) !== good[1]) { const why = `${good}`; throw new Error(why); } }); }',
    ),
    'whose rows are also gathered': js(
      `let seen = [];\nCASES.forEach(([a, b]) => { seen = seen.concat(a); ${CHECK} });`,
    ),
    'that a function gives': js(`for (const [a, b] of cases()) ${CHECK}`, 'const cases = () => [ROWS];'),
  }),
  ...gaining(ENTRIES, {
    'by its entries': js(`for (const [a, b] of Object.entries(CASES)) ${CHECK}`, 'const CASES = { ROWS };'),
    'by its keys': js('Object.keys(CASES).forEach((a) => expect(next(a)).toBe(CASES[a]));', 'const CASES = { ROWS };'),
  }),
};

const swapped = (rows) => {
  const text = js('run([ROWS]);', `function run(rows) { for (const [a, b] of rows) ${CHECK} }`);
  return ["[1, 2], ['', 0], [3, 4]", rows].map((each) => text.replace('ROWS', each));
};

verdictTable('JavaScript: a row goes as others come', {
  adapter: 'vitest',
  locator: 'a.test.js::counts',
  file: 'a.test.js',
  weaker: {
    'in another place': swapped('[1, 2], [3, 4], [7, 8]'),
    'in its place, with none of its values': swapped('[1, 2], [7, 8], [5, 6], [3, 4]'),
  },
  unknown: {
    'one for one': swapped('[1, 2], [7, 8], [3, 4]'),
    'in its place, with one of its values': swapped("[1, 2], [' ', 0], [5, 6], [3, 4]"),
  },
});

verdictTable('JavaScript: a row of a table', {
  adapter: 'vitest',
  locator: 'a.test.js::counts',
  file: 'a.test.js',
  stronger: JS_TABLES,
  weaker: losing(JS_TABLES),
  blocked: {
    ...gaining(PAIRS, {
      'that is cut short': js(`for (const [a, b] of CASES.slice(0, 2)) ${CHECK}`),
      'that also excuses results': js(
        `for (const [a, b] of CASES.map((x) => x)) ${CHECK}\nexpect(CASES).toContain(last());`,
      ),
      'whose index decides': js(`CASES.forEach(([a, b], i) => { if (i < 2) ${CHECK} });`),
      'that is counted to a limit': js(
        `for (let i = 0; i < CASES.length; i++) { const [a, b] = CASES[i]; if (i < 2) ${CHECK} }`,
      ),
      'whose row may end the loop': js(`for (const [a, b] of [...CASES]) { if (a > 4) break; ${CHECK} }`),
      'whose rows see the one before': js(
        `let last;\nfor (const [a] of CASES) { expect(next(a)).not.toBe(last); last = a; }`,
      ),
      'that is filtered by a count': js(`let n = 0;\nfor (const [a, b] of CASES.filter(() => n++ < 2)) ${CHECK}`),
      'whose rows are taken out of a result': js(
        `const all = load();\nfor (const [a, b] of CASES) { ${CHECK} delete all[a]; }\nexpect(all).toEqual({});`,
      ),
      'that goes to the code under test': js(`for (const [a, b] of load({ rows: [ROWS] }).rows) ${CHECK}`, ''),
    }),
    ...gaining(['a: 2', 'a: 6', 'b: 4'], {
      'that takes the key of another': js(`for (const [a, b] of Object.entries({ ROWS })) ${CHECK}`, ''),
    }),
  },
});

const USER = `import cases, { GOOD as good } from './cases.js';
import data from './cases.json';
it('counts', () => { for (const [a, b] of [...cases, ...good, ...data.good]) ${CHECK} expect(load()).toEqual(data.all); });
`;
const elsewhere = (file) => ({
  adapter: 'vitest',
  locator: 'test/a.test.js::counts',
  file,
  files: { 'test/a.test.js': USER, 'test/cases.js': '', 'test/cases.json': '{}' },
});
const EXPORTED = gaining(PAIRS, {
  'by its name': 'export const GOOD = [ROWS];\nexport default [];\n',
  'as the default': 'export const GOOD = [];\nexport default [ROWS];\n',
});
const IN_JSON = gaining(PAIRS, { 'under a key': '{ "good": [ROWS], "all": [1] }' });

verdictTable('a row of a table in another module', {
  ...elsewhere('test/cases.js'),
  stronger: EXPORTED,
  weaker: losing(EXPORTED),
});

verdictTable('a row in a JSON file', {
  ...elsewhere('test/cases.json'),
  stronger: IN_JSON,
  weaker: losing(IN_JSON),
  blocked: {
    ...gaining(PAIRS, { 'of what a check expects': '{ "good": [], "all": [ROWS] }' }),
    'beside a number that is spelled anew': ['{ "good": [[1, 2]] }', '{ "good": [[1.0, 2], [5, 6]] }'],
  },
});

const TUPLES = ['(1, 2)', '(5, 6)', '(3, 4)'];
const ASSERT = '        assert after(a) == b\n';
const py = (loop, table = 'CASES = [ROWS]') => `${table}\n\ndef test_counts():\n    ${loop}:\n${ASSERT}`;
const marked = (values) =>
  `CASES = [ROWS]\n\n@pytest.mark.parametrize('a,b', ${values})\ndef test_counts(a, b):\n${ASSERT}`;
const PYTHON_TABLES = {
  ...gaining(TUPLES, {
    'that is joined to another': marked('CASES + [(7, 8)]'),
    'that a comprehension turns': marked('[(b, a) for a, b in CASES if a]'),
    'that gives the ids too': marked('CASES, ids=[str(each) for each in CASES]'),
    'whose index is only in a message': py('for i, (a, b) in enumerate(CASES)').replace('== b', '== b, i'),
    'that a function gives': py('for a, b in cases()', 'def cases():\n    return [ROWS]'),
    'whose rows each set an attribute': py('for a, b in CASES').replace(ASSERT, `        after.step = a\n$&`),
    'that a helper runs': `def run(rows):\n    for a, b in rows:\n${ASSERT}\ndef test_counts():\n    run([ROWS])\n`,
    'under a key': py("for a, b in ALL['good']", "ALL = {'good': [ROWS]}"),
  }),
  ...gaining(ENTRIES, { 'by its items': py('for a, b in sorted(CASES.items())', 'CASES = {ROWS}') }),
};

verdictTable('Python: a row of a table', {
  adapter: 'pytest',
  locator: 'test_a.py::test_counts',
  file: 'test_a.py',
  header: 'import pytest\nfrom shop import after\n',
  stronger: PYTHON_TABLES,
  weaker: losing(PYTHON_TABLES),
  blocked: gaining(TUPLES, {
    'that is cut short': marked('CASES[:2]'),
    'that is zipped with another': py('for (a, _), b in zip(CASES, [2, 4])'),
    'whose index decides': py('for i, (a, b) in enumerate(CASES)').replace('== b', '== b or i > 1'),
    'that a comprehension leaves out': marked('[(a, b) for a, b in after.all if (a, b) not in CASES]'),
    'whose rows are taken out of a result': `${py('left = after.all()\n    for a, b in CASES')}        left.remove(a)\n    assert not left\n`,
  }),
});

const holder = (rows, more = '') => `class TestA:
    cases = [${rows}]
${more}
    @pytest.mark.parametrize('a,b', cases)
    def test_counts(self, a, b):
${ASSERT}
    def test_other(self):
        assert after(0)
`;

verdictTable('Python: a table of a class, which only a decorator names', {
  adapter: 'pytest',
  locator: 'test_a.py::TestA::test_other',
  file: 'test_a.py',
  header: 'import pytest\nfrom shop import after\n',
  same: { 'is nothing to the other tests': [holder('(1, 2)'), holder('(1, 2), (3, 4)')] },
  blocked: { 'is not taken for a setting': [holder('(1, 2)', '    fixtures = ["a"]'), '"a"', '"b"'] },
});

const suite = (more = '') => `def make():
    class Cases(unittest.TestCase):
        def test_one(self):
            self.assertEqual(after(1), 2)
${more}
    return Cases

def test_counts():
    assert run(make())
`;
const method = (name) =>
  `        @unittest.skipIf(SLOW, 'slow')\n        def ${name}(self):\n            self.assertEqual(after(2), 3)\n`;

verdictTable('Python: a test of a class that a function makes', {
  adapter: 'pytest',
  locator: 'test_a.py::test_counts',
  file: 'test_a.py',
  header: 'import unittest\nfrom shop import after, run, SLOW\n',
  stronger: { 'is added': [suite(), suite(method('test_two'))] },
  blocked: {
    'takes the name of another': [suite(), suite(method('test_one'))],
    'is taken out': [suite(method('test_two')), suite()],
    'is no longer named as one': [suite(), 'test_one', 'check_one'],
    'is skipped': [suite(), '        def', "        @unittest.skip('')\n$&"],
  },
});

const ROWS = ['{1, 2}', '{5, 6}', '{3, 4}'];
const LOOP = (rows) => `for _, c := range ${rows} { if Next(c.a) != c.b { t.Error(c) } }`;
const go = (body, rest = '') =>
  `type pair struct{ a, b int }\n\nfunc TestCounts(t *testing.T) {\n${body}\n}\n\n${rest}\n`;
const GO_TABLES = gaining(ROWS, {
  'that a helper runs': go('run(t, []pair{ROWS})', `func run(t *testing.T, rows []pair) { ${LOOP('rows')} }`),
  'whose rows each set a variable': go('for _, c := range []pair{ROWS} { Rate = c.a; if Next(1) != c.b { t.Fail() } }'),
  'whose rows ask one object for an error': go(
    'v := New()\nfor _, c := range []pair{ROWS} { err := v.Var(c.a); if err != nil { t.Fail() } }',
  ),
  'that a function gives': go(LOOP('cases()'), 'func cases() []pair { return []pair{ROWS} }'),
  'that is appended to another': go(`more := []pair{ROWS}\n${LOOP('append(Known(), more...)')}`),
  'that is read by its index': go(
    'all := []pair{ROWS}\nfor i := range all { if Next(all[i].a) != all[i].b { t.Fail() } }',
  ),
  'in a row of another': go(`for _, g := range []struct{ all []pair }{{all: []pair{ROWS}}} { ${LOOP('g.all')} }`),
});
const inGo = {
  adapter: 'go-test',
  locator: 'a_test.go::TestCounts',
  file: 'a_test.go',
  files: { 'go.mod': 'module a\n' },
};

verdictTable('Go: a row of a table', {
  ...inGo,
  header: 'package a\n\nimport "testing"\n\n',
  stronger: GO_TABLES,
  weaker: losing(GO_TABLES),
  blocked: gaining(ROWS, {
    'of which some set a variable': go(
      'for _, c := range []pair{ROWS} { if c.a > 4 { Rate = 0 }; if Next(1) != c.b { t.Fail() } }',
    ),
    'whose rows add to one object': go(
      'v := New()\nfor _, c := range []pair{ROWS} { err := v.Add(c.a); if err != nil { t.Fail() } }',
    ),
    'that is cut short': go(`all := []pair{ROWS}\n${LOOP('all[:2]')}`),
    'whose index decides': go(
      'all := []pair{ROWS}\nfor i := range all { if i < 2 && Next(all[i].a) != 0 { t.Fail() } }',
    ),
  }),
});

const GOCHECK = `func TestCounts(t *testing.T) { TestingT(t) }

type S struct{}

var _ = Suite(&S{})
var cases = []struct{ a, b int }{{1, 2}}

func (s *S) TestNext(c *C) {
	for i, each := range cases {
		c.Logf("row %d", i)
		c.Assert(Next(each.a), Equals, each.b, Commentf("next"))
	}
}
`;

verdictTable('Go: gocheck', {
  ...inGo,
  header: 'package a\n\nimport (\n"testing"\n. "gopkg.in/check.v1"\n)\n\n',
  same: { 'a message is reworded': [GOCHECK, '"next"', '"the next"'] },
  stronger: {
    'a row is added': [GOCHECK, '{1, 2}', '{0, 1}, $&'],
    'a test is added': [GOCHECK, /$/, 'func (s *S) TestZero(c *C) { c.Assert(Next(0), Equals, 1) }'],
    'a check is added': [GOCHECK, 'c.Assert(', 'c.Check(Next(0), Equals, 1)\n$&'],
  },
  weaker: {
    'a check is taken out': [GOCHECK, /c\.Assert.*/, ''],
    'a failure is expected': [GOCHECK, '\tfor ', 'c.ExpectFailure("known")\n$&'],
    'the test ends at once': [GOCHECK, '\tfor ', 'c.SucceedNow()\n$&'],
  },
  blocked: {
    'a checker is turned round': [GOCHECK, 'Equals,', 'Not(Equals),'],
    'a test loses its name': [GOCHECK, 'TestNext', 'OldNext'],
  },
});

const ITEMS = ['"a"', '"c"', '"b"'];
const grown = (texts) =>
  Object.fromEntries(
    Object.entries(texts).map(([name, [text, line]]) => [name, ['', line].map((each) => text.replace('MORE', each))]),
  );
const listed = (body) => js(`const got = load();\n${body}`, 'const CASES = [ROWS];');
const adding = (body) => js(body, 'const CASES = [[1, 2]];\nMORE');

verdictTable('JavaScript: a list gains an item', {
  adapter: 'vitest',
  locator: 'a.test.js::counts',
  file: 'a.test.js',
  header: "import assert from 'node:assert';\n",
  stronger: {
    ...gaining(ITEMS, { 'that a check only counts': js('expect(CASES.length).toBeGreaterThan(0);') }),
    ...grown({
      'that is a table, by a statement': [adding(`for (const [a, b] of CASES) ${CHECK}`), 'CASES.push([3, 4]);'],
    }),
  },
  weaker: {
    ...gaining(ITEMS, {
      'of allowed answers': listed('assert.ok(CASES.includes(got));'),
      'of allowed answers in a row': js('for (const row of [{ any: [ROWS] }]) expect(row.any).toContain(load());', ''),
      'of keys that are passed over': listed(
        'for (const a of got) { if (CASES.includes(a)) continue; expect(a).toBe(1); }',
      ),
      'of keys that are filtered out': listed('expect(got.filter((a) => !CASES.includes(a))).toEqual([]);'),
      'of keys that are deleted': listed('for (const a of CASES) delete got[a];\nexpect(got).toEqual({});'),
    }),
    ...grown({
      'of allowed answers, by a statement': [adding('expect(CASES).toContain(load());'), 'CASES.push([3, 4]);'],
    }),
  },
  unknown: gaining(ITEMS, {
    'whose length limits a result': listed('expect(got.length).toBeLessThan(CASES.length);'),
    'of options, whose namesake in a result is checked': js(
      'const given = { skip: [ROWS] };\nconst got = load(given);\nexpect(got.skip.length).toBeGreaterThan(0);',
      '',
    ),
    'of answers that are forbidden': listed('expect(CASES).not.toContain(got);'),
    'that is an input, and the namesake of a result': js(
      'const got = load({ all: [ROWS] });\nexpect(got.all).toContain(first());',
      '',
    ),
  }),
});

const inPython = (body, table = 'CASES = [ROWS]') => `${table}\n\ndef test_counts():\n    got = after()\n    ${body}\n`;
const LOOPING = py('for a, b in CASES', 'CASES = [(1, 2)]\nMORE');

verdictTable('Python: a list gains an item', {
  adapter: 'pytest',
  locator: 'test_a.py::test_counts',
  file: 'test_a.py',
  header: 'import sys\nfrom shop import after\n',
  stronger: {
    ...gaining(ITEMS, { 'that a check holds to have no repeats': inPython('assert len(set(CASES)) == len(CASES)') }),
    ...grown({
      'that is a table, by +=': [LOOPING, 'CASES += [(3, 4)]'],
      'that is a table, on some versions': [LOOPING, 'if sys.version_info >= (3, 12):\n    CASES.append((3, 4))'],
    }),
  },
  weaker: gaining(ITEMS, {
    'of allowed answers': inPython('assert got in CASES'),
    'of keys that are filtered out': inPython('assert [a for a in got if a not in CASES] == []'),
    'of keys that are popped': inPython('for a in CASES:\n        assert got.pop(a)\n    assert got == {}'),
  }),
});

verdictTable('a row in a JSON file that a test loads', {
  adapter: 'pytest',
  locator: 'tests/test_a.py::test_counts',
  file: 'tests/data/cases.json',
  files: {
    'tests/test_a.py': py(
      'for a, b in CASES',
      "import json\nwith open('tests/data/cases.json') as f:\n    CASES = json.load(f)",
    ),
  },
  stronger: gaining(PAIRS, { 'as a whole': '[ROWS]' }),
});
