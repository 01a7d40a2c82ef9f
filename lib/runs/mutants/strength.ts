import { count } from '../../base/output/words.ts';
import type { Attempt } from './attempts.ts';
import type { Lab } from './lab.ts';
import type { Mutant } from './mutants.ts';
import type { Survey, Surveyed } from './survey.ts';
import type { Tally } from './tally.ts';
import { mostTelling } from './telling.ts';

export interface Subject {
  readonly survey: Survey;
  readonly test: Surveyed;
}

export interface Strength {
  readonly strength: 'proved' | 'hollow' | 'unknown';
  /** In words that stand alone. */
  readonly reason: string;
  readonly proof?: Mutant | undefined;
}

/**
 * For one test. Only `all` of its mutants can show it hollow, so of more than that just the `nearest` are tried. A test
 * that ran no check that troth knows gets a few, in case it has another kind.
 */
const MAX_MUTANTS = { all: 400, nearest: 100, unchecking: 8 };
const GROWTH = 4;

/** Tries mutants on each test until one of its own checks fails. */
export async function strengthOf(
  lab: Lab,
  subjects: readonly Subject[],
  tally: Tally,
): Promise<Map<Subject, Strength>> {
  const isOpen = ({ test }: Subject): boolean => !test.doubt && !tally.proofs.has(test.locator);
  const limitOf = ({ test }: Subject, total: number): number =>
    test.checks === 0 ? MAX_MUTANTS.unchecking : total > MAX_MUTANTS.all ? MAX_MUTANTS.nearest : total;
  // A test that fails alone may check what the others before it ran.
  tally.add(await lab.attempt(subjects.filter(isOpen).map(({ survey, test }) => ({ survey, tests: [test] }))));
  const candidates = new Map(
    subjects.filter(isOpen).map((subject) => {
      const { survey, test } = subject;
      const own = mostTelling(survey, test).sort((a, b) => Number(survey.isDear(a)) - Number(survey.isDear(b)));
      const all = [...new Set([...own, ...(tally.dependent.has(test.locator) ? survey.reachedBy() : [])])].filter(
        ({ id }) => !lab.invalid.has(id),
      );
      return [
        subject,
        { total: all.length, chosen: test.checksTypes ? [] : all.slice(0, limitOf(subject, all.length)) },
      ];
    }),
  );
  const attemptFor = ({ survey, test }: Subject, mutant: Mutant): Attempt => ({
    survey,
    mutant,
    tests: tally.dependent.has(test.locator) ? undefined : [test],
  });
  for (let [from, size] = [0, 2]; ; [from, size] = [from + size, size * GROWTH]) {
    const open = [...candidates].filter(([subject, { chosen }]) => isOpen(subject) && chosen.length > from);
    if (open.length === 0) break;
    const round = (): Attempt[] =>
      open.flatMap(([subject, { chosen }]) =>
        chosen
          .slice(from, from + size)
          .filter((mutant) => isOpen(subject) && !tally.hasPassed(subject.survey, mutant))
          .map((mutant) => attemptFor(subject, mutant)),
      );
    const known = tally.dependent.size;
    tally.add(await lab.attempt(round()));
    if (tally.dependent.size > known) tally.add(await lab.attempt(round()));
  }

  const flaky = lab.flaky();
  const judge = (subject: Subject): Strength => {
    const { locator, doubt, checks, checksTypes, isSuiteOfRows } = subject.test;
    const [proof, { total = 0, chosen = [] } = {}] = [tally.proofs.get(locator), candidates.get(subject)];
    if (doubt || flaky.has(locator)) return { strength: 'unknown', reason: `it ${doubt ?? 'is flaky'}` };
    if (proof)
      return {
        strength: 'proved',
        reason: `a check of its own fails for a mutant in ${proof.file}:${proof.line}`,
        proof,
      };
    if (checksTypes) return { strength: 'unknown', reason: 'it checks only types' };
    if (isSuiteOfRows)
      return { strength: 'unknown', reason: 'a library runs its checks, where troth does not see them' };
    if (checks === 0)
      return { strength: 'hollow', reason: total === 0 ? 'it runs no check and no product code' : 'it runs no check' };
    if (total === 0) return { strength: 'hollow', reason: 'it runs no product code' };
    return total > chosen.length
      ? {
          strength: 'unknown',
          reason: `no check of its own fails for the ${chosen.length} nearest of its ${total} mutants`,
        }
      : {
          strength: 'hollow',
          reason: `no check of its own fails for any of the ${count(total, 'mutant')} in the code that it runs`,
        };
  };
  return new Map(subjects.map((subject) => [subject, judge(subject)]));
}
