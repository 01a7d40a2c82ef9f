import { type BehaviorsJudgment, behaviorsGate } from '../gates/behaviors.ts';
import { writeProjectFile } from '../repo/atomic-write.ts';
import { changeBetween, requireUnchanged } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { Patch } from '../skills/security/judgment/fix.ts';

/** Writes a patch that was made for `before`, and runs the behaviors that it may affect. */
export async function applyFix(
  project: Project,
  before: Snapshot,
  { file, content }: Patch,
): Promise<BehaviorsJudgment> {
  await requireUnchanged(project, before, file);
  writeProjectFile(project.root, file, content);
  const after = await project.workTree();
  // The work tree's old bytes are gone from the disk, so only what is cached of `before` may be asked for.
  return behaviorsGate(project, { ...changeBetween(before, after), base: after });
}
