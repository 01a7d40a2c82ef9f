import { VERSION } from './support/build-info.ts';
import { singleVerb } from './support/cli/command.ts';
import { callTool, listTools } from './support/mcp/calls.ts';
import { runIfStarted } from './support/run-script.ts';

const INSTRUCTIONS =
  'This project holds its code to accepted behaviors, each pinned by a test. Call context before you change files, and check before you commit. ' +
  'When an accepted test fails, mend the code. Ask a person before you change such a test or declare intent.';

export default singleVerb({
  summary: 'Serve troth to a coding agent over the Model Context Protocol, on stdin and stdout',
  example: 'troth mcp --project .',
  options: {},
  async run({ root }, _input, io, commands) {
    const { serve } = await import('./support/mcp/server.ts');
    const call = (name: string, args: Readonly<Record<string, unknown>>) =>
      callTool(commands, root, io.env, name, args);
    await serve({ version: VERSION, instructions: INSTRUCTIONS, tools: await listTools(commands), call });
    return { data: {}, text: '' };
  },
});

runIfStarted(import.meta.url);
