import { type Behavior, unspecified } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { mainTestFiles } from '../runners/guarded-files.ts';
import { mayHaveCompany, processOf } from '../runs/company.ts';
import { readTables } from '../runs/functions/tables.ts';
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

const processIn = ({ test, adapter }: Behavior): string => processOf(test?.file as string, adapter);

/** The first of some edited files in which the code that sets something outside the file has changed. */
async function firstActing(project: Project, { base, head }: Change, files: string[]): Promise<string | undefined> {
  const [before, after] = [await readTables(project, base, files), await readTables(project, head, files)];
  return files.find((file) => (before.get(file)?.effectsId ?? '') !== (after.get(file)?.effectsId ?? ''));
}

/**
 * Those of some tests that share a process with an edited test file. Any line of it may leave state in a library or on
 * disk, and only a run of them all can tell. A commit waits for that run only where the file shows signs of it, and if
 * it fits the budget. Other code calls for that run only by such signs.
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
    const company = sharing.filter((test) => processIn(test) === own);
    if (company.every((test) => exposed.has(test) || test.test?.file === file)) continue;
    const edited = unspecified(adapter, file);
    if (change.atCommit && !(await (await import('../runs/leaks.ts')).mayLeak(project, change, edited))) continue;
    for (const test of company)
      exposed.set(test, `it shares a process with ${file}, which may leave other state behind`);
  }
  const running = new Set(chosen.filter(({ test }) => test).map(processIn));
  const spared = sharing.filter((test) => running.has(processIn(test)) && !exposed.has(test));
  const others = [...paths].filter((path) => !files.some((each) => each.has(path)));
  const acting = spared.some((test) => !chosen.includes(test)) && (await firstActing(project, change, others));
  for (const test of acting ? spared : [])
    exposed.set(test, `it shares a process with tests of ${acting}, which may leave other state behind`);
  if (exposed.size === 0 || passedTogether(project).get(await contentOf(project, change))) return new Map();
  return change.atCommit && !(await (await import('../runs/budget.ts')).fitsBudget(project, head, [...exposed.keys()]))
    ? new Map()
    : exposed;
}
