import { delimiter } from 'node:path';
import { once } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { languageOf } from '../languages/languages.ts';
import { derive } from '../repo/derive.ts';
import type { Environment } from '../repo/git/git.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';

// No probe sees a variable that a runtime, native code or a child process reads. So every variable counts as an input,
// but for those that only tell how troth was started.

/** What git, hook managers, package managers, shells, terminals and CI services set anew for each command, window or job. */
const PASSING =
  /^(GIT_\w+|GITHEAD_\w+|HUSKY\w*|LEFTHOOK\w*|_?PRE_COMMIT\w*|TROTH\w*|npm_\w+|PNPM_\w+|INIT_CWD|NODE|COLOR|_|__CF\w+|SHLVL|PWD|OLDPWD|TERM\w*|COLORTERM|COLUMNS|LINES|EDITOR|PAGER|LESS|LV|MANPATH|SDKROOT|CPATH|LIBRARY_PATH|SSH_\w+|GPG_TTY|TMUX\w*|STY|WINDOW(ID)?|(ITERM|KITTY|WEZTERM|WT|VSCODE|XPC|STARSHIP|ATUIN|DIRENV)_\w+|XDG_SESSION_\w+|NODE_(V8_COVERAGE|TEST_CONTEXT)|DENO_NO_UPDATE_CHECK|(GITHUB|ACTIONS|CI|GITLAB|CIRCLE|BUILDKITE|BITBUCKET|BUILD|CHANGE|JOB|SYSTEM|AGENT)_\w+|RUNNER_(?!OS|ARCH)\w+|BRANCH_NAME|HOSTNAME|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID)$/;
/** troth sets or removes these for every test. */
const REPLACED = /^(PWD|GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|AUTHOR_DATE)|NODE_(V8_COVERAGE|TEST_CONTEXT))$/;
/** A name as code asks for it: `env.NAME`, in quotes, or taken apart from an object. */
const MENTION = /(?<=\benv\.|["'`]|[{,]\s{0,40})[A-Za-z_]\w+(?=["'`]|\s*[,;:=|?&)}.]|\s*$)/gm;

/** Git puts its own programs first on a hook's PATH, and package managers put the project's there. */
function ownPath({ PATH = '', GIT_EXEC_PATH }: Environment): string {
  const isAdded = (folder: string): boolean =>
    folder === GIT_EXEC_PATH || /(node_modules[\\/]\.bin|node-gyp-bin|git-core)$/.test(folder);
  return [...new Set(PATH.split(delimiter))].filter((folder) => !isAdded(folder)).join(delimiter);
}

/** The passing variables that some files name, and whose values may therefore matter to them. */
export function passingVariablesIn(project: Project, snapshot: Snapshot, paths: readonly string[]): string[] {
  const code = paths.filter(languageOf);
  const named = derive(project.cache, snapshot, 'passing-variables', code, (text) =>
    [...new Set(text.match(MENTION))].filter((name) => PASSING.test(name) && !REPLACED.test(name)),
  );
  return [...new Set([...named.values()].flat())].sort();
}

/** Gives one digest of the whole environment, so that no value is stored, nor can be guessed by itself. */
export function environmentState(env: Environment): (alsoNamed: readonly string[]) => string {
  const valuesOf = (names: readonly string[]): string =>
    JSON.stringify(
      names.map((name) => [name, /^path$/i.test(name) ? ownPath({ ...env, PATH: env[name] }) : env[name]]),
    );
  // A shell between git and troth may drop a variable whose name is no identifier.
  const isLasting = (name: string): boolean => env[name] !== undefined && /^\w+$/.test(name) && !PASSING.test(name);
  const lasting = once(() => valuesOf(Object.keys(env).filter(isLasting).sort()));
  return (alsoNamed) => digest(lasting() + valuesOf(alsoNamed));
}
