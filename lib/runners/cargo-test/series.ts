import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { groupBy } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { projectPath } from '../../base/paths.ts';
import { readOutlines } from '../../languages/outlines.ts';
import { type Crates, cratesOf } from '../../languages/rust/crates/crates.ts';
import type { Target } from '../../languages/rust/crates/packages.ts';
import { markOf } from '../../syntax/mutation.ts';
import type { Batch, ReportedTest, SeriesReport, TrialReport } from '../runner.ts';
import { failedFile } from '../shared/reports.ts';
import { type Refusal, siftedBy } from '../shared/sift.ts';
import { readJsonLines } from '../shared/trace.ts';
import { TRIAL_VARIABLE, type Trial } from '../shared/trial.ts';
import { ENVIRONMENT, notBuilt, ONE_AT_A_TIME, openCargo } from './cargo.ts';
import { messageIn, readOutput, sectionOf } from './output.ts';
import { placeFinder } from './places.ts';
import { flagsOf } from './selection.ts';

// cargo builds the test programs once, and each trial starts one of them itself.

const LAST_WORDS = 2000;

/** The crate whose program runs the tests of a file. */
const crateOf = (crates: Crates, { root }: Batch, file: string): Target | undefined =>
  crates
    .membershipsOf(projectPath(root, file) as string)
    .map(({ target }) => target)
    .find(({ isTested, hasHarness }) => isTested && hasHarness);

/** Holds the path of a crate's test program. */
const noteFor = ({ trial }: Batch, root: string): string => join(trial?.folder as string, `${digest(root)}.program`);

async function build(batch: Batch, crates: Crates, targets: readonly Target[]): Promise<Refusal | undefined> {
  const cargo = await openCargo(batch, crates, targets);
  if ('failure' in cargo) return { ...cargo, spots: [] };
  const flags = new Set(targets.map((target) => flagsOf(target).join('=')));
  const result = await cargo.test(['--no-run', ...flags], [], []);
  cargo.close();
  const messages = result.stdout.split('\n').map(messageIn);
  for (const { executable, target, profile } of messages)
    if (executable && target?.src_path && profile?.test)
      writeFileSync(noteFor(batch, target.src_path), `${JSON.stringify(executable)}\n`);
  const { isBuilt, errors } = readOutput(result.stdout);
  if (isBuilt) return undefined;
  const spots = messages
    .flatMap(({ message }) => (message?.level === 'error' ? (message.spans ?? []) : []))
    .filter((span) => span.is_primary)
    .map((span) => ({
      file: resolve(batch.root, targets[0]?.owner.workspace ?? '', span.file_name),
      line: span.line_start,
      column: span.column_start,
    }));
  return { ...notBuilt(result, errors), spots };
}

export async function sift(batch: Batch, sources: readonly string[]): Promise<number[]> {
  const crates = await cratesOf(batch.project, batch.snapshot);
  const targets = new Set(batch.files.flatMap((file) => crateOf(crates, batch, file) ?? []));
  const refused: number[] = [];
  for (const own of groupBy(targets, ({ owner }) => owner.workspace).values())
    refused.push(...(await siftedBy(sources, () => build(batch, crates, own))));
  return refused;
}

export async function series(batch: Batch, trials: readonly Trial[]): Promise<SeriesReport> {
  const { project, snapshot, root, settings } = batch;
  const [crates, reports] = [await cratesOf(project, snapshot), new Map<Trial, TrialReport>()];
  const passed = settings.args?.includes('--') ? settings.args.slice(settings.args.indexOf('--') + 1) : [];
  for (const [file, own] of groupBy(trials, (trial) => trial.file)) {
    const [target, path] = [crateOf(crates, batch, file), projectPath(root, file) as string];
    const [program] = target ? readJsonLines<string>(noteFor(batch, join(root, target.root))) : [];
    if (!target || !program) continue;
    const cwd = join(root, target.owner.folder);
    const start = (args: readonly string[], { path: plan, seconds }: Pick<Trial, 'path' | 'seconds'>) =>
      batch.runBuilt({
        command: program,
        args,
        cwd,
        env: { ...ENVIRONMENT, ...ONE_AT_A_TIME, CARGO_MANIFEST_DIR: cwd, RUST_BACKTRACE: '0', [TRIAL_VARIABLE]: plan },
        timeoutSeconds: seconds,
      });
    const placeOf = placeFinder(crates, target, await readOutlines(project, snapshot, [path]));
    const listed = await start(['--list', ...passed], { path: '', seconds: own[0]?.seconds ?? 0 });
    const names = (listed.stdout.match(/^\S+(?=: test$)/gm) ?? []).filter((name) => placeOf(name).file === path);
    if (listed.exitCode !== 0) continue;
    for (const trial of own) {
      const chosen = names.filter((name) => trial.tests?.includes(markOf(placeOf(name).titles)) ?? true);
      rmSync(`${trial.events}.mark`, { force: true });
      const since = performance.now();
      // With no name at all, the program would run every test.
      const result = await start(['--exact', '?', ...chosen, ...passed.filter((arg) => /ignored$/.test(arg))], trial);
      if (result.outcome === 'not-started') return reports;
      const seconds = (performance.now() - since) / 1000;
      const section = sectionOf('', file, result.stdout);
      const tests = [...section.tests].map(([name, end]): ReportedTest => ({ ...placeOf(name), file, ...end }));
      const ending = section.isWhole ? [] : [failedFile(file, result.stderr.slice(-LAST_WORDS))];
      reports.set(
        trial,
        result.outcome === 'timed-out' ? { end: 'hung', seconds } : { tests: [...tests, ...ending], seconds },
      );
    }
  }
  return reports;
}
