import { once } from '../../base/collections.ts';
import { isOutlined, testsOf } from '../../languages/languages.ts';
import { mayHoldTests } from '../../languages/test-files.ts';
import { changeBetween } from '../../repo/change.ts';
import { derive, deriveLazily } from '../../repo/derive.ts';
import type { Sides } from '../moves.ts';
import { MAX_TEXT_BYTES } from '../part.ts';
import type { TestCode } from '../test-code.ts';

/** A name where it is declared or called. A key of a result is none: to rename that changes what callers get. */
const CODE_NAME =
  /\b(?:class|const|let|var|type)\s+([\p{L}_$][\p{L}\p{N}_$]*)|(?<![\p{L}\p{N}_$])([\p{L}_$][\p{L}\p{N}_$]*)(?=\(|<[\w ,]{1,80}>\(| ?[=:] ?(?:async |function\b|\())|^([\p{L}_][\p{L}\p{N}_]*)(?= ?[=:])/gmu;

const listed = (text: string, extension: string): string[] => [
  ...new Set(
    [...text.matchAll(testsOf(`a${extension}`).productName ?? CODE_NAME)].map(([, a, b, c]) => (a ?? b ?? c) as string),
  ),
];

/** A name in the tests of a file says nothing of its product code. */
async function namesIn({ project, snapshot }: TestCode, files: readonly string[]): Promise<() => Set<string>> {
  const large = { maxBytes: MAX_TEXT_BYTES, value: [] };
  const [shared, found] = [mayHoldTests(project, snapshot, files), [] as string[][]];
  for (const path of shared) {
    const load = async () => {
      const { halvesOf } = await (await import('../../languages/inline-tests.ts')).dividerFor(project, path);
      return (text: string, extension: string) => listed(halvesOf(text).product, extension);
    };
    found.push(...(await deriveLazily<string[]>(project.cache, snapshot, 'product-names', [path], load)).values());
  }
  const plain = files.filter((path) => !shared.includes(path));
  return once(
    () =>
      new Set(
        [...found, ...derive<string[]>(project.cache, snapshot, 'code-names', plain, listed, large).values()].flat(),
      ),
  );
}

/** Tells whether the code under test lost one name and gained another, as it does in a rename. */
export async function renameFinder({ before, after }: Sides): Promise<(old: string, current: string) => boolean> {
  const files = [...changeBetween(before.snapshot, after.snapshot).paths].filter(
    (path) => isOutlined(path) && !before.isSupport(path),
  );
  const [was, is] = [await namesIn(before, files), await namesIn(after, files)];
  return (old, current) => was().has(old) && !is().has(old) && is().has(current) && !was().has(current);
}
