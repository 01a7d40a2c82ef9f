import type { ReportedFinding } from '../../../schemas/review-answer.ts';
import type { Finding } from '../../gates/finding.ts';
import { oneLine } from '../../output/words.ts';
import { cleanPath } from '../../paths.ts';
import type { Project } from '../../project.ts';
import type { Change } from '../../store/change.ts';
import { NO_WORKER, type Pool } from '../../workers/pool.ts';
import { findQuote } from '../findings/anchor.ts';
import type { Check } from '../findings/log.ts';
import {
  type Ledger,
  openLedger,
  type Place,
  planRaise,
  planReassessment,
  type Raised,
  writeSteps,
} from '../findings/record.ts';
import { statementId } from '../statements.ts';
import { contradictionsPackets } from './contradictions.ts';
import { driftPacket } from './drift.ts';
import { formatPacket, labelOf, type Packet, splitPacket } from './packet.ts';
import { principlesPacket } from './principles.ts';

export interface CheckOutcome {
  readonly check: Check;
  /** For a contradiction check, the spec or ADR that changed. */
  readonly subject?: string | undefined;
  readonly outcome: 'judged' | 'skipped' | 'not-judged';
  readonly reason?: string | undefined;
  /** How many findings the judge reported, before earlier answers cleared any. */
  readonly reported: number;
}

export interface Review {
  readonly packets: readonly Packet[];
  /** One for each packet, in order. */
  readonly checks: readonly CheckOutcome[];
  /** What became of each finding that was reported now, and of each earlier answer that was looked at again. */
  readonly outcomes: readonly {
    readonly id: string;
    readonly outcome: Raised['outcome'] | 'superseded';
    readonly file: string | undefined;
  }[];
  readonly notes: readonly string[];
}

export interface ReviewOptions {
  readonly checks: readonly Check[];
  readonly pool: Pool | undefined;
  readonly date: string;
  readonly dryRun: boolean;
}

const PACKETS: Readonly<Record<Check, (project: Project, change: Change) => Promise<Packet | Packet[]>>> = {
  principles: principlesPacket,
  contradictions: contradictionsPackets,
  drift: driftPacket,
};

const MAX_REASON_LENGTH = 1000;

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
function placeOf(
  { snapshot }: Ledger,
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

async function askAll(project: Project, pool: Pool | undefined, parts: readonly Packet[], labels: readonly string[]) {
  if (!pool || parts.length === 0) return parts.map(() => ({ ok: false as const, reason: NO_WORKER }));
  const ids = new Set(parts.flatMap(({ against }) => against.map(({ id }) => id)));
  const files = new Set(
    parts.flatMap(({ subject, against }) => (subject ? [subject, ...against].map(({ file }) => file) : [])),
  );
  const schema = (await project.schemas['review-answer']()).reviewAnswer(
    (id) => ids.has(statementId(id)),
    (path) => files.size > 0 || shownPath(parts, path) !== undefined,
  );
  // Earlier answers stay out of the prompts: digests decide what they still cover, and an answer is reused while its prompt is the same.
  const questions = parts.map((part, index) => ({ label: labels[index] as string, prompt: formatPacket(part) }));
  return pool.ask(questions, schema);
}

/** Runs the judgment checks on a change whose head is the work tree, and records what they find. */
export async function review(
  project: Project,
  change: Change,
  { checks, pool, date, dryRun }: ReviewOptions,
): Promise<Review> {
  const packets: Packet[] = [];
  for (const check of checks) packets.push(...[await PACKETS[check](project, change)].flat());
  const asked = packets.flatMap((packet) =>
    (packet.skipped ? [] : splitPacket(packet)).map((part, index, all) => ({
      packet,
      part,
      label: labelOf(packet) + (all.length > 1 ? ` (${index + 1} of ${all.length})` : ''),
    })),
  );
  // Opened before any call is paid for, so that a log that cannot take the findings stops the review first.
  await openLedger(project);
  const answers = await askAll(
    project,
    pool,
    asked.map(({ part }) => part),
    asked.map(({ label }) => label),
  );

  let ledger = await openLedger(project);
  const outcomes: Review['outcomes'][number][] = [];
  const failures = new Map<Packet, string>();
  const reported = new Map<Packet, number>();
  for (const [index, answer] of answers.entries()) {
    const { packet, part } = asked[index] as (typeof asked)[number];
    if (!answer.ok) failures.set(packet, answer.reason);
    for (const finding of answer.ok ? answer.value.findings : []) {
      const place = placeOf(ledger, part, finding);
      const reason = oneLine(finding.reason).slice(0, MAX_REASON_LENGTH);
      if (!place) {
        failures.set(
          packet,
          `a finding names no statement or file of its packet ("${reason}"); ask again with --fresh`,
        );
        continue;
      }
      const { id, outcome, path, steps } = planRaise(ledger, place, { date, reason });
      reported.set(packet, (reported.get(packet) ?? 0) + 1);
      outcomes.push({ id, outcome, file: path });
      if (dryRun || steps.length === 0) continue;
      writeSteps(project, ledger, steps);
      ledger = await openLedger(project);
    }
  }
  const steps = planReassessment(ledger, change.paths, date).filter(({ subject }) => checks.includes(subject.check));
  if (!dryRun) writeSteps(project, ledger, steps);
  for (const { id, verdict, path } of steps)
    outcomes.push({ id, outcome: verdict === 'superseded' ? verdict : 'auto-cleared', file: path });

  return {
    packets,
    checks: packets.map((packet) => ({
      check: packet.check,
      subject: packet.subject?.id,
      outcome: outcomeOf(packet, failures.has(packet)),
      reason: packet.skipped ?? failures.get(packet),
      reported: reported.get(packet) ?? 0,
    })),
    outcomes,
    notes: [...new Set(packets.flatMap(({ notes }) => notes))],
  };
}

function outcomeOf({ skipped, unreadable }: Packet, hasFailed: boolean): CheckOutcome['outcome'] {
  if (hasFailed || unreadable) return 'not-judged';
  return skipped ? 'skipped' : 'judged';
}

/** A check that nobody judged is not one that found nothing. */
export function notJudged({ checks }: Review): Finding[] {
  return checks
    .filter(({ outcome }) => outcome === 'not-judged')
    .map(({ check, subject, reason }) => ({
      gate: check,
      rule: 'not-judged',
      decision: subject,
      message: `${subject ? `${check} of ${subject}` : check} not judged: ${reason}`,
      unverified: true,
    }));
}
