import { findTests, locatorFor } from '../languages/locator.ts';
import { readOutlines } from '../languages/outlines.ts';
import { type Behavior, loadSpecs, unspecified } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { testCases } from '../syntax/outline.ts';

export const fileBehaviors = (files: ReadonlyMap<string, string>): Behavior[] =>
  [...files].map(([file, adapter]) => unspecified(adapter, file));

/** The tests in some guarded files that no spec names. */
export async function unspecifiedTests(
  project: Project,
  snapshot: Snapshot,
  files: readonly Behavior[],
): Promise<Behavior[]> {
  if (files.length === 0) return [];
  const outlines = await readOutlines(
    project,
    snapshot,
    files.map(({ id }) => id),
  );
  const { behaviors } = await loadSpecs(project, snapshot);
  return files.flatMap((whole) => {
    const outline = outlines.get(whole.id);
    const named = behaviors.flatMap(({ test }) => (test?.file === whole.id ? [test] : []));
    if (named.some(({ fragment }) => fragment === undefined)) return [];
    if (!outline || outline.problem) return [whole];
    const taken = new Set(named.flatMap(({ fragment }) => findTests(outline, fragment as string)));
    const titles = new Map(
      testCases(outline).flatMap((test) => {
        const locator = taken.has(test) ? undefined : locatorFor(whole.id, outline, test);
        return locator ? [[locator, test.unit.title]] : [];
      }),
    );
    return [...titles].map(([locator, title]) => unspecified(whole.adapter as string, locator, title));
  });
}
