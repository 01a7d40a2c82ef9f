import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

// Runtimes and test runners that `npm ci` leaves out. `.ci/tools` installs them.

const TOOLS = process.env.TROTH_TOOLS ?? join(homedir(), '.cache', 'troth-tools');
const FOLDERS = [
  'npm/node_modules/.bin',
  'python/bin',
  'go/bin',
  'actionlint/bin',
  'lefthook/node_modules/.bin',
  'hooks/bin',
].map((folder) => join(TOOLS, folder));

/** A PATH on which the installed tools come first. */
export const TOOLS_PATH = [...FOLDERS, process.env.PATH].join(delimiter);

/** These come from the system's own packages. */
const SYSTEM_PROGRAMS = ['bash', 'zsh', 'fish', 'chromium'];

/** The path of an installed program, such as `deno`, `bun`, `go`, `pytest` or `black`. */
export const findProgram = (name) =>
  (SYSTEM_PROGRAMS.includes(name) ? TOOLS_PATH.split(delimiter) : FOLDERS)
    .map((folder) => join(folder, name))
    .find(existsSync);

/** The folder of an installed npm package, such as `jest`. */
export const findPackage = (name) =>
  ['npm', 'grammars'].map((folder) => join(TOOLS, folder, 'node_modules', name)).find(existsSync);

/**
 * The options of a test that needs these programs or packages, as in `test('…', needs('deno'), …)`. Without them it
 * is skipped with the reason. `.ci/run` sets TROTH_REQUIRE_TOOLS, which makes that an error.
 */
export function needs(...names) {
  const missing = names.filter((name) => !findProgram(name) && !findPackage(name));
  if (missing.length === 0) return {};
  const reason = `needs ${missing.join(' and ')}, which .ci/tools installs`;
  if (process.env.TROTH_REQUIRE_TOOLS) throw new Error(reason);
  return { skip: reason };
}
