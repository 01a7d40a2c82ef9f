import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { joinPath } from '../base/paths.ts';
import { fileId } from './file-id.ts';
import { readFromDisk } from './reading.ts';
import { decode, type Snapshot } from './snapshot.ts';

/** Turns gitignore lines into a test of a path; a folder's path ends in `/`. */
export type CompilePatterns = (patterns: readonly string[]) => (path: string) => boolean;

/** A folder that git does not manage, less what its `.gitignore` files hide. */
export function folderSnapshot(root: string, compile: CompilePatterns): Snapshot {
  const files = new Map<string, string>();
  const visit = (folder: string, outerRules: readonly ((path: string) => boolean)[]): void => {
    const entries = readdirSync(join(root, folder), { withFileTypes: true });
    const rules = [...outerRules];
    if (entries.some((entry) => entry.name === '.gitignore' && entry.isFile())) {
      const matches = compile(decode(readFileSync(join(root, folder, '.gitignore'))).split(/\r?\n/));
      rules.push((path) => matches(folder ? path.slice(folder.length + 1) : path));
    }
    for (const entry of entries) {
      const path = joinPath(folder, entry.name);
      if (entry.name === '.git' || entry.name === 'node_modules') continue;
      if (rules.some((hides) => hides(entry.isDirectory() ? `${path}/` : path))) continue;
      if (entry.isDirectory()) visit(path, rules);
      else if (entry.isFile()) files.set(path, fileId(join(root, path), statSync(join(root, path))));
    }
  };
  visit('', []);
  return {
    kind: 'folder',
    files,
    links: new Map(),
    read: (paths, budget) => readFromDisk(paths, (path) => join(root, path), budget),
  };
}
