import { memoize, once } from '../base/collections.ts';
import { isMarkdown } from '../base/paths.ts';
import { inputsKey, readTestInputs } from '../records/behavior-file.ts';
import { type Behavior, loadSpecs } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { SETTINGS_FILE } from '../repo/settings.ts';
import { reachedByChange } from './reach.ts';
import { isTouched, latestUsage, readableMatcher, sealOf, type Usage } from './uses.ts';

export interface Selection {
  /** The behaviors that the change may affect, each with the reason. */
  readonly reasons: ReadonlyMap<Behavior, string>;
  /** Those among them that were chosen only because what their tests read is unknown, and why it is. */
  readonly widened: ReadonlyMap<Behavior, string>;
}

function recordReason(behavior: Behavior, old: Behavior | undefined): string | undefined {
  if (old?.state !== behavior.state) return `it is newly ${behavior.state}`;
  const isSame = old.locator === behavior.locator && old.adapter === behavior.adapter && old.entry === behavior.entry;
  return isSame ? undefined : 'its locator, adapter or entry changed';
}

/** A test that exercised no project file has no fingerprint, but what it uses is as well known as any other's. */
function coverageReason(doubt: string | undefined, oldDoubt: string | undefined): string | undefined {
  if (doubt === 'test-failed' || oldDoubt === 'test-failed') return 'its test was red';
  return doubt === '' || doubt === 'no-coverage' ? undefined : 'its coverage is unknown';
}

/**
 * Chooses by imports, which are worked out afresh, and by what each test file was seen to use. The records of that can
 * only add to the choice: where one is missing or was edited, the test runs.
 */
export async function selectBehaviors(
  project: Project,
  change: Change,
  behaviors: readonly Behavior[],
): Promise<Selection> {
  const { base, head, paths } = change;
  const reasons = new Map<Behavior, string>();
  const widened = new Map<Behavior, string>();
  if (behaviors.length === 0) return { reasons, widened };
  const changesSpecs = [...paths].some((path) => isMarkdown(path) && /(^|\/)specs\//.test(path));
  const before = changesSpecs && new Map((await loadSpecs(project, base)).behaviors.map((old) => [old.id, old]));
  const [stored, storedBefore] = [await readTestInputs(project, head), await readTestInputs(project, base)];
  const reached = await reachedByChange(project, change, behaviors);
  const latest = latestUsage(project);

  const usageOf = memoize((key: string) => {
    const record = stored.inputs[key];
    const all: Usage[] = [record, storedBefore.inputs[key], latest.get(key)].filter((usage) => usage !== undefined);
    return {
      isBelieved: record !== undefined && record.seal === sealOf(key, record),
      touched: [...new Set(all.flatMap(({ uses }) => uses))].find((use) => isTouched(change, use)),
      unobserved: all.find((usage) => usage.unobserved)?.unobserved,
    };
  });
  const firstReadable = once(async () => [...paths].find(await readableMatcher(project, head)));

  for (const behavior of behaviors) {
    const { isBelieved, touched, unobserved } = usageOf(inputsKey(behavior.adapter, behavior.test?.file));
    const reason =
      (before ? recordReason(behavior, before.get(behavior.id)) : undefined) ||
      reached.get(behavior) ||
      (touched && `${touched} changed, which its test used when it last ran`) ||
      (paths.has(SETTINGS_FILE) && 'the settings changed') ||
      coverageReason(stored.doubts[behavior.id], storedBefore.doubts[behavior.id]) ||
      (!isBelieved && 'behavior.json has no intact record of what its test uses');
    const suspect = !reason && unobserved && (await firstReadable());
    if (reason) reasons.set(behavior, reason);
    else if (suspect) {
      reasons.set(behavior, `${suspect} changed, and its test ${unobserved}, so it might read that`);
      widened.set(behavior, unobserved);
    }
  }
  return { reasons, widened };
}
