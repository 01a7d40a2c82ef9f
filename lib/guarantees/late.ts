import type { BehaviorRecord } from '../../schemas/spec.ts';
import { groupBy } from '../base/collections.ts';
import { isMarkdown } from '../base/paths.ts';
import { testCodeMatcher } from '../languages/test-files.ts';
import { type Behavior, loadSpecs } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';
import { readRecords } from '../repo/derive.ts';
import { readCommit } from '../repo/git/commits.ts';
import { askGit } from '../repo/git/git.ts';
import { commitSnapshot } from '../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../repo/project.ts';
import { editsIn, isGoverned, versionName, versionsOf } from '../repo/range.ts';
import { readFromGit } from '../repo/reading.ts';
import { EMPTY_SNAPSHOT, type Snapshot } from '../repo/snapshot.ts';
import { guardedFiles } from '../runners/guarded-files.ts';
import { followerBetween } from './follow.ts';
import { unspecifiedAt } from './standing.ts';

/** Guarantees that begin inside a range, with the commit in which they do. */
export interface LateGuarantees {
  readonly start: Snapshot;
  readonly behaviors: readonly Behavior[];
}

const mayBeSpec = (path: string): boolean => /^(knowledge-base\/|docs\/)?specs\//.test(path) && isMarkdown(path);

/**
 * With the title, since before `spec renumber` an id may have been another behavior's. With the locator and the guards,
 * since mending the one or adding to the other guards more from then on.
 */
const promiseOf = ({ behavior_id, title, locator, guards }: BehaviorRecord): string =>
  JSON.stringify([behavior_id, title, locator, guards]);

const isAccepted = ({ state }: BehaviorRecord): boolean => state === 'accepted';

/**
 * The behaviors that the commits of a change accepted. Each version of a spec is read once, and each
 * guarantee is given once, so only the commits that accept something are opened.
 */
async function* acceptedLate(project: Project, change: Change): AsyncGenerator<LateGuarantees> {
  const edits = editsIn(project, change).filter(({ path, commit }) => mayBeSpec(path) && commit !== change.head.commit);
  if (edits.length === 0) return;
  const seen = new Set<string>();
  for (const published of [change.base, ...change.merging])
    for (const behavior of (await loadSpecs(project, published)).behaviors.filter(isAccepted))
      seen.add(promiseOf(behavior));
  const versions = await readRecords(project, versionsOf(project, edits), 'spec', edits.map(versionName));
  for (const [commit, written] of groupBy(edits, (edit) => edit.commit)) {
    const records = written.flatMap((edit) => {
      const parsed = versions.get(versionName(edit));
      return (parsed?.ok && parsed.value?.behaviors) || [];
    });
    const fresh = new Set(
      records
        .filter(isAccepted)
        .map(promiseOf)
        .filter((promise) => !seen.has(promise)),
    );
    if (fresh.size === 0) continue;
    const start = commitSnapshot(requireRepository(project), commit);
    const files = new Set(written.map(({ path }) => path));
    const behaviors = (await loadSpecs(project, start)).behaviors.filter(
      (behavior) => files.has(behavior.spec.file) && isAccepted(behavior) && fresh.has(promiseOf(behavior)),
    );
    for (const behavior of behaviors) seen.add(promiseOf(behavior));
    yield { start, behaviors };
  }
}

/**
 * The tests that each commit of a change added, and that no spec names there. A commit is opened only if it wrote test
 * code, and only what it wrote is read.
 */
async function* addedLate(project: Project, change: Change): AsyncGenerator<LateGuarantees> {
  const { base, head } = change;
  const [isTestCode, atHead] = [
    await testCodeMatcher(project, [base]),
    await guardedFiles(project, head, [base, head]),
  ];
  const edits = editsIn(project, change).filter(
    ({ path, commit }) => commit !== head.commit && (isTestCode(path) || atHead.has(path)),
  );
  let start = base;
  for (const commit of new Set(edits.map((edit) => edit.commit))) {
    const [repository, previous] = [requireRepository(project), start];
    start = commitSnapshot(repository, commit);
    // Before troth was set up no hook judged a commit, and a branch was free to rework its own new tests.
    if (!isGoverned(start)) continue;
    const guarded = await guardedFiles(project, start);
    if (guarded.size === 0) continue;
    const parents = readCommit(repository, commit).parents.map((id) =>
      id === previous.commit ? previous : commitSnapshot(repository, id),
    );
    let added: string[] | undefined;
    for (const parent of parents.length > 0 ? parents : [EMPTY_SNAPSHOT]) {
      const tests = (await followerBetween(project, parent, start)).added.filter(({ file }) => guarded.has(file));
      const locators = new Set(tests.map(({ locator }) => locator));
      added = added?.filter((locator) => locators.has(locator)) ?? [...locators];
    }
    const behaviors = await unspecifiedAt(project, start, added ?? []);
    if (behaviors.length > 0) yield { start, behaviors };
  }
}

/** What the commits of a change came to guarantee beyond its base. */
export async function* lateGuarantees(project: Project, change: Change): AsyncGenerator<LateGuarantees> {
  yield* acceptedLate(project, change);
  yield* addedLate(project, change);
}

/** A commit with the files that only a published branch has changed since the two parted, as a merge would bring them. */
export function withPublishedEdits(project: Project, start: Snapshot, published: Snapshot): Snapshot {
  const repository = requireRepository(project);
  const parting =
    start.commit && published.commit && askGit(repository, ['merge-base', start.commit, published.commit]);
  if (!parting || parting === published.commit) return start;
  const fork = commitSnapshot(repository, parting);
  const files = new Map(start.files);
  for (const path of new Set([...fork.files.keys(), ...published.files.keys()])) {
    if (start.files.get(path) !== fork.files.get(path)) continue;
    const id = published.files.get(path);
    if (id) files.set(path, id);
    else files.delete(path);
  }
  const idOf = (path: string): string => files.get(path) as string;
  return { ...start, files, read: (paths, budget) => readFromGit(repository, paths, idOf, budget) };
}
