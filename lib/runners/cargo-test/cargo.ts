import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { projectPath } from '../../base/paths.ts';
import type { Crates } from '../../languages/rust/crates/crates.ts';
import type { Package, Target } from '../../languages/rust/crates/packages.ts';
import type { ProgramResult } from '../../repo/project.ts';
import type { Batch, RunnerFailure } from '../runner.ts';
import { noReport } from '../shared/reports.ts';
import { openBuildFolder } from './build-folder.ts';
import { packagesFor } from './selection.ts';

const NAME = 'cargo test';
const COMMAND_NOT_FOUND = /^12[67]$/;
const MAX_LINES = 40;

/** Output in the one form that is read here, and snapshots that are compared and never written. */
export const ENVIRONMENT = {
  CARGO_TERM_COLOR: 'never',
  CARGO_TERM_QUIET: 'false',
  CARGO_TERM_VERBOSE: 'false',
  CARGO_TERM_PROGRESS_WHEN: 'never',
  RUST_TEST_NOCAPTURE: '0',
  INSTA_UPDATE: 'no',
  INSTA_FORCE_PASS: '0',
  INSTA_FORCE_UPDATE: '0',
  INSTA_FORCE_UPDATE_SNAPSHOTS: '0',
};
/** What rewritten code reaches is then known to be the running test's. */
export const ONE_AT_A_TIME = { RUST_TEST_THREADS: '1' };

export function notBuilt(result: ProgramResult, errors: string): RunnerFailure {
  if (COMMAND_NOT_FOUND.test(String(result.exitCode))) return noReport(NAME, { ...result, outcome: 'not-started' });
  if (result.outcome !== 'exited') return noReport(NAME, result);
  const detail = errors
    .split('\n')
    .filter((line) => line.trim() !== '')
    .slice(0, MAX_LINES);
  return /^error: could not compile/m.test(errors)
    ? {
        failure: 'cargo could not compile the tests',
        detail,
        fix: 'Mend what the compiler reports. To see all of it, run: cargo test --no-run',
      }
    : { failure: 'cargo could not build the tests', detail, fix: 'Run cargo test --no-run by hand to see why.' };
}

/** cargo, set up for some crates of one workspace. */
export interface Cargo {
  /** `more` is for the test programs, and `subjects` are the files that its exit code speaks for. */
  test(flags: readonly string[], more: readonly string[], subjects: readonly string[]): Promise<ProgramResult>;
  /** To be called once it has built. */
  close(): void;
}

export async function openCargo(
  batch: Batch,
  crates: Crates,
  targets: readonly Target[],
): Promise<Cargo | RunnerFailure> {
  const { workspace } = (targets[0] as Target).owner;
  const packages = packagesFor(crates, [...new Set(targets.map(({ owner }) => owner))]);
  const inputs = [...batch.files, ...batch.companions].flatMap((path) => projectPath(batch.root, path) ?? []);
  const folder = openBuildFolder(batch, batch.snapshot, crates, packages, inputs);
  const env = {
    ...ENVIRONMENT,
    ...(batch.trial ? ONE_AT_A_TIME : {}),
    CARGO_TARGET_DIR: folder.path,
    CARGO_BUILD_BUILD_DIR: folder.path,
  };
  const manifest = `--manifest-path=${join(batch.root, workspace, 'Cargo.toml')}`;
  // By its folder, since a dependency may have the same name.
  const named = (some: readonly Package[]): string[] =>
    some.map(({ folder: path, name }) => `--package=${pathToFileURL(join(batch.root, path))}#${name}`);
  const given = batch.settings.args ?? [];
  const [own, passed] = given.includes('--')
    ? [given.slice(0, given.indexOf('--')), given.slice(given.indexOf('--') + 1)]
    : [given, []];
  const isPlain =
    packages.every(({ isDefault }) => isDefault) &&
    crates.packages.every((each) => each.workspace !== workspace || !each.isDefault || packages.includes(each));
  const chosen = isPlain || own.some((arg) => /^(--workspace|--all$|--package|-p)/.test(arg)) ? [] : named(packages);
  const test: Cargo['test'] = (flags, more, subjects) =>
    batch.run(
      'cargo',
      [
        'test',
        manifest,
        '--no-fail-fast',
        '--message-format=json',
        ...chosen,
        ...flags,
        ...own,
        '--',
        ...passed,
        ...more,
      ],
      env,
      subjects,
    );

  if (folder.stale.length > 0) {
    const profile = own.filter(
      (arg, at) =>
        /^(--release|-r|--profile|--target)(=|$)/.test(arg) || /^--(profile|target)$/.test(own[at - 1] ?? ''),
    );
    const cleaned = await batch.run('cargo', ['clean', manifest, ...named(folder.stale), ...profile], env, []);
    if (cleaned.exitCode !== 0) return notBuilt(cleaned, cleaned.stdout);
  }
  return { test, close: folder.close };
}
