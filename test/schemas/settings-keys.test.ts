import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from '../../schemas/settings.ts';

const read = (settings) => parse(JSON.stringify(settings, null, 2)).value;
const warnings = (settings) => read(settings).warnings.map((warning) => warning.replace(/^.*?:/, ''));

test('a dotted key is read as the nested one, and a name of the user keeps its dots', () => {
  const dotted = {
    'gates.secrets': 'warn',
    gates: { links: 'off' },
    'runners.go.env.A.B': '1',
    runners: { 'my.runner.command': 'make', go: { 'env.C': '2' } },
    'directories.a.b': 'exclude',
  };
  const nested = {
    gates: { secrets: 'warn', links: 'off' },
    runners: { go: { env: { 'A.B': '1', C: '2' } }, 'my.runner': { command: 'make' } },
    directories: { 'a.b': 'exclude' },
  };
  assert.deepEqual(read(dotted), { ...nested, warnings: [] });
});

test('each key that has no effect is named with its line', () => {
  assert.deepEqual(
    warnings({
      $schema: 'x',
      'gates.secret': 'off',
      colour: 1,
      'runners.go.arg': 1,
      'gates.links': 'of',
      'gates.rules': 'off',
      gates: { rules: 'warn' },
      runners: { go: { arg: [] } },
    }),
    [
      '3  unknown key "gates.secret" (did you mean "secrets"?)',
      '4  unknown key "colour"',
      '5  unknown key "runners.go.arg" (did you mean "args"?)',
      '9  "gates.rules" is set twice, and this one applies',
      '13  unknown key "runners.go.arg" (did you mean "args"?)',
      '6  "links" is "of" (did you mean "off"?); it must be one of: block, warn, off; its default applies',
    ],
  );
});
