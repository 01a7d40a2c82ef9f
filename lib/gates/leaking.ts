import type { Behavior } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { mainTestFiles } from '../runners/guarded-files.ts';
import { builtInRunner } from '../runners/runners.ts';

/**
 * Those of some tests that must run together, since they share a process with an edited test file that may now leave
 * other state behind. Each comes with the reason. A commit leaves them to the push if they do not fit its budget.
 */
export async function exposedTests(
  project: Project,
  change: Change,
  tests: readonly Behavior[],
): Promise<Map<Behavior, string>> {
  const { base, head, paths } = change;
  const [exposed, sides] = [new Map<Behavior, string>(), [base, head]];
  if (!tests.some(({ adapter }) => builtInRunner(adapter)?.sharesProcess)) return exposed;
  const files = [await mainTestFiles(project, head, sides), await mainTestFiles(project, base, sides)];
  for (const file of paths) {
    const adapter = files.map((each) => each.get(file)).find(Boolean);
    const company = builtInRunner(adapter)?.sharesProcess ? tests.filter((test) => test.adapter === adapter) : [];
    if (company.every((test) => exposed.has(test) || test.test?.file === file)) continue;
    if (!(await (await import('../runs/leaks.ts')).mayLeak(project, change, file))) continue;
    for (const test of company)
      exposed.set(test, `it shares a process with ${file}, which may leave other state behind`);
  }
  const mayWait = exposed.size > 0 && change.atCommit;
  return mayWait && !(await (await import('../runs/budget.ts')).fitsBudget(project, head, [...exposed.keys()]))
    ? new Map()
    : exposed;
}
