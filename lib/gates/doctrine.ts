import { TrothError } from '../base/errors.ts';
import type { Judgment } from '../base/finding.ts';
import { KNOWLEDGE_BASE } from '../base/paths.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { readSettings, SETTINGS_FILE } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';

/** Answers without loading any of the doctrine code. */
async function hasDoctrine(project: Project, snapshot: Snapshot): Promise<boolean> {
  if ((await readSettings(project, snapshot)).doctrine?.base?.length) return true;
  for (const path of snapshot.files.keys()) if (path.startsWith(`${KNOWLEDGE_BASE}/doctrine/`)) return true;
  return false;
}

export async function doctrineGate(project: Project, { head }: Change): Promise<Judgment> {
  if (!(await hasDoctrine(project, head))) return { findings: [], notes: [] };
  const { loadDoctrine } = await import('../skills/doctrine/load.ts');
  const { checkDoctrine } = await import('../skills/doctrine/check.ts');
  try {
    return await checkDoctrine(project, await loadDoctrine(project, head));
  } catch (error) {
    if (!(error instanceof TrothError)) throw error;
    const fix = 'Install the base layer, or correct doctrine.base.';
    const finding = { gate: 'doctrine', rule: 'missing-base', file: SETTINGS_FILE, message: error.message, fix };
    return { findings: [{ ...finding, unverified: true }], notes: [] };
  }
}
