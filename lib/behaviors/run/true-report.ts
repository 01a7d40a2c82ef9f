import { stripVTControlCharacters } from 'node:util';
import { groupBy } from '../../collections.ts';
import type { ProgramResult } from '../../project.ts';
import type { ReportedTest } from '../adapters/adapter.ts';

const LAST_LINES = 20;

function lastWords({ stdout, stderr, exitCode }: ProgramResult): string {
  const lines = stripVTControlCharacters(`${stdout}\n${stderr}`)
    .split('\n')
    .filter((line) => line.trim() !== '');
  const ending = exitCode === null ? 'It was stopped by a signal' : `It exited with ${exitCode}`;
  return [`${ending}, though it reported no failed test.`, ...lines.slice(-LAST_LINES)].join('\n');
}

/**
 * Every adapter's report comes through here, so that none is greener than its runner. A run that the runner failed
 * must show a cause. Where the report has none, or one that belongs to no file of the run, it falls on all its files.
 */
export function trueReport(
  runner: string,
  report: readonly ReportedTest[],
  endings: ReadonlyMap<string, ProgramResult>,
): ReportedTest[] {
  const isStray = ({ file, outcome, around, titles }: ReportedTest): boolean =>
    outcome === 'failed' && !endings.has(file) && (file === '' || around !== undefined || titles.length === 0);
  const placed = report.flatMap((test) =>
    isStray(test) ? [...endings.keys()].map((file) => ({ ...test, file, titles: [] })) : [test],
  );
  const red = new Set(placed.filter(({ outcome }) => outcome === 'failed').map(({ file }) => file));
  const isRedElsewhere = [...red].some((file) => !endings.has(file));
  const unexplained = [...groupBy(endings.keys(), (file) => endings.get(file) as ProgramResult)].filter(
    ([{ exitCode }, files]) => exitCode !== 0 && !isRedElsewhere && !files.some((file) => red.has(file)),
  );
  return [
    ...placed,
    ...unexplained.flatMap(([ending, files]) =>
      files.map((file): ReportedTest => {
        return { file, titles: [], outcome: 'failed', around: `the run of ${runner}`, message: lastWords(ending) };
      }),
    ),
  ];
}
