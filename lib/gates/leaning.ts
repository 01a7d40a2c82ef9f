import { digest } from '../base/digest.ts';
import type { Behavior } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { fitsBudget } from '../runs/budget.ts';
import { companyOf } from '../runs/company.ts';
import { gistOf } from '../runs/regressions.ts';
import { compareWithBase, heldTo, idOf, type Suspect } from './past-runs.ts';

export type Company = Readonly<Record<'base' | 'head', readonly Behavior[]>>;

const keyOf = (suspect: Suspect): string => digest([idOf(suspect), ...suspect.trouble.entries.map(gistOf)].join('\0'));

/**
 * A test that passes only after those of other files is red without them, at the base too. So before a failure counts as
 * old, the base runs as a plain run has it. Gives the files that must then run together, if a test needs them.
 */
export async function companyNeeded(
  project: Project,
  change: Change,
  stillRed: readonly Suspect[],
): Promise<Company | undefined> {
  const [redAt, base] = [project.cache.shelf<string>('red-in-company'), heldTo(project, change)];
  // A commit does not wait for the suite again over a test that was red in it at an earlier base.
  const open = stillRed.filter((each) => {
    const commit = redAt.get(keyOf(each));
    return !commit || !(change.atCommit || commit === base.commit);
  });
  if (open.length === 0 || change.paths.size === 0) return undefined;
  const files = open.map(({ whole }) => whole);
  const [before, now] = [await companyOf(project, base, files), await companyOf(project, change.head, files)];
  // A file that was alone at the base is run there too, since what is remembered of it may be from beside a new one.
  const company = before.length === 0 && now.length > 0 ? files : before;
  if (company.length === 0 || (change.atCommit && !(await fitsBudget(project, change.head, company)))) return undefined;
  const standings = await compareWithBase(project, change, open, company);
  const leans = (suspect: Suspect): boolean => standings.get(suspect)?.standing === 'broken';
  for (const each of open) redAt.set(keyOf(each), leans(each) ? '' : (base.commit ?? ''));
  return open.some(leans) ? { base: company, head: now } : undefined;
}
