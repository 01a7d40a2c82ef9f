import { count, fileLine, lines, listed, oneLine, table } from '../../../base/output/words.ts';
import type { Assessed } from '../findings/standing.ts';
import { formatPacket, labelOf, type Packet } from './packet.ts';
import type { Review } from './review.ts';

/** The findings of the logs that bear on a packet. */
export function priorsOf({ check, subject, against, diff }: Packet, threads: readonly Assessed[]): Assessed[] {
  const isHeld = (id: string | undefined): boolean => against.some((excerpt) => excerpt.id === id);
  return threads.filter(({ subject: about, now, standing }) => {
    if (about.check !== check || standing === 'fixed' || standing === 'moot') return false;
    if (subject) return [about.spec, about.against].includes(subject.id);
    return isHeld(about.against) && diff.some(({ file }) => file === now.path);
  });
}

interface Prior {
  readonly id: string;
  readonly against: string;
  readonly spec?: string | undefined;
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly verdict: string;
  readonly standing: Assessed['standing'];
  readonly reason: string;
  readonly date: string | undefined;
}

export function toPrior({ id, subject: { against, spec }, now, latest, standing }: Assessed): Prior {
  const { verdict, reason, date } = latest;
  return { id, against, spec, file: now.path, line: now.lines?.first, verdict, standing, reason, date };
}

export function formatPriors(priors: readonly Prior[]): string {
  return table(
    priors.map(({ id, against, spec, file, line, verdict, standing, reason }) => [
      id,
      against,
      spec ?? fileLine({ file, line }),
      verdict === 'raised' ? standing : `${verdict}, ${standing}`,
      oneLine(reason),
    ]),
  );
}

function raiseCommand({ check, subject, against }: Packet): string {
  const named = against.some(({ tier }) => tier === 'directive') ? 'ID' : 'N';
  const flags = {
    principles: `--principle ${named} --paths FILE --lines FIRST-LAST`,
    contradictions: `--spec ${subject?.id} --against ID`,
    drift: '--item ID --paths FILE --lines FIRST-LAST',
  };
  return `troth ${check} raise ${flags[check]} --reason "…"`;
}

/** A packet for a person or an agent, who needs to know how to report and what was settled before. */
export function formatForReader(packet: Packet, threads: readonly Assessed[]): string {
  if (packet.skipped) return `Nothing to judge for ${packet.check}: ${packet.skipped}.`;
  const priors = priorsOf(packet, threads).map(toPrior);
  return [
    formatPacket(packet),
    ...(priors.length > 0 ? ['## Raised before', formatPriors(priors)] : []),
    '## To record a finding',
    `    ${raiseCommand(packet)}`,
  ].join('\n\n');
}

/** A line for each check, and one for each way in which earlier answers were settled. */
export function describeReview({ checks, outcomes }: Review): string {
  const marks = { judged: '✓', skipped: '-', 'not-judged': '?' };
  const rows = checks.map(({ check, subject, outcome, reason, reported }) => [
    `${reported > 0 && outcome === 'judged' ? '!' : marks[outcome]} ${labelOf(check, subject)}`,
    outcome === 'judged' ? `judged: ${count(reported, 'finding')}` : `${outcome.replace('-', ' ')}: ${reason}`,
  ]);
  const settled = { 'auto-cleared': 'unchanged since it was answered', superseded: 'what it was about is gone' };
  return lines(
    table(rows),
    Object.entries(settled).flatMap(([name, why]) => {
      const ids = [...new Set(outcomes.filter(({ outcome }) => outcome === name).map(({ id }) => id))];
      return listed(`✓ ${name} (${why})`, ids);
    }),
  );
}
