import { perObject } from '../base/collections.ts';
import { withSourceLineEnds } from '../base/line-ends.ts';
import { extensionOf } from '../base/paths.ts';
import { testsOf } from '../languages/languages.ts';
import { treeReader, wholeTreeReader } from '../languages/outlines.ts';
import type { Project } from '../repo/project.ts';
import { readText, type Snapshot } from '../repo/snapshot.ts';
import type { SyntaxTree } from '../syntax/tree.ts';

/** The text in which the offsets of a file's outline count. */
export function outlinedText(snapshot: Snapshot, file: string): string {
  const text = readText(snapshot, file) ?? '';
  return withSourceLineEnds(text, testsOf(file).keepsBareReturns);
}

/** A file is parsed for its mutants, and again to rewrite it for each side of a change. */
const parsed = perObject((_: Project) => new Map<string, WeakRef<SyntaxTree>>());

/** The tree of a file as its parser gives it. Unless it `isWhole`, it is empty where the outline needs no parser. */
export async function treeOf(
  project: Project,
  snapshot: Snapshot,
  file: string,
  { isWhole = false } = {},
): Promise<SyntaxTree | undefined> {
  const reader = await testsOf(file).reader?.();
  const key = `${snapshot.files.get(file)} ${file} ${isWhole && !!reader?.outlineText}`;
  const known = parsed(project).get(key)?.deref();
  if (known || !reader) return known;
  const tree = (await (isWhole ? wholeTreeReader : treeReader)(project, reader))(
    outlinedText(snapshot, file),
    extensionOf(file),
  );
  if ('problem' in tree) return undefined;
  parsed(project).set(key, new WeakRef(tree));
  return tree;
}
