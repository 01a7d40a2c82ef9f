import { stripVTControlCharacters } from 'node:util';
import type { StoredFinding } from '../../../schemas/security-ledger.ts';
import { printable } from '../../base/output/terminal.ts';
import { clipped, fileLine, oneLine } from '../../base/output/words.ts';
import { anchorAt, type Sources } from '../../findings/line-anchor.ts';
import type { Project } from '../../repo/project.ts';

/** Why a challenger or a scanner holds a finding to be meant. */
export interface Claim extends Pick<StoredFinding, 'behavior_ref' | 'spec_ref'> {
  readonly by: 'challenger' | 'scanner';
  readonly reason: string;
}

/** What one scan saw, before the ledger gives it a name. */
export interface Sighting
  extends Omit<StoredFinding, 'id' | 'status' | 'first_seen' | 'resolution' | 'behavior_ref' | 'spec_ref'> {
  readonly claim?: Claim | undefined;
}

type Placed = Pick<StoredFinding, 'file' | 'line'>;

/** Models and people cite a line or two off. */
const NEARBY_LINES = 2;
const MAX_TITLE_LENGTH = 160;
const MAX_TEXT_LENGTH = 2000;

export function isNear(a: Placed, b: Placed): boolean {
  return a.file === b.file && Math.abs((a.line ?? 0) - (b.line ?? 0)) <= NEARBY_LINES;
}

export function placeOf(place: Placed): string {
  return fileLine(place) || '(no file)';
}

/** Why a place cannot be looked at. */
export function placeFault(sources: Sources, place: Placed): string | undefined {
  const lines = sources.lines(place.file);
  if (!lines) return place.file ? `it cites ${place.file}, which is not in the project` : 'it cites no project file';
  const exists = place.line === undefined || lines[place.line - 1] !== undefined;
  return exists ? undefined : `it cites line ${place.line}, and the file has ${lines.length}`;
}

/** What may be the secret on a line that was flagged for one: its strings, and a bare value at its end. */
function valuesOn(line: string): string[] {
  const values = [...line.matchAll(/(["'`])(.*?)\1|[=:]\s*([^\s"'`]+)\s*$/g)].map(
    (match) => match[2] ?? match[3] ?? '',
  );
  return values.filter((value) => value.length >= 4);
}

/** Makes sightings fit for the ledger: anchored to their line, flagged if there is none, short, and free of secrets. */
export async function settle(project: Project, sources: Sources, sightings: readonly Sighting[]): Promise<Sighting[]> {
  if (sightings.length === 0) return [];
  const { redact } = await project.schemas.secrets();
  return sightings.map((sighting) => {
    const fault = placeFault(sources, sighting);
    const lines = sources.lines(sighting.file) ?? [];
    const flagged = lines[(sighting.line ?? 0) - 1];
    const isQuotable = sighting.category !== 'secrets' || sighting.source === 'offline';
    const hidden = isQuotable ? [] : valuesOn(flagged ?? '');
    const clean = (text: string, length = MAX_TEXT_LENGTH): string => {
      let rest = redact(stripVTControlCharacters(text));
      for (const value of hidden) rest = rest.replaceAll(value, '[redacted]');
      return clipped(printable(oneLine(rest)), length);
    };
    const { title, description, recommendation, votes, claim } = sighting;
    return {
      ...sighting,
      ...(fault && { review: 'needs-review', note: clean(fault) }),
      title: clean(title, MAX_TITLE_LENGTH) || 'Untitled',
      description: clean(description ?? '') || undefined,
      recommendation: clean(recommendation ?? '') || undefined,
      votes: votes?.map((vote) => ({ ...vote, reason: clean(vote.reason) || 'none given' })),
      claim: claim && { ...claim, reason: clean(claim.reason) || 'none given' },
      anchor: flagged === undefined ? undefined : anchorAt(lines, sighting.line as number),
    };
  });
}
