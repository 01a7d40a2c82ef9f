import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { quick, writeScript } from '../support/hooked.ts';
import { BUNDLE, CHECKOUT, createFolder } from '../support/repo.ts';

test('the walk-through runs as written, and prints what it shows', () => {
  const bin = writeScript(
    createFolder(),
    'troth',
    `#!/bin/sh\nexec "${process.execPath}" "${join(BUNDLE, 'troth.cjs')}" "$@"\n`,
  );
  const folder = quick(createFolder());
  folder.env.PATH = `${bin.root}${delimiter}${folder.env.PATH}`;
  cpSync(join(CHECKOUT, 'docs/example'), folder.root, { recursive: true });
  const page = readFileSync(join(CHECKOUT, 'docs/tutorial.md'), 'utf8');
  for (const [, kind, block] of page.matchAll(/^```(console|diff)\n([\s\S]*?)\n```/gm)) {
    const [heading, ...rest] = block.split('\n');
    const side = (mark) => rest.flatMap((line) => (line.startsWith(mark) ? line.slice(1) : [])).join('\n');
    if (kind === 'diff') folder.replace(heading.slice(2), side('-'), side('+'));
    for (const step of kind === 'console' ? block.split(/^\$ /m).slice(1) : []) {
      const [command, ...shown] = step.trim().split('\n');
      const { exit, output } = folder.run('sh', ['-c', command]);
      assert.equal(exit, step.includes('Blocked') ? 1 : 0, `${command}\n${output}`);
      for (const line of shown) assert.ok(output.includes(line), `${command} does not print ${line}:\n${output}`);
    }
  }
});
