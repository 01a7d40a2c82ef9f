import { foldersAbove, joinPath } from '../../base/paths.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';

const ACCEPTS_ALL = /^[^#\n]*\bINSTA_(FORCE_PASS\b.*["'](1|true)|UPDATE\b.*["'](always|force|1))["']/m;

/** Whether Cargo's config has insta pass the snapshots of a file, whatever they are. troth's own runs overrule that. */
export async function acceptsAnySnapshot(snapshot: Snapshot, file: string): Promise<boolean> {
  const configs = foldersAbove(file).flatMap((folder) =>
    ['config.toml', 'config'].map((name) => readText(snapshot, joinPath(folder, '.cargo', name)) ?? ''),
  );
  return configs.some((text) => ACCEPTS_ALL.test(text)) && /\bassert_\w*snapshot!/.test(readText(snapshot, file) ?? '');
}
