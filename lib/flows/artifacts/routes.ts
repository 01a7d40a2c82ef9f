import { TrothError } from '../../base/errors.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { folderIn } from '../../skills/knowledge/layout.ts';
import { editedSince } from './locators.ts';

/** The routes and nodes of a commit that lag behind a moved file, mended. One that the user is editing waits. */
export async function updatedKnowledge(
  project: Project,
  snapshot: Snapshot,
  reach: 'commit' | 'history',
): Promise<[file: string, text: string][]> {
  const folder = folderIn(snapshot);
  if (!folder) return [];
  const { mendedKnowledge } = await import('../../skills/knowledge/renames.ts');
  try {
    const mended = [...(await mendedKnowledge(project, snapshot, folder, reach))];
    const edited = mended.length > 0 ? editedSince(project, snapshot.commit as string) : [];
    return mended.filter(([file]) => !edited.includes(file));
  } catch (error) {
    if (!(error instanceof TrothError)) throw error;
    project.progress(`${folder} keeps its old paths: ${error.message}`);
    return [];
  }
}
