import { stripVTControlCharacters } from 'node:util';
import { groupBy, sortedUnique } from '../base/collections.ts';
import { projectPath } from '../base/paths.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import type { Project } from '../repo/project.ts';
import { readSettings } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { ReportedTest, RunnerFailure } from '../runners/runner.ts';
import { readTraces, type Trace } from '../runners/shared/trace.ts';
import { type Attribution, attribute, tracesByFile } from './attribute.ts';
import { openBatch, type Place } from './batch.ts';
import { BUILT, importedFromOutside, isTrackedOutput, mayBeBuilt } from './built-files.ts';
import { withChildren } from './children.ts';
import { mayHaveCompany } from './company.ts';
import { callsIn } from './functions/calls.ts';
import { type FunctionRecord, keeperAmong, recordFinder } from './functions/records.ts';
import { writeWatched } from './functions/watched.ts';
import type { TestFile } from './inputs.ts';
import { ignoredAmong, inProjectTerms, pathFinder } from './sightings.ts';
import { trueReport } from './true-report.ts';
import type { Usage } from './uses.ts';

export const MAX_MESSAGE_LENGTH = 4000;

export interface FileRun {
  readonly tests: readonly ReportedTest[];
  readonly usage: Usage;
  /** What else it used, which git ignores. */
  readonly ignored: readonly string[];
  /** The folders of installed packages that its interpreter named. Absolute. */
  readonly packageFolders?: readonly string[] | undefined;
  /** Absent where its calls were not all seen. */
  readonly functions?: FunctionRecord | undefined;
  /** A function that its tests ran, and that writes into a module which other files may share. */
  readonly keeper?: string | undefined;
  /** The time that its tests took, without the runner's own. */
  readonly seconds?: number | undefined;
  /** It failed in a way that the probes in its code may have caused. */
  readonly doubtsProbes?: boolean | undefined;
}

/** An absolute path in a config, or an install that troth cannot redirect, can lead a test out of the staged copy. */
async function findUnstaged(
  project: Project,
  snapshot: Snapshot,
  traces: readonly Trace[],
): Promise<RunnerFailure | undefined> {
  const reached = traces
    .flat()
    .flatMap(({ kind, what }) => (kind === 'load' || kind === 'read' ? (projectPath(project.root, what) ?? []) : []));
  const onDisk = reached.length > 0 ? (await project.workTree()).files : snapshot.files;
  const path = reached.find((candidate) => onDisk.get(candidate) !== snapshot.files.get(candidate));
  if (path === undefined) return undefined;
  return {
    failure: `its test used ${path} from the work tree, where it differs from what is being checked`,
    fix: 'Stage or commit that file too, or let the tests find it by a relative path.',
  };
}

/** How a failure reads that a compiler found in the probes, or in which they show. */
const OF_THE_PROBES = /\$troth|\bTS\d{4}\b|SyntaxError|Transform failed/;

export interface Manner {
  /** The test script builds. */
  readonly hasBuild: boolean;
  /** No probe is put into the code. */
  readonly isPlain?: boolean | undefined;
}

/** Runs one runner process, and gives what it showed of each file. */
export async function runBatch(
  project: Project,
  snapshot: Snapshot,
  targets: readonly TestFile[],
  place: Place,
  { hasBuild, isPlain }: Manner,
): Promise<RunnerFailure | ((target: TestFile) => FileRun)> {
  const { batch, mentioned, endings } = openBatch(project, await readSettings(project, snapshot), targets, place);
  const { adapter } = targets[0] as TestFile;
  const isWoven = !isPlain && (await writeWatched(project, snapshot, targets, place));
  const told = await adapter.run(batch);
  if ('failure' in told) return told;
  const report = trueReport(adapter.name, told, endings);
  const raw = withChildren(readTraces(place.scratch));
  const unstaged = place.root === project.root ? undefined : await findUnstaged(project, snapshot, raw);
  if (unstaged) return unstaged;

  const find = pathFinder(project, snapshot, place.root);
  const fromArguments = [...mentioned].flatMap(find).filter((path) => snapshot.files.has(path));
  const traces = [
    ...inProjectTerms(raw, snapshot, find),
    fromArguments.map((what) => ({ kind: 'load' as const, what })),
  ];
  const usageOf = await attribute(project, snapshot, targets, traces);
  const usages = new Map(targets.map((target) => [target, usageOf(target)]));
  const recordOf = await recordFinder(project, snapshot, usages, traces);
  const tracesOf = tracesByFile(traces);
  const imports = await runTimeImports(project, snapshot, []);
  const outside = new Map(
    targets.map((target) => [target, importedFromOutside(place.root, snapshot, imports, target.code)]),
  );
  const ignored = ignoredAmong(project, snapshot, [
    ...[...usages.values()].flatMap(({ uses }) => uses),
    ...[...outside.values()].flat(),
  ]);
  const ran = groupBy(
    traces.flatMap((trace: Trace) => trace.filter(({ kind, what }) => kind === 'ran' && what)),
    ({ during, what }) => `${during}\0${what}`,
  );
  const timed = groupBy([...ran.values()].flat(), ({ during }) => during);
  const keepers = new Map<string, string | undefined>();
  for (const { file } of targets.filter((each) => mayHaveCompany(each.file, adapter.name)))
    keepers.set(file, await keeperAmong(project, snapshot, callsIn(timed.get(file) ?? [])));
  const packageFolders = sortedUnique(raw.flat().flatMap(({ kind, what }) => (kind === 'packages' ? what : [])));
  const byFile = groupBy(report, (test) => (test.file ? find(test.file).at(-1) : undefined));

  return (target) => {
    const { file } = target;
    const { uses, unobserved, isOwn } = usages.get(target) as Attribution;
    const seen = ({ key, titles }: ReportedTest) => ran.get(`${file}\0${key}`) ?? ran.get(`${file}\0${titles.at(-1)}`);
    // A test that a runner files under the helper that registered it is known by the trace alone.
    const strays = (byFile.get(undefined) ?? []).filter((test) => ran.has(`${file}\0${test.key}`));
    const tests = [...(byFile.get(file) ?? []), ...strays].map(({ key, ...test }) => {
      const sightings = seen({ ...test, key });
      const message = test.message && stripVTControlCharacters(test.message).replaceAll(`${place.root}/`, '');
      const exercised =
        sightings && sortedUnique(sightings.flatMap(({ functions = {} }) => Object.keys(functions))).filter(isOwn);
      const feature = test.feature && find(test.feature).at(-1);
      const hasChecked = sightings?.some((each) => each.hasChecked) || undefined;
      return { ...test, file, feature, message: message?.slice(0, MAX_MESSAGE_LENGTH), exercised, hasChecked };
    });
    const tracked = uses.filter((use) => !ignored.has(use));
    const local = sortedUnique([...uses, ...(outside.get(target) ?? [])]).filter((use) => ignored.has(use));
    const usesBuilt =
      local.some((use) => mayBeBuilt(place.root, use)) ||
      (hasBuild && [...target.code, ...tracked].some(isTrackedOutput));
    const usage = { uses: tracked, unobserved: usesBuilt ? BUILT : unobserved };
    const failures = tests.filter(({ outcome }) => outcome === 'failed');
    const readsCode = (): boolean =>
      !!tracesOf.get(file)?.some((trace) => trace.some(({ kind, what }) => kind === 'text' && what));
    const isWhole = !usesBuilt && !tests.some(({ outcome, around }) => outcome === 'not-run' || around);
    return {
      tests,
      usage,
      ignored: local,
      packageFolders,
      functions: isWhole ? recordOf(target) : undefined,
      keeper: keepers.get(file),
      seconds: timed.get(file)?.reduce((sum, { seconds = 0 }) => sum + seconds, 0),
      doubtsProbes:
        (isWoven &&
          failures.length > 0 &&
          (failures.some(({ message = '' }) => OF_THE_PROBES.test(message)) || readsCode())) ||
        undefined,
    };
  };
}
