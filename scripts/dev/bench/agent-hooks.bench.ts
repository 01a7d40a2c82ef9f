// What an agent waits for around each tool call, in a project of 100 modules with 1,000 tests.
import { join } from 'node:path';
import { BUNDLE, createRepo } from '../sandbox/repo.ts';
import { attempt, bareNode, medians, report, type Subject } from './measure.ts';

const numbers = (amount: number): number[] => [...Array(amount).keys()];

const testsOf = (name: number): string =>
  [
    `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { add } from '../src/m${name}.js';\n`,
    ...numbers(10).map(
      (n) => `test('adds ${n}', () => {\n  assert.equal(add(${n}), ${n + name});\n  assert.ok(add(${n}) >= 0);\n});\n`,
    ),
  ].join('\n');

const repo = createRepo({
  'package.json': { type: 'module', scripts: { test: 'node --test' } },
  'knowledge-base/settings.json': {},
  ...Object.fromEntries(
    numbers(100).flatMap((name) => [
      [`src/m${name}.js`, `export const add = (n) => n + ${name};\n`],
      [`test/m${name}.test.js`, testsOf(name)],
    ]),
  ),
}).commit();

let round = 0;

/** Sends one event of Claude Code's, after an untimed step. The answer must be as expected, or the time means nothing. */
function hook(event: object, expected: RegExp, before?: () => unknown): Subject {
  return () => {
    before?.();
    const input = JSON.stringify({ session_id: 'bench', cwd: repo.root, permission_mode: 'default', ...event });
    const words = [process.execPath, join(BUNDLE, 'troth.cjs'), 'agent-hook', 'claude'];
    const { result, wall } = attempt(words, { cwd: repo.root, input, env: { CLAUDE_PROJECT_DIR: repo.root } });
    if (!expected.test(result.stdout)) throw new Error(`unexpected answer to ${input}: ${result.stdall}`);
    return wall;
  };
}

const SILENT = /^$/;
const shell = (command: string): object => ({
  hook_event_name: 'PreToolUse',
  tool_name: 'Bash',
  tool_input: { command },
});
const start = hook({ hook_event_name: 'UserPromptSubmit' }, SILENT);
const end = hook({ hook_event_name: 'Stop' }, SILENT);

function freshTurn(): void {
  repo.git('checkout', '--quiet', '.');
  end();
  start();
}

/** Each round writes a text that troth has not seen, so that no cache holds its verdict. */
const afterEdit = (path: string, from: string, to: string, expected: RegExp): Subject =>
  hook(
    { hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_input: { file_path: repo.path(path) } },
    expected,
    () => {
      freshTurn();
      repo.replace(path, from, `${to} // ${round++}`);
    },
  );

const CHECK = 'assert.ok(add(3) >= 0);';
const subjects = {
  'before a harmless shell command': hook(shell('npm test 2>&1 | tail -20 > out.txt && git status'), SILENT),
  'before a command that is denied': hook(shell('git commit -anm Done'), /"deny"/),
  'after an edit that weakens a test': afterEdit('test/m7.test.js', 'assert.equal(add(3), 10);', '', /weaker/),
  'after an edit that adds a check': afterEdit('test/m7.test.js', CHECK, `${CHECK} assert.ok(add(4));`, SILENT),
  'after an edit to product code': afterEdit('src/m7.js', ';', ';', SILENT),
  'at the end of a turn that changed nothing': hook({ hook_event_name: 'Stop' }, SILENT, freshTurn),
  'at the start of a turn': start,
};
for (const warm of [...Object.values(subjects), ...Object.values(subjects)]) warm();

const limitOf = (name: string): number | undefined =>
  name.includes('harmless') ? 1.5 : name.startsWith('after an edit that') ? 5 : undefined;
const { node, ...times } = medians({ node: bareNode, ...subjects });
for (const [name, time] of Object.entries(times)) report(`${name}, against node -e 0`, time, node, limitOf(name));
