import type { Finding } from '../base/finding.ts';
import type { GuaranteeChanges } from '../guarantees/changes.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { readSettingsOrNone } from '../repo/settings.ts';
import { splitChange } from '../runs/replay/sides.ts';

/** `findings` say what could not be checked. */
export type Replayed = GuaranteeChanges & { readonly findings: readonly Finding[] };

async function runsNoTests(project: Project, { base, head }: Change): Promise<boolean> {
  const sides = [await readSettingsOrNone(project, base), await readSettingsOrNone(project, head)];
  return sides.every(({ gates }) => gates?.behaviors === 'off');
}

/** Adds to the verdicts of reading, and corrects them, by running tests. Most changes need no run. */
export async function withReplay(project: Project, change: Change, read: GuaranteeChanges): Promise<Replayed> {
  const asRead = { ...read, findings: [] };
  if (!project.repository || change.base.files.size === 0 || (await runsNoTests(project, change))) return asRead;
  const sides = await splitChange(project, change);
  const isMixed = sides.product.length > 0 && sides.tests.length > 0;
  if (!isMixed && sides.harness.size === 0 && !read.changes.some(({ extension }) => extension)) return asRead;
  return (await import('./replay/verdicts.ts')).verdictsByRunning(project, sides, read);
}
