import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { groupBy } from '../base/collections.ts';
import type { ProgramResult } from '../repo/project.ts';
import type { ReportedTest } from '../runners/runner.ts';
import { reportedName } from './verdict.ts';

const LAST_LINES = 20;

function lastWords({ stdout, stderr, exitCode }: ProgramResult): string {
  const lines = stripVTControlCharacters(`${stdout}\n${stderr}`)
    .split('\n')
    .filter((line) => line.trim() !== '');
  const ending = exitCode === null ? 'It was stopped by a signal' : `It exited with ${exitCode}`;
  return [`${ending}, though it reported no failed test.`, ...lines.slice(-LAST_LINES)].join('\n');
}

/** A failure outside the files that were asked for. One that is no test may have been caused by any of them. */
function carriedTo(file: string, failure: ReportedTest): ReportedTest {
  const { titles, around, message } = failure;
  const isTest = failure.file !== '' && around === undefined && titles.length > 0;
  const elsewhere = isTest ? `${basename(failure.file)}: ${reportedName(failure)}` : undefined;
  return { file, titles: [], outcome: 'failed', around, message, elsewhere };
}

/**
 * Every adapter's report comes through here, so that none is greener than its runner. A run that the runner failed
 * must show a cause, and where the report has none, the failure falls on all the files of that run.
 */
export function trueReport(
  runner: string,
  report: readonly ReportedTest[],
  endings: ReadonlyMap<string, ProgramResult>,
): ReportedTest[] {
  const failures = report.filter(({ outcome }) => outcome === 'failed');
  const outside = failures.filter(({ file }) => !endings.has(file));
  const carried = outside.flatMap((failure) => [...endings.keys()].map((file) => carriedTo(file, failure)));
  const red = new Set([...failures, ...carried].map(({ file }) => file));
  const unexplained = [...groupBy(endings.keys(), (file) => endings.get(file) as ProgramResult)]
    .filter(([{ exitCode }, files]) => exitCode !== 0 && !files.some((file) => red.has(file)))
    .flatMap(([ending, files]) => {
      const failure = { titles: [], outcome: 'failed', around: `the run of ${runner}` } as const;
      return files.map((file) => ({ ...failure, file, message: lastWords(ending) }));
    });
  return [...report, ...carried, ...unexplained];
}
