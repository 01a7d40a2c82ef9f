import { sortedUnique } from '../base/collections.ts';
import { extensionOf, folderOf } from '../base/paths.ts';
import { isSource } from '../languages/product-code.ts';

/** Source files in a language that the backend does not read. */
export interface UnmappedSource {
  readonly files: number;
  readonly extensions: Readonly<Record<string, number>>;
  readonly directories: readonly string[];
}

export function takeCensus(unreadPaths: readonly string[]): UnmappedSource {
  const sources = unreadPaths.filter(isSource);
  const extensions: Record<string, number> = {};
  for (const extension of sources.map(extensionOf).sort()) extensions[extension] = (extensions[extension] ?? 0) + 1;
  const directories = sortedUnique(sources.map((path) => folderOf(path).split('/').slice(0, 2).join('/') || '.'));
  return { files: sources.length, extensions, directories };
}
