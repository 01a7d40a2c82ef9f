import { loadPrinciples } from '../../../records/principles.ts';
import type { Change } from '../../../repo/change.ts';
import { describeProblems } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import { loadStatements } from '../statements.ts';
import { changedCode, diffOf } from './diff.ts';
import { excerpts, type Packet } from './packet.ts';

/** The whole diff against every principle. */
export async function principlesPacket(project: Project, change: Change): Promise<Packet> {
  const { problems } = await loadPrinciples(project, change.head);
  const principles = (await loadStatements(project, change.head)).statements.filter(({ tier }) => tier === 'principle');
  const diff = await diffOf(project, change, principles.length > 0 ? changedCode(change) : []);
  let skipped = diff.files.length === 0 ? 'no code changed' : undefined;
  if (principles.length === 0) skipped = problems.length > 0 ? 'no principle could be read' : 'there are no principles';
  return {
    check: 'principles',
    against: excerpts(change.head, principles),
    diff: diff.files,
    skipped,
    unreadable: principles.length === 0 && problems.length > 0,
    notes: [...describeProblems(problems), ...diff.notes],
  };
}
