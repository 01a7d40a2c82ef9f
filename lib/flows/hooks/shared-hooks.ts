import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { HOOKS } from '../../base/vocabulary/hooks.ts';
import { askGit, git, type Repository, spawnGit } from '../../repo/git/git.ts';
import { gitConfig } from '../../repo/git/repository.ts';
import { readScript, writeScript } from './blocks.ts';
import { EXECUTABLE, WRAPPER } from './hook-files.ts';

// Git runs hooks from one folder. Where other repositories share that folder, the clone gets one of its own, in which
// each hook first runs the shared one. It is not `.git/hooks`, since many shared hooks call on to that.

const FOLDER = 'troth-hooks';
const FORWARDER = 'shared.sh';
const WORK_TREES_CONFIG = 'troth-work-trees.config';
const INCLUDE_KEY = 'includeIf.gitdir:./worktrees/.path';

const ALWAYS_FORWARDED = [
  ...HOOKS,
  ...'applypatch-msg pre-applypatch post-applypatch pre-rebase post-checkout pre-auto-gc sendemail-validate'.split(' '),
];
/** Git runs these very often, or acts differently when one exists, so they are forwarded only if they are there. */
const FORWARDED_IF_THERE = [
  ...'reference-transaction post-index-change push-to-checkout pre-receive update proc-receive'.split(' '),
  ...'post-receive post-update p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit'.split(' '),
];

const FORWARDER_SCRIPT = `# Written by \`troth init\`. Runs the hook $1 from the core.hooksPath that this folder overrides.
hook=$1
shift
shared=
while IFS= read -r folder; do
  case $folder in */${FOLDER}) ;; *) shared=$folder ;; esac
done <<END
$(git config --path --get-all core.hooksPath)
END
# Adding a work tree runs post-checkout, which is the time to notice that the repository has moved.
config=\${0%/*}/../${WORK_TREES_CONFIG}
if [ "$hook" = post-checkout ] && [ -f "$config" ]; then
  git config --file "$config" core.hooksPath "$(CDPATH= cd "\${0%/*}" && { pwd -W 2>/dev/null || pwd; })" || :
fi
shared=\${shared:-\${0%/*}/../hooks}/$hook
[ ! -x "$shared" ] || exec "$shared" "$@"
`;

const forwarding = (hook: string): string => `set -e\nsh "\${0%/*}/${FORWARDER}" ${hook} "$@"\n`;

export const ownHooksFolder = ({ commonDir }: Repository): string => join(commonDir, FOLDER);

/** The `core.hooksPath` that the one in force overrides, if any. */
export function overriddenHooksPath(repository: Repository): string | undefined {
  const paths = askGit(repository, ['config', '--path', '--get-all', 'core.hooksPath'])?.split('\n') ?? [];
  return paths.findLast((path) => !path.startsWith('.git/') && basename(path) !== FOLDER && path !== paths.at(-1));
}

/** The shared hooks that git would run, but that the clone's own folder does not. */
export function unforwardedHooks(repository: Repository, shared: string): string[] {
  const own = ownHooksFolder(repository);
  return [...ALWAYS_FORWARDED, ...FORWARDED_IF_THERE].filter(
    (hook) => existsSync(join(shared, hook)) && !existsSync(join(own, hook)),
  );
}

/** A path from `.git/` outlives a move of the repository, but leads nowhere in a linked work tree. Those get the full one. */
export function reachLinkedWorkTrees(repository: Repository, folder: string): void {
  if (!gitConfig(repository, 'core.hooksPath')?.startsWith('.git/')) return;
  git(repository, ['config', '--file', join(repository.commonDir, WORK_TREES_CONFIG), 'core.hooksPath', folder]);
  git(repository, ['config', '--local', INCLUDE_KEY, WORK_TREES_CONFIG]);
}

/** Writes the clone's own folder, and points git at it. */
export function forwardSharedHooks(repository: Repository, shared: string | undefined): void {
  const own = ownHooksFolder(repository);
  writeScript(join(own, FORWARDER), FORWARDER_SCRIPT);
  for (const hook of [...ALWAYS_FORWARDED, ...(shared ? unforwardedHooks(repository, shared) : [])]) {
    const path = join(own, hook);
    if (!existsSync(path)) writeScript(path, WRAPPER + forwarding(hook), EXECUTABLE);
  }
  if (basename(gitConfig(repository, 'core.hooksPath') ?? '') === FOLDER) return;
  const path = basename(repository.commonDir) === '.git' ? `.git/${FOLDER}` : own;
  git(repository, ['config', '--local', '--add', 'core.hooksPath', path]);
}

/** Gives git back the shared folder, unless the user has put something in the clone's own, which must go on running. */
export function stopForwarding(repository: Repository): void {
  const own = ownHooksFolder(repository);
  const isTroths = (name: string): boolean =>
    name === FORWARDER || readScript(join(own, name))?.replace(/^#(!.*| Written by .*)\n/gm, '') === forwarding(name);
  const entries = existsSync(own) ? readdirSync(own, { withFileTypes: true }) : [];
  if (!entries.every((entry) => entry.isFile() && isTroths(entry.name))) return;
  // These fail when there is no such key, which is as good.
  spawnGit(repository, ['config', '--local', '--unset-all', 'core.hooksPath', `[/\\]${FOLDER}$`]);
  spawnGit(repository, ['config', '--local', '--unset-all', INCLUDE_KEY, WORK_TREES_CONFIG]);
  for (const path of [own, join(repository.commonDir, WORK_TREES_CONFIG)])
    rmSync(path, { recursive: true, force: true });
}
