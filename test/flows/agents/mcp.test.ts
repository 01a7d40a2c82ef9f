import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { adoptedExample, redefineLogin } from '../../support/projects.ts';
import { BUNDLE } from '../../support/repo.ts';

const repo = await adoptedExample();
const client = new Client({ name: 'test', version: '1' });
await client.connect(
  new StdioClientTransport({
    command: process.execPath,
    args: [join(BUNDLE, 'troth.mjs'), 'mcp'],
    cwd: repo.path('src'),
    env: repo.env,
  }),
);

async function call(name, args) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  return { text: content[0].text, isError };
}

// In a suite, since an `after` at the top of a shared process may never run.
describe('the MCP server', () => {
  after(() => client.close());

  test('the tools are few and described, and only those that write are not marked read-only', async () => {
    const { tools } = await client.listTools();
    assert.ok(tools.length <= 10);
    assert.deepEqual(
      tools.filter((tool) => !tool.annotations.readOnlyHint).map((tool) => tool.name),
      ['record_knowledge', 'declare_intent'],
    );
    for (const { name, inputSchema } of tools) {
      for (const [key, { description }] of Object.entries(inputSchema.properties))
        assert.match(description, /^(?!undefined)\w/, `${name}.${key}`);
    }
  });

  test('a tool answers as its command does', async () => {
    const { text } = await call('impact', { files: ['src/users.js'], format: 'json' });
    assert.deepEqual(JSON.parse(text), await repo.json('code-graph', 'impact', 'src/users.js'));
    assert.match((await call('search_specs', { words: ['unknown', 'email'] })).text, /BEH-003/);
  });

  test('what an agent records comes back in the context of its file, as tentative', async () => {
    await call('record_knowledge', { files: ['src/users.js'], title: 'Names may repeat', summary: 'Key by email.' });
    assert.match((await call('context', { files: ['src/users.js'] })).text, /Names may repeat \(tentative\)/);
  });

  for (const [name, args, message] of [
    ['impact', { files: ['../outside.js'] }, /outside the project/],
    ['impact', { files: ['/outside.js'] }, /outside the project/],
    ['impact', { project: '/' }, /unknown argument "project"/],
    ['check', { all: 'yes' }, /"all" must be a boolean/],
    ['check', { staged: [false] }, /"staged" must be a boolean/],
    ['chekc', {}, /did you mean "check"/],
    ['declare_intent', { behavior: ['BEH-003'], rationale: 'Green again' }, /approver is required/],
  ]) {
    test(`${name} refuses ${JSON.stringify(args)}`, async () => {
      const { text, isError } = await call(name, args);
      assert.match(text, message);
      assert.equal(isError, true);
    });
  }

  test('each call sees the files as they are now, and a block is an answer', async () => {
    redefineLogin(repo);
    const blocked = await call('check', {});
    assert.match(blocked.text, /✗ BEH-003/);
    assert.equal(blocked.isError, false);
    await call('declare_intent', { behavior: ['BEH-003'], rationale: 'Staff only', approver: 'QA' });
    assert.match((await call('check', {})).text, /^✓ /);
  });
});
