import { type Behavior, isUnspecified, loadSpecs, unspecified } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';
import { guardedFiles } from '../runners/guarded-files.ts';
import type { GuaranteeChanges } from './changes.ts';
import { locatedBehaviors } from './locators.ts';
import { behaviorsAtStake } from './relevance.ts';

async function read(project: Project, change: Change, only?: readonly Behavior[]): Promise<GuaranteeChanges> {
  const { base, head } = change;
  const [before, after] = [await loadSpecs(project, base), await loadSpecs(project, head)];
  const unread = new Set(after.problems.map((problem) => problem.file));
  // An unreadable spec blocks by itself. Calling its behaviors removed would point at the wrong remedy.
  const accepted = (only ?? (await locatedBehaviors(project, base))).filter(
    ({ state, spec }) => state === 'accepted' && !unread.has(spec.file),
  );
  const guarded = await guardedFiles(project, base, [base, head]);
  // A file stands for its tests until it is known to be at stake.
  const files = only ? [] : [...guarded].map(([file, adapter]) => unspecified(adapter, file));
  const all = [...accepted, ...files];
  const atStake = before.folder === after.folder ? await behaviorsAtStake(project, change, all, guarded) : all;
  if (atStake.length === 0) return { changes: [], free: [], notes: [] };
  const [{ guaranteeChanges }, { unspecifiedTests }] = [await import('./changes.ts'), await import('./unspecified.ts')];
  if (only) return guaranteeChanges(project, base, head, atStake);
  const open = new Map(atStake.filter(isUnspecified).map(({ id, adapter }) => [id, adapter as string]));
  const tests = await unspecifiedTests(project, base, open);
  return guaranteeChanges(project, base, head, [...atStake.filter((each) => !isUnspecified(each)), ...tests]);
}

const known = new WeakMap<Change, Promise<GuaranteeChanges>>();

/**
 * The verdicts by reading for every guarded test that a change touches, whether or not a spec names it. With `only`,
 * for those behaviors of the base.
 */
export function readChange(project: Project, change: Change, only?: readonly Behavior[]): Promise<GuaranteeChanges> {
  if (only) return read(project, change, only);
  if (!known.has(change)) known.set(change, read(project, change));
  return known.get(change) as Promise<GuaranteeChanges>;
}
