import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { check } from '../../lib/gates/check.ts';
import { changeBetween } from '../../lib/repo/change.ts';
import { EMPTY_SNAPSHOT } from '../../lib/repo/snapshot.ts';
import { readConfig } from '../../lib/runners/config/read.ts';
import { builtInRunner } from '../../lib/runners/runners.ts';
import { commandsIn, shellWords } from '../../lib/runners/shared/shell-words.ts';
import { readIni } from '../../schemas/ini.ts';
import { gateTable, put, SPEC } from '../guarantees/table.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';

const project = projectAt(createRepo().root);
const read = (runner, file, text) =>
  readConfig(project, overlay(EMPTY_SNAPSHOT, { [file]: text }), builtInRunner(runner), file);
const leftOut = (file, text) => ["runner's config .* now leaves", put(file, text)];
const unread = (file, text) => ["runner's config changed", put(file, text)];

const TABLE = '[tool.pytest.ini_options]\n';
const PYTHON = {
  behaviors: [{ adapter: 'pytest', locator: 'tests/test_a.py::test_total' }],
  files: { 'tests/test_a.py': 'def test_total():\n    assert 1\n', 'pyproject.toml': TABLE },
};

gateTable('the config of pytest', {
  ...PYTHON,
  blocked: {
    'an indented key': leftOut('pyproject.toml', `${TABLE}  addopts = "-k nope"\n`),
    'a dotted key': leftOut('pyproject.toml', '[tool]\npytest.ini_options.addopts = "-k nope"\n'),
    'an inline table': leftOut('pyproject.toml', '[tool.pytest]\nini_options = { "addopts" = "\\u002dk nope" }\n'),
    'a value attached to its flag': leftOut('pyproject.toml', `${TABLE}addopts = "-knope"\n`),
    'a quote over two lines': leftOut('tox.ini', '[pytest] # ours\naddopts = -k "nope\n\n  and total"\n'),
    'a list from a constant': leftOut('conftest.py', 'OLD = ("tests/test_a.py",)\ncollect_ignore: list = [*OLD]\n'),
    'TOML that does not parse': unread('pyproject.toml', `${TABLE}addopts = "-k nope\n`),
    'INI that does not parse': unread('pytest.ini', 'addopts = -q\n'),
  },
  free: {
    'a key inside a text': put('pyproject.toml', `${TABLE}markers = """\naddopts = "-k nope"\n"""\n`),
    'two patterns in one text': put('pyproject.toml', `${TABLE}python_files = "check_*.py test_*.py"\n`),
    "another tool's section": put('tox.ini', '[testenv]\ncommands =\n  [pytest]\naddopts = -k nope\n'),
    "another runner's broken config": put('package.json', '{'),
  },
});

const script = (command) => JSON.stringify({ scripts: { test: command } });
const JAVASCRIPT = { 'test/a.test.js': "it('adds', () => {});\n", 'package.json': script('mocha') };
const under = (adapter) => ({ behaviors: [{ adapter, locator: 'test/a.test.js::adds' }], files: JAVASCRIPT });

gateTable('the config of mocha', {
  ...under('mocha'),
  blocked: {
    'YAML in flow style': leftOut('.mocharc.yml', '{ "grep": nope }\n'),
    'JSON with comments': leftOut('.mocharc.jsonc', '// ours\n{ "grep": "nope", }\n'),
    'a separator inside quotes': leftOut('package.json', script('mocha --grep "no;pe|never"')),
    'code that does not parse': unread('.mocharc.js', 'module.exports = { grep: ;\n'),
  },
  free: {
    'a switch that is off': put('.mocharc.yml', 'grep: adds\ninvert: false\n'),
    "another command's flags": put('package.json', script('rm -f out.txt && mocha')),
    'a repeated key': put('package.json', '{ "name": "a", "name": "b" }'),
  },
});

gateTable('the config of vitest', {
  ...under('vitest'),
  blocked: {
    'options from a typed constant': leftOut(
      'vitest.config.ts',
      "const shared: Options = { exclude: ['test/**'] };\nexport default defineConfig({ test: { ...shared } });\n",
    ),
  },
  free: {
    'a project that still runs it': put(
      'vitest.config.ts',
      "const projects = [{ test: { include: ['e2e/**'] } }, { test: { include: ['test/**'] } }];\nexport default { test: { projects } };\n",
    ),
  },
});

gateTable('the config of deno', {
  ...under('deno'),
  blocked: {
    'a flag in a task': leftOut('deno.jsonc', '{ "tasks": { "test": { "command": "deno test --ignore=test" } } }'),
  },
});

test('a config that does not parse is guarded whole, and the result says why', async () => {
  const withConfig = (text) =>
    overlay(EMPTY_SNAPSHOT, {
      ...PYTHON.files,
      'knowledge-base/settings.json': '{ "gates": { "behaviors": "off" } }\n',
      [SPEC]: specText(PYTHON.behaviors),
      'pyproject.toml': text,
    });
  const { findings, notes } = await check(project, changeBetween(withConfig('a = \n'), withConfig('b = \n')), {});
  assert.match(findings[0].message, /runner's config changed/);
  assert.match(notes.join('\n'), /all of pyproject.toml is guarded.*line 1: this is not valid TOML/);
});

test('an entry has the line of its key', async () => {
  const [entry] = await read('pytest', 'pyproject.toml', `[project]\nname = "a"\n\n${TABLE}  addopts = "-q"\n`);
  assert.equal(entry.line, 5);
});

test('any text gives entries or a problem, in every format', async () => {
  const pieces = fc.constantFrom(...'[]{}()=:,"\'#\n -', 'projects', 'addopts', 'grep', 'const a = a;', 'a', 'null');
  const files = [
    'pytest pytest.ini',
    'pytest pytest.toml',
    'pytest conftest.py',
    'mocha .mocharc.js',
    'mocha .mocharc.yml',
    'mocha .mocharc.json',
  ];
  const holds = async (file, soup) => {
    const result = await read(...file.split(' '), soup.join(''));
    assert.ok(Array.isArray(result) || result.problem);
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...files), fc.array(pieces), holds), { seed: 1, numRuns: 300 });
});

test('INI is read as configparser reads it', () => {
  const { value } = readIni('[DEFAULT]\nx = 1\n[a]\n  Key: b = c ; kept\n  # gone\n     more\n  next =\n');
  assert.deepEqual(value.data.a, { x: ['1'], key: ['b = c ; kept', 'more'], next: [] });
  assert.deepEqual(readIni('[a]\nb = 1\nB = 2\n').problems, [
    { line: 3, message: 'this is not valid INI: the key "b" is repeated' },
  ]);
});

test('a script is split into commands and words outside its quotes', () => {
  assert.deepEqual(shellWords(String.raw`a\ b -g="say \"hi\"" 'x\y' ""`), ['a b', '-g=say "hi"', 'x\\y', '']);
  assert.deepEqual(commandsIn('tsc -p tsconfig.jest.json && jest -t "a && b"; ls', builtInRunner('jest').command), [
    ['jest', '-t', 'a && b'],
  ]);
});
