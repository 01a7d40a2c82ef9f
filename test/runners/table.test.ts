import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { build } from 'esbuild';
import { RUNNERS } from '../../lib/runners/runners.ts';

const foldersIn = (path) =>
  readdirSync(path, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));

test('each runner has a folder of its name, and each folder of probes is named for one', () => {
  const names = RUNNERS.map(({ name }) => name);
  assert.deepEqual(foldersIn('lib/runners').sort(), [...names, 'command', 'config', 'shared'].sort());
  assert.deepEqual(
    foldersIn('scripts/probes').filter((name) => !names.includes(name)),
    ['shared'],
  );
});

test('asking about runners and their configs loads neither a parser nor the code that runs them', async () => {
  const entry = 'lib/runners/config/configs.ts';
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    platform: 'node',
    format: 'esm',
    metafile: true,
    write: false,
  });
  const loaded = new Set([entry]);
  for (const path of loaded)
    for (const each of metafile.inputs[path].imports)
      if (each.kind === 'import-statement' && !each.external) loaded.add(each.path);
  assert.ok(loaded.has('lib/runners/vitest/vitest.ts'));
  assert.deepEqual(
    [...loaded].filter((path) => /node_modules|runners\/.*\/(run|config|journal|reports)\.ts$/.test(path)),
    [],
  );
});
