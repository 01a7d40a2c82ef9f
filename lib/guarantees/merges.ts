import { testCodeMatcher } from '../languages/test-files.ts';
import type { Behavior } from '../records/specs.ts';
import { askGit } from '../repo/git/git.ts';
import { commitSnapshot } from '../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { guaranteeChanges } from './changes.ts';
import { differenceOf, linesOf } from './compare.ts';
import { type GuaranteeReader, guaranteeReader } from './guarantee.ts';
import type { Guarantee } from './part.ts';
import { recordedUses } from './seen-files.ts';
import { standingIn, unspecifiedAt } from './standing.ts';

/** A snapshot that parted from the base before a test was written lacks it without having removed it. */
async function writtenSince(
  project: Project,
  base: Snapshot,
  other: Snapshot,
  ids: readonly string[],
): Promise<string[]> {
  const tests = base.commit && other.commit ? await unspecifiedAt(project, base, ids) : [];
  if (tests.length === 0) return [];
  const repository = requireRepository(project);
  const fork = askGit(repository, ['merge-base', base.commit as string, other.commit as string]);
  if (fork === base.commit) return [];
  const known = await standingIn(project, base, commitSnapshot(repository, fork), ids);
  return tests.map(({ id }) => id).filter((id) => !known.has(id));
}

/**
 * Those of some behaviors that stand in `after` as they do in `before`. One that neither guarantees counts. The id of a
 * test that no spec names is its locator in `base`.
 */
export async function unchangedBetween(
  project: Project,
  before: Snapshot,
  after: Snapshot,
  ids: readonly string[],
  base: Snapshot,
): Promise<string[]> {
  if (ids.length === 0 || before === after) return [...ids];
  const [old, current] = [await standingIn(project, base, before, ids), await standingIn(project, base, after, ids)];
  const { changes } = await guaranteeChanges(project, before, after, [...old.values()]);
  const absent = ids.filter((id) => !old.has(id));
  const changed = new Set([
    ...changes.map(({ behavior }) => behavior.id),
    ...(await writtenSince(project, base, before, absent)),
  ]);
  return ids.filter((id) => (old.has(id) || !current.has(id)) && !changed.has(id));
}

interface Version {
  readonly reader: GuaranteeReader;
  readonly behavior: Behavior;
  readonly guarantee: Guarantee;
}

/** By how many each line of guarded text rose or fell between two versions, and which parts changed only their targets. */
async function editBetween(from: Version, to: Version): Promise<Map<string, number>> {
  const sides = { before: from.reader.code, after: to.reader.code };
  const { removed, added } = await differenceOf(sides, from.guarantee.parts, to.guarantee.parts);
  const replacing = to.guarantee.parts.filter(
    (part) => part.mayBeAdded && removed.some((old) => old.file === part.file),
  );
  const counts = new Map<string, number>();
  for (const [{ reader }, parts, step] of [
    [from, removed, -1],
    [to, [...added, ...replacing], 1],
  ] as const) {
    // An import shares its line with names that are not guarded, and a file may have no lines to show.
    const marks = parts.flatMap((part) => {
      const lines = part.what.startsWith('an import') ? [] : linesOf(reader.code.snapshot, [part]);
      return [
        ...(lines.length > 0 ? lines : [part.digest]),
        ...(part.targets ?? []).map(({ to: target }) => `\0${target}`),
      ];
    });
    for (const mark of marks) counts.set(mark, (counts.get(mark) ?? 0) + step);
  }
  return counts;
}

/** Whether the head holds both sides' edits and nothing else. An edit that both sides made counts once. */
async function isPlainMerge([base, ours, theirs, head]: readonly [
  Version,
  Version,
  Version,
  Version,
]): Promise<boolean> {
  const [first, second, both] = [
    await editBetween(base, ours),
    await editBetween(base, theirs),
    await editBetween(base, head),
  ];
  const marks = [...new Set([...first.keys(), ...second.keys(), ...both.keys()])];
  const addsUp = marks.every((mark) => {
    const [a, b, sum] = [first.get(mark) ?? 0, second.get(mark) ?? 0, both.get(mark) ?? 0];
    return sum === a + b || (a === b && sum === a);
  });
  const known = [...ours.guarantee.exclusions, ...theirs.guarantee.exclusions].map(({ what }) => what);
  const bothEdited = first.size > 0 && second.size > 0;
  return bothEdited && addsUp && head.guarantee.exclusions.every(({ what }) => known.includes(what));
}

/** Those of some behaviors whose guarantee in `head` is what merging two commits gives, each having changed a part of it. */
export async function mergedFrom(
  project: Project,
  ours: Snapshot,
  theirs: Snapshot,
  head: Snapshot,
  ids: readonly string[],
  origin: Snapshot,
): Promise<string[]> {
  if (ids.length === 0 || !ours.commit || !theirs.commit) return [];
  const repository = requireRepository(project);
  const fork = askGit(repository, ['merge-base', ours.commit, theirs.commit]);
  if (!fork || fork === ours.commit || fork === theirs.commit) return [];
  const snapshots = [commitSnapshot(repository, fork), ours, theirs, head];
  const isSupport = await testCodeMatcher(project, snapshots);
  const recorded = await recordedUses(project, snapshots);
  const sides = await Promise.all(
    snapshots.map(async (snapshot) => {
      const accepted = await standingIn(project, origin, snapshot, ids);
      return {
        accepted,
        reader: await guaranteeReader(project, snapshot, [...accepted.values()], isSupport, recorded),
      };
    }),
  );
  const merged: string[] = [];
  for (const id of ids) {
    const [base, first, second, result] = sides.map(({ accepted, reader }) => {
      const behavior = accepted.get(id);
      return behavior && { reader, behavior, guarantee: reader.read(behavior) };
    });
    if (!base || !first || !second || !result) continue;
    const keepsAdapter = [first, second].some(({ behavior }) => behavior.adapter === result.behavior.adapter);
    if (keepsAdapter && (await isPlainMerge([base, first, second, result]))) merged.push(id);
  }
  return merged;
}
