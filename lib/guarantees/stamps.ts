import { sortedUnique } from '../base/collections.ts';
import { testCodeMatcher } from '../languages/test-files.ts';
import { goneStamps, stampOf } from '../records/stamps.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import type { GuaranteeChange } from './changes.ts';
import { byContent, differenceOf, keyOf } from './compare.ts';
import { guaranteeReader } from './guarantee.ts';
import type { Guarantee, GuardedPart } from './part.ts';
import { recordedUses } from './seen-files.ts';
import { standingIn } from './standing.ts';

/** What binds a record to one changed guarantee. Stamps are made of tokens, so no formatter changes them. */
export interface Stamps {
  /** A record must hold one stamp of each list. */
  readonly needed: readonly (readonly string[])[];
  /** What a new record is given. */
  readonly all: readonly string[];
}

const keysOf = (parts: readonly GuardedPart[]): string[] => parts.map(keyOf).sort();
const exclusionsOf = ({ exclusions }: Guarantee): string[] => sortedUnique(exclusions.map(({ what }) => what));

async function stateStamp(guarantee: Guarantee, adapter: string | undefined): Promise<string> {
  const titles = guarantee.tests.map((test) => test.titles);
  const steps = guarantee.parts.filter(({ sequence }) => sequence);
  const order = steps.toSorted((a, b) => (a.sequence?.position ?? 0) - (b.sequence?.position ?? 0)).map(keyOf);
  return stampOf('state', adapter, titles, keysOf(await byContent(guarantee.parts)), order, exclusionsOf(guarantee));
}

async function causeStamps(snapshot: Snapshot, { causes = [], lines }: GuaranteeChange): Promise<string[]> {
  if (causes.length === 0) return [];
  return [...causes.map((path) => stampOf('file', path, snapshot.files.get(path))), stampOf('lines', await lines?.())];
}

/**
 * The stamps of some changed guarantees as a snapshot has them, by id. One is of the test as it then stands, and holds
 * when commits are squashed or the base is merged in. The other is of the edit alone, and holds through a rebase.
 */
export async function stampsAt(
  project: Project,
  base: Snapshot,
  snapshot: Snapshot,
  changes: readonly GuaranteeChange[],
): Promise<Map<string, Stamps>> {
  const edited = changes.filter(({ causes, excerpts }) => !causes?.length || excerpts).map(({ behavior }) => behavior);
  const ids = new Set(edited.map(({ id }) => id));
  const standing = await standingIn(project, base, snapshot, [...ids]);
  const [isSupport, recorded] = [
    await testCodeMatcher(project, [base, snapshot]),
    await recordedUses(project, [base, snapshot]),
  ];
  const before = await guaranteeReader(project, base, edited, isSupport, recorded);
  const after = await guaranteeReader(project, snapshot, [...standing.values()], isSupport, recorded);

  async function ownStamps({ behavior }: GuaranteeChange): Promise<{ needed: string[]; spare: string[] }> {
    if (!ids.has(behavior.id)) return { needed: [], spare: [] };
    const [old, now] = [before.read(behavior), standing.get(behavior.id)];
    const latest = now && after.read(now);
    if (!now || !latest || latest.parts.length === 0) return { needed: goneStamps(behavior), spare: [] };
    const { removed, added } = await differenceOf({ before: before.code, after: after.code }, old.parts, latest.parts);
    const replacing = latest.parts.filter((part) => part.mayBeAdded && removed.some(({ file }) => file === part.file));
    const edit = stampOf('edit', now.adapter, keysOf(removed), keysOf([...added, ...replacing]), exclusionsOf(latest));
    const [state, edits] = [await stateStamp(latest, now.adapter), removed.length + added.length > 0 ? [edit] : []];
    if (behavior.guards.length + now.guards.length === 0) return { needed: [state, ...edits], spare: [] };
    return {
      needed: [stampOf(state, now.guards), ...edits],
      // Over a range that began before a spec named it, the same test is also judged without its guards.
      spare: [await stateStamp(after.read({ ...now, guards: [] }), now.adapter)],
    };
  }

  const stamps = new Map<string, Stamps>();
  for (const change of changes) {
    const [{ needed, spare }, ofCauses] = [await ownStamps(change), await causeStamps(snapshot, change)];
    stamps.set(change.behavior.id, {
      needed: [needed, ofCauses].filter((list) => list.length > 0),
      all: [...needed, ...spare, ...ofCauses],
    });
  }
  return stamps;
}
