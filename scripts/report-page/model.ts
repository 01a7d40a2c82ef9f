import { groupBy } from '../../lib/base/collections.ts';
import { type Step, walk } from '../../lib/base/walk.ts';
import type { ReportBehavior, ReportData, ReportTests } from '../../lib/flows/report/report-data.ts';

export const data: ReportData = JSON.parse(document.getElementById('data')?.textContent ?? '');

const dependents: number[][] = data.files.map(() => []);
for (const [from, targets] of data.imports.entries()) for (const to of targets) dependents[to]?.push(from);

export const pathOf = (file: number): string => data.files[file] as string;

export const survivorsByFile = groupBy(data.proof.survivors, ({ diff }) => diff.file);

export const behaviorsById = new Map(data.behaviors.map((behavior) => [behavior.id, behavior]));

/** The files themselves, at depth 0, and all that import them. */
export function blastRadius(files: readonly number[]): Map<number, Step<number>> {
  return walk(files, (file) => dependents[file] ?? []);
}

export function behaviorsIn(files: Iterable<number>): ReportBehavior[] {
  const wanted = new Set<number | undefined>(files);
  return data.behaviors.filter(
    (behavior) => wanted.has(behavior.test) || behavior.exercises.some((file) => wanted.has(file)),
  );
}

/** The files of tests with no spec that are among some files, or were seen to run one. */
export function testsIn(files: Iterable<number>): ReportTests[] {
  const wanted = new Set(files);
  return data.tests.filter(({ file, exercises }) => wanted.has(file) || exercises.some((each) => wanted.has(each)));
}
