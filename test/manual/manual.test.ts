import assert from 'node:assert/strict';
import { chmodSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { split } from 'shlex';
import { commandReference } from '../../scripts/dev/command-reference.ts';
import { parseWords, splitVerb } from '../../scripts/support/cli/arguments.ts';
import { COMMANDS } from '../../scripts/support/cli/commands.ts';
import { redefineLogin } from '../support/projects.ts';
import { BUNDLE, CHECKOUT, createFolder, createRepo } from '../support/repo.ts';

const read = (path) => readFileSync(join(CHECKOUT, path), 'utf8');
const blocks = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\``, 'gm'))].map((match) => match[1]);

test("the README's commands run as written, and print what it shows", () => {
  const readme = read('README.md');
  const [start, adopt, declare, look] = blocks(readme, 'sh');
  const { scripts } = JSON.parse(read('package.json'));
  for (const [, name] of start.matchAll(/&& npm (\w+)/g)) assert.ok(scripts[name], name);

  const bin = createFolder({ troth: `#!/bin/sh\nexec "${process.execPath}" "${join(BUNDLE, 'troth.mjs')}" "$@"\n` });
  chmodSync(bin.path('troth'), 0o755);
  const repo = createRepo();
  repo.env.PATH = `${bin.root}${delimiter}${repo.env.PATH}`;
  cpSync(join(CHECKOUT, 'docs/example'), repo.root, { recursive: true });
  const run = (script) => {
    const { exit, output } = repo.run('sh', ['-ec', script]);
    assert.equal(exit, 0, output);
  };
  repo.commit();
  const prints = (block) => {
    const [command, ...shown] = block.trim().split('\n');
    const { output } = repo.run('sh', ['-c', command.slice(2)]);
    assert.ok(output.includes(shown.join('\n')), output);
  };
  const [stronger, redefined] = blocks(readme, 'text');
  const check = 'assert.equal(unknown.status, 200);';
  repo.replace('test/login.test.js', check, `${check}\n  assert.equal(typeof unknown, 'object');`);
  prints(stronger);
  repo.git('checkout', '--', '.');
  redefineLogin(repo);
  prints(redefined);
  run(adopt);
  run(declare);
  run(look);
  assert.match(repo.git('log', '--format=%B'), /Intent: INTENT-001/);
});

test('the command reference is current (npm run docs)', async () => {
  assert.equal(read('docs/commands.md'), await commandReference());
});

test('every troth command line in the manual names a real verb and real options', async () => {
  const pages = [
    'README.md',
    ...readdirSync(join(CHECKOUT, 'docs'))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const lines = pages
    .flatMap((page) => blocks(read(page), 'sh'))
    .flatMap((block) => block.replaceAll('\\\n', '').match(/^troth .*/gm) ?? []);
  assert.ok(lines.length > 100);
  for (const line of lines) {
    const [, name, ...args] = split(line.replace(/ +(#|>|&&|\|) .*/, ''));
    const command = (await COMMANDS[name]()).default;
    const { verb, rest } = splitVerb(command, args);
    assert.doesNotThrow(() => parseWords(command.verbs[verb ?? command.fallback], rest), line);
  }
});
