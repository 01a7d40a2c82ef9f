import { groupBy } from '../base/collections.ts';
import { testCodeMatcher } from '../languages/test-files.ts';
import { type Behavior, loadSpecs } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { compareParts } from './compare.ts';
import { type GuaranteeReader, guaranteeReader } from './guarantee.ts';
import { recordedUses } from './seen-files.ts';

export interface GuaranteeChange {
  /** As it stood before. */
  readonly behavior: Behavior;
  readonly rule:
    | 'behavior-removed'
    | 'left-accepted'
    | 'adapter-changed'
    | 'guards-changed'
    | 'test-removed'
    | 'test-left-out'
    | 'test-changed';
  readonly message: string;
  readonly file: string;
  readonly line?: number | undefined;
  readonly lines?: () => Promise<string[]>;
}

export interface GuaranteeChanges {
  readonly changes: readonly GuaranteeChange[];
  readonly notes: readonly string[];
}

function recordChange(behavior: Behavior, now: Behavior): GuaranteeChange | undefined {
  const place = { behavior, file: now.spec.file, line: now.line };
  if (now.state !== behavior.state)
    return { ...place, rule: 'left-accepted', message: `it went from ${behavior.state} to ${now.state}` };
  if (now.adapter === behavior.adapter) return undefined;
  const message = `its adapter went from ${behavior.adapter} to ${now.adapter ?? 'none'}`;
  return { ...place, rule: 'adapter-changed', message };
}

interface Readers {
  readonly before: GuaranteeReader;
  readonly after: GuaranteeReader;
}

async function textChange(
  { before, after }: Readers,
  behavior: Behavior,
  now: Behavior,
  notes: string[],
): Promise<GuaranteeChange | undefined> {
  const old = before.read(behavior);
  // A locator that named nothing guarded nothing, and mending it must not be refused.
  if (old.parts.length === 0) return undefined;
  // A guard that was added takes nothing away, so it binds from the next commit on.
  const keepsGuards = behavior.guards.every((guard) => now.guards.includes(guard));
  const latest = after.read({ ...now, guards: keepsGuards ? behavior.guards : now.guards }, old);
  const change = await compareParts({ before: before.code, after: after.code }, old.parts, latest.parts);
  if (!change) {
    const exclusion = latest.exclusions.find(({ what }) => !old.exclusions.some((known) => known.what === what));
    if (!exclusion) return undefined;
    const { what, file, line } = exclusion;
    return { behavior, rule: 'test-left-out', message: `${what} now leaves its test out`, file, line };
  }
  notes.push(...latest.notes);
  const { what, file, line, lines } = change;
  if (old.tests.length > 0 && latest.tests.length + latest.notes.length === 0)
    return { behavior, rule: 'test-removed', message: 'its test was removed or renamed', file, line };
  return {
    behavior,
    rule: keepsGuards ? 'test-changed' : 'guards-changed',
    message: `${what} changed`,
    file,
    line,
    lines,
  };
}

/** Compares the guarantees of behaviors as `before` has them with the same behaviors in `after`. */
export async function guaranteeChanges(
  project: Project,
  before: Snapshot,
  after: Snapshot,
  behaviors: readonly Behavior[],
): Promise<GuaranteeChanges> {
  if (behaviors.length === 0) return { changes: [], notes: [] };
  const current = (await loadSpecs(project, after)).behaviors;
  const oldIds = new Set((await loadSpecs(project, before)).behaviors.map(({ id }) => id));
  const byId = groupBy(current, ({ id }) => id);
  const newByTitle = groupBy(
    current.filter(({ id }) => !oldIds.has(id)),
    ({ title }) => title,
  );
  // After a merge two behaviors may share an id, and one of them is then given another. Any of these may be the one.
  const heirsOf = ({ id, title }: Behavior): Behavior[] => [...(byId.get(id) ?? []), ...(newByTitle.get(title) ?? [])];
  // What a test reads is recorded in the commit after the one that accepts it, so `before` may have no record yet.
  const recorded = await recordedUses(project, [before, after]);
  const isSupport = await testCodeMatcher(project, [before, after]);
  const readers = {
    before: await guaranteeReader(project, before, behaviors, isSupport, recorded),
    after: await guaranteeReader(project, after, behaviors.flatMap(heirsOf), isSupport, recorded),
  };

  const changes: GuaranteeChange[] = [];
  const notes: string[] = [];
  for (const behavior of behaviors) {
    const outcomes: (GuaranteeChange | undefined)[] = [];
    for (const now of heirsOf(behavior))
      outcomes.push(recordChange(behavior, now) ?? (await textChange(readers, behavior, now, notes)));
    if (outcomes.includes(undefined)) continue;
    const removal = {
      behavior,
      rule: 'behavior-removed',
      message: 'it was removed from the specs',
      file: behavior.spec.file,
    } as const;
    changes.push((byId.has(behavior.id) && outcomes[0]) || removal);
  }
  return { changes, notes };
}
