import { KNOWLEDGE_BASE } from '../base/paths.ts';

export const BEHAVIOR_FILE = `${KNOWLEDGE_BASE}/.graph/behavior.json`;

export const BACKLOG_FILE = `${KNOWLEDGE_BASE}/BACKLOG.md`;

/** The only paths that a hook's artifact commit may touch. */
export const GENERATED_FILES = [BEHAVIOR_FILE, BACKLOG_FILE];

/** Whether a path, from the project or from any folder above it, is a generated file. */
export function isGenerated(path: string): boolean {
  return GENERATED_FILES.some((generated) => `/${path}`.endsWith(`/${generated}`));
}
