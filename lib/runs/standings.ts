import type { Project } from '../repo/project.ts';

/**
 * What the gate last made of a test file's failures. It blocked a change, `together` only when other files ran with it,
 * or it was `red-before` and blocked nothing, so that the same run may be judged again.
 */
export type Standing = 'alone' | 'together' | 'red-before';

const shelfOf = ({ cache }: Project) => cache.shelf<Standing | ''>('test-standings');

export const standingOf = (project: Project, key: string): Standing | undefined =>
  shelfOf(project).get(key) || undefined;

export const hasBlocked = (project: Project, key: string): boolean =>
  /^(alone|together)$/.test(standingOf(project, key) ?? '');

export function noteStanding(project: Project, key: string, standing: Standing | undefined): void {
  if (standingOf(project, key) !== standing) shelfOf(project).set(key, standing ?? '');
}
