import { groupBy } from '../../base/collections.ts';
import { blobId } from '../../base/digest.ts';
import { TrothError } from '../../base/errors.ts';
import { followedBehaviors } from '../../guarantees/locators.ts';
import { loadSpecs } from '../../records/specs.ts';
import { changeBetween } from '../../repo/change.ts';
import { gitList } from '../../repo/git/git.ts';
import { findCommit } from '../../repo/git/repository.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { readForEdit, type Snapshot } from '../../repo/snapshot.ts';

/** The files that differ from a commit, in the index or in the work tree. */
export function editedSince(project: Project, commit: string): string[] {
  return [[], ['--cached']].flatMap((side) =>
    gitList(requireRepository(project), [
      'diff',
      ...side,
      '--relative',
      '--name-only',
      '--no-renames',
      '-z',
      commit,
      '--',
    ]),
  );
}

/** The specs of a commit whose locators lag behind their tests, with those lines mended. One that the user is editing waits. */
export async function updatedSpecs(project: Project, snapshot: Snapshot): Promise<Map<string, string>> {
  const updated = new Map<string, string>();
  const { behaviors } = await loadSpecs(project, snapshot);
  if (!behaviors.some(({ test }) => test)) return updated;
  const [repository, commit] = [requireRepository(project), snapshot.commit as string];
  const parent = commitSnapshot(repository, findCommit(repository, `${commit}^`));
  const followed = await followedBehaviors(project, changeBetween(parent, snapshot));
  const moved = followed.filter(
    ({ locator, state }, at) => state !== 'deprecated' && locator !== behaviors[at]?.locator,
  );
  if (moved.length === 0) return updated;
  const edited = editedSince(project, commit);
  const { setBehaviorFields } = await project.schemas['spec-writer']();
  for (const [file, group] of groupBy(moved, ({ spec }) => spec.file)) {
    if (edited.includes(file)) continue;
    const edits = group.map(({ id, locator }) => ({ id, key: 'locator' as const, value: locator as string }));
    try {
      updated.set(file, setBehaviorFields(readForEdit(snapshot, file), edits));
    } catch (error) {
      if (!(error instanceof TrothError)) throw error;
      project.progress(`${file} keeps its old locators: ${error.message}`);
    }
  }
  return updated;
}

/** A commit's snapshot as it will be with some files rewritten. */
export function withTexts(snapshot: Snapshot, texts: ReadonlyMap<string, string>): Snapshot {
  if (texts.size === 0) return snapshot;
  const bytes = new Map([...texts].map(([path, text]) => [path, Buffer.from(text)]));
  const ids = [...bytes].map(([path, content]) => [path, blobId(content, snapshot.commit)] as const);
  return {
    ...snapshot,
    files: new Map([...snapshot.files, ...ids]),
    read: (paths, budget) => snapshot.read(paths, budget).map((stored, at) => bytes.get(paths[at] as string) ?? stored),
  };
}
