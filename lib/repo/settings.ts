import type { Settings } from '../../schemas/settings.ts';
import { TrothError } from '../base/errors.ts';
import { KNOWLEDGE_BASE } from '../base/paths.ts';
import { readRecord } from './derive.ts';
import type { Project } from './project.ts';
import { perSnapshot, type Snapshot } from './snapshot.ts';

export const SETTINGS_FILE = `${KNOWLEDGE_BASE}/settings.json`;

/** Every setting is optional, and its default stands beside the code that uses it. */
export const readSettings = perSnapshot(
  async (project: Project, snapshot: Snapshot): Promise<Settings> =>
    (await readRecord(project, snapshot, 'settings', SETTINGS_FILE)) ?? { warnings: [] },
);

/** For a base: unreadable settings there must not block the commit that mends them. */
export function readSettingsOrNone(project: Project, snapshot: Snapshot): Promise<Settings> {
  return readSettings(project, snapshot).catch((error) =>
    error instanceof TrothError ? { warnings: [] } : Promise.reject(error),
  );
}
