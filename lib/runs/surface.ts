import { loadGraph } from '../graph/code-graph.ts';
import { impactOfChange } from '../graph/impact.ts';
import { relatedFiles } from '../records/related-code.ts';
import { type Behavior, loadSpecs } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { buildBehaviorGraph } from './behavior-graph.ts';
import { behaviorsMeeting, coveredFiles, uncoveredFiles } from './blast-radius.ts';

export interface Surface {
  /** The accepted behaviors in the blast radius. */
  readonly accepted: readonly Behavior[];
  /** The proposed and confirmed ones there. */
  readonly candidates: readonly Behavior[];
  /** Changed source files that no behavior covers. */
  readonly gaps: readonly string[];
}

/** What a change touches. It runs no test, and nothing in it blocks. */
export async function surfaceOf(project: Project, change: Change): Promise<Surface> {
  const graph = await buildBehaviorGraph(project, change.head, 'never');
  const radius = (await impactOfChange(project, change)).all_affected;
  const reached = new Set<string | undefined>(radius);
  const { specs, behaviors } = await loadSpecs(project, change.head);
  const touched = new Set(specs.filter((spec) => relatedFiles(spec.related_code, radius).length > 0));
  return {
    accepted: behaviorsMeeting(graph, radius).filter(({ state }) => state === 'accepted'),
    candidates: behaviors.filter(
      ({ state, test, entry, spec }) =>
        (state === 'proposed' || state === 'confirmed') &&
        (touched.has(spec) || reached.has(test?.file) || reached.has(entry)),
    ),
    gaps: uncoveredFiles(await loadGraph(project, change.head), coveredFiles(graph)).filter((path) =>
      change.paths.has(path),
    ),
  };
}
