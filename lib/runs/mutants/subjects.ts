import { TrothError } from '../../base/errors.ts';
import type { Behavior } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { type LabPlan, withLab } from './lab.ts';
import type { Subject } from './strength.ts';
import { targetsFor } from './targets.ts';

export const adaptersOf = (tests: readonly Behavior[]): Map<string, string> =>
  new Map(tests.map(({ test, adapter }) => [test?.file as string, adapter as string]));

/** Gives each of some tests as a run with no mutant on shows it. Where a build fails, nothing is known of any. */
export async function surveyed(
  project: Project,
  snapshot: Snapshot,
  tests: readonly Behavior[],
  plan: Pick<LabPlan, 'only' | 'marks'> = {},
): Promise<(test: Behavior) => Subject | undefined> {
  const targets = await targetsFor(project, snapshot, adaptersOf(tests));
  const surveys = await withLab(project, snapshot, { ...plan, targets }, async (lab) => lab.surveys).catch((error) => {
    if (error instanceof TrothError) return [];
    throw error;
  });
  return ({ test: locator }) => {
    const survey = surveys.find(({ target }) => target.file === locator?.file);
    const test = survey?.find(locator);
    return survey && test && { survey, test };
  };
}
