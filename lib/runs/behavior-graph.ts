import type { Fingerprint, StoredInputs } from '../../schemas/behavior-graph.ts';
import { groupBy, sortedUnique } from '../base/collections.ts';
import { nameOf } from '../base/paths.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import { languageOf } from '../languages/languages.ts';
import { inputsKey, readFingerprints } from '../records/behavior-file.ts';
import { isRunnable } from '../records/manual.ts';
import { type Behavior, loadSpecs } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { fingerprintJson, mergeByTrust, staticFingerprint, unknown } from './fingerprint.ts';
import { type Observation, observe, type RunPolicy } from './observe.ts';
import { sealOf } from './uses.ts';

export { readFingerprints } from '../records/behavior-file.ts';
export { isRunnable } from '../records/manual.ts';

const isSource = (use: string): boolean =>
  !!languageOf(use) && !use.includes('*.') && nameOf(use) !== languageOf(use)?.packageMark;

/** A test may skip itself on one machine and run on the next, and the record must be the same on both. */
const isSettled = ({ verdict, shortfall }: Observation): boolean =>
  verdict === 'passed' || shortfall === 'skipped' || shortfall === 'expected-failure';

/** The fingerprint of each accepted or confirmed behavior, in order of id. */
export interface BehaviorGraph {
  readonly fingerprints: ReadonlyMap<Behavior, Fingerprint>;
  readonly inputs: StoredInputs;
  readonly observations: ReadonlyMap<Behavior, Observation>;
  readonly notes: readonly string[];
}

/**
 * What each test file uses. One with an accepted test that failed or was not reached gets no record, so that it keeps running. What
 * it used once stays listed, less source files that are gone: a run can show more or less, by machine and by what ran with it.
 */
function mergeInputs(
  snapshot: Snapshot,
  stored: StoredInputs,
  runnable: readonly Behavior[],
  observations: ReadonlyMap<Behavior, Observation>,
): StoredInputs {
  const inputs: StoredInputs = {};
  const byFile = groupBy(runnable, ({ adapter, test }) => inputsKey(adapter, test?.file));
  for (const key of [...byFile.keys()].sort()) {
    const seen = (byFile.get(key) ?? []).flatMap((behavior) => observations.get(behavior) ?? []);
    const prior = stored[key] && stored[key].seal === sealOf(key, stored[key]) ? stored[key] : undefined;
    const latest = seen.find(isSettled)?.usage;
    if (seen.some((each) => each.verdict !== 'unverified' && !isSettled(each))) continue;
    if (latest) {
      const kept = prior?.uses.filter((use) => snapshot.files.has(use) || !isSource(use)) ?? [];
      const usage = { uses: sortedUnique([...latest.uses, ...kept]), unobserved: latest.unobserved };
      inputs[key] = { ...usage, seal: sealOf(key, usage) };
    } else if (prior) inputs[key] = prior;
  }
  return inputs;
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
    inputs: mergeInputs(snapshot, stored.inputs, members.filter(isRunnable), observations),
    observations,
    notes: [...stored.notes, ...unread],
  };
}

/** One edge to a line, and no commit id or time: the file changes only when a fact does. */
export function formatBehaviorGraph({ fingerprints, inputs }: BehaviorGraph): string {
  const behaviors = Object.fromEntries(
    [...fingerprints].map(([behavior, fingerprint]) => [behavior.id, fingerprintJson(behavior, fingerprint)]),
  );
  const json = JSON.stringify({ version: 1, behaviors, inputs }, null, 2);
  return `${json.replace(/\{\n {10}("path": .*)\n {10}(.*)\n {10}(.*)\n {8}\}/g, '{ $1 $2 $3 }')}\n`;
}
