import { existsSync, mkdtempSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { JunitCase } from '../../../schemas/junit.ts';
import { decode } from '../../repo/snapshot.ts';
import type { Batch, Report, ReportedTest, Runner } from '../runner.ts';
import { inParts } from '../shared/command-line.ts';
import { endedEarly } from '../shared/crash.ts';
import { withExpectedFailures } from '../shared/javascript/expected-failures.ts';
import { flagsOf, type TestScript, testScript } from '../shared/javascript/test-script.ts';
import { readJunit } from '../shared/junit.ts';
import { failedFile, noReport } from '../shared/reports.ts';
import { EXPECTED_TO_FAIL } from './marks.ts';

const UNDER_CI = 'troth runs Bun as CI does. Take out any `.only`, and write snapshots with: bun test';

function reported(each: JunitCase, cwd: string): ReportedTest[] {
  const { name, outcome, retried } = each;
  // Bun's advice on a snapshot or an `.only` is to unset CI, which troth has set.
  const message = each.message?.replace(/To override, set the environment variable CI=false\./, UNDER_CI);
  const file = each.file ? resolve(cwd, each.file) : '';
  // The outermost suite is the file.
  const suites = each.suites.slice(1);
  const failure = (around: string, titles: readonly string[] = []) => ({
    ...failedFile(file, message ?? ''),
    titles,
    around,
  });
  if (name === '(unhandled error)') return [failure('code outside the tests')];
  if (name === '(unnamed)' && outcome === 'failed') return [failure('a beforeAll or afterAll hook', suites)];
  const title = name.replace(EXPECTED_TO_FAIL, '');
  const own = outcome === 'passed' && title !== name ? 'expected-failure' : outcome;
  const test: ReportedTest = { file, titles: [...suites, title], outcome: own, message, retried };
  return each.uncaught ? [test, failure('a timer or promise that a test left behind')] : [test];
}

/** Bun makes a snapshot file even where it may not fill it. Gives the function that takes those away again. */
function guardSnapshots(files: readonly string[]): () => void {
  const absent = files
    .map((file) => join(dirname(file), '__snapshots__', `${basename(file)}.snap`))
    .filter((path) => !existsSync(path));
  const folders = new Set(absent.map(dirname).filter((folder) => !existsSync(folder)));
  return () => {
    for (const path of absent) rmSync(path, { force: true });
    for (const folder of folders) if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  };
}

/** A part of the suite would miss a coverage threshold, and no flag turns coverage off. A copy of the config does. */
function withoutCoverage(cwd: string, folder: string): string[] {
  const config = join(cwd, 'bunfig.toml');
  const text = existsSync(config) ? decode(readFileSync(config)) : '';
  const plain = text.replace(/(\bcoverage["']?\s*=\s*)true\b/g, '$1false');
  if (plain === text) return [];
  writeFileSync(join(folder, 'bunfig.toml'), plain);
  return [`--config=${join(folder, 'bunfig.toml')}`];
}

async function runFiles(batch: Batch, script: TestScript, files: readonly string[]): Promise<Report> {
  const folder = mkdtempSync(join(batch.scratch, 'bun-'));
  const [report, started] = [join(folder, 'report.xml'), join(folder, 'started')];
  const own = batch.settings.args ?? flagsOf(script, ['--preload', '--timeout', '--env-file', '--conditions']);
  const reporter = ['--reporter=junit', `--reporter-outfile=${report}`];
  const ours = [...withoutCoverage(batch.cwd, folder), '--preload', batch.probe('bun-preload.cjs')];
  const args = ['test', ...ours, ...own, ...reporter, ...files];
  // Only under CI does Bun fail a test whose snapshot is missing.
  const ci = batch.settings.env?.CI ?? script.env.CI ?? batch.project.env.CI ?? '';
  const env = { ...script.env, CI: 'true', TROTH_BUN_CI: ci, TROTH_BUN_STARTED: started };
  const result = await batch.run('bun', args, env, files).finally(guardSnapshots(files));
  if (result.outcome !== 'exited') return noReport('bun test', result);
  const cases = await readJunit(batch, [report]);
  if (!cases) {
    if (!existsSync(started)) return noReport('bun test', result);
    // Bun writes its report last, so a file that ends the process takes the verdicts of the others with it.
    if (files.length > 1)
      return runParts(
        batch,
        script,
        files.map((file) => [file]),
      );
    const hasNoTests = /^Ran 0 tests/m.test(result.stderr) && result.exitCode === 0;
    return hasNoTests ? [] : files.map((file) => failedFile(file, endedEarly(result)));
  }
  if ('failure' in cases) return cases;
  const tests = cases.flatMap((each) => reported(each, batch.cwd));
  if (!/^snapshots: .*\d+ added/m.test(result.stderr)) return tests;
  return [...tests, { ...failedFile('', 'Bun wrote a snapshot that was missing.'), around: 'a snapshot check' }];
}

async function runParts(batch: Batch, script: TestScript, parts: readonly (readonly string[])[]): Promise<Report> {
  const tests: ReportedTest[] = [];
  for (const files of parts) {
    const report = await runFiles(batch, script, files);
    if ('failure' in report) return report;
    tests.push(...(await withExpectedFailures(batch, report, files)));
  }
  return tests;
}

export async function run(batch: Batch, runner: Runner): Promise<Report> {
  return runParts(batch, testScript(batch.cwd, runner), inParts(batch.files, String));
}
