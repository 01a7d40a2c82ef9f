import type { Attempt, Result } from './attempts.ts';
import type { Mutant } from './mutants.ts';
import { isNoticed } from './outcome.ts';
import type { Survey } from './survey.ts';

/** How a mutant was noticed. */
export interface Notice {
  /** The locators of tests that failed, or of the file if it failed as a whole. */
  readonly by: readonly string[];
  readonly isEndless: boolean;
}

/** What all the trials so far have shown. */
export class Tally {
  /** By the id of each mutant. */
  readonly noticed = new Map<string, Notice>();
  /** The ids of those that some test reached. */
  readonly reached = new Set<string>();
  /** By locator, a mutant that failed one of the test's own checks. */
  readonly proofs = new Map<string, Mutant>();
  /** The tests that fail without their neighbours. */
  readonly dependent = new Set<string>();

  private readonly passed = new Set<string>();

  /** Whether a whole file has let a mutant pass. */
  hasPassed({ target }: Survey, { id }: Mutant): boolean {
    return this.passed.has(`${target.file}\0${id}`);
  }

  add(results: ReadonlyMap<Attempt, Result>): void {
    for (const [{ survey, mutant, tests = [] }, result] of results) {
      if (result === 'unsound') for (const { locator } of tests) this.dependent.add(locator);
      if (result === 'unsound' || !mutant) continue;
      if (!isNoticed(result) && tests.length === 0) this.passed.add(`${survey.target.file}\0${mutant.id}`);
      if (!isNoticed(result)) continue;
      const { checked, crashed, end } = result;
      const by = checked.length + crashed.length > 0 ? [...checked, ...crashed] : [survey.target.file];
      if (!this.noticed.has(mutant.id))
        this.noticed.set(mutant.id, { by, isEndless: end === 'looped' || end === 'hung' });
      for (const locator of checked) if (!this.proofs.has(locator)) this.proofs.set(locator, mutant);
    }
  }
}
