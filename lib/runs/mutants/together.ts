import { groupBy } from '../../base/collections.ts';
import type { Attempt } from './attempts.ts';
import type { Lab } from './lab.ts';
import type { Mutant } from './mutants.ts';
import type { Outcome } from './outcome.ts';
import type { Subject } from './strength.ts';
import type { Survey } from './survey.ts';

/** Gives what each file's tests, run together, made of each of its mutants. */
export async function tryOn(
  lab: Lab,
  wanted: ReadonlyMap<Subject, readonly Mutant[]>,
  waivedOf?: (subject: Subject) => readonly string[],
): Promise<(subject: Subject, mutant: Mutant) => Outcome | undefined> {
  const attempts = [...groupBy(wanted.keys(), ({ survey }) => survey)].flatMap(([survey, subjects]) => {
    const tests = [...new Set(subjects.map(({ test }) => test))];
    const waived = waivedOf && subjects.flatMap(waivedOf);
    return [...new Set(subjects.flatMap((subject) => wanted.get(subject) ?? []))].map(
      (mutant): Attempt => ({ survey, mutant, tests, waived }),
    );
  });
  const first = await lab.attempt(attempts);
  const whole = await lab.attempt(
    attempts.filter((each) => first.get(each) === 'unsound').map((each) => ({ ...each, tests: undefined })),
  );
  const keyOf = ({ target }: Survey, mutant: Mutant | undefined): string => `${target.file}\0${mutant?.id}`;
  const outcomes = new Map(
    [...first, ...whole].flatMap(([{ survey, mutant }, result]) =>
      result === 'unsound' ? [] : [[keyOf(survey, mutant), result]],
    ),
  );
  return ({ survey }, mutant) => outcomes.get(keyOf(survey, mutant));
}
