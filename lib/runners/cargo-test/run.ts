import { join } from 'node:path';
import { groupBy } from '../../base/collections.ts';
import { projectPath } from '../../base/paths.ts';
import { readOutlines } from '../../languages/outlines.ts';
import { type Crates, cratesOf, mayBeReported } from '../../languages/rust/crates/crates.ts';
import type { Target } from '../../languages/rust/crates/packages.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import type { Batch, Report, ReportedTest, Runner } from '../runner.ts';
import { writeTrace } from '../shared/crash.ts';
import { notBuilt, openCargo } from './cargo.ts';
import { type Again, settled } from './crashes.ts';
import { readOutput, type Section } from './output.ts';
import { examplePlaces, placeFinder } from './places.ts';
import { flagsOf, targetFlags } from './selection.ts';

const MAX_LINES = 40;

/** A config can set a variable over what the run is given. */
const FORCES_UPDATE = /^[^#\n]*\bINSTA_(UPDATE|FORCE_\w+)\b(.*\bforce\s*=\s*true|\s*\][^[]*\bforce\s*=\s*true)/m;

interface Run {
  readonly batch: Batch;
  readonly snapshot: Snapshot;
  readonly crates: Crates;
  /** cargo failed as it should if a test did. */
  readonly hasFailed: boolean;
}

/** What one program, or the doc tests of a library, showed. Paths are project paths. */
async function testsOf(
  { batch, snapshot, crates, hasFailed }: Run,
  target: Target,
  first: Section,
  again: Again,
): Promise<ReportedTest[]> {
  const files = [...crates.filesOf(target).keys()].filter((file) => mayBeReported(crates, file));
  const isDocs = first.root === undefined;
  const failedAround = (around: string, message: string): ReportedTest[] =>
    (isDocs ? [target.root] : files).map((file) => ({
      file,
      titles: isDocs ? ['doc tests'] : [],
      outcome: 'failed',
      around,
      message,
    }));
  const lastLines = first.text.split('\n').slice(-MAX_LINES).join('\n');
  if (!isDocs && !target.hasHarness)
    return [
      {
        file: target.root,
        titles: ['main'],
        outcome: first.hasFailed ? 'failed' : 'passed',
        message: first.hasFailed ? lastLines : undefined,
      },
    ];
  const { tests, crash } = isDocs ? { tests: first.tests, crash: undefined } : await settled(first, again);
  const outlines = await readOutlines(batch.project, snapshot, files);
  const examples = isDocs ? examplePlaces(crates, target, outlines, [...tests.keys()]) : undefined;
  const placeOf = placeFinder(crates, target, outlines);
  const report = [...tests]
    // An example that is not run is prose.
    .filter(([, { outcome }]) => !isDocs || outcome !== 'skipped')
    .map(([name, { outcome, message }]): ReportedTest => {
      const isExcused = outcome === 'failed' && !hasFailed && first.isWhole;
      return { ...(examples?.get(name) ?? placeOf(name)), outcome: isExcused ? 'expected-failure' : outcome, message };
    });
  if (crash !== undefined)
    return [...report, ...failedAround('code outside the tests, such as a thread or a constructor,', crash)];
  const isUnexplained = first.hasFailed && !report.some(({ outcome }) => outcome === 'failed');
  return isUnexplained ? [...report, ...failedAround(isDocs ? 'rustdoc' : 'code after the tests', lastLines)] : report;
}

async function runWorkspace(
  batch: Batch,
  snapshot: Snapshot,
  crates: Crates,
  targets: readonly Target[],
  files: readonly string[],
): Promise<Report> {
  const { workspace } = (targets[0] as Target).owner;
  const cargo = await openCargo(batch, crates, targets);
  if ('failure' in cargo) return cargo;
  const result = await cargo.test(targetFlags(targets), [], files);
  const { isBuilt, errors, sections } = readOutput(result.stdout);
  if (isBuilt) cargo.close();
  if (!isBuilt || result.outcome !== 'exited') return notBuilt(result, errors);

  const run = { batch, snapshot, crates, hasFailed: result.exitCode !== 0 };
  const known = crates.packages.filter((each) => each.workspace === workspace).flatMap((each) => each.targets);
  const report: ReportedTest[] = [];
  for (const section of sections) {
    const { id, root } = section;
    const target = known.find((each) =>
      root ? each.root === projectPath(batch.root, root) : each.kind === 'lib' && each.name === id.replaceAll('-', '_'),
    );
    if (!target) continue;
    const again: Again = async (more) =>
      readOutput((await cargo.test(flagsOf(target), more, [])).stdout).sections.find((each) => each.root === root);
    report.push(...(await testsOf(run, target, section, again)));
  }
  return report.map((test) => ({ ...test, file: join(batch.root, test.file) }));
}

export async function run(batch: Batch, { configPaths }: Runner): Promise<Report> {
  const { project, root, snapshot } = batch;
  const crates = await cratesOf(project, snapshot);
  const pathOf = (file: string): string => projectPath(root, file) as string;
  const forcing = batch.companions
    .map(pathOf)
    .find((path) => configPaths?.test(path) && FORCES_UPDATE.test(readText(snapshot, path) ?? ''));
  if (forcing)
    return {
      failure: `${forcing} forces how insta treats a snapshot that differs`,
      fix: 'Take `force = true` off its INSTA_ variables.',
    };
  const wanted = batch.files.flatMap((file) =>
    crates.membershipsOf(pathOf(file)).map(({ target }) => ({ file, target })),
  );
  const report: ReportedTest[] = [];
  for (const group of groupBy(
    wanted.filter(({ target }) => target.isTested || target.kind === 'lib'),
    ({ target }) => target.owner.workspace,
  ).values()) {
    const told = await runWorkspace(
      batch,
      snapshot,
      crates,
      [...new Set(group.map(({ target }) => target))],
      group.map(({ file }) => file),
    );
    if ('failure' in told) return told;
    report.push(...told);
  }
  // The companions of a file are all that it reads.
  for (const file of batch.files)
    writeTrace(batch, file, [
      { kind: 'test-file', what: file },
      { kind: 'text', what: '' },
    ]);
  return report;
}
