import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

// Runtimes and test runners that `npm ci` leaves out. `.ci/tools` installs them.

const TOOLS = process.env.TROTH_TOOLS ?? join(homedir(), '.cache', 'troth-tools');
const FOLDERS = [
  'npm/node_modules/.bin',
  'python/bin',
  'go/bin',
  'rust/bin',
  'gradle/bin',
  'actionlint/bin',
  'lefthook/node_modules/.bin',
  'hooks/bin',
  'django/bin',
].map((folder) => join(TOOLS, folder));

/** A PATH on which the installed tools come first. */
export const TOOLS_PATH = [...FOLDERS, process.env.PATH].join(delimiter);

/** These come from the system's own packages. */
const SYSTEM_PROGRAMS = ['bash', 'zsh', 'fish', 'chromium', 'ssh-keygen', 'mvn'];

/** Maven is of no use to the tests without the plug-ins and libraries of Debian's offline repository. */
const LIBRARIES: Readonly<Record<string, readonly string[]>> = {
  mvn: ['apache/maven/plugins/maven-surefire-plugin', 'junit/jupiter', 'assertj'].map(
    (path) => `/usr/share/maven-repo/org/${path}`,
  ),
};

/** The path of an installed program, such as `deno`, `bun`, `go`, `pytest` or `black`. */
export const findProgram = (name: string): string | undefined =>
  (SYSTEM_PROGRAMS.includes(name) ? TOOLS_PATH.split(delimiter) : FOLDERS)
    .map((folder) => join(folder, name))
    .find((path) => [path, ...(LIBRARIES[name] ?? [])].every(existsSync));

export const withoutAge = (name: string): string => name.replace(/@old$/, '');

/** The folder of an installed npm package, such as `jest`, or of an early version of it, as `jest@old`. */
export const findPackage = (name: string): string | undefined =>
  (name === withoutAge(name) ? ['npm', 'grammars'] : ['old'])
    .map((folder) => join(TOOLS, folder, 'node_modules', withoutAge(name)))
    .find(existsSync);
