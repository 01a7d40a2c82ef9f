import { folderOf } from '../base/paths.ts';
import { testsOf } from '../languages/languages.ts';
import { type Behavior, unspecified } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { mainTestFiles } from '../runners/guarded-files.ts';
import { builtInRunner } from '../runners/runners.ts';

export function processOf(file: string, adapter: string | undefined): string {
  const runner = builtInRunner(adapter);
  if (runner?.sharesProcess || runner?.processOf) return `${adapter}\0${runner.processOf?.(file) ?? ''}`;
  return `${adapter}\0${testsOf(file).sharesFolder ? folderOf(file) : file}`;
}

export const mayHaveCompany = (file: string, adapter: string | undefined): boolean =>
  !!(builtInRunner(adapter)?.sharesProcess || builtInRunner(adapter)?.processOf || testsOf(file).sharesFolder);

/**
 * The guarded files that a plain run puts into one process with some tests, in its order and with their own. A test may
 * pass only after those. Empty if each of the tests has a process to its file.
 */
export async function companyOf(project: Project, snapshot: Snapshot, tests: readonly Behavior[]): Promise<Behavior[]> {
  const processes = new Set(tests.map(({ test, adapter }) => processOf(test?.file as string, adapter)));
  const files = [...(await mainTestFiles(project, snapshot))].filter((each) => processes.has(processOf(...each)));
  return files.length > processes.size ? files.map(([file, adapter]) => unspecified(adapter, file)) : [];
}
