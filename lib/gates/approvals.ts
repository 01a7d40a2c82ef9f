import { memoize, perObject } from '../base/collections.ts';
import type { Finding, Judgment } from '../base/finding.ts';
import { type Intent, pastRecords } from '../records/intents.ts';
import type { Signature } from '../records/signatures.ts';
import { readSigners } from '../records/signers.ts';
import type { Change } from '../repo/change.ts';
import { isOnTrunk, trunkRef } from '../repo/git/trunk.ts';
import { commitSnapshot } from '../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../repo/project.ts';

/** Never the head's, or a change could approve itself. A branch that parted before there were any still answers to them. */
export async function signersFor(project: Project, { base, target }: Change): Promise<readonly string[]> {
  const snapshot = target && target !== base.commit ? commitSnapshot(requireRepository(project), target) : base;
  return (await readSigners(project, snapshot)).lines;
}

const known = perObject((_change: Change) => new Map<string, Promise<Signature | undefined>>());

/** Nothing where no signature is needed. */
export function signatureOf(project: Project, change: Change, record: Intent): Promise<Signature | undefined> {
  return memoize(async (_file: string) => {
    const signers = await signersFor(project, change);
    if (signers.length === 0) return undefined;
    const { signatureIn, signedText } = await import('../records/signatures.ts');
    const signature = await signatureIn(project, signers, change.head, record);
    // An approval is for one time. What the base took and then reverted must be asked for again.
    const { commit } = change.base;
    const isSpent =
      signature.kind === 'signed' &&
      commit &&
      pastRecords(project, commit).includes(signedText(change.head, record.file));
    return isSpent
      ? { kind: 'refused' as const, why: 'its signature was used before, so it must be written anew' }
      : signature;
  }, known(change))(record.file);
}

/** How a record was approved, in words for a reviewer. Anyone can type a name. */
export function describeApproval({ approver }: Intent, signature: Signature | undefined): string | undefined {
  if (signature?.kind === 'signed') return `signed by ${signature.signer}`;
  const claim = approver && `claims the approval of ${approver}, which is not verified`;
  return [signature && `not approved: ${signature.why}`, claim].filter(Boolean).join('; ') || undefined;
}

/** A signer can only approve what has been committed and pushed, so hooks let a record wait on a branch. */
function mayWait(project: Project, { pushedTo, target, tip }: Change): boolean {
  if (pushedTo) return (trunkRef(requireRepository(project)) ?? pushedTo) !== pushedTo;
  return !target && !tip && !isOnTrunk(project.repository);
}

/** Where the base lists signers, each of these records must have the signature of one. */
export async function approvalsOf(project: Project, change: Change, records: readonly Intent[]): Promise<Judgment> {
  const [findings, notes] = [[] as Finding[], [] as string[]];
  for (const record of new Map(records.map((each) => [each.file, each])).values()) {
    const signature = await signatureOf(project, change, record);
    if (!signature || signature.kind === 'signed') continue;
    const command = `troth intent approve ${record.id}`;
    if (mayWait(project, change)) notes.push(`${record.id} cannot be merged until a signer runs:  ${command}`);
    else
      findings.push({
        gate: 'intent',
        rule: 'intent-unapproved',
        file: record.file,
        message: `${record.id} counts only with a signer's approval, and ${signature.why}`,
        ...(signature.kind === 'unverified'
          ? { unverified: true, fix: 'Install OpenSSH.' }
          : { fix: `Ask a signer to run:  ${command}` }),
      });
  }
  return { findings, notes };
}
