import { followedBehaviors } from '../guarantees/locators.ts';
import { isRunnable } from '../records/manual.ts';
import type { Behavior } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { type Selection, selectBehaviors } from '../runs/select.ts';
import { guardedSuite, type Suite, selectFiles } from '../runs/select-files.ts';

/** The tests of a change's head, and those of them that it may affect. */
export interface Affected {
  /** Every behavior of the specs, and the guarded files. */
  readonly specified: readonly Behavior[];
  readonly suite: Suite;
  readonly behaviors: Selection;
  readonly files: Selection;
}

async function choose(project: Project, change: Change): Promise<Affected> {
  const [specified, suite] = [await followedBehaviors(project, change), await guardedSuite(project, change)];
  const runnable = specified.filter(isRunnable);
  return {
    specified,
    suite,
    behaviors: await selectBehaviors(project, change, runnable),
    files: await selectFiles(project, change, suite),
  };
}

const known = new WeakMap<Change, Promise<Affected>>();

/** Two gates ask, and it is worked out once. */
export function affectedBy(project: Project, change: Change): Promise<Affected> {
  if (!known.has(change)) known.set(change, choose(project, change));
  return known.get(change) as Promise<Affected>;
}
