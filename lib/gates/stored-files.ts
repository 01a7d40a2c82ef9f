import { type Finding, unreadable } from '../base/finding.ts';
import { isWithin, KNOWLEDGE_BASE } from '../base/paths.ts';
import { isGenerated } from '../records/generated.ts';
import { conflictLine } from '../repo/conflicts.ts';
import { collectRecords, derive } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { LEDGER_FILE, SECURITY_FOLDER } from '../skills/security/ledger.ts';

const STORED = /\.(md|markdown|jsonl?|ya?ml)$|\/\.[^/.]+$/;
/** The gates that read these say what is wrong with them. */
const READ_BY_A_GATE = ['specs', 'decisions', 'intents', 'settings.json'].map((name) => `${KNOWLEDGE_BASE}/${name}`);

function wayOut(file: string): string {
  if (isWithin(file, SECURITY_FOLDER))
    return 'To keep the findings and answers of both sides, run: troth security merge';
  return isGenerated(file) ? 'To write it afresh, run: troth sync' : 'Settle the conflict, then run: troth check';
}

/** Those of troth's own files that hold a merge conflict, and a ledger that cannot be read: what they record would be lost. */
export async function spoiledFiles(project: Project, snapshot: Snapshot, paths: readonly string[]): Promise<Finding[]> {
  const stored = paths.filter((path) => STORED.test(path) && !READ_BY_A_GATE.some((read) => isWithin(path, read)));
  const lines = derive(
    project.cache,
    snapshot,
    'conflict-line',
    stored,
    (text, extension) => conflictLine(text, extension) ?? 0,
  );
  const message = 'a merge conflict is still marked here';
  const conflicts = [...lines].flatMap(([file, line]) =>
    line ? [{ gate: 'findings', rule: 'merge-conflict', file, line, message, fix: wayOut(file) }] : [],
  );
  const ledger = lines.get(LEDGER_FILE) === 0 ? [LEDGER_FILE] : [];
  const { problems } = await collectRecords(project, snapshot, 'security-ledger', ledger);
  return [...conflicts, ...problems.map((problem) => unreadable('findings', 'ledger-unreadable', problem))];
}
