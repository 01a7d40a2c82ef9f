import { rows, verdictTable } from './verdict-table.ts';

const python = (steps) => `def test_it(monkeypatch):\n    r = load()\n    ${steps.replaceAll(';', '\n    ')}\n`;

verdictTable('Python: what is left to mutants, and is not weaker by reading', {
  adapter: 'pytest',
  locator: 'test_a.py::test_it',
  file: 'test_a.py',
  header: 'import pytest, time, warnings, a\nfrom a import load\n',
  files: { 'a.py': 'def load():\n    return [2]\n' },
  same: rows({ 'a check that cannot fail': python('assert r«;assert True→»') }),
  unknown: rows({
    'a length and an item in one check': python('«assert len(r) == 1;assert r[0] == 2→assert r == [2]»'),
    'two blocks of another kind in one': python('with a.lock:;    load(1);«with a.lock:;→»    assert load(2)'),
    'an input that is wrapped': python('assert load(«"a"→a.Path("a")») == 2'),
    'a key beside the whole': python('assert r == {"a": [1, 2]}«;assert r["a"][1] == 2→»'),
    'a sleep that is cut short': python('«→monkeypatch.setattr(time, "sleep", int);»assert load(r)'),
    'warnings that become errors': python('«→warnings.simplefilter("error");»assert load(r)'),
  }),
  weaker: rows({
    'two steps that must throw, in one block': python(
      'with pytest.raises(KeyError):;    load(1);«with pytest.raises(KeyError):;→»    load(2)',
    ),
    'the same, where the check has a name': `FAILS = pytest.raises(KeyError)\n${python('with FAILS:;    load(1);«with FAILS:;→»    load(2)')}`,
    'a result that is made a flag': python('assert «load(1)→bool(load(1))» is True'),
    'a result whose items are made alike': python('assert list(«r→map(tuple, r)») == [(1,)]'),
    'a function of the test under the name of the import': `def test_it():\n«→    def load():\n        return list(a.load())\n»    assert load() == [2]\n`,
    'an item that the whole has otherwise': python('«assert len(r) == 1;assert r[0] == 2→assert r == [3]»'),
    'a flag that the whole only equals': python('assert r == [True]«;assert r[0] is True→»'),
    'an item of another value': python('assert r == [2]«;assert a.last[0] == 2→»'),
    'a check that always fails': python('if r:;    assert r«;    assert False→»'),
    'a function of the product that is replaced': python('«→monkeypatch.setattr(a, "sleep", int);»assert load(r)'),
  }),
});

const script = (steps) => `it('loads', () => {\n  const r = load();\n  ${steps}\n});\n`;

verdictTable('JavaScript: what is left to mutants, and is not weaker by reading', {
  adapter: 'vitest',
  locator: 'a.test.js::loads',
  file: 'a.test.js',
  header: "import { load } from './a.js';\n",
  files: { 'a.js': 'export const load = () => [2];\n' },
  unknown: rows({
    'that there is a value, before a check of its member': script('«expect(r).toBeDefined();→» expect(r.a).toBe(2);'),
    'a length and an item in one check': script(
      '«expect(r).not.toBeNull(); expect(r.length).toBe(1); expect(r[0]).toBe(2);→expect(r).toEqual([2]);»',
    ),
    'a result that is awaited': script('expect(«→await »load(r)).toBe(2);').replace('() =>', 'async $&'),
    'a console that is silenced': script(
      "«→vi.spyOn(console, 'warn').mockImplementation(() => {});» expect(load(r)).toBe(2);",
    ),
  }),
  weaker: rows({
    'that there is a value, where none would do': script('«expect(r).toBeDefined();→» expect(r?.a).toBe(undefined);'),
    'two steps that must throw, in one check': script(
      'expect(() => { load(1); «}).toThrow(); expect(() => {→» load(2); }).toThrow();',
    ),
    'a check that only marks a line for the count': script(
      'expect.hasAssertions(); load(() => { «expect(true).toBe(true);→» });',
    ),
    'a result with a fallback': script('expect(r«→ ?? undefined»).toBe(undefined);'),
    'a result in a template': script("expect(«r→`${r}`»).toBe('a');"),
    'a flag that a callback now sets for itself': script(
      'let ran = false; load(() => { «→const »ran = true; }); expect(ran).toBe(false);',
    ),
    'a spy that replaces the product': script(
      "«→vi.spyOn(load, 'all').mockImplementation(() => 2);» expect(load(r)).toBe(2);",
    ),
  }),
});
