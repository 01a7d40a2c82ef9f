import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { cachedDataVersionTag } from 'node:v8';
import { loadGrammar } from '../../scripts/support/parsers/wasm.ts';
import { BUNDLE, createRepo } from '../support/repo.ts';
import { findProgram, needs } from '../support/tools.ts';

test('parsing leaves the flags of V8 as they were, so that compiled code stays valid', async () => {
  const before = cachedDataVersionTag();
  assert.equal((await loadGrammar('python'))('a = 1\n', '.py').root.type, 'module');
  assert.equal(cachedDataVersionTag(), before);
});

const RUNTIMES = { node: [], 'node-current': [], deno: ['run', '-A'], bun: [] };

for (const [name, flags] of Object.entries(RUNTIMES))
  test(`the bundle reads Python and Go tests under ${name}`, name === 'node' ? {} : needs(name), () => {
    const repo = createRepo({
      'tests/test_a.py': 'NOTE = "é😀"\ndef test_adds_up():\n    assert 1 + 1 == 2\n',
      'go.mod': 'module a\n',
      'a_test.go': 'package a\nimport "testing"\nfunc TestCarries(t *testing.T) {}\n',
    });
    const program = name === 'node' ? process.execPath : findProgram(name);
    const args = [
      ...flags,
      join(BUNDLE, 'troth.cjs'),
      'spec',
      'adopt',
      'tests/test_a.py',
      'a_test.go',
      '--format=json',
    ];
    const { stdout, stderr } = repo.run(program, args, { env: { DENO_DIR: repo.path('.git/deno') } });
    assert.match(stdout, /test_adds_up/, stderr);
    assert.match(stdout, /TestCarries/);
    assert.doesNotMatch(stderr, /flag/);
  });
