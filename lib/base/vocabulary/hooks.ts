export const HOOKS = [
  'pre-commit',
  'pre-merge-commit',
  'prepare-commit-msg',
  'commit-msg',
  'post-commit',
  'post-merge',
  'post-rewrite',
  'pre-push',
] as const;

export type HookName = (typeof HOOKS)[number];

/** The hooks to which git writes on stdin. */
export function readsInput(hook: HookName): boolean {
  return hook === 'pre-push' || hook === 'post-rewrite';
}

export const SHIM = 'troth.sh';

/** At the top of the repository, for what troth commits beside the knowledge base. */
export const TROTH_FOLDER = '.troth';
export const COMMITTED_HOOKS = `${TROTH_FOLDER}/hooks`;
/** Not `dist`, which most projects ignore. */
export const VENDORED = `${TROTH_FOLDER}/bundle`;
export const LAUNCHER = `${TROTH_FOLDER}/troth`;

/** The argument with which `doctor` runs a hook. The shim knows it too. */
export const PROBE = 'troth-probe';
