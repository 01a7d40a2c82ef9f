import { compareText, groupBy } from '../../../base/collections.ts';
import { folderOf } from '../../../base/paths.ts';
import { type CodeGraph, internalImports } from '../../../graph/code-graph.ts';
import { isProductCode } from '../../../languages/product-code.ts';
import { isTestCode } from '../../../languages/test-files.ts';
import { relatedFiles } from '../../../records/related-code.ts';
import type { Spec } from '../../../records/specs.ts';

export interface Cluster {
  readonly folder: string;
  readonly files: readonly string[];
  /** The file that the rest of the project imports most. */
  readonly entry: string;
  /** How many files outside it import it. */
  readonly importers: number;
}

/** The product's own source files that no spec names. */
export function unspecifiedSources(graph: CodeGraph, specs: readonly Spec[]): string[] {
  const sources = [...graph.files].flatMap(([path, { language }]) =>
    language === 'asset' || !isProductCode(path) ? [] : [path],
  );
  const named = new Set(specs.flatMap((spec) => relatedFiles(spec.related_code, sources)));
  return sources.filter((path) => !named.has(path)).sort();
}

/** Folders of those files that work together or are used from outside, the most used first. A lone file is no cluster. */
export function findClusters(graph: CodeGraph, sources: readonly string[]): Cluster[] {
  const clusters = [...groupBy(sources, folderOf)].flatMap(([folder, files]) => {
    const outsiders = (file: string): string[] =>
      (graph.dependents.get(file) ?? []).filter((other) => folderOf(other) !== folder && !isTestCode(other));
    const importers = new Set(files.flatMap(outsiders)).size;
    const holdsTogether = files.some((file) =>
      internalImports(graph.files.get(file)).some((other) => folderOf(other) === folder),
    );
    const entry = files.reduce((best, file) => (outsiders(file).length > outsiders(best).length ? file : best));
    return files.length > 1 && (holdsTogether || importers > 0) ? [{ folder, files, entry, importers }] : [];
  });
  return clusters.sort((a, b) => b.importers - a.importers || compareText(a.folder, b.folder));
}
