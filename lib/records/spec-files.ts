import type { NewSpec } from '../../schemas/spec-writer.ts';
import { TrothError } from '../base/errors.ts';
import { writeProjectFile } from '../repo/atomic-write.ts';
import type { Project } from '../repo/project.ts';
import { readForEdit, type Snapshot } from '../repo/snapshot.ts';
import { idsPastBranches } from './branch-ids.ts';
import { slugify } from './ids.ts';
import { readIntents } from './intents.ts';
import type { Specs } from './specs.ts';

export interface SpecIds {
  nextSpec(): string;
  nextBehavior(): string;
}

/** An id that an intent record names stays taken after its behavior is gone. */
export async function specIds(
  project: Project,
  snapshot: Snapshot,
  { folder, specs, behaviors }: Specs,
): Promise<SpecIds> {
  const named = (await readIntents(project, snapshot)).records.flatMap((record) => record.behaviors);
  return {
    nextSpec: idsPastBranches(
      project,
      'SPEC',
      folder,
      specs.map((spec) => spec.id),
    ),
    nextBehavior: idsPastBranches(project, 'BEH', folder, [...behaviors.map((behavior) => behavior.id), ...named]),
  };
}

export async function createSpec(project: Project, { folder }: Specs, spec: NewSpec): Promise<string> {
  const file = `${folder}/${slugify(spec.category) || 'features'}/${[spec.id, slugify(spec.title)].filter(Boolean).join('-')}.md`;
  writeProjectFile(project.root, file, (await project.schemas['spec-writer']()).formatSpec(spec));
  return file;
}

/** Works out edits to specs, and gives a function that writes them: one that cannot be made leaves every file as it was. */
export function planEdits(
  project: Project,
  snapshot: Snapshot,
  edits: readonly (readonly [file: string, edit: (source: string) => string])[],
): () => void {
  const sources = new Map<string, string>();
  for (const [file, edit] of edits) {
    const source = sources.get(file) ?? readForEdit(snapshot, file);
    try {
      sources.set(file, edit(source));
    } catch (error) {
      throw error instanceof TrothError ? new TrothError(`${file}: ${error.message}`, error.fix) : error;
    }
  }
  return () => {
    for (const [file, source] of sources) writeProjectFile(project.root, file, source);
  };
}
