import { loadPrinciples } from '../../../records/principles.ts';
import type { Change } from '../../../repo/change.ts';
import { describeProblems } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import { type Directives, loadStatements } from '../statements.ts';
import { changedCode, diffOf } from './diff.ts';
import { excerpts, notesOn, type Packet } from './packet.ts';

/** The whole diff against every principle and directive. */
export async function principlesPacket(project: Project, change: Change, directives: Directives): Promise<Packet> {
  const { problems } = await loadPrinciples(project, change.head);
  const principles = (await loadStatements(project, change.head)).statements.filter(({ tier }) => tier === 'principle');
  const against = [...principles, ...directives.statements];
  const diff = await diffOf(project, change, against.length > 0 ? changedCode(change) : []);
  let skipped = diff.files.length === 0 ? 'no code changed' : undefined;
  if (against.length === 0) skipped = problems.length > 0 ? 'no principle could be read' : 'there are no principles';
  return {
    check: 'principles',
    against: excerpts(change.head, against),
    diff: diff.files,
    skipped,
    unreadable: against.length === 0 && problems.length > 0,
    notes: [...describeProblems(problems), ...notesOn(directives), ...diff.notes],
  };
}

/** That packet, and one for each source that could not be read while the other could, so that it counts as not judged. */
export async function principlesPackets(project: Project, change: Change, directives: Directives): Promise<Packet[]> {
  const packet = await principlesPacket(project, change, directives);
  const { principles, problems } = await loadPrinciples(project, change.head);
  const unread = [
    !packet.unreadable && principles.length === 0 && problems.length > 0 && 'no principle could be read',
    change.paths.size > 0 && directives.failure,
  ];
  const empty = { check: 'principles', against: [], diff: [], notes: [], unreadable: true } as const;
  return [packet, ...unread.flatMap((skipped) => (skipped ? [{ ...empty, skipped }] : []))];
}
