import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { TrothError } from '../../base/errors.ts';
import { projectPath } from '../../base/paths.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import { isFolder, yamlFile } from '../../repo/disk-snapshot.ts';
import { type OutputKind, requireReplaceable as requireOutputKind } from '../../repo/outputs.ts';
import type { Project } from '../../repo/project.ts';
import { FOLDERS, LAYOUT, MARKS } from './layout.ts';

/** Stands for the vault's folder wherever one of its files is named. */
export const VAULT_LABEL = '<vault>';

export interface Place {
  readonly root: string;
  /** The project's knowledge folder, as a project path. */
  readonly folder: string;
  /** Absolute, so it must reach no output. */
  readonly vault: string;
  /** Whether a person named the vault, who then expects it to be there. */
  readonly isVaultNamed: boolean;
}

/** Plenty of projects have a `knowledge/` of some other kind, so that name counts only with AKMS's layout in it. */
export function findFolder(root: string): string {
  const [hidden, plain, own] = FOLDERS;
  if (isFolder(join(root, hidden))) return hidden;
  return isFolder(join(root, plain)) && MARKS.some((mark) => existsSync(join(root, plain, mark))) ? plain : own;
}

export const overlayFile = ({ root, folder }: Place): string => yamlFile(root, `${folder}/${LAYOUT.overlay}`);

export function findVault(
  { root, env }: Project,
  given: string | undefined,
  configured: string | undefined,
): Pick<Place, 'vault' | 'isVaultNamed'> {
  const named = given || env.AKMS_GLOBAL_VAULT || configured;
  const home = env.HOME ?? env.USERPROFILE ?? homedir();
  const path = (named ?? '~/.claude/akms/nodes').replace(/^~(?=$|[\\/])/, () => home);
  return { vault: resolve(root, path), isVaultNamed: named !== undefined };
}

/** Where a path leads once symbolic links are followed, even if its last parts do not exist yet. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

export function isInVault({ root, vault }: Place, path: string): boolean {
  return projectPath(realPath(vault), realPath(join(root, path))) !== undefined;
}

export function requireWritable(place: Place, path: string): void {
  if (isInVault(place, path))
    throw new TrothError(`will not write ${path}: it lies in the vault, which is read-only (INV-WRITE-01)`);
  if (projectPath(place.root, realPath(join(place.root, path))) === undefined)
    throw new TrothError(`will not write ${path}: it leads outside the project`);
}

/** A path that a person gives for a loadout or a manifest may replace an earlier one, and nothing else. */
export function requireReplaceable(place: Place, path: string, kind: OutputKind): void {
  requireWritable(place, path);
  requireOutputKind(join(place.root, path), kind, path);
}

/** Every knowledge file is written here, so none can reach the vault. */
export function writeKnowledgeFile(place: Place, path: string, content: string): boolean {
  requireWritable(place, path);
  return writeProjectFile(place.root, path, content);
}
