import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { groupBy, memoize, sortedUnique } from '../../collections.ts';
import { withoutGitLocals } from '../../git/repository.ts';
import { count } from '../../output/words.ts';
import { projectPath } from '../../paths.ts';
import type { Project } from '../../project.ts';
import { withCheckout } from '../../store/checkout.ts';
import { readSettings } from '../../store/settings.ts';
import type { Snapshot } from '../../store/snapshot.ts';
import type { Adapter, Batch, ReportedTest, RunnerFailure } from '../adapters/adapter.ts';

const DEFAULT_TIMEOUT_SECONDS = 600;

export interface TestFile {
  readonly adapter: Adapter;
  readonly file: string;
}

export type FileReport = readonly ReportedTest[] | RunnerFailure;

async function runBatch(
  project: Project,
  snapshot: Snapshot,
  root: string,
  targets: readonly TestFile[],
): Promise<FileReport> {
  const { adapter, file } = targets[0] as TestFile;
  const settings = await readSettings(project, snapshot);
  const own = settings.runners?.[adapter.name];
  const cwd = join(root, adapter.packageOf(snapshot, file));
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'troth-run-')));
  // A runner started from inside another must not take itself for that one's child.
  const inherited = {
    ...withoutGitLocals(project.repository, project.env),
    NODE_TEST_CONTEXT: undefined,
    NODE_V8_COVERAGE: '',
    PWD: cwd,
  };
  const batch: Batch = {
    cwd,
    scratch,
    files: targets.map((target) => join(root, target.file)),
    args: own?.args,
    probe(name) {
      // Runners load what is under node_modules as it is, without their transforms.
      const path = join(scratch, 'node_modules', 'troth-probes', name);
      mkdirSync(dirname(path), { recursive: true });
      copyFileSync(join(project.bundle, 'probes', name), path);
      return path;
    },
    run: (command, args, env) =>
      project.runProgram({
        command,
        args,
        cwd,
        env: { ...inherited, ...own?.env, ...env },
        timeoutSeconds: settings.tests?.timeout ?? DEFAULT_TIMEOUT_SECONDS,
      }),
  };
  project.progress(`troth: running ${count(targets.length, 'test file')} with ${adapter.name}`);
  try {
    const report = await adapter.run(batch);
    if ('failure' in report) return report;
    const inProject = memoize((absolute: string): string[] => {
      const path = projectPath(root, absolute);
      return path !== undefined && snapshot.files.has(path) ? [path] : [];
    });
    return report.map((test) => ({
      ...test,
      file: inProject(test.file)[0] ?? '',
      message: test.message && stripVTControlCharacters(test.message).replaceAll(`${root}/`, ''),
      exercised: test.exercised && sortedUnique(test.exercised.flatMap(inProject)),
    }));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/**
 * Runs test files as a snapshot has them, with one runner process for each package. A file runs whole: a test that
 * leans on the ones before it must get the verdict that it gets in a plain run.
 */
export function runTestFiles(
  project: Project,
  snapshot: Snapshot,
  targets: readonly TestFile[],
): Promise<Map<TestFile, FileReport>> {
  return withCheckout(project, snapshot, async (root, runProgram) => {
    const reports = new Map<TestFile, FileReport>();
    for (const batch of groupBy(
      targets,
      ({ adapter, file }) => `${adapter.name}\0${adapter.packageOf(snapshot, file)}`,
    ).values()) {
      const report = await runBatch({ ...project, runProgram }, snapshot, root, batch);
      for (const target of batch)
        reports.set(target, 'failure' in report ? report : report.filter((test) => test.file === target.file));
    }
    return reports;
  });
}
