import { basename } from 'node:path';
import { processIo } from './cli/process-io.ts';
import { zxScript } from './started.ts';

/** zx leaves its own path and options in front of the script's. */
function ownArguments(): string[] {
  const name = basename(zxScript() ?? '');
  const script = name ? process.argv.findIndex((arg, index) => index > 1 && basename(arg) === name) : 1;
  return process.argv.slice(Math.max(script, 1) + 1);
}

/** What each entry comes to: the dispatcher, the hook entry, or the script of one command. */
export async function launch(entry: string, input?: string): Promise<void> {
  const { main } = await (entry === 'hook' ? import('../../hooks/main.ts') : import('../troth.ts'));
  const command = entry === 'hook' || entry === 'troth' ? [] : [entry];
  process.exitCode = await main([...command, ...ownArguments()], processIo(input));
}
