import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createRepo } from '../../support/repo.ts';
import { ADR_FILE, adrText, places, rulesKey, specWith } from './records.ts';

const LAYERS = { files: 'src/ui', forbid_imports: ['src/db', 'external:pg'], reason: 'Go through a service.' };
const READS_DB = "import { query } from '../db/query.js';\nexport const rows = query;\n";

function ruledRepo(rules, files = {}) {
  return createRepo({
    [ADR_FILE]: adrText(rulesKey(...[rules].flat())),
    'src/db/query.js': 'export const query = 1;\n',
    'src/ui/page.js': 'export const page = 1;\n',
    ...files,
  }).commit();
}

const found = async (repo, ...args) => places(await repo.json('check', ...args));

test('a new forbidden import blocks, citing the decision, the file and the line', async () => {
  const repo = ruledRepo(LAYERS).write({ 'src/ui/page.js': `// A page.\n${READS_DB}import 'pg/lib/x.js';\n` });
  const { exit, stdout } = await repo.troth('check');
  assert.equal(exit, 1);
  assert.match(
    stdout,
    /src\/ui\/page.js:2 {2}imports src\/db\/query.js\n {2}ADR-001 \(Title of ADR-001\): src\/ui may not/,
  );
  assert.match(stdout, /Go through a service\./);
  assert.match(stdout, /src\/ui\/page.js:4 {2}imports external:pg/);
  assert.deepEqual(await found(repo, '--staged'), []);
});

test('a violation at the base does not block, even when its lines or its files move, and is listed', async () => {
  const repo = ruledRepo(LAYERS, { 'src/ui/old.js': READS_DB });
  assert.deepEqual(await found(repo.write({ 'src/ui/old.js': `\n\n${READS_DB}` })), []);
  repo.write({ 'src/ui/old.js': null, 'src/db/query.js': null, 'src/db/sql.js': 'export const query = 1;\n' });
  repo.write({ 'src/ui/moved.js': READS_DB.replace('query.js', 'sql.js') });
  assert.deepEqual(await found(repo), []);
  const { violations } = await repo.json('adr', 'verify');
  assert.deepEqual(
    violations.map(({ decision, file, line }) => [decision, file, line]),
    [['ADR-001', 'src/ui/moved.js', 1]],
  );
  repo.write({ 'src/ui/copy.js': repo.read('src/ui/moved.js') });
  assert.equal((await found(repo)).length, 1);
});

test('allow_imports permits the listed targets and the covered files, and nothing else', async () => {
  const rule = {
    files: './src/ui/**/*.{js,ts}',
    allow_imports: ['external:node:*', 'external:@app/*'],
    type_imports: 'ignore',
  };
  const imports = ['fs', 'node:fs/promises', '@app/kit', './page.js', 'react', '../db/query.js'];
  const repo = ruledRepo(rule).write({
    'src/ui/view.ts': `${imports.map((name) => `import '${name}';\n`).join('')}import type { A } from 'zod';\nimport './gone.js';\n`,
  });
  const report = await repo.json('check');
  assert.deepEqual(places(report), ['allow-imports src/ui/view.ts:5', 'allow-imports src/ui/view.ts:6']);
  assert.match(report.notes.join(), /could not be resolved: src\/ui\/view.ts:8/);
});

test('a config that redirects an untouched import is caught', async () => {
  const config = (target) => ({ compilerOptions: { paths: { '@data': [target] } } });
  const repo = ruledRepo(LAYERS, {
    'tsconfig.json': config('./src/ui/page.js'),
    'src/ui/list.ts': "import '@data';\n",
  });
  assert.deepEqual(await found(repo.write({ 'tsconfig.json': config('./src/db/query.js') })), [
    'forbid-imports src/ui/list.ts:1',
  ]);
});

test('a new file that draws an untouched import across the line is caught', async () => {
  const repo = ruledRepo(LAYERS, { 'src/ui/list.js': "import '../db/later.js';\n" });
  assert.deepEqual(await found(repo.write({ 'src/db/later.js': '' })), ['forbid-imports src/ui/list.js:1']);
});

test('an exception reaches into a folder that the rule names', async () => {
  const repo = ruledRepo({ ...LAYERS, files: ['src/ui', '!*.test.js', 'kept.test.js'] });
  repo.write({ 'src/ui/page.test.js': READS_DB, 'src/ui/kept.test.js': READS_DB });
  assert.deepEqual(await found(repo), ['forbid-imports src/ui/kept.test.js:1']);
});

test('settings that narrow the graph do not blind a rule', async () => {
  const repo = ruledRepo(LAYERS, { 'knowledge-base/settings.json': { directories: { src: 'exclude' } } });
  assert.deepEqual(await found(repo.write({ 'src/ui/page.js': READS_DB })), ['forbid-imports src/ui/page.js:1']);
});

const LOOSENINGS = {
  'deleting the decision': { [ADR_FILE]: null },
  'deprecating it': { [ADR_FILE]: adrText(rulesKey(LAYERS), { status: 'deprecated' }) },
  'excepting the file': { [ADR_FILE]: adrText(rulesKey({ ...LAYERS, files: ['src/ui/*', '!src/ui/page.js'] })) },
  'turning the gate off': {
    'knowledge-base/settings.json': { gates: { rules: 'off' } },
    'knowledge-base/intents/INTENT-001.md': '---\nsettings: gates.rules\n---\n## Rationale\nToo strict.\n',
  },
};

for (const [name, files] of Object.entries(LOOSENINGS)) {
  test(`a commit cannot get past a rule by ${name}`, async () => {
    const repo = ruledRepo(LAYERS).write({ ...files, 'src/ui/page.js': READS_DB });
    assert.deepEqual(await found(repo), ['forbid-imports src/ui/page.js:1']);
    assert.deepEqual(await found(repo.commit(), '--base', 'HEAD~1'), ['forbid-imports src/ui/page.js:1']);
  });
}

test('over a range, a rule judges only the commits for which it stood', async () => {
  const dropped = ruledRepo(LAYERS)
    .write({ [ADR_FILE]: adrText() })
    .commit();
  dropped.write({ 'src/ui/page.js': READS_DB }).commit();
  assert.deepEqual(await found(dropped, '--base', 'HEAD~2', '--head', 'HEAD'), []);

  const added = dropped.write({ [ADR_FILE]: adrText(rulesKey(LAYERS)) });
  assert.deepEqual(await found(added, '--base', 'HEAD~1'), []);
  added.commit().write({ 'src/ui/late.js': READS_DB }).commit();
  assert.deepEqual(await found(added, '--base', 'HEAD~3'), ['forbid-imports src/ui/late.js:1']);
});

test('rewording a rule later does not excuse a violation that skipped the hook', async () => {
  const repo = ruledRepo(LAYERS).write({ 'src/ui/page.js': READS_DB }).commit();
  repo.write({ [ADR_FILE]: adrText(rulesKey({ ...LAYERS, files: 'src/ui/**' })) }).commit();
  assert.deepEqual(await found(repo, '--base', 'HEAD~2'), ['forbid-imports src/ui/page.js:1']);
});

test('a merge is not blamed for what the other branch had', async () => {
  const repo = ruledRepo(LAYERS);
  repo.git('switch', '-qc', 'side');
  repo.write({ 'src/ui/page.js': READS_DB }).commit().git('switch', '-q', 'main');
  repo.git('merge', '--no-ff', '--no-commit', 'side');
  assert.deepEqual(await found(repo, '--staged'), []);
});

test('a new cycle is reported once, at the import that closes it, and a cycle of types is none', async () => {
  const repo = ruledRepo(
    { files: 'src', forbid_cycles: true },
    {
      'src/a.ts': "import './b.ts';\n",
      'src/b.ts': "import './c.ts';\n",
      'src/c.ts': "import type { A } from './a.ts';\n",
    },
  );
  assert.deepEqual((await repo.json('adr', 'verify')).violations, []);
  const report = await repo.write({ 'src/c.ts': "\nimport { a } from './a.ts';\n" }).json('check');
  assert.deepEqual(places(report), ['forbid-cycles src/c.ts:2']);
  assert.deepEqual(report.findings[0].detail, ['→ src/a.ts', '→ src/b.ts', '→ src/c.ts']);
  assert.deepEqual(await found(repo.commit().write({ 'src/b.ts': "import './c.ts';\nexport {};\n" })), []);
});

test('forbid_text blocks the added line, spares the old one, and never searches the records', async () => {
  const rule = { files: '**', forbid_text: ['console\\.log', '(?i)fixme'] };
  const repo = ruledRepo(rule, { 'a.js': 'console.log(1);\n', 'image.png': '\0fixme' });
  assert.deepEqual(await found(repo.write({ 'a.js': '\r\nconsole.log(2);\r\n' })), []);
  repo.write({
    'a.js': 'console.log(0);\nconsole.log(1);\n',
    'notes.txt': 'ok\nFixMe\n',
    'knowledge-base/x.md': 'fixme',
  });
  assert.deepEqual(await found(repo), ['forbid-text a.js:1', 'forbid-text notes.txt:2']);
});

test('a pattern that backtracks for ever is stopped and is no pass', async () => {
  const repo = ruledRepo({ files: '*.txt', forbid_text: '^(a+)+$' }).write({ 'a.txt': `${'a'.repeat(64)}!\n` });
  const report = await repo.json('check');
  assert.equal(report.status, 'unverified');
  assert.match(report.findings[0].message, /ADR-001: its pattern ran out of time/);
});

test('a file whose imports cannot be read is no pass', async () => {
  const repo = ruledRepo(LAYERS).write({ 'src/ui/page.js': 'const a = `open;\n' });
  assert.deepEqual(await found(repo), ['rule-unchecked src/ui/page.js']);
});

test('source in a language that troth cannot read is not passed in silence', async () => {
  const { notes } = await ruledRepo(LAYERS).write({ 'src/ui/page.ex': '', 'src/ui/page.css': '' }).json('check');
  assert.deepEqual(notes, ['the import rules of ADR-001 cannot read .ex files']);
});

test('Python and Go imports are held to a rule, once for each statement', async () => {
  const rule = { files: 'ui', forbid_imports: ['db', 'external:os.path', 'external:net/http'] };
  const repo = ruledRepo(rule, {
    'go.mod': 'module example.com/app\n',
    'db/a.go': 'package db\n',
    'db/b.go': 'package db\n',
    'db/__init__.py': '',
    'db/rows.py': '',
  }).write({
    'ui/page.go': 'package ui\nimport "example.com/app/db"\nimport "net/http/cgi"\nimport "net/url"\n',
    'ui/page.py': 'import os\nfrom db.rows import all\nimport os.path\n',
  });
  assert.deepEqual(
    (await found(repo)).map((place) => place.split(' ')[1]),
    ['ui/page.go:2', 'ui/page.go:3', 'ui/page.py:2', 'ui/page.py:3'],
  );
  assert.deepEqual(await found(repo.commit().write({ 'db/c.go': 'package db\n' })), []);
});

test('only accepted decisions and live specs bind', async () => {
  const spec = (status) => specWith('SPEC-001', `status: ${status}\n${rulesKey(LAYERS)}`);
  const SPEC = 'knowledge-base/specs/SPEC-001.md';
  const repo = ruledRepo(LAYERS, {
    [ADR_FILE]: adrText(rulesKey(LAYERS), { status: 'proposed' }),
    [SPEC]: spec('deprecated'),
  });
  assert.deepEqual(await found(repo.write({ 'src/ui/page.js': READS_DB })), []);
  const { findings } = await repo.write({ [SPEC]: spec('implemented') }).json('check');
  assert.deepEqual(
    findings.map(({ decision }) => decision),
    ['SPEC-001'],
  );
});

test('a rename that leaves a rule behind blocks, until the rule follows', async () => {
  const page = `${'// The page.\n'.repeat(9)}export const page = 1;\n`;
  const repo = ruledRepo({ ...LAYERS, files: 'src/ui/page.js' }, { 'src/ui/page.js': page });
  repo.write({ 'src/ui/page.js': null, 'src/ui/view.js': `${page}import 'pg';\n` }).git('add', '-A');
  assert.match((await repo.troth('check')).stdout, /page.js has moved to src\/ui\/view.js[\s\S]*Blocked/);
  const moved = repo.commit().git('rev-parse', 'HEAD');
  repo.git('reset', '-q', '--hard', 'HEAD~1');
  assert.equal((await repo.troth('check', '--base', 'HEAD', '--head', moved)).exit, 1);
  repo.git('cherry-pick', '--no-commit', moved);
  repo.replace(ADR_FILE, 'page.js', 'view.js');
  assert.deepEqual(await found(repo), ['forbid-imports src/ui/view.js:11']);
  await repo.write({ 'src/ui/view.js': page }).ok('check');
});

test('a rule that matches no file is reported', async () => {
  const repo = ruledRepo([LAYERS, { files: '*.txt', forbid_cycles: true }], { 'a.txt': '' }).write({ 'src/ui': null });
  for (const command of [['check'], ['adr', 'verify']]) {
    const { status, notes } = await repo.json(...command);
    assert.equal(status, 'pass');
    assert.match(notes.join('\n'), /ADR-001-layers.md:6 {2}this rule of ADR-001 matches no file: src\/ui/);
    assert.match(notes.join('\n'), /matches no file whose imports troth can read: \*\.txt/);
  }
});

test('a rule that is wrongly written is refused at its line', async () => {
  const repo = createRepo();
  for (const [rule, message] of [
    [{ files: 'a', forbid_import: 'b' }, /:7 .*did you mean "forbid_imports"/],
    [{ files: 'a' }, /:6 .*exactly one of/],
    [{ files: 'a', forbid_cycles: true, forbid_text: 'x' }, /exactly one of/],
    [{ forbid_cycles: true }, /name their "files"/],
    [{ files: 'a', forbid_imports: [] }, /forbid something/],
    [{ files: 'a', forbid_text: 'log(' }, /:7 .*not a regular expression/],
    [{ files: 'a', forbid_text: '/log/i' }, /without the slashes/],
  ]) {
    const { exit, stdout } = await repo.write({ [ADR_FILE]: adrText(rulesKey(rule)) }).troth('adr', 'verify');
    assert.equal(exit, 1);
    assert.match(stdout, message);
  }
});
