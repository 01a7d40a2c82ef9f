import { sortedUnique } from '../../../base/collections.ts';
import { oneLine, sample } from '../../../base/output/words.ts';
import type { Change } from '../../../repo/change.ts';
import { describeProblems } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { type Directives, fullTexts, loadStatements, type Statement } from '../statements.ts';
import { excerpts, notesOn, type Packet } from './packet.ts';

/**
 * Specs are scoped by category, since comparing all with all is noise. ADRs are never scoped: one left out is a silent
 * miss, while one too many costs the judge a line.
 */
function isHeldAgainst(subject: Statement, other: Statement): boolean {
  if (other.id === subject.id || other.standing !== 'binding' || subject.supersedes.includes(other.id)) return false;
  if (other.tier !== 'spec') return true;
  return subject.tier === 'spec' && other.category === subject.category && other.decisions.length > 0;
}

/** A spec against the principles, every accepted ADR and its category's decisions; an ADR against the principles and its peers. Both against the directives. */
export async function contradictionsPacket(
  project: Project,
  snapshot: Snapshot,
  subject: Statement,
  directives: Directives,
): Promise<Packet> {
  const { statements, problems } = await loadStatements(project, snapshot);
  const against = [...statements, ...directives.statements].filter((other) => isHeldAgainst(subject, other));
  const { id, tier, title, file } = subject;
  return {
    check: 'contradictions',
    subject: { id, tier, title, file, text: fullTexts(snapshot, [subject]).get(subject) as string },
    against: excerpts(snapshot, against),
    diff: [],
    skipped: against.length === 0 ? `there is no principle or decision for ${id} to contradict` : undefined,
    notes: [...describeProblems(problems), ...notesOn(directives)],
  };
}

/** The live specs and ADRs whose intent a change creates, rewords or makes binding. A new date or locator is none of those. */
async function changedStatements(project: Project, change: Change): Promise<Statement[]> {
  const wordings = async (side: Snapshot): Promise<Map<Statement, string>> => {
    const touched = (await loadStatements(project, side)).statements.filter(
      ({ tier, standing, file }) => tier !== 'principle' && standing !== 'retired' && change.paths.has(file),
    );
    const texts = [...fullTexts(side, touched)];
    return new Map(
      texts.map(([one, text]) => [one, oneLine([one.id, one.standing, one.category, one.title, text].join(' '))]),
    );
  };
  const old = new Set((await wordings(change.base)).values());
  return [...(await wordings(change.head))].flatMap(([statement, wording]) => (old.has(wording) ? [] : [statement]));
}

export async function contradictionsPackets(
  project: Project,
  change: Change,
  directives: Directives,
): Promise<Packet[]> {
  const changed = await changedStatements(project, change);
  const packets = await Promise.all(changed.map((one) => contradictionsPacket(project, change.head, one, directives)));
  const { problems } = await loadStatements(project, change.head);
  const unread = sortedUnique(problems.map(({ file }) => file)).filter((file) => change.paths.has(file));
  const empty = { check: 'contradictions', against: [], diff: [], notes: describeProblems(problems) } as const;
  if (unread.length > 0)
    return [...packets, { ...empty, skipped: `${sample(unread)} could not be read`, unreadable: true }];
  return packets.length > 0 ? packets : [{ ...empty, skipped: 'no spec or ADR changed its intent' }];
}
