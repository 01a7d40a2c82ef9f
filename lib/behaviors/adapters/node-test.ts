import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { groupBy } from '../../collections.ts';
import type { Adapter, ReportedTest } from './adapter.ts';
import { isJavaScriptTest, NODE, noReport, readJsonLines, readManifest } from './javascript-runners.ts';
import { nearestWith } from './package-folder.ts';

export interface CoverageLine {
  readonly file: string;
  /** The suites and title, joined by ` > `. Before Node 20.16, only the title. */
  readonly name: string;
  readonly exercised: readonly string[];
}

/** The flags in the project's test script that decide how its tests load, such as `--import tsx`. */
function loaderFlags(cwd: string): string[] {
  const script = Object.values(readManifest(cwd).scripts ?? {}).find((line) => / --test(\s|$)/.test(line)) ?? '';
  const flags = [
    ...script.matchAll(
      /(?<=\s)(?:(--import|--require|-r|--loader|--experimental-loader|--conditions|--env-file)[ =]+["']?([^\s"']+)|(--experimental-(?!test-coverage)[\w-]+))/g,
    ),
  ];
  const own = flags.flatMap(([, flag, value, alone]) => (alone ? [alone] : [flag as string, value as string]));
  return /(^|\s)tsx\s.*--test/.test(script) ? ['--import', 'tsx', ...own] : own;
}

export const nodeTest: Adapter = {
  name: 'node-test',
  isTestFile: isJavaScriptTest,
  packages: ['node:test'],
  sign: /\b(node|tsx)\b.* --test\b/,
  configFiles: /^(\.env(\..*)?|node\.config\.json)$/,
  packageOf: (snapshot, file) => nearestWith(snapshot, file, ['package.json']) ?? '',
  async run(batch) {
    const [report, coverage] = [join(batch.scratch, 'report.jsonl'), join(batch.scratch, 'coverage.jsonl')];
    const url = (name: string): string => pathToFileURL(batch.probe(name)).href;
    const args = [
      ...(batch.args ?? loaderFlags(batch.cwd)),
      '--import',
      url('node-test-setup.mjs'),
      '--test',
      `--test-reporter=${url('node-test-reporter.mjs')}`,
      `--test-reporter-destination=${report}`,
    ];
    const result = await batch.run(NODE, [...args, ...batch.files], { TROTH_COVERAGE: coverage });
    const tests = readJsonLines<ReportedTest>(report);
    if (tests.length === 0 || result.outcome !== 'exited') return noReport('node --test', result);
    const observed = groupBy(readJsonLines<CoverageLine>(coverage), (line) => `${line.file}\0${line.name}`);
    return tests.map((test) => {
      const lines =
        observed.get(`${test.file}\0${test.titles.join(' > ')}`) ?? observed.get(`${test.file}\0${test.titles.at(-1)}`);
      return { ...test, exercised: lines?.flatMap((line) => line.exercised) };
    });
  },
};
