import { type Behavior, loadSpecs } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { guardedFiles } from '../runners/guarded-files.ts';
import { type GuaranteeChanges, guaranteeChanges } from './changes.ts';
import { behaviorsAtStake } from './relevance.ts';
import { fileBehaviors, unspecifiedTests } from './unspecified.ts';

/** The verdicts by reading for every guarded test that a change touches, whether or not a spec names it. */
export async function readChange(project: Project, change: Change): Promise<GuaranteeChanges> {
  const { base, head } = change;
  const [before, after] = [await loadSpecs(project, base), await loadSpecs(project, head)];
  const unread = new Set(after.problems.map((problem) => problem.file));
  // An unreadable spec blocks by itself. Calling its behaviors removed would point at the wrong remedy.
  const accepted = before.behaviors.filter(({ state, spec }) => state === 'accepted' && !unread.has(spec.file));
  const files = fileBehaviors(await guardedFiles(project, base, [base, head]));
  const all = [...accepted, ...files];
  const atStake = new Set<Behavior>(
    before.folder === after.folder ? await behaviorsAtStake(project, change, all) : all,
  );
  const tests = await unspecifiedTests(
    project,
    base,
    files.filter((file) => atStake.has(file)),
  );
  return guaranteeChanges(project, base, head, [...accepted.filter((each) => atStake.has(each)), ...tests]);
}
