import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from '../../../repo/snapshot.ts';
import { foldersUpFrom } from '../package-folder.ts';

export const NODE = process.versions.deno || process.versions.bun ? 'node' : process.execPath;

interface Manifest {
  readonly version?: string;
  readonly bin?: string | Readonly<Record<string, string>>;
  readonly scripts?: Readonly<Record<string, string>>;
}

export function readManifest(folder: string): Manifest {
  try {
    return JSON.parse(decode(readFileSync(join(folder, 'package.json'))));
  } catch {
    // The runner will say what is wrong with it, if it matters.
    return {};
  }
}

/** The folder of the project's own copy of a package. */
export function findInstalled(from: string, name: string): string | undefined {
  const found = foldersUpFrom(from)
    .map((folder) => join(folder, 'node_modules', name))
    .find((candidate) => existsSync(join(candidate, 'package.json')));
  return found && realpathSync(found);
}

/** The script behind a command of the project's own copy of a package. */
export function findBin(from: string, name: string, command = name): string | undefined {
  const folder = findInstalled(from, name);
  if (!folder) return undefined;
  const { bin } = readManifest(folder);
  return join(folder, (typeof bin === 'string' ? bin : bin?.[command]) ?? '');
}
