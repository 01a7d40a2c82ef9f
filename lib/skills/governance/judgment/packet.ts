import { inGroups } from '../../../base/collections.ts';
import { lines, oneLine } from '../../../base/output/words.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { quoted } from '../../../workers/prompt.ts';
import type { Check } from '../findings/log.ts';
import { type Directives, fullTexts, type Statement } from '../statements.ts';
import type { FileDiff } from './diff.ts';

interface Excerpt extends Pick<Statement, 'id' | 'tier' | 'title' | 'file'> {
  readonly text: string;
  /** For drift: the files of its `related_code` that lie in the blast radius. */
  readonly reached?: readonly string[];
}

/** All that one judgment needs, so that whoever judges has no file to open. */
export interface Packet {
  readonly check: Check;
  /** For a contradiction check, the spec or ADR that changed. */
  readonly subject?: Excerpt;
  readonly against: readonly Excerpt[];
  readonly diff: readonly FileDiff[];
  /** Why there is nothing to judge. */
  readonly skipped?: string | undefined;
  /** True when that is because the records could not be read. */
  readonly unreadable?: boolean;
  /** What the packet lacks: unreadable records, files left out, a narrowed scope. */
  readonly notes: readonly string[];
}

/** What each statement decides. An ADR with no Decision section is given whole, since its decision is somewhere in it. */
export function excerpts(snapshot: Snapshot, statements: readonly Statement[]): Excerpt[] {
  const whole = fullTexts(
    snapshot,
    statements.filter(({ isOutlined }) => !isOutlined),
  );
  return statements.map((statement) => {
    const { id, tier, title, file, decisions } = statement;
    const short = tier === 'spec' ? lines(decisions.map((decision) => `- ${decision}`)) : decisions.join('\n\n');
    return { id, tier, title, file, text: whole.get(statement) ?? short };
  });
}

export const notesOn = ({ notes, failure }: Directives): string[] => [...notes, ...(failure ? [failure] : [])];

const TASKS: Readonly<Record<Check, string>> = {
  principles:
    "Judge the diff against each of this project's principles. Report each place where the change breaks one. " +
    'What was already so before the change, and matters of taste, are not findings.',
  drift:
    'Judge whether the changed code contradicts a decision that this project has declared. Report each place where it does. ' +
    'Code that merely lies near a decision, or adds to it, is not a finding.',
  contradictions:
    'Judge whether the changed record contradicts any statement that it is held against: whether both cannot be true of one system. ' +
    'Overlap, or saying more, is not a contradiction. A principle outranks an ADR, and an ADR outranks a spec; ' +
    'say which side should give way. Two records of one rank have no automatic winner.',
};

const ON_DIRECTIVES =
  'A directive binds as a principle does, and ranks just below one. Where it asks for a way of working that the text ' +
  'below cannot show, report nothing.';

function formatExcerpt({ id, title, text, reached }: Excerpt): string {
  const scope = reached && `\nIts code in the blast radius: ${reached.join(', ')}`;
  return quoted(id, lines(oneLine(title), text !== '' && `\n${text}`, scope));
}

export function labelOf(check: Check, subject: string | undefined): string {
  return subject ? `${check} of ${subject}` : check;
}

export function formatPacket({ check, subject, against, diff }: Packet): string {
  return [
    `# Check: ${labelOf(check, subject?.id)}`,
    TASKS[check],
    ...(against.some(({ tier }) => tier === 'directive') ? [ON_DIRECTIVES] : []),
    ...(subject ? ['## The changed record', formatExcerpt(subject)] : []),
    '## Held against',
    ...against.map(formatExcerpt),
    ...(diff.length > 0 ? ['## The diff', ...diff.map(({ file, patch }) => quoted(oneLine(file), patch))] : []),
  ].join('\n\n');
}

/** In characters, for each of a prompt's two halves: about 10,000 tokens, so that the whole fits a local model. */
const HALF_SIZE = 40_000;

/** Packets that each fit one prompt, and that between them hold every statement against every line of the diff. */
export function splitPacket(packet: Packet): Packet[] {
  const pieces = packet.diff.flatMap(({ file, patch }) =>
    inGroups(patch.split('\n'), HALF_SIZE, (line) => line.length + 1).map((part) => ({ file, patch: part.join('\n') })),
  );
  return inGroups(packet.against, HALF_SIZE, ({ title, text }) => title.length + text.length).flatMap((against) =>
    inGroups(pieces, HALF_SIZE, ({ patch }) => patch.length).map((diff) => ({ ...packet, against, diff })),
  );
}
