import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { groupBy } from '../../base/collections.ts';
import type { Batch, Report, RunnerFailure, Trials } from '../runner.ts';
import { moduleOf } from '../shared/java/builds.ts';
import { endedEarly, type JavaCase, linesOf, testsAmong } from '../shared/java/report.ts';
import { trialsOf } from '../shared/java/series.ts';
import { planOf } from '../shared/java/targets.ts';
import { archiveName, distributionOf, folderFor, isLocal } from '../shared/java/wrappers.ts';
import { noReport } from '../shared/reports.ts';
import { readJsonLines } from '../shared/trace.ts';
import { modulesIn } from './modules.ts';

const ENDED =
  /Process 'Gradle Test Executor \d+' finished with|Test process encountered an unexpected problem|Could not complete execution for Gradle Test Executor/;
const MAX_LINES = 30;

/** The wrapper, if it has fetched its Gradle before. */
function programFor({ cwd, project: { env } }: Batch): string {
  const [script, folder] = [join(cwd, 'gradlew'), join(cwd, 'gradle/wrapper')];
  const url = distributionOf(script, join(folder, 'gradle-wrapper.properties'));
  if (!url || !existsSync(join(folder, 'gradle-wrapper.jar'))) return 'gradle';
  const [home, name] = [env.GRADLE_USER_HOME ?? join(env.HOME ?? homedir(), '.gradle'), archiveName(url)];
  return isLocal(url) || existsSync(join(home, 'wrapper/dists', name, folderFor(url), `${name}.zip.ok`))
    ? script
    : 'gradle';
}

/** The compiler's errors, and what Gradle says went wrong. */
function wordsOf(lines: readonly string[]): string[] {
  const [from, to] = [lines.indexOf('* What went wrong:'), lines.indexOf('* Try:')];
  const errors = lines
    .filter((line) => /: error: |^e: |^java\.[\w.]+(Error|Exception)\b/.test(line))
    .map((line) => line.trim());
  return (
    from === -1
      ? lines.slice(-MAX_LINES)
      : [...new Set([...errors, ...lines.slice(from + 1, to === -1 ? undefined : to).map((line) => line.trim())])]
  ).slice(0, MAX_LINES);
}

const notBuilt = (lines: readonly string[]): RunnerFailure => ({
  failure: 'Gradle could not build the tests',
  detail: wordsOf(lines),
  fix: 'Run gradle test by hand, and mend or install what it asks for.',
});

/** A plug-in that tries a test again reports each attempt, and lets the build pass if the last one does. */
const lastAttempts = (cases: readonly JavaCase[]): JavaCase[] =>
  [...groupBy(cases, ({ module, className, name }) => [module, className, name].join('\0')).values()].flatMap(
    (attempts) => {
      const last = attempts.at(-1) as JavaCase;
      return last.outcome === 'passed' && attempts.some(({ outcome }) => outcome === 'failed')
        ? [{ ...last, retried: true }]
        : attempts;
    },
  );

export async function run(batch: Batch): Promise<Report> {
  const { project, root, scratch, settings } = batch;
  const plan = await planOf(batch, await modulesIn(project, batch.snapshot), 'build.gradle');
  if ('failure' in plan) return plan;
  const asked = new Set(plan.targets.map(({ path }) => path));
  const modules = [...groupBy(plan.targets, ({ module }) => module)].map(([module, own]) => ({
    name: module.folder,
    folder: join(root, module.folder),
    tasks: [...new Set(own.map(({ path }) => module.taskOf(module.sourcesOf(path))))],
    classes: own.flatMap(({ classes }) => classes),
    isWhole: ![...plan.known].some(
      ([path, isMain]) => isMain && !asked.has(path) && moduleOf(plan.modules, path) === module,
    ),
  }));
  writeFileSync(join(scratch, 'modules.json'), JSON.stringify(modules));
  // The listener is no part of a stored configuration.
  const flags = [
    '--no-daemon',
    '--continue',
    '--console=plain',
    '-Dorg.gradle.configuration-cache=false',
    '-Dorg.gradle.unsafe.configuration-cache=false',
    '-Pkotlin.compiler.execution.strategy=in-process',
  ];
  const args = [...flags, '--init-script', batch.probe('troth-gradle.gradle'), ...(settings.args ?? []), ':trothTest'];
  const result = await batch.run(programFor(batch), args, {}, batch.files);
  if (result.outcome !== 'exited') return noReport('gradle', result);

  const [cases, lines] = [readJsonLines<JavaCase>(join(scratch, 'report.jsonl')), linesOf(batch, result)];
  if (result.exitCode === 0) return testsAmong(batch, plan.targets, lastAttempts(cases));
  const tests = testsAmong(batch, plan.targets, cases);
  const isUnreported = plan.modules.some(({ folder }) => !cases.some(({ module }) => module === folder));
  const isUnready = lines.some((line) =>
    /Failed to load JUnit Platform|Could not start Gradle Test Executor/.test(line),
  );
  if (!isUnready && lines.some((line) => ENDED.test(line)))
    return [...tests, ...endedEarly(plan.targets, wordsOf(lines).join('\n'))];
  return isUnreported || isUnready ? notBuilt(lines) : tests;
}

export const trials: Trials = trialsOf(run, modulesIn);
