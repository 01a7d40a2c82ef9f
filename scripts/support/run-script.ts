import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startedScript } from './started.ts';

/** The last line of each script: it runs the script's command if the user started that file, and nothing on an import. */
export function runIfStarted(script: string): void {
  const path = fileURLToPath(script);
  // The bundle has entries of its own.
  if (!path.endsWith('.ts') || path !== startedScript()) return;
  // The dispatcher loads every script, so a script can neither import it by name nor wait for it.
  import(new URL('support/launch.ts', script).href).then(({ launch }) => launch(basename(path, '.ts')));
}
