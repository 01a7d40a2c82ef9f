import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runnerRepo } from '../support/runners.ts';
import { needs } from '../support/tools.ts';

// Each test gives a name in capitals, and none with spaces around it.
const PROJECTS = {
  mocha: {
    survivor: '.trim()',
    'package.json': { scripts: { test: 'mocha' } },
    'src/name.js': 'exports.tidy = (name) =>\n  name\n    .trim()\n    .toLowerCase();\n',
    'test/name.test.js':
      "const { tidy } = require('../src/name.js');\nit('tidies', () => require('node:assert').equal(tidy('Ann'), 'ann'));\n",
  },
  pytest: {
    survivor: '.strip()',
    'pytest.ini': '[pytest]\npythonpath = .\n',
    'name.py': 'def tidy(name):\n    return name.strip().lower()\n',
    'tests/test_name.py': "from name import tidy\ndef test_tidies():\n    assert tidy('Ann') == 'ann'\n",
  },
  go: {
    survivor: 'strings.TrimSpace',
    'go.mod': 'module name\n\ngo 1.22\n',
    'name.go':
      'package name\n\nimport "strings"\n\nfunc Tidy(name string) string {\n\treturn strings.ToLower(strings.TrimSpace(name))\n}\n',
    'name_test.go':
      'package name\n\nimport "testing"\n\nfunc TestTidies(t *testing.T) {\n\tif Tidy("Ann") != "ann" {\n\t\tt.Fatal("no")\n\t}\n}\n',
  },
};

for (const [tool, { survivor, ...files }] of Object.entries(PROJECTS))
  test(`${tool}: a call that evens out a text is a mutant`, needs(tool), async () => {
    const repo = runnerRepo(files, tool === 'mocha' ? [tool] : []).commit();
    const { survivors } = await repo.json('prove');
    assert.deepEqual(
      survivors.map(({ from, to }) => [from, to]),
      [[survivor, '']],
    );
  });
