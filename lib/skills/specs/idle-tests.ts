import { uncheckingTests } from '../../guarantees/unchecking.ts';
import { isUnprovable } from '../../languages/languages.ts';
import { findTests } from '../../languages/locator.ts';
import { isTestCode } from '../../languages/test-files.ts';
import type { Behavior } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { Observation } from '../../runs/observe.ts';

/** The passing tests that check nothing and run no product code. Only those whose text and last run suggest it are run again. */
export async function idleAmong(
  project: Project,
  snapshot: Snapshot,
  observations: ReadonlyMap<Behavior, Observation>,
): Promise<Set<Behavior>> {
  const quiet = [...observations].filter(
    ([{ test }, { verdict, own = [] }]) =>
      verdict === 'passed' &&
      !isUnprovable(test?.file ?? '') &&
      own.every(({ exercised = [] }) => exercised.every(isTestCode)),
  );
  const unchecking = await uncheckingTests(project, snapshot, [
    ...new Set(quiet.map(([{ test }]) => test?.file as string)),
  ]);
  const places = new Set(unchecking.map(({ file, line }) => `${file}:${line}`));
  const suspects = quiet.flatMap(([behavior, { outline }]) => {
    const found = outline && behavior.test?.fragment ? findTests(outline, behavior.test.fragment) : [];
    return found.length > 0 && found.every(({ unit }) => places.has(`${behavior.test?.file}:${unit.line}`))
      ? behavior
      : [];
  });
  if (suspects.length === 0 || !project.repository) return new Set();
  const subjectOf = await (await import('../../runs/mutants/subjects.ts')).surveyed(project, snapshot, suspects);
  return new Set(
    suspects.filter((behavior) => {
      const { survey, test } = subjectOf(behavior) ?? {};
      return test && !test.doubt && test.checks === 0 && survey?.reachedBy(test).length === 0;
    }),
  );
}
