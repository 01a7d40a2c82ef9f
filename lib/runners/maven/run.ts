import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathFrom } from '../../base/paths.ts';
import type { Batch, Report, RunnerFailure, Trials } from '../runner.ts';
import { statsOf } from '../shared/installed.ts';
import { moduleOf } from '../shared/java/builds.ts';
import { endedEarly, type JavaCase, linesOf, testsAmong } from '../shared/java/report.ts';
import { trialsOf } from '../shared/java/series.ts';
import { type Plan, planOf, withNeeded } from '../shared/java/targets.ts';
import { archiveName, distributionOf, folderFor, isLocal } from '../shared/java/wrappers.ts';
import { readJunit } from '../shared/junit.ts';
import { noReport } from '../shared/reports.ts';
import { type MavenModule, modulesIn } from './modules.ts';

const ENDED = /The forked VM terminated|There was a timeout|There was an error in the forked process/;
const OF_THE_TESTS = /There are test failures|There (is|are) \d+ flake|See \S+ for the individual test results/;
const ADVICE =
  /^\[ERROR\]\s*($|-> \[Help|To see the full|Re-run Maven|For more information|\[Help \d|After correcting|mvn <args>)/;
const NO_REPORTS = /^(\..*|src|node_modules|(test-)?classes|generated-[\w-]+)$/;
const MAX_LINES = 30;
/** Rewritten code would fail these, and none of them runs a test. */
const NO_LINTERS = [
  'animal.sniffer',
  'checkstyle',
  'enforcer',
  'jacoco',
  'license',
  'pmd',
  'rat',
  'spotless.check',
].map((name) => `-D${name}.skip=true`);
/** A longer list of classes might not fit a command line, so all are run. */
const MAX_LIST_LENGTH = 7000;

/** The wrapper, if it has fetched its Maven before. One that is a script alone keeps it under Java's hash code of the address. */
function programFor({ cwd, project: { env } }: Batch): string {
  const [script, folder] = [join(cwd, 'mvnw'), join(cwd, '.mvn/wrapper')];
  const url = distributionOf(script, join(folder, 'maven-wrapper.properties'));
  if (!url) return 'mvn';
  const store = join(env.MAVEN_USER_HOME ?? join(env.HOME ?? homedir(), '.m2'), 'wrapper/dists');
  const code = [...url].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) >>> 0, 0).toString(16);
  const name = archiveName(url);
  const isKept = [folderFor(url), code].some((hash) =>
    existsSync(join(store, name, hash, name.replace(/-bin$/, ''), 'bin')),
  );
  const hasJar = existsSync(join(folder, 'maven-wrapper.jar'));
  return existsSync(join(store, name.replace(/-bin$/, ''), code, 'bin')) || (hasJar && (isKept || isLocal(url)))
    ? script
    : 'mvn';
}

/** When each report in a module was written. A pom may put them anywhere. */
function reportsIn(folder: string, found = new Map<string, number>(), depth = 0): Map<string, number> {
  for (const entry of statsOf(folder)?.isDirectory() ? readdirSync(folder, { withFileTypes: true }) : []) {
    const path = join(folder, entry.name);
    if (/^TEST-.*\.xml$/.test(entry.name)) found.set(path, statsOf(path)?.mtimeMs ?? 0);
    else if (!entry.isFile() && depth < 4 && !NO_REPORTS.test(entry.name) && !existsSync(join(path, 'pom.xml')))
      reportsIn(path, found, depth + 1);
  }
  return found;
}

/** With nothing to leave out, this is the plain build. */
function choice(
  { root, cwd }: Batch,
  { targets, modules, known }: Plan<MavenModule>,
  all: readonly MavenModule[],
): string[] {
  const reactor = all.filter((each) => each.root === modules[0]?.root);
  const built = withNeeded(reactor, modules) as MavenModule[];
  const asked = new Set(targets.map(({ path }) => path));
  const unasked = [...known].filter(
    ([path, isMain]) => isMain && !asked.has(path) && built.includes(moduleOf(all, path) as MavenModule),
  );
  const list = targets.flatMap(({ classes }) => classes.map((name) => `${name.replaceAll('.', '/')}.java`)).join(',');
  const narrows = unasked.length > 0 && list.length < MAX_LIST_LENGTH && !modules.some(({ needsAll }) => needsAll);
  const folders = modules.map(({ folder }) => pathFrom(cwd, join(root, folder)) || '.');
  return [
    // The tests of one module must not keep those of the next from running.
    ...(reactor.length > 1 ? ['-pl', folders.join(','), '-am', '-Dmaven.test.failure.ignore=true'] : []),
    ...(narrows || targets.some(({ path }) => known.get(path) === false)
      ? [`-Dtest=${list}`, '-DfailIfNoTests=false', '-Dsurefire.failIfNoSpecifiedTests=false']
      : []),
  ];
}

/** Maven puts a whole chain of causes on one line, the deepest last. */
const causesIn = (line: string): string[] => line.replace(/ -> \[Help.*/, '').split(/(?<=:) (?=[A-Z][a-z]+ )/);

function notBuilt(lines: readonly string[]): RunnerFailure {
  const errors = lines.filter((line) => /^\[(ERROR|FATAL)\]/.test(line) && !ADVICE.test(line));
  return {
    failure: 'Maven could not build the tests',
    detail: errors.length > 0 ? [...new Set(errors.flatMap(causesIn))].slice(0, MAX_LINES) : lines.slice(-MAX_LINES),
    fix: 'Run mvn test by hand, and mend or install what it asks for.',
  };
}

export async function run(batch: Batch): Promise<Report> {
  const { project, root, settings } = batch;
  const all = await modulesIn(project, batch.snapshot);
  const plan = await planOf(batch, all, 'pom.xml');
  if ('failure' in plan) return plan;
  const watched = withNeeded(all, plan.modules).map(({ folder }) => ({
    folder,
    before: reportsIn(join(root, folder)),
  }));
  const result = await batch.run(
    programFor(batch),
    ['--batch-mode', ...choice(batch, plan, all), ...(batch.trial ? NO_LINTERS : []), ...(settings.args ?? []), 'test'],
    {},
    batch.files,
  );
  if (result.outcome !== 'exited') return noReport('mvn', result);

  const cases: JavaCase[] = [];
  for (const { folder, before } of watched) {
    const fresh = [...reportsIn(join(root, folder))]
      .filter(([path, time]) => before.get(path) !== time)
      .map(([path]) => path);
    const read = (await readJunit(batch, fresh.sort())) ?? [];
    if ('failure' in read) return read;
    for (const { classname, suites, name, around, ...rest } of read)
      cases.push({
        ...rest,
        module: folder,
        className: classname,
        suite: suites.at(-1) ?? classname,
        name: around ? '' : name,
      });
  }
  const lines = linesOf(batch, result);
  const tests = testsAmong(batch, plan.targets, cases);
  // With `testFailureIgnore`, only the log tells of a JVM that has ended.
  const ending = lines.findIndex((line) => /^\[(ERROR|WARNING)\]/.test(line) && ENDED.test(line));
  if (ending !== -1)
    return [
      ...tests,
      ...endedEarly(
        plan.targets,
        lines
          .slice(ending)
          .filter((line) => !ADVICE.test(line) && !/Command was|\tat /.test(line))
          .slice(0, 8)
          .join('\n'),
      ),
    ];
  const isUnreported = plan.modules.some(({ folder }) => !cases.some(({ module }) => module === folder));
  if (
    result.exitCode !== 0 &&
    isUnreported &&
    !lines.some((line) => /Failed to execute goal/.test(line) && OF_THE_TESTS.test(line))
  )
    return notBuilt(lines);
  if (cases.length === 0 && lines.some((line) => /Tests run: [1-9]/.test(line)))
    return {
      failure: 'Surefire wrote no XML report in the module',
      fix: 'Take disableXmlReport out of the pom, and keep reportsDirectory inside the module.',
    };
  return tests;
}

export const trials: Trials = trialsOf(run, modulesIn);
