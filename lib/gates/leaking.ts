import { type Behavior, unspecified } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { mainTestFiles } from '../runners/guarded-files.ts';
import { mayHaveCompany, processOf } from '../runs/company.ts';
import { readableMatcher, stateOfAll } from '../runs/uses.ts';

/** Tests that must run together, each with the reason. */
export type Exposed = ReadonlyMap<Behavior, string>;

const passedTogether = ({ cache }: Project) => cache.shelf<true>('passed-together');

const contentOf = async (project: Project, { head }: Change): Promise<string> =>
  stateOfAll(head, await readableMatcher(project, head));

/** Spares a later check of the same content, such as the push, that run. */
export async function notePassedTogether(project: Project, change: Change): Promise<void> {
  passedTogether(project).set(await contentOf(project, change), true);
}

/**
 * Those of some tests that share a process with an edited test file. Any line of it may leave state in a library or on
 * disk, and only a run of them all can tell. A commit waits for that run only where the file shows signs of it, and if
 * it fits the budget.
 */
export async function exposedTests(
  project: Project,
  change: Change,
  tests: readonly Behavior[],
  chosen: readonly Behavior[],
): Promise<Exposed> {
  const { base, head, paths } = change;
  const [exposed, sides] = [new Map<Behavior, string>(), [base, head]];
  const sharing = tests.filter(({ test, adapter }) => test && mayHaveCompany(test.file, adapter));
  if (sharing.length === 0) return exposed;
  const files = [await mainTestFiles(project, head, sides), await mainTestFiles(project, base, sides)];
  for (const file of paths) {
    const adapter = files.map((each) => each.get(file)).find(Boolean);
    if (!adapter || (head.files.has(file) && !chosen.some(({ test }) => test?.file === file))) continue;
    const own = processOf(file, adapter);
    const company = sharing.filter(({ test, adapter }) => processOf(test?.file as string, adapter) === own);
    if (company.every((test) => exposed.has(test) || test.test?.file === file)) continue;
    const edited = unspecified(adapter, file);
    if (change.atCommit && !(await (await import('../runs/leaks.ts')).mayLeak(project, change, edited))) continue;
    for (const test of company)
      exposed.set(test, `it shares a process with ${file}, which may leave other state behind`);
  }
  if (exposed.size === 0 || passedTogether(project).get(await contentOf(project, change))) return new Map();
  return change.atCommit && !(await (await import('../runs/budget.ts')).fitsBudget(project, head, [...exposed.keys()]))
    ? new Map()
    : exposed;
}
