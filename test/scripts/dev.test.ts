import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import path from 'node:path';
import { test } from 'node:test';
import { chunkToCommonJs, requireAscii } from '../../scripts/dev/code-edits.ts';
import { shareOut } from '../../scripts/dev/shares.ts';

function load(chunk) {
  const code = chunkToCommonJs(chunk);
  requireAscii('chunk', code);
  assert.equal(code.split('\n').length, chunk.split('\n').length);
  const module = {};
  const require = (name) => (name === './other.cjs' ? { default: 1, two: 2 } : createRequire(import.meta.url)(name));
  const [outer, lazily] = [async (name) => `outside ${name}`, async (name, read) => [name, read()]];
  new Function('module', 'require', '__outer', '__chunk', code)(module, require, outer, lazily);
  return module.exports;
}

test('every form of import in a chunk keeps its meaning', async () => {
  const { lazy, outer, ...values } = load(`import main, {
      join, default as again } from "node:path";
    import one, * as all from "./other.cjs";
    import { two as renamed } from "./other.cjs";
    import "node:fs";
    const lazy = import("./other.cjs"), outer = import("node:" + "os");
    export { main, join, again, one as default, all, renamed, lazy, outer };`);
  const all = { default: 1, two: 2 };
  assert.deepEqual(values, { main: path, join: path.join, again: path, default: 1, all, renamed: 2 });
  assert.deepEqual([await lazy, await outer], [['other', all], 'outside node:os']);
});

test('text that looks like an import stays, and patterns and raw text mean the same in ASCII', () => {
  const text = '\nimport a from "b";\nimport("./c.cjs")\nexport { d };\n';
  const made = load(`const text = \`${text}\`, raw = String.raw\`é\\é\\\\é\\d\`, pattern = /^é\\é\\\\é$/;
    export { text, raw, pattern };`);
  assert.deepEqual([made.text, made.raw], [text, 'é\\é\\\\é\\d']);
  assert.match('éé\\é', made.pattern);
});

test('an export that the build cannot rewrite stops it', () => {
  assert.throws(() => chunkToCommonJs('export default 1;'), /may only export a list/);
});

test('test files are shared out evenly by cost, each once, with the dearest share first', () => {
  assert.deepEqual(shareOut([1, 2, 9, 3, 2, 4], Number, 3), [[9], [4, 2], [3, 2, 1]]);
  assert.deepEqual(shareOut([1], Number, 3), [[1]]);
});
