import { groupBy } from '../../base/collections.ts';
import { errorCode, errorMessage, TrothError } from '../../base/errors.ts';
import { count } from '../../base/output/words.ts';
import { KNOWLEDGE_BASE } from '../../base/paths.ts';
import { blindSpots, describeBlindSpots, loadGraph } from '../../graph/code-graph.ts';
import { loadSpecs } from '../../records/specs.ts';
import { describeProblems } from '../../repo/derive.ts';
import { git } from '../../repo/git/git.ts';
import { isShallow } from '../../repo/git/repository.ts';
import { privateFolder } from '../../repo/private-folder.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { readSettings, SETTINGS_FILE } from '../../repo/settings.ts';
import { filesUnder, type Snapshot } from '../../repo/snapshot.ts';
import { guardedFiles } from '../../runners/guarded-files.ts';
import { isRunnable } from '../../runs/behavior-graph.ts';
import { observe } from '../../runs/observe.ts';
import { describeGuarded, gatherGuarded, sumUp } from '../status/guarded-tests.ts';
import { diagnoseAgents } from './agents.ts';
import { type Diagnosis, fault, healthy, warning } from './diagnosis.ts';
import { diagnoseHooks } from './hooks.ts';

type Check = (project: Project, snapshot: Snapshot, version: string) => Diagnosis[] | Promise<Diagnosis[]>;

function isAtLeast(version: string, least: string): boolean {
  return version.localeCompare(least, 'en', { numeric: true }) >= 0;
}

function runtime(): Diagnosis[] {
  const { deno, bun, node } = process.versions;
  const known = [
    ['Deno', deno, '2'],
    ['Bun', bun, '1'],
    ['Node', node, '20'],
  ] as const;
  const [name, version = '', least] = known.find(([, own]) => own) ?? known[2];
  return [
    isAtLeast(version, least)
      ? healthy('runtime', `${name} ${version}`)
      : fault('runtime', `${name} ${version} is too old`, `Install ${name} ${least} or later.`),
  ];
}

/** The first git with `pre-merge-commit`, and with every option that troth gives it. */
const LEAST_GIT = '2.24';

function gitItself(project: Project): Diagnosis[] {
  const repository = requireRepository(project);
  const version = /\d[\d.]*\d/.exec(git(repository, ['--version']))?.[0] ?? '';
  if (!isAtLeast(version, LEAST_GIT))
    return [fault('git', `git ${version} is too old`, `Install git ${LEAST_GIT} or later.`)];
  return isShallow(repository)
    ? [warning('git', `git ${version}; this clone is shallow, so a range may have no base`, 'git fetch --unshallow')]
    : [healthy('git', `git ${version}`)];
}

async function settings(project: Project, snapshot: Snapshot): Promise<Diagnosis[]> {
  if (filesUnder(snapshot, KNOWLEDGE_BASE).length === 0)
    return [fault('settings', `there is no ${KNOWLEDGE_BASE}/, or git ignores it`, 'troth init')];
  const { warnings, gates = {} } = await readSettings(project, snapshot);
  const off = Object.entries(gates).filter(([, strictness]) => strictness === 'off');
  const found = [...warnings, ...off.map(([gate]) => `the ${gate} gate is off`)];
  return found.length > 0
    ? found.map((message) => warning('settings', message, `Edit ${SETTINGS_FILE}.`))
    : [healthy('settings', 'valid')];
}

async function backend(project: Project, snapshot: Snapshot): Promise<Diagnosis[]> {
  const graph = await loadGraph(project, snapshot);
  return [
    healthy('backend', `${graph.backend.name}, ${count(graph.files.size, 'file')}`),
    ...describeBlindSpots(blindSpots(graph)).map((note) => warning('backend', note, 'troth code-graph build')),
  ];
}

/** Runs one accepted test with each adapter in use. A test that fails still shows that its runner works. */
async function runners(project: Project, snapshot: Snapshot): Promise<Diagnosis[]> {
  const { behaviors, problems } = await loadSpecs(project, snapshot);
  const unread = describeProblems(problems).map((problem) => fault('specs', problem, 'Correct that line.'));
  const samples = [...groupBy(behaviors.filter(isRunnable), ({ adapter }) => adapter).values()].flatMap((group) =>
    group.slice(0, 1),
  );
  if (samples.length === 0 && (await guardedFiles(project, snapshot)).size === 0)
    return [...unread, warning('runners', 'no accepted behavior has a test to run', 'troth spec adopt --help')];
  const observations = await observe(project, snapshot, samples, 'always');
  const tried = [...observations].map(([{ id, adapter }, { verdict, failure }]) => {
    const again = `troth behavior-runner run --only ${id}`;
    if (verdict === 'passed') return healthy('runners', `${adapter} ran the test of ${id}`);
    if (verdict !== 'unverified')
      return warning('runners', `${adapter} ran, but the test of ${id} did not pass`, again);
    return fault(
      'runners',
      `${adapter}: ${failure?.failure ?? `the test of ${id} could not be loaded`}`,
      failure?.fix ?? again,
    );
  });
  return [...unread, ...tried];
}

/** The tests that no spec names, by runner. None is run. */
async function tests(project: Project, snapshot: Snapshot): Promise<Diagnosis[]> {
  return [...groupBy(await gatherGuarded(project, snapshot), ({ adapter }) => adapter)].map(([adapter, files]) => {
    const sum = sumUp(files);
    const message = `${adapter}, guarded with no spec: ${describeGuarded(sum)}`;
    return sum.red.length + sum.flaky.length === 0
      ? healthy('tests', message)
      : warning('tests', `${message}; ${sum.red.length} red, ${sum.flaky.length} flaky`, 'troth status');
  });
}

const CHECKS: Readonly<Record<string, Check>> = {
  runtime,
  git: gitItself,
  hooks: (project, _snapshot, version) => (project.repository ? diagnoseHooks(project, version) : []),
  agents: diagnoseAgents,
  temp: () => [healthy('temp', `staged files are tested in ${privateFolder('copies')}`)],
  settings,
  backend,
  runners,
  tests,
};

/** A check that cannot be made is a fault, and the others still run. */
export async function diagnose(project: Project, version: string): Promise<Diagnosis[]> {
  const snapshot = await project.workTree();
  const found: Diagnosis[] = [];
  for (const [name, run] of Object.entries(CHECKS)) {
    try {
      found.push(...(await run(project, snapshot, version)));
    } catch (error) {
      if (!(error instanceof TrothError) && !errorCode(error)) throw error;
      const fix = (error instanceof TrothError && error.fix) || 'Correct that, then run: troth doctor';
      if (!found.some(({ message }) => message === errorMessage(error)))
        found.push(fault(name, errorMessage(error), fix));
    }
  }
  return found;
}
