import type { Fingerprint, StoredInputs } from '../../schemas/behavior-graph.ts';
import { groupBy, sortedUnique } from '../base/collections.ts';
import { folderOf, nameOf } from '../base/paths.ts';
import { runTimeImports } from '../graph/run-time-imports.ts';
import { isOutlined } from '../languages/languages.ts';
import { testCodeMatcher } from '../languages/test-files.ts';
import { inputsKey, readFingerprints } from '../records/behavior-file.ts';
import { isRunnable } from '../records/manual.ts';
import { type Behavior, loadSpecs } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { mergeByTrust, staticFingerprint, unknown } from './fingerprint.ts';
import { type Observation, observe, type RunPolicy } from './observe.ts';
import { isFolder } from './uses.ts';

export { readFingerprints } from '../records/behavior-file.ts';
export { isRunnable } from '../records/manual.ts';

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
 * The support files that each test file reads, which are part of its guarantee, so that every clone must know them. What
 * it read once stays listed for as long as it exists: a run can show more or less, by machine and by what ran with it.
 */
async function mergeInputs(
  project: Project,
  snapshot: Snapshot,
  stored: StoredInputs,
  runnable: readonly Behavior[],
  observations: ReadonlyMap<Behavior, Observation>,
): Promise<StoredInputs> {
  const isSupport = await testCodeMatcher(project, [snapshot]);
  const isGuarded = (use: string): boolean =>
    nameOf(use).startsWith('*')
      ? isFolder(snapshot, folderOf(use)) && (use.endsWith('**') || isSupport(`${folderOf(use)}/_`))
      : snapshot.files.has(use) && isSupport(use) && !isOutlined(use);
  const inputs: StoredInputs = {};
  const byFile = groupBy(runnable, ({ adapter, test }) => inputsKey(adapter, test?.file));
  for (const key of [...byFile.keys()].sort()) {
    const latest = (byFile.get(key) ?? [])
      .flatMap((behavior) => observations.get(behavior) ?? [])
      .find(isSettled)?.usage;
    const uses = sortedUnique([...(latest?.uses ?? []), ...(stored[key]?.uses ?? [])]).filter(isGuarded);
    if (uses.length > 0) inputs[key] = { uses };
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
    inputs: await mergeInputs(project, snapshot, stored.inputs, members.filter(isRunnable), observations),
    observations,
    notes: [...stored.notes, ...unread],
  };
}
