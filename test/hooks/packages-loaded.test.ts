import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { BUNDLE, createFolder, createRepo } from '../support/repo.ts';

const SPY = `const fs = require('node:fs');
const read = fs.readFileSync;
fs.readFileSync = (path, ...rest) => {
  const [, name] = /packages.([\\w-]+)\\.cjs$/.exec(path) ?? [];
  if (name) console.error('loaded', name);
  return read(path, ...rest);
};`;

test('the parser for a config is loaded only when a config is not in the cache', () => {
  const base = (target) => `{ "compilerOptions": { "paths": { "db": ["./x"], "db": ["./${target}"], } } } // typed`;
  const repo = createRepo({
    'src/tsconfig.json': { extends: '../base' },
    'base.json': base('one'),
    'src/a.ts': "import 'db';",
    'one.ts': '',
    'two.ts': '',
  });
  const spy = createFolder({ 'spy.cjs': SPY }).path('spy.cjs');
  const build = (files) => {
    const args = ['--require', spy, join(BUNDLE, 'troth.cjs'), 'code-graph', 'build'];
    const { stderr } = repo.write(files).run(process.execPath, args);
    const graph = JSON.parse(repo.read('knowledge-base/.graph/graph.json'));
    return [graph.files['src/a.ts'].imports[0].to, ...new Set(stderr.match(/(?<=^loaded ).*/gm))];
  };
  assert.deepEqual(build({}), ['one.ts', 'jsonc-parser']);
  assert.deepEqual(build({ 'src/a.ts': "import 'db'; // edited" }), ['one.ts']);
  assert.deepEqual(build({ 'base.json': base('two') }), ['two.ts', 'jsonc-parser']);
});
