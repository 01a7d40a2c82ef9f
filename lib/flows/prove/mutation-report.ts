import { groupBy } from '../../base/collections.ts';
import { lineFinder } from '../../base/line-ends.ts';
import { languageOf } from '../../languages/languages.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { outlinedText } from '../../runs/source-trees.ts';
import type { Fate, Proof } from './prove.ts';

const STATUSES = {
  noticed: 'Killed',
  survived: 'Survived',
  unreached: 'NoCoverage',
  invalid: 'CompileError',
  untried: 'RuntimeError',
};

/** The report that Stryker's viewers and dashboards read: `mutation-testing-report-schema`, version 2 of the format. */
export function mutationReport({ mutants, tests }: Proof, snapshot: Snapshot): object {
  const listed = new Set(tests.map(({ locator }) => locator));
  const fileOf = ([file, fates]: [string, Fate[]]) => {
    const source = outlinedText(snapshot, file);
    const lineOf = lineFinder(source);
    const position = (at: number) => ({
      line: lineOf(at),
      column: at - (at > 0 ? source.lastIndexOf('\n', at - 1) : -1),
    });
    const own = fates.map(({ mutant: { id, kind, start, end, put }, fate, notice }) => ({
      id,
      mutatorName: kind,
      replacement: put,
      location: { start: position(start), end: position(end) },
      status: notice?.isEndless ? 'Timeout' : STATUSES[fate],
      killedBy: notice?.by.filter((locator) => listed.has(locator)),
    }));
    return [
      file,
      { language: /\.[cm]?tsx?$/.test(file) ? 'typescript' : (languageOf(file)?.name ?? ''), source, mutants: own },
    ];
  };
  const testFiles = [...groupBy(tests, ({ file }) => file)].map(([file, own]) => [
    file,
    { tests: own.map(({ locator }) => ({ id: locator, name: locator })) },
  ]);
  return {
    schemaVersion: '2',
    framework: { name: 'troth' },
    thresholds: { high: 80, low: 60 },
    files: Object.fromEntries([...groupBy(mutants, ({ mutant }) => mutant.file)].map(fileOf)),
    testFiles: Object.fromEntries(testFiles),
  };
}
