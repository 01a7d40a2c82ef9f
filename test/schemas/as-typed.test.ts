import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { readOutlines } from '../../lib/languages/outlines.ts';
import { openCache } from '../../lib/repo/cache.ts';
import { schemas } from '../../schemas/index.ts';
import { loadParser } from '../../scripts/support/parsers/parsers.ts';
import { ADR_FILE, adrText, PRINCIPLES, places, rulesKey, specWith } from '../skills/governance/records.ts';
import { K, node, withKnowledge, yamlFile } from '../skills/knowledge/support.ts';
import { CHECKOUT, createFolder, createRepo } from '../support/repo.ts';

const parse = async (format, text) => (await schemas[format]()).parse(text);
const NO_TODO = rulesKey({ files: 'src', forbid_text: 'TODO' });

describe('the name of a file', () => {
  for (const extension of ['markdown', 'MD', 'mdx']) {
    test(`decisions, specs, principles and nodes are read from .${extension}`, async () => {
      const repo = withKnowledge({
        git: true,
        files: {
          [`knowledge-base/decisions/ADR-001-a.${extension}`]: adrText(NO_TODO),
          [`knowledge-base/decisions/README.${extension}`]: 'id: none\n',
          [`docs/adr/0002-b.${extension}`]: `# B\n\nStatus: superseded by [C](2024-01-02-c.${extension})\n`,
          [`docs/adr/2024-01-02-c.${extension}`]: '# C\n',
          [`knowledge-base/specs/SPEC-001-a.${extension}`]: specWith(
            'SPEC-001',
            rulesKey({ files: 'src', forbid_text: 'HACK' }),
          ),
          'knowledge-base/principles.md': '# Principles\n',
          [`knowledge-base/Principles.${extension}`]: PRINCIPLES,
          [`${K}/local-nodes/tax.${extension}`]: node('tax'),
        },
      }).commit();
      repo.write({ 'src/a.js': '// TODO\n// HACK\n' });
      assert.deepEqual(places(await repo.json('check')), ['forbid-text src/a.js:1', 'forbid-text src/a.js:2']);
      const { adrs } = await repo.json('adr', 'list');
      assert.deepEqual(
        adrs.map(({ id, superseded_by }) => [id, superseded_by]),
        [
          ['ADR-001', []],
          ['ADR-002', ['2024-01-02-c']],
          ['2024-01-02-c', []],
        ],
      );
      assert.match((await repo.ok('context', 'src/a.js')).stdout, /principle:2 Fail closed/);
      assert.deepEqual(await repo.ids('tax'), ['tax']);
    });
  }

  test('a second file of principles is named', async () => {
    const folder = createFolder({
      'knowledge-base/principles.md': PRINCIPLES,
      'knowledge-base/principles.mdx': '1. A.\n',
    });
    const { output } = await folder.troth('context', 'src/a.js');
    assert.match(output, /principles.mdx:1 principles are read from knowledge-base\/principles.md alone/);
  });

  test("knowledge's configuration and overlay are read from .yml, and the overlay is written there", async () => {
    const project = withKnowledge({
      local: { tax: { confidence: 0.5 } },
      files: {
        [`${K}/graph/propagation_config.yml`]: yamlFile({ confidence: { activation_boost: 0.1 } }),
        [`${K}/graph/local_state.yml`]: yamlFile({ nodes: { tax: { confidence: 0.7 } } }),
      },
    });
    await project.update({ nodes_used: [{ id: 'tax', useful: true, coverage: 'sufficient' }] });
    assert.match(project.read(`${K}/graph/local_state.yml`), /confidence: 0\.8\n/);
    assert.equal(project.exists(`${K}/graph/local_state.yaml`), false);
  });

  test("an action's guidelines are read under any Markdown extension", async () => {
    const repo = createRepo();
    await repo.ok('init', '--doctrine');
    const home = 'knowledge-base/doctrine/missions/software-dev/actions/plan';
    if (repo.exists(`${home}/guidelines.md`)) repo.write({ [`${home}/guidelines.md`]: null });
    repo.write({ [`${home}/Guidelines.markdown`]: 'Sketch first.\rThen cut.\r' });
    assert.match((await repo.ok('doctrine', 'context', '--action', 'plan')).stdout, /Sketch first.\nThen cut./);
  });
});

describe('the values of a rule', () => {
  const read = (lines) => parse('adr', adrText(`rules:\n  - ${lines.join('\n    ')}`));
  const CASES = [
    ['forbid_text: “console\\.log”', ['console\\.log']],
    ['forbid_text: “console\\\\.log”', ['console\\.log']],
    ['forbid_text: [‘TODO’, „FIXME“]', ['TODO', 'FIXME']],
    ['forbid_text: “(?i)todo"', ['(?i)todo']],
    ['forbid_text: “|”', ['“|”']],
    ['forbid_text: “.+”', ['“.+”']],
    ['forbid_text: "[“”]"', ['[“”]']],
    ['forbid_text: `sql`', ['`sql`']],
    ['forbid_imports: [“src/db”, ‘external:pg’]', ['src/db', 'external:pg']],
    ['forbid_imports: `src/db`', ['src/db']],
    ['forbid_imports: src/db, src/{a,b}', ['src/db', 'src/{a,b}']],
    ['forbid_cycles: “true”', []],
  ];
  for (const [line, patterns] of CASES) {
    test(`${line} is read as meant`, async () => {
      const [rule] = (await read(['files: “./src”', line, 'type_imports: “ignore”'])).value.rules;
      assert.deepEqual([rule.files, rule.patterns, rule.type_imports], [['/src'], patterns, 'ignore']);
    });
  }

  test('an expression that YAML cuts inside its curly quotes is refused, with the cause', async () => {
    const { problems } = await read(['files: src', 'forbid_text: “see #12”']);
    assert.match(problems[0].message, /curly quote that is not closed in “see; use straight quotes/);
  });

  test('curly quotes around a status or a related path are no part of it', async () => {
    const { value } = await parse('adr', adrText('related_code: [“src/ui”]', { status: '“accepted”' }));
    assert.deepEqual([value.status, value.related_code], ['accepted', ['src/ui']]);
  });
});

test("a MADR record's keys are read in any case", async () => {
  assert.equal((await parse('adr-foreign', '---\nStatus: rejected\n---\n# Use queues\n')).value.status, 'rejected');
});

describe('principles', () => {
  const CASES = {
    'no space after the number': '1. **A.** One.\n2.**B.** Two.',
    'a no-break space': '1.\u00a0**A.** One.\n2.\u00a0**B.**\u00a0Two.',
    'a zero-width space': '1. **A.** One.\n\u200b2. **B.** Two.',
    'a bold number': '**1.** **A.** One.\n**2.** B. Two.',
    'an escaped dot': '1\\. **A.** One.\n2\\. **B.** Two.',
    'an indented list': '  1. **A.** One.\n  2. **B.** Two.',
    'a list indented by three': '   1. **A.** One.\n   2. **B.** Two.',
    'no space and no bold': '1.A. One.\n2.B. Two.',
  };
  for (const [name, list] of Object.entries(CASES)) {
    test(`are told apart with ${name}`, async () => {
      const { value } = await parse('principles', `##\u00a0Principles\n\n${list}\n\n## Notes\n\n1. Not one.\n`);
      assert.deepEqual(value.problems, []);
      assert.deepEqual(
        value.principles.map(({ number, title, text }) => [number, title, text]),
        [
          [1, 'A', 'One.'],
          [2, 'B', 'Two.'],
        ],
      );
    });
  }

  test('a version at the start of a line, or a list inside a principle, starts no principle', async () => {
    const { value } = await parse('principles', '1. **A.** Support\n2.x and\n3.5 too:\n   1. first\n\t2. second\n');
    assert.deepEqual(
      value.principles.map(({ text }) => text),
      ['Support 2.x and 3.5 too: 1. first 2. second'],
    );
  });
});

describe('line ends', () => {
  const LOCKFILES = {
    'npm-3': 'npm-lock',
    'pnpm-9': 'pnpm-lock',
    'yarn-1': 'yarn-lock',
    'yarn-4': 'yarn-lock',
    bun: 'bun-lock',
    poetry: 'poetry-lock',
    uv: 'uv-lock',
    requirements: 'requirements',
    go: 'go-mod',
  };
  for (const [name, format] of Object.entries(LOCKFILES)) {
    test(`${name} gives the same packages with CRLF and with bare CR`, async () => {
      const text = readFileSync(join(CHECKOUT, 'test', 'fixtures', 'lockfiles', `${name}.txt`), 'utf8');
      const clean = await parse(format, text);
      assert.ok(clean.value.packages.length > 1);
      for (const end of ['\r\n', '\r']) assert.deepEqual(await parse(format, `${text.replaceAll('\n', end)}\n`), clean);
    });
  }

  test('.trothignore, go.mod and pytest.ini are read with bare CR', async () => {
    const folder = createFolder({
      '.trothignore': '# Generated\rgen/\r',
      'gen/a.js': "import '../b.js';\n",
      'b.js': '',
      'go.mod': '// The shop\rmodule example.com/shop\r',
      'main.go': 'package main\nimport "example.com/shop/cart"\n',
      'cart/cart.go': 'package cart\n',
      'pytest.ini': '[pytest]\rpythonpath =\r  tools\r',
      'tools/tax.py': '',
      'tests/test_tax.py': 'import tax\n',
    });
    const dependents = async (path) => (await folder.ok('code-graph', 'dependents', path)).stdout;
    assert.doesNotMatch(await dependents('b.js'), /gen/);
    assert.match(await dependents('cart/cart.go'), /main\.go/);
    assert.match(await dependents('tools/tax.py'), /test_tax\.py/);
  });
});

test('a tsconfig that cannot be read leaves an import rule unchecked, and is named', async () => {
  const repo = createRepo({
    [ADR_FILE]: adrText(rulesKey({ files: 'src/ui', forbid_imports: 'src/db' })),
    'tsconfig.json': '{ "compilerOptions": { "paths": { "db/*": ["./src/db/*"] } }',
    'src/db/query.ts': 'export const query = 1;\n',
  }).commit();
  const plain = await repo.write({ 'src/ui/page.ts': "import 'node:fs';\n" }).ok('check');
  assert.match(plain.output, /tsconfig.json could not be read/);
  const { exit, output } = await repo.write({ 'src/ui/page.ts': "import 'db/query';\n" }).troth('check');
  assert.equal(exit, 2);
  assert.match(output, /was not checked against ADR-001: tsconfig.json could not be read/);
});

test('paths and tags typed without brackets are a list', async () => {
  const { value } = await parse('adr', adrText('related_code: src/ui, src/{a,b}'));
  assert.deepEqual(value.related_code, ['src/ui', 'src/{a,b}']);
  const project = withKnowledge({ local: { tax: { tags: 'vat, “duty”' } } });
  assert.deepEqual([await project.ids('vat'), await project.ids('duty')], [['tax'], ['tax']]);
});

test('a decision in another markup is named', async () => {
  const repo = createRepo({ [`${ADR_FILE}.txt`]: adrText(), 'docs/adr/0002-b.rst': 'B\n=\n', 'docs/0003.txt': '' });
  const { output } = await repo.troth('adr', 'verify');
  assert.match(output, /leaves out docs\/adr\/0002-b.rst, knowledge-base\/decisions\/ADR-001-layers.md.txt\n/);
});

test('an import after a bare CR is found in a file that has line feeds too', async () => {
  const folder = createFolder({ 'a.js': "// A.\rimport './b.js';\n", 'b.js': '' });
  assert.match((await folder.ok('code-graph', 'dependents', 'b.js')).stdout, /a\.js/);
});

test('a decision saved as UTF-16 binds, and keeps its encoding when it is superseded', async () => {
  const wide = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const repo = createRepo({ [ADR_FILE]: wide(adrText(NO_TODO)) }).commit();
  assert.deepEqual(places(await repo.write({ 'src/a.js': wide('// TODO\n') }).json('check')), [
    'forbid-text src/a.js:1',
  ]);
  await repo.ok('adr', 'new', '--title', 'Next', '--status', 'accepted', '--supersedes', 'ADR-001');
  assert.match(readFileSync(repo.path(ADR_FILE), 'utf16le'), /^\ufeff---\n.*status: superseded\n/s);
});

describe('YAML files', () => {
  const CONFIG = '# Tuning\nakms_schema: v2\nconfidence:\n  activation_boost: 0.05\n';
  const TYPED = {
    'bare CR': CONFIG.replaceAll('\n', '\r'),
    'a no-break space after a key': CONFIG.replaceAll(': ', ':\u00a0'),
    'no-break spaces for indentation': CONFIG.replace('  ', '\u00a0\u00a0'),
  };
  for (const [name, text] of Object.entries(TYPED)) {
    test(`are read with ${name}`, async () => {
      assert.equal((await parse('knowledge-config', text)).value.record.confidence.activation_boost, 0.05);
    });
  }
});

test('a bare CR ends a comment in a test file, as it does for the runner', async () => {
  const texts = {
    'a.test.js': "import { test } from 'node:test';\n// One.\ntest('pays', () => {\n  // Note.\n  pay();\n});\n",
    'test_a.py': '# One.\ndef test_pays():\n    # Note.\n    assert pay()\n',
    'a.feature': '# One.\nFeature: Pay\n  Scenario: Pays\n    Given a cart\n',
  };
  const units = async (path, text) => {
    const snapshot = { files: new Map([[path, 'id']]), read: () => [Buffer.from(text)] };
    return (await readOutlines({ cache: openCache(undefined, ''), parser: loadParser }, snapshot, [path])).get(path)
      .units;
  };
  for (const [path, text] of Object.entries(texts)) {
    assert.notEqual((await units(path, text)).length, 0);
    assert.deepEqual(await units(path, text.replaceAll('\n', '\r')), await units(path, text), path);
  }
});
