import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Ledger } from '../../../schemas/security-ledger.ts';
import { TrothError } from '../../base/errors.ts';
import { idsPastBranches } from '../../records/branch-ids.ts';
import { prepareLedgerMerges } from '../../records/merge-rules.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import { readRecord } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { LEDGER_FILE, REPORTS_FOLDER } from './ledger.ts';

/** For a command that writes: a ledger that it cannot read, it would replace. */
export async function requireLedger(project: Project, snapshot: Snapshot): Promise<Ledger> {
  const ledger = await readRecord(project, snapshot, 'security-ledger', LEDGER_FILE);
  if (!ledger && existsSync(join(project.root, LEDGER_FILE)))
    throw new TrothError(`${LEDGER_FILE} is ignored by git or is a link, so troth cannot keep it`, 'Let git track it.');
  return ledger ?? { version: 1, findings: [] };
}

export function findingIds(project: Project, { findings }: Ledger): () => string {
  let next: (() => string) | undefined;
  const taken = findings.map((finding) => finding.id);
  return () => {
    next ??= idsPastBranches(project, 'SEC', REPORTS_FOLDER, taken);
    return next();
  };
}

/** Each key has one place, so that a diff shows only what changed. */
const LEDGER_KEYS = ['version', 'scanned_commit', 'uncommitted', 'report', 'findings'];
const FINDING_KEYS = [
  'id',
  'title',
  'severity',
  'status',
  'file',
  'line',
  'spec_ref',
  'behavior_ref',
  'confirmed_ref',
  'category',
  'source',
  'rule',
  'description',
  'recommendation',
  'review',
  'votes',
  'note',
  'anchor',
  'first_seen',
  'resolution',
];

function ordered(keys: readonly string[], record: object): object {
  return { ...Object.fromEntries(keys.map((key) => [key, undefined])), ...record };
}

export function formatLedger(ledger: Ledger): string {
  const findings = ledger.findings.map((finding) => ordered(FINDING_KEYS, finding));
  return `${JSON.stringify(ordered(LEDGER_KEYS, { ...ledger, findings }), null, 2)}\n`;
}

export function writeLedger(project: Project, ledger: Ledger): boolean {
  prepareLedgerMerges(project);
  return writeProjectFile(project.root, LEDGER_FILE, formatLedger(ledger));
}

/**
 * The ledger as it is on disk now: a scan can take an hour, and what a person decided meanwhile must last. Other
 * writers get their turn while a test or a worker runs, so none may run between this and `writeLedger`.
 */
export async function freshLedger(project: Project): Promise<Ledger> {
  return requireLedger(project, await project.workTree());
}
