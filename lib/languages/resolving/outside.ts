import { realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { compareText } from '../../base/collections.ts';
import { cleanPath, isWithin, leavesProject, projectPath } from '../../base/paths.ts';
import { SETTINGS_FILE } from '../../repo/settings.ts';
import type { OutsideRoot } from '../contract.ts';

function inspect(path: string): { real: string; stats: Stats } | undefined {
  try {
    return { real: realpathSync.native(path), stats: statSync(path) };
  } catch {
    return undefined;
  }
}

function refusal(root: string, { alias, path }: OutsideRoot): string | undefined {
  if (!/^[\w@.-]+$/.test(alias)) return 'an alias may hold only letters, digits and _ @ . -';
  if (path.startsWith('~') || (leavesProject(path) && !isWithin(path, '..')))
    return 'the path must be relative to the project';
  const found = inspect(join(root, path));
  if (!found?.stats.isDirectory()) return `${path} is not a folder`;
  if (projectPath(root, found.real) !== undefined || !leavesProject(path)) return `${path} is inside the project`;
  if (projectPath(found.real, root) !== undefined) return `${path} holds the project`;
  return undefined;
}

/** The usable roots of the `outside` setting, the deepest first, and why each other one is not. */
export function outsideRoots(
  root: string,
  declared: Readonly<Record<string, string>>,
): { roots: OutsideRoot[]; warnings: string[] } {
  const roots: OutsideRoot[] = [];
  const warnings: string[] = [];
  for (const [alias, written] of Object.entries(declared)) {
    const candidate = { alias, path: cleanPath(written) };
    const reason = refusal(root, candidate);
    if (reason) warnings.push(`${SETTINGS_FILE}  outside.${alias} is ignored: ${reason}`);
    else roots.push(candidate);
  }
  return { roots: roots.sort((a, b) => b.path.length - a.path.length || compareText(a.alias, b.alias)), warnings };
}

/** The `outside:` tag of a file or folder, if it lies under a root. It asks the disk what exists, and reads nothing. */
export function outsideTag(
  root: string,
  roots: readonly OutsideRoot[],
  path: string,
  kind: 'file' | 'folder',
): string | undefined {
  const owner = roots.find((candidate) => isWithin(path, candidate.path));
  const found = owner && inspect(join(root, path));
  if (!owner || !found || found.stats.isDirectory() !== (kind === 'folder')) return undefined;
  const staysInRoot = projectPath(realpathSync.native(join(root, owner.path)), found.real) !== undefined;
  return staysInRoot ? `outside:${owner.alias}${path.slice(owner.path.length)}` : undefined;
}
