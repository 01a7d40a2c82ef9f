import { folderOf, nameOf } from '../base/paths.ts';

const subjectOf = (path: string): string =>
  nameOf(path.replace(/\/(index|__init__)\.(\w+\.)?\w+$/, ''))
    .replace(/^test_|(\.\w+)+$/g, '')
    .replace(/_test$/, '');

/** How plainly a test file is about a source file: 0 if it is named for it, 1 if it imports it or lies beside it, and otherwise 2. */
export function distance(
  { file, direct }: { readonly file: string; readonly direct: readonly string[] },
  source: string,
): number {
  const isImported = direct.includes(source) || folderOf(file) === folderOf(source);
  const isBeside = folderOf(file) === folderOf(source) || !/(^|\/)(src|lib)\//.test(file);
  return subjectOf(file) === subjectOf(source) && (isImported || isBeside) ? 0 : isImported ? 1 : 2;
}
