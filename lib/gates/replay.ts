import type { Finding } from '../base/finding.ts';
import type { GuaranteeChanges } from '../guarantees/changes.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { readSettingsOrNone } from '../repo/settings.ts';
import { splitChange } from '../runs/replay/sides.ts';
import { affectedBy } from './affected.ts';
import { newStandIns } from './stand-ins.ts';

/** `findings` say what could not be checked. */
export type Replayed = GuaranteeChanges & { readonly findings: readonly Finding[] };

async function runsNoTests(project: Project, { base, head }: Change): Promise<boolean> {
  const sides = [await readSettingsOrNone(project, base), await readSettingsOrNone(project, head)];
  return sides.every(({ gates }) => gates?.behaviors === 'off');
}

/** The guarded test files that a change may affect. */
async function reachedFiles(project: Project, change: Change): Promise<string[]> {
  const { behaviors, files } = await affectedBy(project, change);
  return [...new Set([...files.reasons.keys(), ...behaviors.reasons.keys()].flatMap(({ test }) => test?.file ?? []))];
}

/** Adds to the verdicts of reading, and corrects them, by running tests. Most changes need no run. */
export async function withReplay(
  project: Project,
  change: Change,
  read: GuaranteeChanges,
  runTests?: () => Promise<unknown>,
): Promise<Replayed> {
  const asRead = { ...read, findings: [] };
  if (!project.repository || change.base.files.size === 0 || (await runsNoTests(project, change))) return asRead;
  const sides = await splitChange(project, change);
  const isMixed = sides.product.length > 0 && sides.tests.length > 0;
  const mayBeSettled = read.changes.some(({ verdict }) => verdict === 'unknown');
  const standIns = newStandIns(project, change, sides.tests);
  const judged =
    isMixed || sides.harness.size > 0 || mayBeSettled || standIns.size > 0
      ? await (await import('./replay/verdicts.ts')).verdictsByRunning(project, sides, read, standIns)
      : asRead;
  const reached = await reachedFiles(project, change);
  await runTests?.();
  return reached.length > 0
    ? (await import('./replay/emptied.ts')).withEmptied(project, change, reached, judged)
    : judged;
}
