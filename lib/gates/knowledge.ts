import type { Judgment } from '../base/finding.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { folderIn } from '../skills/knowledge/layout.ts';

/** Judges the knowledge that is in the repository, and never a vault outside it, which CI would lack. */
export async function knowledgeGate(project: Project, change: Change): Promise<Judgment> {
  if (change.paths.size === 0 || !folderIn(change.head)) return { findings: [], notes: [] };
  return (await import('../skills/knowledge/soundness.ts')).judgeKnowledge(project, change);
}
