import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { distance } from '../nearness.ts';
import { withLab } from './lab.ts';
import type { Mutant } from './mutants.ts';
import { failingIn } from './outcome.ts';
import type { Subject } from './strength.ts';
import { type Target, targetsFor } from './targets.ts';

/** The tests at the head on which a rewritten one may lean. */
export interface Elsewhere {
  /** A test that may change with no record keeps nothing. */
  isGuarded(subject: Subject): boolean;
  /** Gives, for each of some mutants, the guarded tests that notice it. */
  noticing(mutants: readonly Mutant[]): Promise<(mutant: Mutant) => Subject[]>;
}

const MAX_FILES = 5;

/** Asks only the few of `files` that are most plainly about the mutants. It maps each test file to its adapter. */
export const elsewhereIn = (
  project: Project,
  snapshot: Snapshot,
  files: ReadonlyMap<string, string>,
  isGuarded: Elsewhere['isGuarded'],
): Elsewhere => ({
  isGuarded,
  async noticing(mutants) {
    const distancesOf = (target: Target): number[] =>
      mutants.flatMap(({ file }) => (target.product.includes(file) ? distance(target, file) : []));
    const targets = (await targetsFor(project, snapshot, files))
      .filter((target) => distancesOf(target).length > 0)
      .sort((a, b) => Math.min(...distancesOf(a)) - Math.min(...distancesOf(b)))
      .slice(0, MAX_FILES);
    const only = [...new Set(mutants.map((mutant) => mutant.lateOf ?? mutant))];
    const results = await withLab(project, snapshot, { targets, only }, ({ surveys, attempt }) =>
      attempt(
        surveys.flatMap((survey) => mutants.flatMap((mutant) => (survey.reaches(mutant) ? { survey, mutant } : []))),
      ),
    );
    return ({ id }) =>
      [...results].flatMap(([{ survey, mutant }, result]) => {
        const failing = mutant?.id === id && result !== 'unsound' ? failingIn(result) : [];
        return survey.tests
          .flatMap((test) => (failing.includes(test.locator) ? { survey, test } : []))
          .filter(isGuarded);
      });
  },
});
