import { TrothError } from '../errors.ts';
import { KNOWLEDGE_BASE } from '../paths.ts';
import type { Project } from '../project.ts';
import type { Change } from '../store/change.ts';
import { readSettings, SETTINGS_FILE } from '../store/settings.ts';
import type { Snapshot } from '../store/snapshot.ts';
import type { Judgment } from './finding.ts';

/** Answers without loading any of the doctrine code. */
async function hasDoctrine(project: Project, snapshot: Snapshot): Promise<boolean> {
  if ((await readSettings(project, snapshot)).doctrine?.base?.length) return true;
  for (const path of snapshot.files.keys()) if (path.startsWith(`${KNOWLEDGE_BASE}/doctrine/`)) return true;
  return false;
}

export async function doctrineGate(project: Project, { head }: Change): Promise<Judgment> {
  if (!(await hasDoctrine(project, head))) return { findings: [], notes: [] };
  const { loadDoctrine } = await import('../doctrine/load.ts');
  const { validateDoctrine } = await import('../doctrine/validate.ts');
  try {
    return { findings: validateDoctrine(await loadDoctrine(project, head)), notes: [] };
  } catch (error) {
    if (!(error instanceof TrothError)) throw error;
    const fix = 'Install the base layer, or correct doctrine.base.';
    const finding = { gate: 'doctrine', rule: 'missing-base', file: SETTINGS_FILE, message: error.message, fix };
    return { findings: [{ ...finding, unverified: true }], notes: [] };
  }
}
