import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { shellWord } from '../../../base/output/words.ts';
import { projectPath } from '../../../base/paths.ts';
import type { ProgramResult, Project } from '../../../repo/project.ts';
import type { Batch, Report, ReportedTest, RunnerSettings, SeriesReport, ShellCommand } from '../../runner.ts';
import { endedEarly, writeTrace } from '../crash.ts';
import { VIRTUAL_ENVIRONMENTS } from '../installed.ts';
import { foldersUpFrom } from '../package-folder.ts';
import { noReport, notInstalled } from '../reports.ts';
import { runSeries } from '../series.ts';
import { readJsonLines } from '../trace.ts';
import type { Trial } from '../trial.ts';

const INTERPRETER = process.platform === 'win32' ? join('Scripts', 'python.exe') : join('bin', 'python');

/** A later line of the journal replaces an earlier one of the same `id`. One with no outcome only marks a file as loading. */
type Entry = Omit<ReportedTest, 'outcome'> & Partial<ReportedTest> & { readonly id: number; readonly running?: true };
type JournalLine = Entry | { readonly status: number };

/** The project's own virtual environment comes first, since a hook often runs where none is activated. */
function findPython(project: Project, start: string): string {
  const folders = foldersUpFrom(join(project.root, start)).filter(
    (folder) => projectPath(project.root, folder) !== undefined,
  );
  const environments = [
    ...folders.flatMap((folder) => VIRTUAL_ENVIRONMENTS.map((name) => join(folder, name))),
    project.env.VIRTUAL_ENV,
  ];
  const found = environments.flatMap((folder) => (folder ? [join(folder, INTERPRETER)] : [])).find(existsSync);
  return found ?? (process.platform === 'win32' ? 'python' : 'python3');
}

export function moduleCommand(name: string, project: Project, folder: string, settings?: RunnerSettings): ShellCommand {
  const variables = Object.entries(settings?.env ?? {}).map((pair) => pair.join('='));
  const words = ['env', ...variables, ...(settings?.program ?? [findPython(project, folder)]), '-m', name];
  return { command: name, line: [...words, ...(settings?.args ?? [])].map(shellWord).join(' ') };
}

export async function compiles(
  project: Project,
  folder: string,
  settings: RunnerSettings | undefined,
  text: string,
): Promise<boolean> {
  const [command = findPython(project, folder), ...leading] = settings?.program ?? [];
  const args = [...leading, '-I', '-S', '-Werror', '-c', 'import sys; compile(sys.stdin.buffer.read(), "", "exec")'];
  const program = { command, args, cwd: join(project.root, folder), env: project.env, input: text, timeoutSeconds: 60 };
  return (await project.runProgram(program)).exitCode === 0;
}

/** `crashed` is the file that was running when the runner came to a sudden end. */
function readJournal(path: string, result: ProgramResult): { tests: ReportedTest[]; crashed?: string } | undefined {
  const lines = readJsonLines<JournalLine>(path);
  if (lines.length === 0) return undefined;
  const entries = [...new Map(lines.flatMap((line) => ('id' in line ? [[line.id, line] as const] : []))).values()];
  const last = entries.findLast(({ running }) => running);
  const tests = entries.flatMap(({ id, running: _, outcome, ...test }): ReportedTest[] => {
    if (id === last?.id) return [{ ...test, outcome: 'failed', message: endedEarly(result) }];
    return outcome ? [{ ...test, outcome }] : [];
  });
  if (last) return { tests, crashed: last.file };
  // Python exits with 1 for failed tests. Any other end has a cause of its own, even where a test failed too.
  const status = lines.find((line) => 'status' in line)?.status;
  const isPlain = status === result.exitCode && (status <= 1 || tests.every(({ outcome }) => outcome === 'failed'));
  if (isPlain) return { tests };
  const around = 'the Python process';
  return { tests: [...tests, { file: '', titles: [], outcome: 'failed', around, message: endedEarly(result) }] };
}

/**
 * Each probe starts its runner from within, as `python -m` would. It reads its files from the scratch folder, since a
 * command line has a limit. `modules` are what the runner is given, where those are not the test files themselves.
 * If one file ends the process, the others run again without it.
 */
export async function runProbe(
  batch: Batch,
  runner: string,
  probe: string,
  modules?: readonly string[],
): Promise<Report> {
  const python = findPython(batch.project, relative(batch.root, batch.cwd));
  const inScratch = (name: string): string => join(batch.scratch, name);
  const settled: ReportedTest[] = [];
  for (let files = batch.files; files.length > 0; ) {
    writeFileSync(
      inScratch('python-run.json'),
      JSON.stringify({ files, modules: modules ?? files, kept: batch.kept() }),
    );
    for (const name of ['journal.jsonl', 'trace-python.jsonl']) rmSync(inScratch(name), { force: true });
    const result = await batch.run(python, ['-B', batch.probe(probe), ...(batch.settings.args ?? [])], {}, files);
    if (result.stderr.includes(`No module named '${runner}'`))
      return notInstalled(runner, `Install it for ${python}, or set runners.<adapter>.program in the settings.`);
    const journal = result.outcome === 'exited' && readJournal(inScratch('journal.jsonl'), result);
    if (!journal) return noReport(runner, result);
    const { tests, crashed } = journal;
    if (crashed === undefined || !files.includes(crashed)) return [...settled, ...tests];
    settled.push(...tests.filter(({ file }) => file === crashed));
    writeTrace(batch, crashed, [
      { kind: 'test-file', what: crashed },
      { kind: 'unobserved', what: 'ends the process' },
    ]);
    files = files.filter((file) => file !== crashed);
  }
  return settled;
}

/** The probe collects the tests once, and forks for each trial. */
export function forkedSeries(
  batch: Batch,
  trials: readonly Trial[],
  probe: string,
  modules?: readonly string[],
): Promise<SeriesReport> {
  const python = findPython(batch.project, relative(batch.root, batch.cwd));
  return runSeries(batch, trials, (files, env) => {
    writeFileSync(
      join(batch.scratch, 'python-run.json'),
      JSON.stringify({ files, modules: modules ?? files, kept: batch.kept() }),
    );
    return batch.run(python, ['-B', batch.probe(probe), ...(batch.settings.args ?? [])], env, files);
  });
}
