import { folderOf, foldersAbove, nameOf } from '../../base/paths.ts';

export { isFeature } from '../../languages/gherkin/features.ts';

/** The folder under which a runner looks for a feature's step definitions. */
export function featuresFolder(file: string): string {
  return foldersAbove(file).find((folder) => nameOf(folder) === 'features') ?? folderOf(file);
}
