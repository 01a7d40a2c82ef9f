import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LAUNCHER } from '../../base/vocabulary/hooks.ts';

/** The words that start troth from a folder on any teammate's machine. As in the hooks, a vendored copy comes first. */
export function launcherFrom(start: string): string[] {
  let isInstalled = false;
  for (let folder = start, up = ''; ; folder = dirname(folder), up += '../') {
    if (existsSync(join(folder, LAUNCHER))) return ['sh', up + LAUNCHER];
    isInstalled ||= existsSync(join(folder, 'node_modules', 'troth'));
    if (existsSync(join(folder, '.git')) || folder === dirname(folder))
      return isInstalled ? ['npx', 'troth'] : ['troth'];
  }
}
