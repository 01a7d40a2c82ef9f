import { groupBy } from '../../collections.ts';
import type { Project } from '../../project.ts';
import type { Snapshot } from '../../store/snapshot.ts';
import { type Behavior, loadSpecs } from '../specs.ts';
import { testCodeMatcher } from '../test-files.ts';
import { compareParts } from './compare.ts';
import { guaranteeReader } from './guarantee.ts';

export interface GuaranteeChange {
  /** As it stood before. */
  readonly behavior: Behavior;
  readonly rule:
    | 'behavior-removed'
    | 'left-accepted'
    | 'adapter-changed'
    | 'guards-changed'
    | 'test-removed'
    | 'test-changed';
  readonly message: string;
  readonly file: string;
  readonly line?: number | undefined;
  readonly lines?: () => string[];
}

export interface GuaranteeChanges {
  readonly changes: readonly GuaranteeChange[];
  readonly notes: readonly string[];
}

function recordChange(behavior: Behavior, now: Behavior | undefined): GuaranteeChange | undefined {
  if (!now)
    return { behavior, rule: 'behavior-removed', message: 'it was removed from the specs', file: behavior.spec.file };
  const place = { behavior, file: now.spec.file, line: now.line };
  if (now.state !== behavior.state)
    return { ...place, rule: 'left-accepted', message: `it went from ${behavior.state} to ${now.state}` };
  if (now.adapter !== behavior.adapter)
    return {
      ...place,
      rule: 'adapter-changed',
      message: `its adapter went from ${behavior.adapter} to ${now.adapter ?? 'none'}`,
    };
  return undefined;
}

/** Compares the guarantees of behaviors as `before` has them with the same ids in `after`. */
export async function guaranteeChanges(
  project: Project,
  before: Snapshot,
  after: Snapshot,
  behaviors: readonly Behavior[],
): Promise<GuaranteeChanges> {
  if (behaviors.length === 0) return { changes: [], notes: [] };
  const current = (await loadSpecs(project, after)).behaviors;
  const byId = groupBy(current, (behavior) => behavior.id);
  const isSupport = await testCodeMatcher(project, [before, after]);
  const readBefore = await guaranteeReader(project, before, behaviors, isSupport);
  const readAfter = await guaranteeReader(
    project,
    after,
    behaviors.flatMap((behavior) => byId.get(behavior.id) ?? []),
    isSupport,
  );
  const notes: string[] = [];

  function changeOf(behavior: Behavior, now: Behavior | undefined): GuaranteeChange | undefined {
    const inRecord = recordChange(behavior, now);
    if (inRecord || !now) return inRecord;
    // A guard that was added takes nothing away, so it binds from the next commit on.
    const kept = now.guards.filter((guard) => behavior.guards.includes(guard));
    const guards = kept.length === behavior.guards.length ? kept : now.guards;
    const [old, latest] = [readBefore(behavior), readAfter({ ...now, guards })];
    // A locator that named nothing guarded nothing, and mending it must not be refused.
    const change =
      old.parts.length > 0
        ? compareParts({ snapshot: before, parts: old.parts }, { snapshot: after, parts: latest.parts })
        : undefined;
    if (!change) return undefined;
    notes.push(...latest.notes);
    const { what, file, line, lines } = change;
    if (latest.parts.length === 0 && behavior.test)
      return { behavior, rule: 'test-removed', message: 'its test was removed or renamed', file, line };
    return {
      behavior,
      rule: guards === kept ? 'test-changed' : 'guards-changed',
      message: `${what} changed`,
      file,
      line,
      lines,
    };
  }

  const changes = behaviors.flatMap((behavior) => {
    // After a merge two behaviors may share an id. The links gate reports that; here either may be the one.
    const outcomes = (byId.get(behavior.id) ?? [undefined]).map((now) => changeOf(behavior, now));
    return outcomes.includes(undefined) ? [] : [outcomes[0] as GuaranteeChange];
  });
  return { changes, notes };
}
