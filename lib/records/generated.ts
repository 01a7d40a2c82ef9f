import { KNOWLEDGE_BASE } from '../base/paths.ts';

export const BEHAVIOR_FILE = `${KNOWLEDGE_BASE}/.graph/behavior.json`;

/** What branches have added to that file. Each has a name of its own, so that no two can conflict. */
export const BEHAVIOR_ADDITIONS = `${KNOWLEDGE_BASE}/.graph/behavior.d`;

export const BACKLOG_FILE = `${KNOWLEDGE_BASE}/BACKLOG.md`;

export const GENERATED_FILES = [BEHAVIOR_FILE, BACKLOG_FILE];

export const isAddition = (path: string): boolean =>
  path.startsWith(`${BEHAVIOR_ADDITIONS}/`) && path.endsWith('.json');

/** Whether a path, from the project or from any folder above it, is one that a hook's artifact commit may touch. */
export function isGenerated(path: string): boolean {
  return (
    `/${path}`.includes(`/${BEHAVIOR_ADDITIONS}/`) ||
    GENERATED_FILES.some((generated) => `/${path}`.endsWith(`/${generated}`))
  );
}
