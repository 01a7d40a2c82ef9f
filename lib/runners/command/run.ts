import { join, parse, resolve } from 'node:path';
import type { JunitCase } from '../../../schemas/junit.ts';
import { pathFrom } from '../../base/paths.ts';
import type { Batch, Report, ReportedTest, Runner, RunnerFailure } from '../runner.ts';
import { fillCommand, inParts } from '../shared/command-line.ts';
import { namesNoFile, reportFolder, runForJunit, testsIn } from '../shared/junit-run.ts';

/** A path that starts with a dash would be read as a flag. */
const argumentFor = (cwd: string, file: string): string => pathFrom(cwd, file).replace(/^-/, './-');

async function runCommand(
  batch: Batch,
  command: string,
  files: readonly string[],
): Promise<JunitCase[] | RunnerFailure> {
  const folder = reportFolder(batch);
  const values = new Map([
    ['files', files.map((file) => argumentFor(batch.cwd, file))],
    ['names', [files.map((file) => parse(file).name).join(',')]],
    ['report', [join(folder, 'report.xml')]],
    ['reports', [folder]],
  ]);
  const { line, env, unsafe } = fillCommand(command, values);
  if (unsafe !== undefined)
    return {
      failure: `the test command would hand ${JSON.stringify(unsafe)} to a second shell, which would read it as code`,
      fix: 'Rename the file, or pass the placeholder as an argument, as in: sh -c \'run "$@"\' sh {files}',
    };
  // Python trusts old bytecode after a quick edit, and would write its own into the project.
  const isPython = files.some((file) => /\.(py|feature)$/.test(file));
  const bytecode: Record<string, string> = isPython ? { PYTHONPYCACHEPREFIX: join(batch.scratch, 'bytecode') } : {};
  const { report } = batch.settings;
  const place = report ? resolve(batch.cwd, report) : folder;
  return runForJunit(batch, place, () => batch.run('sh', ['-c', line], { ...env, ...bytecode }, files));
}

async function runParts(batch: Batch, command: string, parts: readonly (readonly string[])[]): Promise<Report> {
  const takesFiles = /(?<!\$)\{(files|names)\}/.test(command);
  const tests: ReportedTest[] = [];
  for (const files of takesFiles ? parts : [batch.files]) {
    const cases = await runCommand(batch, command, files);
    if ('failure' in cases) return cases;
    // Where the report names no file, only a run of each file alone shows whose a case is.
    const alone = files.map((file) => [file]);
    const report =
      takesFiles && files.length > 1 && namesNoFile(cases, batch.cwd, files)
        ? await runParts(batch, command, alone)
        : testsIn(cases, batch.cwd, files, takesFiles);
    if ('failure' in report) return report;
    // What no file is known to have caused falls on the files of its own run.
    tests.push(...report.flatMap((test) => (test.file === '' ? files.map((file) => ({ ...test, file })) : [test])));
  }
  return tests;
}

export async function run(batch: Batch, { name }: Runner): Promise<Report> {
  const { command } = batch.settings;
  if (!command)
    return {
      failure: `the adapter "${name}" has no command`,
      fix: `Set runners.${name}.command in knowledge-base/settings.json.`,
    };
  const parts = inParts(batch.files, (file) => argumentFor(batch.cwd, file));
  return runParts(batch, command, parts);
}
