import { groupBy } from '../../base/collections.ts';
import { withSourceLineEnds } from '../../base/line-ends.ts';
import { extensionOf } from '../../base/paths.ts';
import { languageOf, testsOf } from '../../languages/languages.ts';
import type { Tests } from '../../languages/tests.ts';
import { deriveLazily } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { FunctionTable } from '../../syntax/functions.ts';

/** A longer file was not written by hand. */
const LARGE = { maxBytes: 500_000, value: null };

const shelfName = (path: string): string => `functions-${languageOf(path)?.name}`;

/** The table of a file as it once was, if the cache still has that. */
export const earlierTable = ({ cache }: Project, path: string, content: string): FunctionTable | undefined =>
  cache.shelf<FunctionTable | null>(shelfName(path)).get(content + extensionOf(path)) ?? undefined;

async function tableReader(project: Project, { reader, functions, keepsBareReturns }: Required<Tests>) {
  const [{ grammar }, rules] = [await reader(), await functions()];
  const [parse, { functionTable }] = [await project.parser(grammar), await import('../../syntax/functions.ts')];
  return (raw: string, extension: string): FunctionTable | null => {
    const text = withSourceLineEnds(raw, keepsBareReturns);
    const tree = parse(text, extension);
    // Bytes that are not UTF-8 all decode alike.
    return 'problem' in tree || text.includes('\ufffd') ? null : functionTable(tree, extension, rules);
  };
}

/** The functions of those of some files that parse. A parser is loaded only if one of them is not in the cache. */
export async function readTables(
  project: Project,
  snapshot: Snapshot,
  paths: Iterable<string>,
): Promise<Map<string, FunctionTable>> {
  const tables = new Map<string, FunctionTable>();
  const known = [...new Set(paths)].filter((path) => testsOf(path).functions);
  for (const [language, files] of groupBy(known, languageOf)) {
    const load = () => tableReader(project, language?.tests as Required<Tests>);
    const found = await deriveLazily(project.cache, snapshot, shelfName(files[0] as string), files, load, LARGE);
    for (const [path, table] of found) if (table) tables.set(path, table);
  }
  return tables;
}
