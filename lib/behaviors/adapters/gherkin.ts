import { folderOf, foldersAbove, nameOf } from '../../paths.ts';

export const isFeature = (path: string): boolean => path.endsWith('.feature');

/** The folder under which a runner looks for a feature's step definitions. */
export function featuresFolder(file: string): string {
  const isRoot = (folder: string): boolean => nameOf(folder) === 'features' && !/(^|\/)src\//.test(folder);
  return foldersAbove(file).findLast(isRoot) ?? folderOf(file);
}
