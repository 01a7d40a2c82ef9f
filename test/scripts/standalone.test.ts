import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { COMMANDS } from '../../scripts/support/cli/commands.ts';
import { priceText, quick, shopFiles } from '../support/hooked.ts';
import { CHECKOUT, createFolder, createRepo } from '../support/repo.ts';
import { findProgram, needs } from '../support/tools.ts';

const ZX = join(CHECKOUT, 'node_modules/.bin/zx');
const TSX = join(CHECKOUT, 'node_modules/tsx/dist/loader.mjs');
const script = (name) => join(CHECKOUT, 'scripts', `${name}.ts`);

const RUNTIMES = {
  Bun: { tool: 'bun', flags: [] },
  Deno: { tool: 'deno', flags: ['run', '-A'] },
  'a current Node': { tool: 'node-current', flags: [] },
  'zx on a current Node': { tool: 'node-current', flags: [ZX, '--quiet'] },
  'zx with tsx': { flags: ['--import', TSX, ZX] },
};

for (const [title, { tool, flags }] of Object.entries(RUNTIMES))
  test(`check.ts under ${title} exits 1 with the findings of a red change`, tool ? needs(tool) : {}, () => {
    const repo = quick(createRepo(shopFiles('node-test')))
      .commit()
      .write({ 'src/price.js': priceText(7) });
    const args = [...flags, script('check'), '--format', 'json'];
    const env = { DENO_DIR: createFolder().root };
    const { exit, stdout, output } = repo.run(tool ? findProgram(tool) : process.execPath, args, { env });
    assert.equal(exit, 1, output);
    assert.deepEqual(
      JSON.parse(stdout).findings.map(({ rule, behavior }) => [rule, behavior]),
      [['test-failed', 'BEH-001']],
    );
  });

test('every script is its own command, once', needs('bun'), async () => {
  const folder = createFolder();
  for (const name of Object.keys(COMMANDS))
    assert.deepEqual(folder.run(findProgram('bun'), [script(name), '--help']), await folder.troth(name, '--help'));
  assert.deepEqual(folder.run(findProgram('bun'), [script('troth'), '--help']), await folder.troth('--help'));
});

test('a script runs through a link to it', needs('bun'), () => {
  const folder = createFolder();
  symlinkSync(script('check'), folder.path('gate.ts'));
  assert.match(folder.run(findProgram('bun'), ['gate.ts', '--help']).stdout, /troth check/);
});

test('importing a script runs nothing, even from a file of the same name', needs('bun'), () => {
  const imports = ['troth', ...Object.keys(COMMANDS)].map((name) => `import ${JSON.stringify(script(name))};`);
  const { exit, output } = createFolder({ 'check.ts': imports.join('\n') }).run(findProgram('bun'), ['check.ts']);
  assert.deepEqual([exit, output], [0, '']);
});
