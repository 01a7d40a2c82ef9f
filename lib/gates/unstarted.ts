import type { Judgment } from '../base/finding.ts';
import { count, sample } from '../base/output/words.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import type { Runner } from '../runners/runner.ts';
import { stepsAround } from '../runs/script-steps.ts';
import { judgeTestCommand } from './test-command.ts';

/**
 * Where troth does not start the runner of some files, the step of the test script that does is held to the base as a
 * whole. A commit does not wait for that.
 */
export async function judgeUnstarted(
  project: Project,
  change: Change,
  runner: Runner,
  files: readonly string[],
): Promise<Judgment> {
  const { head, atCommit } = change;
  const command = runner.lastResort?.command;
  const packages = [...new Set(files.map((file) => runner.packageOf(head, file)))].flatMap((folder) => {
    const { preparing, runner: step } = stepsAround(head, folder, { ...runner, command });
    return step && command?.test(step.command) ? [{ preparing, judging: [step], unrun: [], hasThreshold: false }] : [];
  });
  const what = `${count(files.length, 'test file')} whose runner troth does not start: ${sample(files, 3)}`;
  if (packages.length === 0 || atCommit)
    return { findings: [], notes: [`${packages.length > 0 ? 'left to the push and CI' : 'not run'}: ${what}`] };
  project.progress("running the project's test command");
  return judgeTestCommand(project, change, packages, "the project's test command fails");
}
