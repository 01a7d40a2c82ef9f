import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { groupBy } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { COPY, withoutCopies } from '../../languages/go/mutation/switch.ts';
import type { ProgramResult } from '../../repo/project.ts';
import type { Batch, ReportedTest, SeriesReport, TrialReport } from '../runner.ts';
import { failedFile, outputOf } from '../shared/reports.ts';
import { TRIAL_VARIABLE, type Trial, type TrialEvent } from '../shared/trial.ts';
import { testNames } from './instrument.ts';

const OUTCOMES = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' } as const;
const LAST_WORDS = 2000;

const buildFlags = ({ settings: { args = [] } }: Batch): string[] =>
  args.filter((arg, at) => /^-+(tags|race|mod)\b/.test(arg) || /^-+(tags|mod)$/.test(args[at - 1] ?? ''));

/** Takes out of rewritten files the mutants that the compiler refuses. A package that fails hides the errors of those that import it. */
export async function sift(batch: Batch, sources: readonly string[]): Promise<number[]> {
  const files = sources.filter((path) => path.endsWith('.go') && path.startsWith(batch.cwd));
  const refused = new Set<number>();
  for (let known = -1; known < refused.size; ) {
    known = refused.size;
    const args = ['build', '-gcflags=-e', '-o', devNull, ...buildFlags(batch), './...'];
    const { stderr } = await batch.run('go', args, {}, []);
    for (const [, number] of stderr.matchAll(new RegExp(`${COPY}(\\d+):\\d+`, 'g'))) refused.add(Number(number));
    for (const file of known < refused.size ? files : [])
      writeFileSync(file, withoutCopies(readFileSync(file, 'utf8'), refused));
  }
  return [...refused];
}

/** The test binary of a package is built once, and again for each mutant that has no switch. */
async function build(batch: Batch, { file, path, written }: Trial): Promise<string | ProgramResult> {
  const binary = join(written ? batch.scratch : dirname(path), `${digest(dirname(file) + written?.text)}.test.exe`);
  if (existsSync(binary)) return binary;
  const [source, overlay] = [join(batch.scratch, 'written.go'), join(batch.scratch, 'written.json')];
  writeFileSync(source, written?.text ?? '');
  writeFileSync(overlay, JSON.stringify({ Replace: written ? { [written.file]: source } : {} }));
  const args = [
    'test',
    '-c',
    '-vet=off',
    '-ldflags=-s -w',
    `-overlay=${overlay}`,
    '-o',
    binary,
    ...buildFlags(batch),
    dirname(file),
  ];
  const result = await batch.run('go', args, {}, []);
  return existsSync(binary) ? binary : result;
}

function reported({ file, events }: Trial, { stdout, stderr, exitCode }: ProgramResult): ReportedTest[] {
  const ends = [...stdout.matchAll(/--- (PASS|FAIL|SKIP): ([^\s/]+)(?:\/(\S+))? \(/g)];
  const message = `${stdout}\n${stderr}`.slice(-LAST_WORDS);
  const tests = ends.map(([, word, name = '', row]): ReportedTest => {
    const outcome = OUTCOMES[word as keyof typeof OUTCOMES];
    return { file, titles: [name], row, outcome, message: outcome === 'failed' ? message : undefined };
  });
  const failed = tests.filter(({ outcome, row }) => outcome === 'failed' && row === undefined);
  // A test fails by a check or by a panic, and a panic ends the run.
  for (const { titles } of /^panic: /m.test(stderr) ? failed.slice(0, -1) : failed) {
    const places = [...stdout.matchAll(/^\s+(\S+_test\.go):(\d+): /gm)].map(
      ([, name, line]) => `${name}:${line}-${line}`,
    );
    const found = [undefined, ...new Set(places)].map(
      (at): TrialEvent => ({ mark: titles[0] as string, checkFailed: true, at }),
    );
    appendFileSync(events, found.map((event) => `${JSON.stringify(event)}\n`).join(''));
  }
  return exitCode !== 0 && failed.length === 0 ? [...tests, failedFile(file, message)] : tests;
}

export async function series(batch: Batch, trials: readonly Trial[]): Promise<SeriesReport> {
  const reports = new Map<Trial, TrialReport>();
  const short = batch.settings.args?.some((arg) => /^-+short$/.test(arg)) ? ['-test.short'] : [];
  for (const [file, own] of groupBy(trials, (trial) => trial.file)) {
    const names = testNames(readFileSync(file, 'utf8'));
    for (const trial of own) {
      const binary = await build(batch, trial);
      if (typeof binary !== 'string') {
        if (binary.outcome !== 'exited') return reports;
        reports.set(
          trial,
          trial.written ? { end: 'invalid', seconds: 0 } : { tests: [failedFile(file, outputOf(binary))], seconds: 0 },
        );
        continue;
      }
      const flags = ['-test.v', '-test.paniconexit0', `-test.failfast=${trial.bail}`, ...short];
      // One test at a time, so that what is reached is known to be its own.
      const args = [
        ...flags,
        ...(trial.mutant === 0 ? ['-test.parallel=1'] : []),
        `-test.run=^(${(trial.tests ?? names).join('|')})$`,
      ];
      const [env, since] = [{ [TRIAL_VARIABLE]: trial.path }, performance.now()];
      const result = await batch.runBuilt({
        command: binary,
        args,
        cwd: dirname(file),
        env,
        timeoutSeconds: trial.seconds,
      });
      if (result.outcome === 'not-started') return reports;
      const seconds = (performance.now() - since) / 1000;
      reports.set(
        trial,
        result.outcome === 'timed-out' ? { end: 'hung', seconds } : { tests: reported(trial, result), seconds },
      );
    }
  }
  return reports;
}
