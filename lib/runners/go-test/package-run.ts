import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { allOf } from '../../base/collections.ts';
import type { ProgramResult } from '../../repo/project.ts';
import type { Batch, Report, ReportedTest } from '../runner.ts';
import { failedFile, noReport, outputOf } from '../shared/reports.ts';
import { testNames } from './instrument.ts';
import { type PackageResult, readTestEvents } from './test-events.ts';

/** Each panic costs a run, and one fault can make every test of a package panic. */
const MAX_CRASHES = 8;
const LACKS_MODULES = /missing go\.sum entry|module lookup disabled|go: downloading/;

export interface PackageRun {
  readonly batch: Batch;
  /** Test files of one package. */
  readonly files: readonly string[];
  readonly overlay: readonly string[];
  /** Where Go logs the files that the tests open. */
  readonly log: string;
}

interface Verdicts {
  readonly report: Report;
  readonly isWhole: boolean;
  readonly wasPlain?: boolean;
}

type Attempt = PackageResult & { readonly result: ProgramResult };

/**
 * Builds the plain package and runs nothing, which has `go test` make its own choice of vet checks. vet cannot read
 * the instrumented build, whose probe has no folder on disk. Gives a report only if the package is turned down.
 */
async function vet({ batch, files, log }: PackageRun): Promise<Report | undefined> {
  const args = [
    'test',
    '-c',
    '-o',
    `${log}.test`,
    '-ldflags=-s -w',
    ...(batch.settings.args ?? []),
    dirname(files[0] as string),
  ];
  const result = await batch.run('go', args, {}, []);
  if (result.outcome === 'exited' && result.exitCode === 0) return undefined;
  const output = outputOf(result);
  const isUnchecked = LACKS_MODULES.test(output) && !/^\S+\.go:\d+:\d+: (?!.*(go\.sum|module|https?:))/m.test(output);
  if (result.outcome !== 'exited' || isUnchecked || !/^# |\.go:\d+/m.test(output)) return noReport('go test', result);
  const around = /^# \[/m.test(output) ? 'go vet' : undefined;
  return files.map((file) => ({ ...failedFile(file, output), around }));
}

/**
 * The verdicts of a package's tests. A test that ends the binary has failed, and the others run again without it.
 * `isWhole` says that the last run came to its end, and so left a full log.
 */
export async function runPackage(run: PackageRun): Promise<Verdicts> {
  const [refusal, verdicts] = await allOf([vet(run), runTests(run)]);
  return refusal ? { report: refusal, isWhole: false } : verdicts;
}

async function runTests(run: PackageRun): Promise<Verdicts> {
  const { batch, files, log } = run;
  const sources = files.map((file) => [file, readFileSync(file, 'utf8')] as const);
  const waiting = new Map(sources.flatMap(([file, text]) => testNames(text).map((name) => [name, file] as const)));
  // `-v` undoes the marks by which `-json` finds a verdict after output that ends in no newline.
  const given = (batch.settings.args ?? []).filter((arg) => !/^--?(test\.)?v(=true)?$/.test(arg));
  const attempt = async (names: Iterable<string>, flags: readonly string[], logFile = log): Promise<Attempt> => {
    const selection = ['-json', '-count=1', `-run=^(${[...names].join('|')})$`];
    const own = [...given, '-vet=off', '-failfast=false', dirname(files[0] as string)];
    const args = ['test', ...selection, ...flags, ...own, '-args', `-test.testlogfile=${logFile}`];
    const result = await batch.run('go', args, {}, files);
    return { result, ...readTestEvents(result.stdout, result.stderr, waiting) };
  };
  const failedAround = (around: string, message: string): ReportedTest[] =>
    files.map((file) => ({ ...failedFile(file, message), around }));

  let flags = run.overlay;
  let last = await attempt(waiting.keys(), flags);
  // The added calls change what is inlined, and with that what is allocated. Only the plain code may fail a test.
  const countsAllocations = sources.some(([, source]) => source.includes('Allocs'));
  if (flags.length > 0 && (last.outcome === 'not-built' || (last.outcome === 'failed' && countsAllocations))) {
    flags = [];
    last = await attempt(waiting.keys(), flags);
  }

  const settled: ReportedTest[] = [];
  for (let crashes = 1; last.crash?.culprit && last.result.outcome === 'exited'; crashes++) {
    const { culprit: key, message } = last.crash;
    const file = waiting.get(key);
    if (!file) break;
    settled.push(...last.tests.filter((test) => test.key === key && test.row !== undefined));
    settled.push({ file, titles: [key], key, outcome: 'failed', message });
    waiting.delete(key);
    if (waiting.size === 0 || crashes === MAX_CRASHES) break;
    last = await attempt(waiting.keys(), flags);
  }
  const { result, outcome, crash, output } = last;
  if (result.outcome !== 'exited' || !outcome || outcome === 'not-built')
    return { report: noReport('go test', result), isWhole: false };

  const tests = last.tests.filter(({ key = '' }) => waiting.has(key));
  const ended = new Map(tests.flatMap(({ key, row, outcome }) => (row === undefined ? [[key, outcome] as const] : [])));
  const report = [...settled, ...tests];
  if (crash) {
    for (const [key, file] of waiting)
      if (!ended.has(key)) report.push({ file, titles: [key], key, outcome: 'not-run' });
    if (!settled.some(({ key }) => key === crash.culprit))
      report.push(...failedAround('code outside the tests, such as a goroutine or TestMain,', crash.message));
    return { report, isWhole: false };
  }
  if (outcome !== 'failed') return { report, isWhole: true, wasPlain: flags.length === 0 };

  // A failed test hides whether TestMain would have failed the run anyway, so the other tests run without it.
  const others = [...waiting.keys()].filter((key) => ended.get(key) !== 'failed');
  const isHidden = others.length < waiting.size;
  if (isHidden && (others.length === 0 || !hasTestMain(dirname(files[0] as string))))
    return { report, isWhole: true, wasPlain: flags.length === 0 };
  const rest = isHidden ? await attempt(others, flags, `${log}.rest`) : last;
  if (rest.outcome === 'failed' && !rest.tests.some((test) => test.outcome === 'failed'))
    report.push(...failedAround('TestMain, or other code after the tests,', rest.output || output));
  return { report, isWhole: true, wasPlain: flags.length === 0 };
}

function hasTestMain(folder: string): boolean {
  return readdirSync(folder).some(
    (name) => name.endsWith('_test.go') && /^func TestMain\(/m.test(readFileSync(join(folder, name), 'utf8')),
  );
}
