import { delimiter, join } from 'node:path';
import { withoutGitLocals } from '../repo/git/repository.ts';
import type { ProgramResult, Project } from '../repo/project.ts';
import { readManifest } from '../runners/shared/javascript/programs.ts';
import { foldersUpFrom } from '../runners/shared/package-folder.ts';
import { BUILT } from './built-files.ts';
import { isBuild, type Step } from './script-steps.ts';
import type { Usage } from './uses.ts';

/** A test whose reads are unknown may use what a build writes, so only other kinds of step are spared it. */
export function needsBuild(steps: readonly Step[], usage: Usage | undefined): boolean {
  return usage?.unobserved === BUILT ? steps.length > 0 : usage?.unobserved !== undefined && steps.some(isBuild);
}

export const COMMAND_NOT_FOUND = 127;

export interface FailedStep {
  readonly step: Step;
  readonly result: ProgramResult;
}

/** Runs steps under `root` as a package manager would, up to the first that fails. */
export async function runSteps(
  project: Project,
  root: string,
  steps: readonly Step[],
  timeoutSeconds: number,
): Promise<FailedStep | undefined> {
  const inherited = withoutGitLocals(project.repository, project.env);
  for (const step of steps) {
    const cwd = join(root, step.folder);
    const programs = foldersUpFrom(cwd).map((folder) => join(folder, 'node_modules', '.bin'));
    const env = {
      ...inherited,
      NODE_TEST_CONTEXT: undefined,
      NODE_V8_COVERAGE: '',
      PWD: cwd,
      INIT_CWD: cwd,
      PATH: [...programs, inherited.PATH].join(delimiter),
      npm_lifecycle_event: step.script,
      npm_package_json: join(cwd, 'package.json'),
      npm_package_name: Reflect.get(readManifest(cwd), 'name'),
      npm_package_version: readManifest(cwd).version,
    };
    project.progress(`troth: running: ${step.command}`);
    const result = await project.runProgram({ command: 'sh', args: ['-c', step.line], cwd, env, timeoutSeconds });
    if (result.outcome !== 'exited' || result.exitCode !== 0) return { step, result };
  }
  return undefined;
}
