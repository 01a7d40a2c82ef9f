import type { Project } from '../repo/project.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';

/** The configuration files that the gates needed so far to follow imports and could not read, each with the reason. */
export const unreadConfigs: (project: Project, snapshot: Snapshot) => Map<string, string> = perSnapshot(
  () => new Map(),
);

export function describeUnreadConfigs(project: Project, snapshot: Snapshot): string[] {
  return [...unreadConfigs(project, snapshot)].map(([file, reason]) => `${file} could not be read: ${reason}`);
}
