import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { groupBy } from '../../../base/collections.ts';
import type { Batch, ReportedTest, Runner, SeriesReport, TrialReport, Trials } from '../../runner.ts';
import { failedFile } from '../reports.ts';
import { type Refusal, siftedBy } from '../sift.ts';
import { readJsonLines } from '../trace.ts';
import type { Trial } from '../trial.ts';
import type { Module } from './builds.ts';
import { hasClass, type Jvm, jvmsIn, seriesClasses } from './jvms.ts';
import { type JavaCase, testsAmong } from './report.ts';
import { planOf, type Target } from './targets.ts';

// A build takes seconds to start. So it runs once, which compiles the rewritten code and shows how it starts its JVM and
// which tests it runs. The trials then run in a JVM like that one.

/** As Maven and as plain javac give the place of an error. */
const ERROR = /(\S+\.java):(?:\[(\d+),\d+\]|(\d+): error)/g;

type Line = Omit<JavaCase, 'module'> & {
  readonly trial: number;
  readonly seconds?: number;
  readonly hasHung?: boolean;
};

const folderOf = ({ trial }: Batch): string => trial?.folder as string;
const ranFile = (batch: Batch): string => join(folderOf(batch), 'ran-by-the-build.json');

async function build(batch: Batch, run: Runner['run']): Promise<Refusal | undefined> {
  let printed = '';
  const listening: Batch['run'] = async (...args) => {
    const result = await batch.run(...args);
    printed = `${result.stdout}\n${result.stderr}`;
    return result;
  };
  const report = await run({ ...batch, run: listening });
  if (!('failure' in report)) return void writeFileSync(ranFile(batch), JSON.stringify(report));
  const errors = printed.split('\n').filter((line) => !line.includes('WARNING'));
  const spots = [...errors.join('\n').matchAll(ERROR)].map(([, file = '', first, second]) => ({
    file: resolve(batch.cwd, file),
    line: Number(first ?? second),
  }));
  return { ...report, spots };
}

/** A trial that hangs or ends the JVM is the last in it. Those that are left get another. */
async function inJvm(batch: Batch, jvm: Jvm, orders: readonly (readonly [Trial, Target])[]): Promise<SeriesReport> {
  const [reports, classes] = [new Map<Trial, TrialReport>(), await seriesClasses(batch, jvm)];
  const [ordersFile, reportFile] = [join(batch.scratch, 'orders.tsv'), join(batch.scratch, 'series.jsonl')];
  const ran: ReportedTest[] = JSON.parse(readFileSync(ranFile(batch), 'utf8'));
  // A tag or a pattern of the build may leave tests out, which then must not run here either.
  const methodsOf = ({ tests, file }: Trial): string[] =>
    tests?.map((mark) => mark.split(' > ').at(-1) as string) ??
    ran.flatMap((each) => (each.file === file && each.titles.at(-1)) || []);
  while (reports.size < orders.length) {
    const open = orders.slice(reports.size);
    const lines = open.map(([trial, target], index) =>
      [index, trial.path, Math.ceil(trial.seconds * 1000), target.classes, [...new Set(methodsOf(trial))]].join('\t'),
    );
    writeFileSync(ordersFile, `${lines.join('\n')}\n`);
    rmSync(reportFile, { force: true });
    const result = await batch.runBuilt({
      command: join(jvm.home, 'bin/java'),
      args: [
        ...['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-ea', '-Dtroth.series=true', ...jvm.flags],
        ...['-cp', [classes, ...jvm.libraries].join(delimiter), 'trothswitch.Series'],
        ...[ordersFile, reportFile, `${jvm.file}.properties`, jvm.own.join(delimiter)],
      ],
      cwd: jvm.cwd,
      env: {},
      timeoutSeconds: open.reduce((sum, [{ seconds }]) => sum + seconds, 30),
    });
    if (result.outcome !== 'exited') return reports;
    const told = groupBy(readJsonLines<Line>(reportFile), ({ trial }) => trial);
    for (const [index, [trial, target]] of open.entries()) {
      const own = told.get(index) ?? [];
      const { seconds = 0, hasHung } = own.at(-1) ?? {};
      const cases = own.flatMap((line) => (line.outcome ? { ...line, module: target.module.folder } : []));
      const ending = hasHung === undefined ? [failedFile(trial.file, `The JVM ended. ${result.stderr}`)] : [];
      const tests = [...testsAmong(batch, [target], cases), ...ending];
      reports.set(trial, hasHung ? { end: 'hung', seconds } : { tests, seconds });
      if (hasHung !== false) break;
    }
  }
  return reports;
}

export function trialsOf(
  run: (batch: Batch) => ReturnType<Runner['run']>,
  modulesIn: (project: Batch['project'], snapshot: Batch['snapshot']) => Promise<readonly Module[]> | readonly Module[],
): Trials {
  return {
    sift: (batch, sources) => siftedBy(sources, () => build(batch, run)),
    async series(batch, trials) {
      const plan = await planOf(batch, await modulesIn(batch.project, batch.snapshot), 'build file');
      const [targets, jvms] = ['failure' in plan ? [] : plan.targets, jvmsIn(batch, folderOf(batch))];
      const orders = trials.flatMap((trial) =>
        targets.flatMap((target) => (target.file === trial.file ? [[trial, target] as const] : [])),
      );
      const reports = new Map<Trial, TrialReport>();
      for (const [jvm, own] of groupBy(orders, ([, { classes }]) =>
        jvms.find((each) => hasClass(each, classes[0] ?? '')),
      ))
        for (const [trial, report] of jvm ? await inJvm(batch, jvm, own) : []) reports.set(trial, report);
      return reports;
    },
  };
}
