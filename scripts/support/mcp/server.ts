import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { ToolAnswer, ToolListing } from './calls.ts';

export interface Service {
  readonly version: string;
  readonly instructions: string;
  readonly tools: readonly ToolListing[];
  call(name: string, args: Readonly<Record<string, unknown>>): Promise<ToolAnswer>;
}

/** Serves tools on stdin and stdout until the client closes stdin. */
export async function serve({ version, instructions, tools, call }: Service): Promise<void> {
  const server = new Server({ name: 'troth', version }, { capabilities: { tools: {} }, instructions });
  // One call at a time: two would run the project's tests over each other, or take the same id.
  let last: Promise<unknown> = Promise.resolve();
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [...tools] }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const answer = last.then(() => call(params.name, params.arguments ?? {}));
    last = answer;
    const { text, isError } = await answer;
    return { content: [{ type: 'text', text }], isError };
  });
  const closed = new Promise((resolve) => process.stdin.once('end', resolve));
  await server.connect(new StdioServerTransport());
  await closed;
  await last;
}
