import type { Finding } from '../../../base/finding.ts';
import { oneLine } from '../../../base/output/words.ts';
import type { Change } from '../../../repo/change.ts';
import type { Project } from '../../../repo/project.ts';
import type { Pool } from '../../../workers/pool.ts';
import type { Check } from '../findings/log.ts';
import { openLedger, planRaise, planReassessment, type Raised, writeSteps } from '../findings/record.ts';
import type { Directives } from '../statements.ts';
import { askJudge, placeOf } from './ask.ts';
import { contradictionsPackets } from './contradictions.ts';
import { driftPacket } from './drift.ts';
import { labelOf, type Packet } from './packet.ts';
import { principlesPackets } from './principles.ts';

interface CheckOutcome {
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

interface ReviewOptions {
  readonly checks: readonly Check[];
  readonly directives: Directives;
  readonly pool: Pool | undefined;
  readonly date: string;
  readonly dryRun: boolean;
}

type Packer = (project: Project, change: Change, directives: Directives) => Promise<Packet | Packet[]>;

const PACKETS: Readonly<Record<Check, Packer>> = {
  principles: principlesPackets,
  contradictions: contradictionsPackets,
  drift: driftPacket,
};

const MAX_REASON_LENGTH = 1000;

/** Runs the judgment checks on a change whose head is the work tree, and records what they find. */
export async function review(
  project: Project,
  change: Change,
  { checks, directives, pool, date, dryRun }: ReviewOptions,
): Promise<Review> {
  const packets: Packet[] = [];
  for (const check of checks) packets.push(...[await PACKETS[check](project, change, directives)].flat());
  // Opened before any call is paid for, so that a log that cannot take the findings stops the review first.
  await openLedger(project);
  const replies = await askJudge(project, pool, packets);

  let ledger = await openLedger(project, directives);
  const outcomes: Review['outcomes'][number][] = [];
  const failures = new Map<Packet, string>();
  const reported = new Map<Packet, number>();
  for (const { packet, part, findings, failure } of replies) {
    if (failure !== undefined) failures.set(packet, failure);
    for (const finding of findings) {
      const place = placeOf(ledger.snapshot, part, finding);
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
      ledger = await openLedger(project, directives);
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
      message: `${labelOf(check, subject)} not judged: ${reason}`,
      unverified: true,
    }));
}
