import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { KNOWLEDGE_BASE, projectPath } from '../../../base/paths.ts';
import { TROTH_FOLDER } from '../../../base/vocabulary/hooks.ts';
import { AGENTS } from '../agents.ts';

/** The settings in which an agent's hooks are listed, or can be turned off. */
export const AGENT_SETTINGS = [
  ...Object.values(AGENTS).map(({ hooksFile }) => hooksFile),
  '.claude/settings.local.json',
  '.codex/config.toml',
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
];

const IN_GIT_FOLDER = ['hooks', 'config', 'config.worktree', 'troth/turns', 'troth/location', 'troth/hooks'];
const IN_WORK_TREE = [
  ...AGENT_SETTINGS,
  ...IN_GIT_FOLDER.map((path) => `.git/${path}`),
  ...['', '.'].flatMap((dot) => [`${dot}lefthook.yml`, `${dot}lefthook.yaml`, `${dot}lefthook-local.yml`]),
  '.husky',
  '.githooks',
  '.pre-commit-config.yaml',
  TROTH_FOLDER,
];
const IN_HOME = [
  ...AGENT_SETTINGS,
  '.copilot/settings.json',
  '.gitconfig',
  '.config/git/config',
  '.config/husky',
  '.huskyrc',
];
const INSTALLED = 'node_modules/troth';
const INTENTS = `${KNOWLEDGE_BASE}/intents`;

/** A path with its links followed, as far as it exists. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** Found without git, which takes longer to start than the guard may take in all. */
export function topAbove(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : topAbove(dirname(folder));
}

/** For a linked work tree, the git folder that holds its hooks. */
function sharedGitFolder(top: string): string {
  const own = join(top, '.git');
  if (!statSync(own, { throwIfNoEntry: false })?.isFile()) return own;
  return resolve(
    top,
    readFileSync(own, 'utf8')
      .replace('gitdir:', '')
      .trim()
      .replace(/[\\/]worktrees[\\/][^\\/]+$/, ''),
  );
}

/** Whether one part of a path, with a shell's wildcards, fits a name. A wildcard fits no leading dot. */
function fits(part: string, name: string): boolean {
  if (!/[*?{]/.test(part)) return part.toLowerCase() === name.toLowerCase();
  if (name.startsWith('.') && /^[*?]/.test(part)) return false;
  const source = part
    .replace(/[.+^$()|[\]\\]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.')
    .replace(/\{([^{}]*)\}/g, (_, choices: string) => `(${choices.replaceAll(',', '|')})`)
    .replace(/[{}]/g, '\\$&');
  return new RegExp(`^${source}$`, 'i').test(name);
}

const startsWith = (parts: readonly string[], start: readonly string[]): boolean =>
  start.every((name, at) => at < parts.length && fits(parts[at] as string, name));

export type PathKind = 'hooks' | 'intent';

/** Tells what a change to an absolute path would alter, for an agent that works in some folders. */
export function pathJudge(
  folders: readonly string[],
  home: string | undefined,
): (path: string, isRemoval: boolean) => PathKind | undefined {
  const roots = folders.map(realPath);
  const tops = roots.map((root) => topAbove(root) ?? root);
  const places = [
    ...[...new Set([...tops, ...roots])].map((folder) => ({ folder, guarded: IN_WORK_TREE })),
    ...tops.map((top) => ({ folder: sharedGitFolder(top), guarded: IN_GIT_FOLDER })),
    ...(home ? [{ folder: realPath(home), guarded: IN_HOME }] : []),
  ];
  return (typed, isRemoval) => {
    const spellings = [realPath(typed), join(realPath(dirname(typed)), basename(typed))];
    const below = (folder: string): string[][] =>
      spellings.flatMap((path) => projectPath(folder, path) || []).map((path) => path.split('/'));
    // A wildcard, or the removal of a folder above, reaches only what is there.
    const isHit = (folder: string, parts: readonly string[], path: string): boolean => {
      const names = path.split('/');
      const isNamed = startsWith(parts, names) && !/[*?]/.test(parts.slice(0, names.length).join());
      const reach = isRemoval ? names.slice(0, parts.length) : names;
      return isNamed || (startsWith(parts, reach) && existsSync(join(folder, path)));
    };
    if (typed.endsWith('.sample')) return undefined;
    if (
      places.some(({ folder, guarded }) =>
        below(folder).some((parts) => guarded.some((path) => isHit(folder, parts, path))),
      )
    )
      return 'hooks';
    const holds = (path: string): boolean =>
      tops
        .flatMap(below)
        .some((parts) => parts.some((_, at) => parts[at] !== '*' && startsWith(parts.slice(at), path.split('/'))));
    if (holds(INSTALLED)) return 'hooks';
    // To take a record away declares nothing.
    return !isRemoval && holds(INTENTS) ? 'intent' : undefined;
  };
}
