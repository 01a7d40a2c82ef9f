import { folderOf, foldersAbove, nameOf } from '../../base/paths.ts';

export const isFeature = (path: string): boolean => path.endsWith('.feature');

/** The folder under which a runner looks for a feature's step definitions. */
export function featuresFolder(file: string): string {
  return foldersAbove(file).find((folder) => nameOf(folder) === 'features') ?? folderOf(file);
}
