import { verdictTable } from './verdict-table.ts';

const js = (steps) => [
  `const BAD = { a: true, b: ['slow'] };\nfor (const id of ids()) {\n${steps}\n}\n`,
  'a: true, ',
  '',
];
const PARSES = "('parses', () => { expect(parse(id)).toBe(1); });";
const wrapped = (condition, list = 'BAD[id] || null') =>
  js(`const known = ${list};
const run = (name, body) => { if (${condition}) test.skip(name, body); else test(name, body); };
it('parses', (t) => { run('in full', () => { expect(parse(id)).toBe(1); }); });`);
const skipping = (condition, rest = '') =>
  js(`it('parses', function () { if (${condition}) this.skip(); expect(parse(id)).toBe(1); ${rest} });`);

verdictTable('JavaScript: an entry leaves a list', {
  adapter: 'mocha',
  locator: 'a.test.js::parses',
  file: 'a.test.js',
  stronger: {
    'of cases that skip themselves': skipping('id in BAD'),
    'that a wrapper looks them up in': wrapped('known === true || known?.includes(name)'),
  },
  blocked: {
    'of the cases that do run': skipping('!(id in BAD)'),
    'whose gaps are skipped': skipping('BAD[id] === undefined'),
    'that has a default': wrapped('known', 'BAD[id] || true'),
    'that a check reads too': skipping('id in BAD', 'expect(parse(BAD)).toBe(1);'),
    'that decides what is tested': js(`if (BAD[id]) it${PARSES}`),
  },
});

const py = (steps, edit = ['"a", ', '']) => [
  `import pytest\nBAD = {"a", "b"}\n@pytest.mark.parametrize("name", names())\ndef test_parses(name):\n${steps}\n    assert parse(name)\n`,
  ...edit,
];
const XFAIL = '    if name in BAD:\n        pytest.xfail("known")';

verdictTable('Python: an edit to a list', {
  adapter: 'pytest',
  locator: 'test_a.py::test_parses',
  file: 'test_a.py',
  stronger: { 'that loses an expected failure': py(XFAIL) },
  blocked: {
    'that gains one': py(XFAIL, ['"a", ', '"a", "c", ']),
    'that loses two and gains one': py(XFAIL, ['"a", "b"', '"c"']),
    'of the cases that do run': py(XFAIL.replace(' in ', ' not in ')),
    'of the cases that get a further check': py('    if name in BAD:\n        assert warns(name)'),
  },
});

const go = (condition) => [
  `package a\nimport "testing"\nvar bad = map[string]bool{"a": true, "b": true}
func TestParses(t *testing.T) {\nif ${condition} { t.Skip("known") }\nif !parse(name()) { t.Fatal() }\n}\n`,
  '"a": true, ',
  '',
];

verdictTable('Go: an entry leaves a map', {
  adapter: 'go-test',
  locator: 'a_test.go::TestParses',
  file: 'a_test.go',
  files: { 'go.mod': 'module a\n' },
  stronger: { 'of skipped cases': go('bad[name()]') },
  blocked: { 'of the cases that do run': go('!bad[name()]') },
});
