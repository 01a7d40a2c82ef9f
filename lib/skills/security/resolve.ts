import type { Resolution, StoredFinding } from '../../../schemas/security-ledger.ts';
import { TrothError } from '../../base/errors.ts';
import { oneLine } from '../../base/output/words.ts';
import { openSources } from '../../findings/line-anchor.ts';
import { loadSpecs, requireBehavior } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { type Citation, citationFaults } from './citations.ts';
import { isClosed } from './follow.ts';
import { findingIds, freshLedger, writeLedger } from './ledger-writer.ts';
import { asOpen } from './reconcile.ts';
import { placeFault, type Sighting, settle } from './sighting.ts';
import { locateFinding, requireFinding } from './triage.ts';

export interface Decision {
  readonly id: string;
  readonly kind: Exclude<Resolution['kind'], 'gone'>;
  readonly reason: string;
  readonly date: string;
  readonly behavior?: string | undefined;
  readonly spec?: string | undefined;
}

export interface Outcome {
  readonly finding: StoredFinding;
  /** The fact that kept the decision from being recorded. */
  readonly refusal?: string;
}

async function asIntentional(
  project: Project,
  snapshot: Snapshot,
  finding: StoredFinding,
  { behavior, spec }: Decision,
): Promise<Outcome> {
  const cited = behavior && requireBehavior((await loadSpecs(project, snapshot)).behaviors, behavior);
  if (cited && cited.state === 'confirmed') {
    const refusal = `${cited.id} is confirmed, not accepted, so it adds only a note`;
    return { finding: { ...finding, confirmed_ref: cited.id }, refusal };
  }
  const refs = { behavior_ref: behavior?.toUpperCase(), spec_ref: spec?.toUpperCase() };
  const citations: Citation[] = [];
  if (behavior) citations.push({ file: finding.file, behavior_ref: refs.behavior_ref });
  if (spec) citations.push({ file: finding.file, spec_ref: refs.spec_ref });
  const refusal = (await citationFaults(project, snapshot, citations, 'unproved')).find(Boolean);
  return refusal
    ? { finding, refusal }
    : { finding: { ...finding, ...refs, status: 'intentional', confirmed_ref: undefined } };
}

/** Records what a person decided about a finding, if the facts allow it. */
export async function resolveFinding(project: Project, decision: Decision): Promise<Outcome> {
  const { kind, date } = decision;
  const reason = oneLine((await project.schemas.secrets()).redact(decision.reason));
  const ledger = await freshLedger(project);
  const snapshot = await project.workTree();
  const stored = requireFinding(ledger.findings, decision.id);
  if (isClosed(stored) && kind !== 'reopened')
    throw new TrothError(`${stored.id} is already resolved`, `troth security-resolver show ${stored.id}`);
  const { finding: located, isLost } = locateFinding(snapshot, ledger.findings, stored);
  if (isLost && (kind === 'intentional' || kind === 'false-positive'))
    throw new TrothError(`the line that ${stored.id} flagged has changed since the last scan`, 'troth security update');

  const status = kind === 'reopened' ? 'open' : 'resolved';
  const { finding, refusal }: Outcome =
    kind === 'intentional'
      ? await asIntentional(project, snapshot, located, decision)
      : { finding: { ...asOpen(located), status } };
  const next: StoredFinding = refusal
    ? { ...stored, confirmed_ref: finding.confirmed_ref }
    : { ...finding, resolution: { kind, by: 'person', date, reason } };
  if (!refusal || next.confirmed_ref !== stored.confirmed_ref) {
    // A cited behavior's test may have run meanwhile.
    const latest = await freshLedger(project);
    writeLedger(project, { ...latest, findings: latest.findings.map((each) => (each.id === next.id ? next : each)) });
  }
  return { finding: next, refusal };
}

/** Records what a person or an agent found. No scan closes it. */
export async function raiseFinding(
  project: Project,
  raised: Omit<Sighting, 'source'>,
  date: string,
): Promise<StoredFinding> {
  const sources = openSources(await project.workTree());
  const fault = placeFault(sources, raised);
  if (fault) throw new TrothError(`this finding cannot be recorded: ${fault}`);
  const [sighting] = await settle(project, sources, [{ ...raised, source: 'person' }]);
  const ledger = await freshLedger(project);
  const id = findingIds(project, ledger)();
  const finding: StoredFinding = { id, status: 'open', ...(sighting as Sighting), first_seen: date };
  writeLedger(project, { ...ledger, findings: [...ledger.findings, finding] });
  return finding;
}
