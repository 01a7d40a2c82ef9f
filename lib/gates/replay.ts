import type { Finding } from '../base/finding.ts';
import type { GuaranteeChanges } from '../guarantees/changes.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';

/** `findings` say what could not be checked. */
export type Replayed = GuaranteeChanges & { readonly findings: readonly Finding[] };

/** The verdicts of reading, in the shape that the intent gate takes from the replay. */
export async function withReplay(_project: Project, _change: Change, read: GuaranteeChanges): Promise<Replayed> {
  return { ...read, findings: [] };
}
