import type { Fingerprint, StoredInputs } from '../../../schemas/behavior-graph.ts';
import { digest } from '../../base/digest.ts';
import { nameOf } from '../../base/paths.ts';
import { additionsIn, readFingerprints } from '../../records/behavior-file.ts';
import { BEHAVIOR_ADDITIONS, BEHAVIOR_FILE } from '../../records/generated.ts';
import type { Behavior } from '../../records/specs.ts';
import { isOnTrunk } from '../../repo/git/trunk.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { BehaviorGraph } from '../../runs/behavior-graph.ts';
import { fingerprintJson } from '../../runs/fingerprint.ts';

const FORMAT_VERSION = 2;

/** By path, a file's content, or nothing if it is to go. */
export type Generated = Map<string, string | undefined>;

/** One entry to a line, and no commit id or time: the file changes only when a fact does. */
function format(
  fingerprints: readonly (readonly [Behavior, Fingerprint])[],
  inputs: readonly [string, StoredInputs[string]][],
): string {
  const block = (entries: readonly (readonly [string, unknown])[]): string =>
    entries.length === 0
      ? '{}'
      : `{\n${entries.map((entry) => entry.map((part) => JSON.stringify(part)).join(': ')).join(',\n')}\n}`;
  const behaviors = fingerprints.map(
    ([behavior, fingerprint]) =>
      [
        behavior.id,
        { ...fingerprintJson(behavior, fingerprint), exercises: fingerprint.exercises.map((path) => ({ path })) },
      ] as const,
  );
  return `{\n"version": ${FORMAT_VERSION},\n"behaviors": ${block(behaviors)},\n"inputs": ${block(inputs)}\n}\n`;
}

/**
 * The trunk has all in `behavior.json`. Any other branch leaves that alone and adds a file with what differs, since a
 * hosting service merges as text, and two edits to one file may conflict.
 */
export async function behaviorFiles(project: Project, snapshot: Snapshot, graph: BehaviorGraph): Promise<Generated> {
  const [stored, additions] = [await readFingerprints(project, snapshot), additionsIn(snapshot)];
  if (stored.notes.length > 0 || isOnTrunk(project.repository)) {
    const whole = format([...graph.fingerprints], Object.entries(graph.inputs));
    return new Map([[BEHAVIOR_FILE, whole], ...additions.map((path) => [path, undefined] as const)]);
  }
  const spell = (each: Fingerprint | undefined): string =>
    JSON.stringify([each?.coverage, each?.reason, each?.exercises]);
  const fingerprints = [...graph.fingerprints].filter(
    ([{ id }, each]) => spell(each) !== spell(stored.fingerprints[id]),
  );
  const inputs = Object.entries(graph.inputs).filter(
    ([key, { uses }]) => uses.join() !== stored.inputs[key]?.uses.join(),
  );
  if (fingerprints.length + inputs.length === 0) return new Map();
  const text = format(fingerprints, inputs);
  const number = (Number.parseInt(nameOf(additions.at(-1) ?? ''), 10) || 0) + 1;
  return new Map([
    [`${BEHAVIOR_ADDITIONS}/${String(number).padStart(5, '0')}-${digest(text).slice(0, 12)}.json`, text],
  ]);
}
