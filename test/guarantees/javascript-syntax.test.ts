import assert from 'node:assert/strict';
import { test } from 'node:test';
import { check } from '../../lib/gates/check.ts';
import { changeBetween } from '../../lib/repo/change.ts';
import { EMPTY_SNAPSHOT } from '../../lib/repo/snapshot.ts';
import { overlay, projectAt } from '../support/overlay.ts';
import { specText } from '../support/projects.ts';
import { createRepo } from '../support/repo.ts';
import { gateTable, SPEC, swap } from './table.ts';

const T = 'test/status.test.ts';

const TESTS = `import { expect, it } from 'vitest';

const status = 200;
const got = 0;
const reply = () => ({ ok: true });
function* counts() { yield 1 }

it('answers', () => {
  const check: (status: number) => void = (got) => expect(got).toBe(status);
  check(200);
  expect([reply(), ...counts()]).toBeTruthy();
});
`;

gateTable('JavaScript syntax', {
  behaviors: [{ adapter: 'vitest', locator: `${T}::answers` }],
  files: { [T]: TESTS },
  blocked: {
    'a constant that shares its name with a parameter in a type': ['a constant or helper', swap(T, '= 200', '= 404')],
    'an object that becomes a block': ['a constant or helper', swap(T, '({ ok: true })', '{ ok: true }')],
    'a line break after yield': ['a constant or helper', swap(T, 'yield 1', 'yield\n1')],
  },
  free: { 'a constant that a parameter hides': swap(T, 'got = 0', 'got = 1') },
});

const BROKEN = `${TESTS}it('other', () => { const = 1 });\n`;

gateTable('JavaScript that does not parse', {
  behaviors: [{ adapter: 'vitest', locator: `${T}::answers` }],
  files: { [T]: BROKEN },
  blocked: { 'an edit anywhere in the file': ['its test file', swap(T, 'got = 0', 'got = 1')] },
});

test('the result says that a file which does not parse is guarded whole, and why', async () => {
  const files = {
    'knowledge-base/settings.json': '{ "gates": { "behaviors": "off" } }\n',
    [SPEC]: specText([{ adapter: 'vitest', locator: `${T}::answers` }]),
  };
  const [base, head] = [BROKEN, `${BROKEN}more();\n`].map((text) => overlay(EMPTY_SNAPSHOT, { ...files, [T]: text }));
  const result = await check(projectAt(createRepo().root), changeBetween(base, head), {});
  assert.match(JSON.stringify(result), /all of test\/status.test.ts is guarded.*line 13: Unexpected token/);
});
