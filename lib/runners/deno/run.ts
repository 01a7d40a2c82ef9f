import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { JunitCase } from '../../../schemas/junit.ts';
import { decode } from '../../repo/snapshot.ts';
import type { Batch, Report, ReportedTest, Runner } from '../runner.ts';
import { endedEarly } from '../shared/crash.ts';
import { withExpectedFailures } from '../shared/javascript/expected-failures.ts';
import { commandIn, flagsOf, type TestScript } from '../shared/javascript/test-script.ts';
import { readJunit } from '../shared/junit.ts';
import { foldersUpFrom } from '../shared/package-folder.ts';
import { failedFile, noReport } from '../shared/reports.ts';
import { MARK_VARIABLE, TRIAL_VARIABLE } from '../shared/trial.ts';

const CONFIGS = ['deno.json', 'deno.jsonc'];
const PERMISSIONS = /^(-[ARWNESP]+(=|$)|--(allow-|deny-|unstable|no-check|permission-set|env-file))/;

/** The project's own `deno test` task. troth grants a test no permission that this does not. */
async function testTask({ project, cwd }: Batch, runner: Runner): Promise<TestScript> {
  const file = CONFIGS.map((name) => join(cwd, name)).find(existsSync);
  const parse = await (await project.schemas['config-file']()).readerFor('.jsonc');
  const read = parse(file ? decode(readFileSync(file)) : '{}');
  // Deno will say what is wrong with a config that does not parse.
  const { tasks } = (read.ok ? read.value.data : {}) as { tasks?: Record<string, { command?: string } | null> };
  const commands = Object.entries(tasks ?? {}).map(([name, task]) => [name, task?.command ?? task]);
  return commandIn(Object.fromEntries(commands), runner);
}

/** Either way, the run writes no lockfile. */
const lockFlag = ({ cwd }: Batch): string =>
  foldersUpFrom(cwd).some((folder) => existsSync(join(folder, 'deno.lock'))) ? '--frozen' : '--no-lock';

/** Deno's report leaves out retries and the errors that no test caught. Only its output has them. */
function reported(file: string, cases: readonly JunitCase[], output: string): ReportedTest[] {
  const uncaught = /\(uncaught error\)\r?\n(error: .*?)(?=\nThis error was not caught|$)/s.exec(output)?.[1];
  const retried = new Set([...output.matchAll(/^(.*) \.\.\. retrying \(/gm)].map(([, name]) => name));
  const stepsOf = (parent: string): JunitCase[] => cases.filter(({ name }) => name.startsWith(`${parent} > `));
  const isIdle = ({ name, outcome }: JunitCase): boolean => {
    const steps = outcome === 'passed' ? stepsOf(name) : [];
    return outcome === 'skipped' || (steps.length > 0 && steps.every(isIdle));
  };
  const tests = cases.flatMap((each): ReportedTest[] => {
    const { name, outcome, message } = each;
    const test = { file, titles: name.split(' > '), outcome, message };
    if (isIdle(each)) return [{ ...test, outcome: 'skipped' }];
    if (outcome === 'passed')
      return [{ ...test, retried: retried.has(test.titles[0]) || retried.has(name) || undefined }];
    if (uncaught && message === 'Cancelled') return [{ ...test, outcome: 'not-run', message: undefined }];
    const isOwnFault = stepsOf(name).length > 0 && !/^\d+ test steps? failed/.test(message ?? '');
    return isOwnFault ? [test, { ...test, around: `a hook or the body of "${name}"` }] : [test];
  });
  if (uncaught) tests.push({ ...failedFile(file, uncaught), around: 'a hook or other code outside the tests' });
  const only = /^error: Test failed because the "only" option was used/m.exec(output)?.[0];
  return only ? [...tests, { ...failedFile(file, only), around: 'the run of deno test' }] : tests;
}

/** Rewritten code has no true types, and its switch reads and writes the files of its trial. */
function forTrial({ trial, probe }: Batch, own: readonly string[]): string[] {
  if (!trial) return [];
  const needs = [
    ['E', 'env', `${TRIAL_VARIABLE},${MARK_VARIABLE}`],
    ['R', 'read', `${trial.folder},${probe('')}`],
    ['W', 'write', trial.folder],
  ].filter(
    ([letter, name]) =>
      !own.some((flag) => new RegExp(`^(-[A-Z]*[A${letter}][A-Z]*|--allow-(all|${name}))$`).test(flag)),
  );
  return [
    ...(own.includes('--no-check') ? [] : ['--no-check']),
    ...needs.map(([, name, what]) => `--allow-${name}=${what}`),
  ];
}

export async function run(batch: Batch, runner: Runner): Promise<Report> {
  const task = await testTask(batch, runner);
  const own = batch.settings.args ?? flagsOf(task, ['--config', '-c', '--import-map', '--preload'], PERMISSIONS);
  const tests: ReportedTest[] = [];
  // Deno files a step under the module that registered it, such as its BDD library. So each file runs alone.
  for (const [index, file] of batch.files.entries()) {
    const report = join(batch.scratch, `report-${index}.xml`);
    // Deno reads a path as a glob, and a URL as it is.
    const args = [
      'test',
      ...own,
      ...forTrial(batch, own),
      lockFlag(batch),
      `--junit-path=${report}`,
      pathToFileURL(file).href,
    ];
    const result = await batch.run('deno', args, task.env, [file]);
    if (result.outcome !== 'exited') return noReport('deno test', result);
    const cases = (await readJunit(batch, [report])) ?? [];
    if ('failure' in cases) return cases;
    const output = stripVTControlCharacters(`${result.stdout}\n${result.stderr}`);
    const found = reported(file, cases, output);
    if (found.length > 0) tests.push(...found);
    else if (/^running \d+ tests? from/m.test(output) && !/^(ok|FAILED) \|/m.test(output))
      tests.push(failedFile(file, endedEarly(result)));
    else if (result.exitCode === 0) continue;
    else if (output.includes(`${pathToFileURL(batch.root).href}/`)) tests.push(failedFile(file, output));
    else return noReport('deno test', result);
  }
  return withExpectedFailures(batch, tests);
}
