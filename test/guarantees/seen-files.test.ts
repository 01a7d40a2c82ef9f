import { add, gateTable, move, put, remove, swap } from './table.ts';

const READS = 'a file that its test reads';
const record = (key, uses, others = {}) => ({
  'knowledge-base/.graph/behavior.json': JSON.stringify({
    version: 1,
    behaviors: {},
    inputs: { [key]: { uses, seal: '' }, ...others },
  }),
});

const CASES = { 'tests/reference/a.txt': 'same', 'tests/reference/b.txt': 'same', 'tests/reference/c.py': 'x = 1\n' };

gateTable('files that a pytest test was seen to read', {
  gate: 'intent',
  behaviors: [{ locator: 'tests/test_a.py::test_cases', adapter: 'pytest' }],
  files: {
    ...CASES,
    'tests/test_a.py': `from pathlib import Path

def test_cases():
    for case in (Path(__file__).parent / "reference").glob("*"):
        assert run(case)

def test_other():
    assert run(Path(__file__).parent / "other")
`,
    'tests/test_b.py': 'def test_b():\n    assert load("static/b.toml")\n',
    'tests/static/b.toml': '',
    'tests/conftest.py': 'import pytest\n',
    'tests/other/a.txt': 'other',
    'tests/computed/a.txt': 'computed',
    'tests/unread/a.txt': 'unread',
    'shop/rates.csv': '1',
    ...record(
      'pytest:tests/test_a.py',
      [
        ...Object.keys(CASES),
        ...['tests/*', 'tests/reference/*', 'tests/conftest.py', 'tests/other/*', 'tests/other/a.txt'],
        ...['tests/computed/a.txt', 'shop/rates.csv', 'tests/static/b.toml'],
      ],
      { 'pytest:tests/test_b.py': { uses: ['tests/static/b.toml', 'tests/computed/a.txt'], seal: '' } },
    ),
  },
  blocked: {
    'a deleted case, though another has the same text': [READS, remove('tests/reference/b.txt')],
    'an edited case': [READS, put('tests/reference/a.txt', 'easier')],
    'a case renamed out of the glob': [READS, move('tests/reference/a.txt', 'tests/reference/a.off')],
    'a deleted case that is code': [READS, remove('tests/reference/c.py')],
    'an edit to a file that no text names': [READS, put('tests/computed/a.txt', 'easier')],
    'a case deleted with its record': [
      READS,
      remove('tests/reference/a.txt'),
      remove('knowledge-base/.graph/behavior.json'),
    ],
  },
  free: {
    'a new case': put('tests/reference/d.txt', 'new'),
    "another test's case": remove('tests/other/a.txt'),
    'a file that another test file of the same run names': put('tests/static/b.toml', 'b = 1'),
    'a file that was not read': remove('tests/unread/a.txt'),
    'data outside the tests': put('shop/rates.csv', '2'),
    'a new fixture': add('tests/conftest.py', '@pytest.fixture\ndef other():\n    return 1'),
    'moving the test with its files': ['tests/test_a.py', 'tests/computed/a.txt', ...Object.keys(CASES)].map((path) =>
      move(path, path.replace('tests/', 'tests/unit/')),
    ),
  },
});

for (const [adapter, file, text, name] of [
  ['node-test', 'test/a.test.js', "it('a', () => run(join(here, 'reference')));\n", 'a'],
  ['go', 'test/a_test.go', 'package a\n\nfunc TestA(t *testing.T) { run(t, "reference") }\n', 'TestA'],
  ['rspec', 'test/a_spec.rb', "it('a') { run 'reference' }\n", 'a'],
])
  gateTable(`files that a test of ${adapter} was seen to read`, {
    gate: 'intent',
    behaviors: [{ locator: `${file}::${name}`, adapter }],
    files: {
      [file]: text,
      'test/reference/a.txt': 'a \ufffd\n',
      ...record(`${adapter}:${file}`, ['test/reference/*', 'test/reference/a.txt']),
    },
    blocked: { 'a deleted case': [READS, remove('test/reference/a.txt')] },
    free: {
      'a new case': put('test/reference/b.txt', 'b'),
      'other line ends': swap('test/reference/a.txt', '\n', '\r\n'),
    },
  });
