import type { Behavior } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { readInputs } from './inputs.ts';
import { distance } from './nearness.ts';
import { keyOf, type Selection } from './select-files.ts';
import { hasBlocked } from './standings.ts';
import { openStoredRuns } from './stored-runs.ts';
import { secondsOf } from './times.ts';

const USUAL_BUDGET = 10;

const budgetOf = async (project: Project, head: Snapshot): Promise<number> =>
  (await readSettings(project, head)).tests?.budget ?? USUAL_BUDGET;

export const fitsBudget = async (project: Project, head: Snapshot, files: readonly Behavior[]): Promise<boolean> =>
  files.reduce((sum, file) => sum + secondsOf(project, keyOf(file)), 0) <= (await budgetOf(project, head));

/**
 * Those of some test files that a commit leaves to the push. The likeliest to fail get the time: a file that the change
 * edits, one named for what it edits, one that is known to run an edited function, and then by how near they are.
 * `certain` run whatever they take, as does one that blocked last.
 */
export async function overBudget(
  project: Project,
  { head, paths }: Change,
  { reasons, struck = new Set() }: Selection,
  certain: readonly Behavior[],
): Promise<Set<Behavior>> {
  const sure = new Set(certain.map(keyOf));
  const open = [...reasons.keys()].filter((file) => !sure.has(keyOf(file)) && !hasBlocked(project, keyOf(file)));
  if (await fitsBudget(project, head, open)) return new Set();

  const [{ testFiles, imports }, stored] = [await readInputs(project, head, open), await openStoredRuns(project, head)];
  const ranked = testFiles.map((target) => {
    const about = { file: target.file, direct: imports.loadedBy(target.file) };
    const near = target.code
      .filter((path) => paths.has(path))
      .map((path) => (path === target.file ? -1 : distance(about, path)));
    const isStruck = target.behaviors.some((each) => struck.has(each));
    return { target, rank: Math.min(isStruck ? 0.5 : 3, ...near), seconds: secondsOf(project, target.key) };
  });
  let left = await budgetOf(project, head);
  const over = new Set<Behavior>();
  for (const { target, seconds } of ranked.sort((a, b) => a.rank - b.rank || a.seconds - b.seconds))
    if (seconds <= left && left > 0) left -= seconds;
    else if (!(await stored.find(target))?.tests.every(({ outcome }) => outcome !== 'failed'))
      for (const file of target.behaviors) over.add(file);
  return over;
}
