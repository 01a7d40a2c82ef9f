import type { Fingerprint } from '../../schemas/behavior-graph.ts';
import type { RunTimeImports } from '../graph/run-time-imports.ts';
import type { Behavior } from '../records/specs.ts';
import type { Snapshot } from '../repo/snapshot.ts';

export function unknown(reason: string): Fingerprint {
  return { coverage: 'unknown', reason, exercises: [] };
}

/** The import closure of a behavior's `entry` or else of its test. `reason` is given if that shows nothing either. */
export function staticFingerprint(
  snapshot: Snapshot,
  imports: RunTimeImports,
  behavior: Behavior,
  reason: string,
): Fingerprint {
  const start = behavior.entry ?? behavior.test?.file;
  if (behavior.entry && !snapshot.files.has(behavior.entry)) return unknown('entry-missing');
  const exercises =
    start === undefined ? [] : [...imports.closure(start).keys()].filter((path) => path !== behavior.test?.file).sort();
  return exercises.length > 0 ? { coverage: 'static', exercises } : unknown(reason);
}

/** A failure to capture must not erase what is known. Only a red test empties a fingerprint, and only a pass refills it. */
export function mergeByTrust(prior: Fingerprint | undefined, incoming: Fingerprint): Fingerprint {
  if (!prior || incoming.coverage === 'observed' || incoming.reason === 'test-failed') return incoming;
  if (incoming.coverage === 'static') return prior.coverage === 'observed' ? prior : incoming;
  return prior.coverage === 'unknown' && incoming.reason !== 'not-run' ? incoming : prior;
}

const CONFIDENCE = { observed: 0.8, static: 0.5, unknown: 0 } as const;

/** A behavior's entry as `behavior-runner` gives it. */
export function fingerprintJson(
  { spec, state, level, adapter, locator }: Behavior,
  { coverage, reason, exercises }: Fingerprint,
) {
  const edges = exercises.map((path) => ({ path, source: coverage, confidence: CONFIDENCE[coverage] }));
  return { spec_id: spec.id, state, level, adapter, locator, coverage, reason, exercises: edges };
}
