import type { Fingerprint } from '../../../schemas/behavior-graph.ts';
import type { StoredFinding } from '../../../schemas/security-ledger.ts';
import { findTests } from '../../languages/locator.ts';
import { readOutlines } from '../../languages/outlines.ts';
import { loadAdrs } from '../../records/adrs.ts';
import { type Behavior, loadSpecs } from '../../records/specs.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { isRunnable, readFingerprints } from '../../runs/behavior-graph.ts';
import { type Observation, observe, type RunPolicy } from '../../runs/observe.ts';
import type { Outline } from '../../syntax/outline.ts';

/** The claim that what a finding flags in `file` is meant. A behavior, where there is one, is what gets checked. */
export type Citation = Pick<StoredFinding, 'file' | 'behavior_ref' | 'spec_ref'>;

function hasTest(snapshot: Snapshot, outlines: ReadonlyMap<string, Outline>, { test }: Behavior): boolean {
  if (!test || !snapshot.files.has(test.file)) return false;
  const outline = outlines.get(test.file);
  return !test.fragment || !outline || !!outline.problem || findTests(outline, test.fragment).length > 0;
}

function runFault(file: string, run: Observation | undefined, stored: Fingerprint | undefined): string | undefined {
  const fingerprint = run?.fingerprint ?? stored;
  if (run?.verdict === 'failed' || fingerprint?.reason === 'test-failed') return 'its test fails';
  if (run?.verdict === 'skipped') return 'its test is skipped';
  if (run?.verdict === 'unverified') return `its test could not be run: ${run.failure?.failure ?? run.message}`;
  if (fingerprint?.coverage !== 'observed') return 'no run of its test has been observed';
  return fingerprint.exercises.includes(file) ? undefined : `its test does not exercise ${file}`;
}

async function documentFault(project: Project, snapshot: Snapshot, id: string): Promise<string | undefined> {
  const isNamed = (record: { id: string }): boolean => record.id.toUpperCase() === id.toUpperCase();
  const spec = (await loadSpecs(project, snapshot)).specs.find(isNamed);
  if (spec) return spec.status === 'deprecated' ? `${id} is deprecated` : undefined;
  const adr = (await loadAdrs(project, snapshot)).adrs.find(isNamed);
  if (!adr) return `there is no spec or decision ${id}`;
  return adr.status === 'accepted' ? undefined : `${id} is ${adr.status}, not accepted`;
}

/**
 * For each citation, the fact that does not hold, or nothing. Under `never` no test runs, and the last run on these
 * inputs speaks, or else `behavior.json`.
 */
export async function citationFaults(
  project: Project,
  snapshot: Snapshot,
  citations: readonly Citation[],
  policy: RunPolicy,
): Promise<(string | undefined)[]> {
  if (citations.length === 0) return [];
  const cited = (await loadSpecs(project, snapshot)).behaviors.filter(({ id }) =>
    citations.some((citation) => citation.behavior_ref === id),
  );
  const outlines = await readOutlines(
    project,
    snapshot,
    cited.flatMap(({ test }) => test?.file ?? []),
  );
  const testable = cited.filter((behavior) => isRunnable(behavior) && hasTest(snapshot, outlines, behavior));
  const runs = await observe(project, snapshot, testable, policy);
  const { fingerprints } = await readFingerprints(project, snapshot);

  function behaviorFault(id: string, file: string): string | undefined {
    const behavior = cited.find((candidate) => candidate.id === id);
    if (!behavior) return `there is no behavior ${id}`;
    if (behavior.state !== 'accepted') return `${id} is ${behavior.state}, not accepted`;
    if (!testable.includes(behavior)) return `${id} has no test that troth can find`;
    const fault = runFault(file, runs.get(behavior), fingerprints[id]);
    return fault && `${id}: ${fault}`;
  }

  return Promise.all(
    citations.map(({ file, behavior_ref, spec_ref }) => {
      if (behavior_ref) return behaviorFault(behavior_ref, file);
      return spec_ref ? documentFault(project, snapshot, spec_ref) : 'it cites no behavior, spec or decision';
    }),
  );
}
