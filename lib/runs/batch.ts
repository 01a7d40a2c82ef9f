import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Settings } from '../../schemas/settings.ts';
import { sortedUnique } from '../base/collections.ts';
import { withoutGitLocals } from '../repo/git/repository.ts';
import type { ProgramResult, Project } from '../repo/project.ts';
import type { Batch } from '../runners/runner.ts';
import type { Plan } from '../runners/shared/trace.ts';
import { keptFolder } from './copy/copy-homes.ts';
import type { TestFile } from './inputs.ts';

export const timeLimit = ({ tests }: Settings): number => tests?.timeout ?? 600;

export interface Place {
  readonly root: string;
  readonly cwd: string;
  readonly scratch: string;
}

/**
 * `mentioned` fills with the files that the runner's arguments name, such as `--env-file=.env.test`, and `endings` with
 * how the last run of each test file ended.
 */
export function openBatch(
  project: Project,
  settings: Settings,
  targets: readonly TestFile[],
  { root, cwd, scratch }: Place,
): { batch: Batch; mentioned: ReadonlySet<string>; endings: ReadonlyMap<string, ProgramResult> } {
  const { adapter, snapshot } = targets[0] as TestFile;
  const own = settings.runners?.[adapter.name] ?? {};
  const files = targets.map(({ file }) => join(root, file));
  const companions = sortedUnique(targets.flatMap((target) => target.companions)).map((path) => join(root, path));
  const plan: Plan = {
    roots: [...new Set([root, project.root])],
    files,
    probes: join(project.bundle, 'probes'),
  };
  writeFileSync(join(scratch, 'plan.json'), JSON.stringify(plan));
  // Tests get the environment of a plain run, less what git and any runner around troth have put there.
  const inherited = {
    ...withoutGitLocals(project.repository, project.env),
    ...(process.env.NODE_V8_COVERAGE ? { NODE_V8_COVERAGE: '' } : {}),
    NODE_TEST_CONTEXT: undefined,
    PWD: cwd,
    TROTH_RUN: scratch,
  };
  const deadline = performance.now() + timeLimit(settings) * 1000;
  const mentioned = new Set<string>();
  const endings = new Map<string, ProgramResult>();

  const run: Batch['run'] = async (program, args, env, subjects) => {
    const [command = program, ...leading] = own.program ?? [];
    const paths = args.map((arg) => resolve(cwd, arg.replace(/^-[\w-]+=/, '')));
    for (const path of paths) if (!files.includes(path) && existsSync(path)) mentioned.add(path);
    const result = await project.runProgram({
      command: adapter.joinsOutput ? 'sh' : command,
      args: [...(adapter.joinsOutput ? ['-c', 'exec "$@" 2>&1', 'sh', command] : []), ...leading, ...args],
      cwd,
      env: { ...inherited, ...env, ...own.env },
      timeoutSeconds: Math.max(0, deadline - performance.now()) / 1000,
    });
    const named = paths.filter((path) => files.includes(path));
    for (const file of subjects ?? (named.length > 0 ? named : files)) endings.set(file, result);
    return result;
  };
  const probe = (name: string): string => join(plan.probes, name);
  const runBuilt: Batch['runBuilt'] = async (program) =>
    performance.now() > deadline
      ? { outcome: 'not-started', exitCode: null, stdout: '', stderr: 'the time limit has passed' }
      : project.runProgram({ ...program, env: { ...inherited, PWD: program.cwd, ...program.env, ...own.env } });
  const kept = (): string => (project.repository && keptFolder(project.repository)) ?? scratch;
  const batch = { project, snapshot, root, cwd, scratch, kept, files, companions, settings: own, probe, run, runBuilt };
  return { batch, mentioned, endings };
}
