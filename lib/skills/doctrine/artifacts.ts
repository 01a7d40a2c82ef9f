import type { ActionRecord } from '../../../schemas/doctrine-action.ts';
import type { ArtifactRecord } from '../../../schemas/doctrine-artifact.ts';
import { folderOf, joinPath, nameOf } from '../../base/paths.ts';
import { ARTIFACT_KINDS } from '../../base/vocabulary/doctrine.ts';
import { collectRecords, type Records } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import { artifactFiles, type DoctrineFolder } from './folder.ts';

type Named<T> = T & { readonly urn: string; readonly kind: string; readonly file: string };
export type Artifact = Named<ArtifactRecord>;
type ActionIndex = Named<ActionRecord>;

/** Action indexes name a directive by its slug (`24-small-steps`), and the directive names itself `DIRECTIVE_024`. */
export function toUrn(kind: string, id: string): string {
  if (kind !== 'directive') return `${kind}:${id}`;
  const number = /^\d+/.exec(id)?.[0];
  return `directive:${number ? `DIRECTIVE_${number.padStart(3, '0')}` : id.toUpperCase().replaceAll('-', '_')}`;
}

export async function readArtifacts(project: Project, folder: DoctrineFolder): Promise<Records<Artifact>> {
  const kinds = new Map(
    ARTIFACT_KINDS.flatMap((kind) => artifactFiles(folder, kind).map((file) => [file, kind] as const)),
  );
  const { records, problems } = await collectRecords(project, folder.snapshot, 'doctrine-artifact', [...kinds.keys()]);
  const named = records.map((record) => {
    const kind = kinds.get(record.file) as string;
    return { ...record, kind, urn: toUrn(kind, record.id) };
  });
  return { records: named, problems };
}

export async function readActionIndexes(project: Project, folder: DoctrineFolder): Promise<Records<ActionIndex>> {
  const names = folder.names.filter((name) => /^missions\/[^/]+\/actions\/[^/]+\/index\.ya?ml$/i.test(name));
  const files = names.map((name) => joinPath(folder.path, name));
  const { records, problems } = await collectRecords(project, folder.snapshot, 'doctrine-action', files);
  const named = records.map((record) => {
    const action = record.action ?? nameOf(folderOf(record.file));
    return { ...record, action, kind: 'action', urn: `action:${record.file.split('/').at(-4)}/${action}` };
  });
  return { records: named, problems };
}
