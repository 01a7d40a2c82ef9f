import { resolve } from 'node:path';
import type { Project } from '../../../lib/repo/project.ts';
import type { CommandTable, Input, Io, Options, Result, Verb } from './command.ts';

async function performWrite(verb: Verb, project: Project, input: Input<Options>, io: Io, commands: CommandTable) {
  const { asWriter } = await import('../../../lib/repo/writers.ts');
  const { requireReplaceable } = await import('../../../lib/repo/outputs.ts');
  // A worker's calls cost money, so a verb that makes them reads again after them rather than start over.
  return asWriter(project, { rereads: 'worker-command' in verb.options }, (writer) => {
    for (const [name, { output }] of Object.entries(verb.options)) {
      const path = input[name];
      if (output && typeof path === 'string') requireReplaceable(resolve(project.root, path), output, path);
    }
    const aside = <T>(ask: ((question: string) => Promise<T>) | undefined) =>
      ask && ((question: string) => writer.aside(() => ask(question)));
    return verb.run(writer, input, { ...io, confirm: aside(io.confirm), ask: aside(io.ask) }, commands);
  });
}

/** Runs a verb under what its declaration asks for. The command line and the MCP server both come through here. */
export async function perform(
  verb: Verb,
  project: Project,
  input: Input<Options>,
  io: Io,
  commands: CommandTable,
): Promise<Result> {
  try {
    return await (verb.writes
      ? performWrite(verb, project, input, io, commands)
      : verb.run(project, input, io, commands));
  } finally {
    project.cache.flush();
  }
}
