import { memoize } from '../../collections.ts';
import type { Project } from '../../project.ts';
import type { Change } from '../../store/change.ts';
import { SETTINGS_FILE } from '../../store/settings.ts';
import { readFingerprints } from '../behavior-graph.ts';
import { type Behavior, loadSpecs } from '../specs.ts';
import { type Inputs, readInputs } from './inputs.ts';

/**
 * The behaviors that a change may affect, each with the reason. Fingerprints only ever add to what imports say: they
 * miss modules of constants, and anyone can edit the file that holds them.
 */
export async function selectBehaviors(
  project: Project,
  change: Change,
  behaviors: readonly Behavior[],
): Promise<Map<Behavior, string>> {
  const { base, head, paths } = change;
  const before = new Map((await loadSpecs(project, base)).behaviors.map((behavior) => [behavior.id, behavior]));
  const [oldPrints, prints] = [
    (await readFingerprints(project, base)).fingerprints,
    (await readFingerprints(project, head)).fingerprints,
  ];
  // With the same set of files, an import can only have been lost by a change to a file that the head still loads.
  const snapshots = change.added.length + change.deleted.length > 0 ? [head, base] : [head];
  const inputs: Inputs[] = [];
  for (const snapshot of paths.size > 0 ? snapshots : []) inputs.push(await readInputs(project, snapshot, behaviors));
  const firstChanged = memoize((files: readonly string[] | undefined) => files?.find((path) => paths.has(path)));

  function reasonFor(behavior: Behavior): string | undefined {
    const old = before.get(behavior.id);
    if (old?.state !== behavior.state) return `it is newly ${behavior.state}`;
    if (old.locator !== behavior.locator || old.adapter !== behavior.adapter) return 'its locator or adapter changed';
    const stored = [prints[behavior.id], oldPrints[behavior.id]];
    if (stored.some((print) => print?.reason === 'test-failed')) return 'its test was red';
    for (const { code, configuration } of inputs) {
      const [loaded, config] = [firstChanged(code(behavior)), firstChanged(configuration(behavior))];
      if (loaded) return `${loaded} changed, which its test loads`;
      if (config) return `${config} changed, which configures its runner`;
    }
    const exercised = stored.flatMap((print) => firstChanged(print?.exercises) ?? [])[0];
    if (exercised) return `${exercised} changed, which its test exercises`;
    if (paths.has(SETTINGS_FILE)) return 'the settings changed';
    return (stored[0]?.coverage ?? 'unknown') === 'unknown' ? 'its coverage is unknown' : undefined;
  }

  return new Map(
    behaviors.flatMap((behavior) => {
      const reason = reasonFor(behavior);
      return reason === undefined ? [] : [[behavior, reason] as const];
    }),
  );
}
