import { groupBy } from '../../../base/collections.ts';
import { withSourceLineEnds } from '../../../base/line-ends.ts';
import { isOutlined, languageOf } from '../../../languages/languages.ts';
import { isProductCode, isProductFile } from '../../../languages/product-code.ts';
import { deriveLazily } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import type { Declared } from '../../../syntax/declared.ts';

export interface Declaration extends Declared {
  readonly file: string;
}

export interface Declarations {
  readonly all: readonly Declaration[];
  /** The files that do not parse. What they declare is not known, which is not the same as gone. */
  readonly unread: readonly string[];
}

/** A longer file was not written by hand. */
export const LARGE = { maxBytes: 500_000, value: null };
const SAMPLES = /(^|\/)(_?examples?|docs?_src|samples?|demos?|fixtures?|testdata|dist)\//;

const holdsOnlyTypes = (path: string): boolean => !!languageOf(path)?.tooling?.test(path);

/** Whether the names in a file are the project's own. */
export function declaresNames(path: string): boolean {
  if (!languageOf(path)?.declared || !isOutlined(path) || SAMPLES.test(path)) return false;
  return holdsOnlyTypes(path) ? isProductFile(path) : isProductCode(path);
}

/** What some files declare, each name once in its file. A parser is loaded only if one of them is not in the cache. */
export async function readDeclarations(
  project: Project,
  snapshot: Snapshot,
  paths: readonly string[],
  shelf = 'declared',
): Promise<Declarations> {
  const [all, unread] = [[] as Declaration[], [] as string[]];
  for (const [language, files] of groupBy(paths, languageOf)) {
    const { tests, declared } = language ?? {};
    if (!tests || !declared) continue;
    const load = async () => {
      const [parse, read] = [await project.parser((await tests.reader()).grammar), await declared()];
      return (text: string, extension: string): Declared[] | null => {
        const tree = parse(withSourceLineEnds(text, tests.keepsBareReturns), extension);
        if ('problem' in tree) return null;
        return [...groupBy(read(tree.root, tree.text), ({ name }) => name).values()].map(
          ([first]) => first as Declared,
        );
      };
    };
    for (const [file, found] of await deriveLazily(project.cache, snapshot, shelf, files, load, LARGE)) {
      if (!found) unread.push(file);
      // A file of types repeats the functions and classes that the code declares.
      const onlyTypes = holdsOnlyTypes(file);
      for (const each of found ?? []) if (!onlyTypes || /type|option/.test(each.kind)) all.push({ ...each, file });
    }
  }
  return { all, unread };
}
