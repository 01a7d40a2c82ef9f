import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { distance } from '../nearness.ts';
import { withLab } from './lab.ts';
import type { Mutant } from './mutants.ts';
import type { Outcome } from './outcome.ts';
import { type Target, targetsFor } from './targets.ts';

/** Gives, for each of some mutants, what test files make of it, by their paths. */
export type Elsewhere = (mutants: readonly Mutant[]) => Promise<(mutant: Mutant) => Map<string, Outcome>>;

const MAX_FILES = 5;

/** Asks only the few of `files` that are most plainly about the mutants. It maps each test file to its adapter. */
export const elsewhereIn =
  (project: Project, snapshot: Snapshot, files: ReadonlyMap<string, string>): Elsewhere =>
  async (mutants) => {
    const distancesOf = (target: Target): number[] =>
      mutants.flatMap(({ file }) => (target.product.includes(file) ? distance(target, file) : []));
    const targets = (await targetsFor(project, snapshot, files))
      .filter((target) => distancesOf(target).length > 0)
      .sort((a, b) => Math.min(...distancesOf(a)) - Math.min(...distancesOf(b)))
      .slice(0, MAX_FILES);
    const results = await withLab(project, snapshot, { targets, only: mutants }, ({ surveys, attempt }) =>
      attempt(
        surveys.flatMap((survey) => mutants.flatMap((mutant) => (survey.reaches(mutant) ? { survey, mutant } : []))),
      ),
    );
    return ({ id }) =>
      new Map(
        [...results].flatMap(([{ survey, mutant }, result]) =>
          mutant?.id === id && result !== 'unsound' ? [[survey.target.file, result]] : [],
        ),
      );
  };
