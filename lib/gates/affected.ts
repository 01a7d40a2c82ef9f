import { followedBehaviors } from '../guarantees/locators.ts';
import { isRunnable } from '../records/manual.ts';
import type { Behavior } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { selectBehaviors } from '../runs/select.ts';
import { guardedSuite, type Selection, type Suite, selectFiles } from '../runs/select-files.ts';

/** The tests of a change's head, and those of them that it may affect. */
export interface Affected {
  /** Every behavior of the specs, and the guarded files. */
  readonly specified: readonly Behavior[];
  readonly suite: Suite;
  readonly behaviors: Selection;
  readonly files: Selection;
  /** At commit, the affected files that are left to the push. They are not among `files`. */
  readonly deferred: ReadonlySet<Behavior>;
}

async function choose(project: Project, change: Change): Promise<Affected> {
  const [specified, suite] = [await followedBehaviors(project, change), await guardedSuite(project, change)];
  const runnable = specified.filter(isRunnable);
  const [behaviors, all] = [
    await selectBehaviors(project, change, runnable),
    await selectFiles(project, change, suite),
  ];
  const deferred =
    change.atCommit && all.reasons.size > 0
      ? await (await import('../runs/budget.ts')).overBudget(project, change, all, [...behaviors.reasons.keys()])
      : new Set<Behavior>();
  return { specified, suite, behaviors, files: narrowedTo(all, (each) => !deferred.has(each)), deferred };
}

export const narrowedTo = ({ reasons, widened, spared }: Selection, keeps: (test: Behavior) => boolean): Selection => ({
  reasons: new Map([...reasons].filter(([each]) => keeps(each))),
  widened: new Map([...widened].filter(([each]) => keeps(each))),
  spared,
});

const known = new WeakMap<Change, Promise<Affected>>();

/** Two gates ask, and it is worked out once. */
export function affectedBy(project: Project, change: Change): Promise<Affected> {
  if (!known.has(change)) known.set(change, choose(project, change));
  return known.get(change) as Promise<Affected>;
}
