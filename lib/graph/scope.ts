import { cleanPath, foldersAbove, leavesProject } from '../base/paths.ts';
import { languageOf } from '../languages/languages.ts';
import type { Project } from '../repo/project.ts';
import { readSettings, SETTINGS_FILE } from '../repo/settings.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';

export const IGNORE_FILE = '.trothignore';

/** Installed packages and a vendored troth. */
const NEVER_SOURCE = /(^|\/)(node_modules|site-packages|\.troth)\//;

export function isSourceByDefault(path: string): boolean {
  return !NEVER_SOURCE.test(path) && !languageOf(path)?.passedOver?.test(path);
}

export function directoryWarnings(directories: Readonly<Record<string, string>>): string[] {
  return Object.keys(directories)
    .filter((folder) => leavesProject(cleanPath(folder)))
    .map((folder) => `${SETTINGS_FILE}  directories["${folder}"] is ignored: it is not in the project`);
}

/** Tests whether a file belongs in the graph. The deepest folder in `directories` decides, then `.trothignore`, then the defaults. */
export async function readScope(project: Project, snapshot: Snapshot): Promise<(path: string) => boolean> {
  const { directories = {} } = await readSettings(project, snapshot);
  const roles = new Map(Object.entries(directories).map(([folder, role]) => [cleanPath(folder), role]));
  const patterns = readText(snapshot, IGNORE_FILE)?.split(/\r\n?|\n/);
  const isIgnored = patterns && (await project.schemas.patterns()).compilePatterns(patterns);
  return (path) => {
    const folder = roles.size > 0 ? foldersAbove(path).find((above) => roles.has(above)) : undefined;
    if (folder === undefined) return isSourceByDefault(path) && !isIgnored?.(path);
    // Naming a folder as source lifts what excluded that folder, but not what excludes something inside it.
    const inside = path.slice(folder.length);
    const isIgnoredInside = isIgnored?.(path) && !(folder && isIgnored(`${folder}/`));
    return roles.get(folder) === 'source' && isSourceByDefault(inside) && !isIgnoredInside;
  };
}
