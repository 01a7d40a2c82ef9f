import { memoize, once } from '../../base/collections.ts';
import { isOutlined, testsOf } from '../../languages/languages.ts';
import { mayHoldTests } from '../../languages/test-files.ts';
import { changeBetween } from '../../repo/change.ts';
import { derive, deriveLazily } from '../../repo/derive.ts';
import type { Sides } from '../moves.ts';
import { MAX_TEXT_BYTES } from '../part.ts';
import type { TestCode } from '../test-code.ts';
import { isRelease } from './releases.ts';

/** A name where it is declared or called. A key of a result is none: to rename that changes what callers get. */
const CODE_NAME =
  /\b(?:class|const|let|var|type)\s+([\p{L}_$][\p{L}\p{N}_$]*)|(?<![\p{L}\p{N}_$])([\p{L}_$][\p{L}\p{N}_$]*)(?=\(|<[\w ,]{1,80}>\(| ?[=:] ?(?:async |function\b|\())|^([\p{L}_][\p{L}\p{N}_]*)(?= ?[=:])/gmu;

/** A name that is called as a member starts with a dot. */
const listed = (text: string, extension: string): string[] => [
  ...new Set(
    [...text.matchAll(testsOf(`a${extension}`).productName ?? CODE_NAME)].map(
      ({ 1: a, 2: b, 3: c, index }) => `${text[index - 1] === '.' ? '.' : ''}${a ?? b ?? c}`,
    ),
  ),
];

type Names = ReadonlyMap<string, readonly string[]>;

/** A name in the tests of a file says nothing of its product code. */
async function namesIn({ project, snapshot }: TestCode, files: readonly string[]): Promise<() => Names> {
  const large = { maxBytes: MAX_TEXT_BYTES, value: [] };
  const [shared, found] = [mayHoldTests(project, snapshot, files), [] as [string, string[]][]];
  for (const path of shared) {
    const load = async () => {
      const { halvesOf } = await (await import('../../languages/inline-tests.ts')).dividerFor(project, path);
      return (text: string, extension: string) => listed(halvesOf(text).product, extension);
    };
    found.push(...(await deriveLazily<string[]>(project.cache, snapshot, 'product-names', [path], load)));
  }
  const plain = files.filter((path) => !shared.includes(path));
  return once(
    () => new Map([...found, ...derive<string[]>(project.cache, snapshot, 'code-names', plain, listed, large)]),
  );
}

/** `isMember` says that a test spells the name as one. */
export type IsRenamed = (old: string, current: string, isMember?: boolean) => boolean;

/**
 * Tells whether the code under test lost one name and gained another, as it does in a rename, or one version for
 * another. A function may be renamed while the calls of a method with its old name stay where they were.
 */
export async function renameFinder({ before, after }: Sides): Promise<IsRenamed> {
  const product = [...changeBetween(before.snapshot, after.snapshot).paths].filter((path) => !before.isSupport(path));
  const files = product.filter(isOutlined);
  const releases = memoize((old: string) =>
    memoize((current: string) => isRelease(before.snapshot, after.snapshot, product, old, current)),
  );
  const [was, is] = [await namesIn(before, files), await namesIn(after, files)];
  const filesWith = (names: Names, ...spellings: string[]): string[] =>
    [...names].flatMap(([file, all]) => (spellings.some((name) => all.includes(name)) ? file : []));
  return (old, current, isMember) => {
    if (/^\d/.test(old)) return releases(old)(current);
    const has = (names: Names, name: string): boolean => filesWith(names, name, `.${name}`).length > 0;
    if (!has(was(), old) || has(was(), current) || !has(is(), current)) return false;
    if (isMember || filesWith(was(), old).length === 0) return !has(is(), old);
    const callers = filesWith(was(), `.${old}`);
    return filesWith(is(), old).length === 0 && filesWith(is(), `.${old}`).every((file) => callers.includes(file));
  };
}
