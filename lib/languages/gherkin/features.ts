import { folderOf, foldersAbove, nameOf } from '../../base/paths.ts';
import { hasTag, type Outline, type TestCase, testCases, type Unit } from '../../syntax/outline.ts';

export const FEATURE = '.feature';

export const SCAFFOLD_MARK = 'TODO(scaffold)';
/** The tags that tie a feature to its spec. They are links, and no part of a guarantee. */
export const LINK_TAG = /^@(SPEC|BEH)-\d+$/i;

export interface Traits {
  /** A scenario that still holds the scaffold's mark. */
  readonly unwritten?: true | undefined;
}

export const isUnwritten = (unit: Unit & Traits): boolean => !!unit.unwritten;

export const isFeature = (path: string): boolean => path.endsWith(FEATURE);

/** The folder whose code is guarded for a feature. Unlike the runner's `featuresFolder`, it is none of the product's `src/features`. */
export function guardedFolder(file: string): string {
  return (
    foldersAbove(file).findLast((folder) => nameOf(folder) === 'features' && !/(^|\/)src\//.test(folder)) ??
    folderOf(file)
  );
}

export function slugOf(title: string, separators = /[^\p{L}\p{N}]+/gu): string {
  return title.toLowerCase().replace(separators, '-').replace(/^-|-$/g, '');
}

/** The tag does the real linking. The slug serves a scenario that has none, and tells apart several that share one. */
export function findScenarios(outline: Outline, text: string, id: string | undefined): readonly TestCase[] {
  const scenarios = testCases(outline);
  const tagged = scenarios.filter(({ unit }) => id && hasTag(unit, id));
  const slug = slugOf(text);
  const named = (tagged.length > 0 ? tagged : scenarios).filter(
    ({ titles: [title = ''] }) => slugOf(title) === slug || slugOf(title, /[^a-z0-9]+/g) === slug,
  );
  return named.length > 0 ? named : tagged;
}
