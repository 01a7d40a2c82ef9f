import type { ReportedFinding } from '../../../../schemas/review-answer.ts';
import { cleanPath } from '../../../base/paths.ts';
import { findQuote } from '../../../findings/anchor.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { NO_WORKER, type Pool } from '../../../workers/pool.ts';
import type { Place } from '../findings/record.ts';
import { statementId } from '../statements.ts';
import { formatPacket, labelOf, type Packet, splitPacket } from './packet.ts';

/** What a judge made of one prompt's part of a packet. */
export interface Reply {
  readonly packet: Packet;
  readonly part: Packet;
  readonly findings: readonly ReportedFinding[];
  /** Why there was no answer. */
  readonly failure?: string;
}

/** The path that a judge means, which it may have copied with a diff's `b/`. */
function shownPath(parts: readonly Packet[], typed: string): string | undefined {
  const shown = parts.flatMap(({ diff, against }) => [
    ...diff.map(({ file }) => file),
    ...against.flatMap(({ reached = [] }) => reached),
  ]);
  const path = cleanPath(typed).replace(/:\d+(-\d+)?$/, '');
  return [path, path.replace(/^[ab]\//, '')].find((candidate) => shown.includes(candidate));
}

/** Gives nothing for a finding that names no statement or file of this part. */
export function placeOf(
  snapshot: Snapshot,
  part: Packet,
  { against: named, file, quote }: ReportedFinding,
): Place | undefined {
  const { check, subject, diff } = part;
  const against = statementId(named);
  if (!part.against.some(({ id }) => id === against)) return undefined;
  if (subject) return { subject: { check, spec: subject.id, against } };
  const onlyFile = diff.length === 1 ? diff[0]?.file : undefined;
  const path = file ? shownPath([part], file) : onlyFile;
  if (path === undefined) return undefined;
  const firstHunk = /^@@ \S+ \+(\d+)/m.exec(diff.find((one) => one.file === path)?.patch ?? '')?.[1];
  return { subject: { check, against }, path, lines: findQuote(snapshot, path, quote ?? '', Number(firstHunk ?? 1)) };
}

function questionsAbout(packet: Packet) {
  const parts = packet.skipped ? [] : splitPacket(packet);
  return parts.map((part, index) => ({
    packet,
    part,
    label: labelOf(packet.check, packet.subject?.id) + (parts.length > 1 ? ` (${index + 1} of ${parts.length})` : ''),
  }));
}

/** Earlier answers stay out of the prompts: digests decide what they still cover, and a reply is reused while its prompt is the same. */
export async function askJudge(project: Project, pool: Pool | undefined, packets: readonly Packet[]): Promise<Reply[]> {
  const asked = packets.flatMap(questionsAbout);
  if (!pool || asked.length === 0)
    return asked.map(({ packet, part }) => ({ packet, part, findings: [], failure: NO_WORKER }));
  const parts = asked.map(({ part }) => part);
  const ids = new Set(parts.flatMap(({ against }) => against.map(({ id }) => id)));
  // A contradiction has no place in a diff, so whatever file is given for one is passed over.
  const takesAnyFile = parts.some(({ subject }) => subject);
  const schema = (await project.schemas['review-answer']()).reviewAnswer(
    (id) => ids.has(statementId(id)),
    (path) => takesAnyFile || shownPath(parts, path) !== undefined,
  );
  const questions = asked.map(({ part, label }) => ({ label, prompt: formatPacket(part) }));
  return (await pool.ask(questions, schema)).map((answer, index) => {
    const { packet, part } = asked[index] as (typeof asked)[number];
    return answer.ok
      ? { packet, part, findings: answer.value.findings }
      : { packet, part, findings: [], failure: answer.reason };
  });
}
