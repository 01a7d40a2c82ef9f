import type { Fingerprint, StoredFingerprints } from '../../schemas/behavior-graph.ts';
import { TrothError } from '../errors.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import { KNOWLEDGE_BASE } from '../paths.ts';
import type { Project } from '../project.ts';
import { readRecords } from '../store/derive.ts';
import { perSnapshot, type Snapshot } from '../store/snapshot.ts';
import { MANUAL } from './adapters/adapters.ts';
import { fingerprintJson, mergeByTrust, staticFingerprint, unknown } from './fingerprint.ts';
import { type Observation, observe, type RunPolicy } from './run/observe.ts';
import { type Behavior, loadSpecs } from './specs.ts';

export const BEHAVIOR_FILE = `${KNOWLEDGE_BASE}/.graph/behavior.json`;

/** The fingerprint of each accepted or confirmed behavior, in order of id. */
export interface BehaviorGraph {
  readonly fingerprints: ReadonlyMap<Behavior, Fingerprint>;
  readonly observations: ReadonlyMap<Behavior, Observation>;
  readonly notes: readonly string[];
}

/** What `behavior.json` says. It is generated, so damage to it costs a test run and is no error. */
export const readFingerprints = perSnapshot(
  async (project: Project, snapshot: Snapshot): Promise<{ fingerprints: StoredFingerprints; notes: string[] }> => {
    const parsed = (await readRecords(project, snapshot, 'behavior-graph', [BEHAVIOR_FILE])).get(BEHAVIOR_FILE);
    if (!parsed || parsed.ok) return { fingerprints: parsed?.value ?? {}, notes: [] };
    const cause = `${BEHAVIOR_FILE}:${parsed.problems[0]?.line}  ${parsed.problems[0]?.message}`;
    if (cause.includes('format version')) throw new TrothError(cause);
    return { fingerprints: {}, notes: [`${cause}; rebuild it with: troth behavior-graph build`] };
  },
);

export function isRunnable(behavior: Behavior): boolean {
  return behavior.state === 'accepted' && behavior.adapter !== MANUAL;
}

/** Merges what runs show into what the snapshot's `behavior.json` already holds. */
export async function buildBehaviorGraph(
  project: Project,
  snapshot: Snapshot,
  policy: RunPolicy,
): Promise<BehaviorGraph> {
  const { behaviors, problems } = await loadSpecs(project, snapshot);
  const members = behaviors.filter(({ state }) => state === 'accepted' || state === 'confirmed');
  const stored = await readFingerprints(project, snapshot);
  const observations = await observe(project, snapshot, members.filter(isRunnable), policy);
  const unrun = members.filter((behavior) => !isRunnable(behavior));
  const imports = await runTimeImports(
    project,
    snapshot,
    unrun.flatMap((behavior) => behavior.entry ?? behavior.test?.file ?? []),
  );

  function fingerprintOf(behavior: Behavior): Fingerprint {
    const incoming = isRunnable(behavior)
      ? (observations.get(behavior)?.fingerprint ?? unknown('not-run'))
      : staticFingerprint(snapshot, imports, behavior, 'no-entry');
    const merged = mergeByTrust(stored.fingerprints[behavior.id], incoming);
    const exercises = merged.exercises.filter((path) => snapshot.files.has(path));
    return exercises.length === 0 && merged.coverage !== 'unknown' ? incoming : { ...merged, exercises };
  }

  const unread = problems.map(({ file, line, message }) => `${file}:${line}  ${message}; its behaviors are left out`);
  return {
    fingerprints: new Map(members.map((behavior) => [behavior, fingerprintOf(behavior)])),
    observations,
    notes: [...stored.notes, ...unread],
  };
}

/** One edge to a line, and no commit id or time: the file changes only when a fact does. */
export function formatBehaviorGraph({ fingerprints }: BehaviorGraph): string {
  const behaviors = Object.fromEntries(
    [...fingerprints].map(([behavior, fingerprint]) => [behavior.id, fingerprintJson(behavior, fingerprint)]),
  );
  const json = JSON.stringify({ version: 1, behaviors }, null, 2);
  return `${json.replace(/\{\n {10}("path": .*)\n {10}(.*)\n {10}(.*)\n {8}\}/g, '{ $1 $2 $3 }')}\n`;
}
