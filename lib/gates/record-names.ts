import { groupBy, sortedUnique } from '../base/collections.ts';
import { type GuaranteeChange, isLeftOut } from '../guarantees/changes.ts';
import { parseLocator } from '../languages/locator.ts';
import type { Behavior } from '../records/specs.ts';
import type { Change } from '../repo/change.ts';

// How a record names tests that no spec names: one by its locator, or many by a file.

/** Up to this many tests with one cause are easier to review by name than by their file. */
const FEW = 3;

type Named = Pick<GuaranteeChange, 'behavior' | 'successor'> & { readonly file?: string };

/**
 * The changes that a name stands for. A locator may be the test's old one or its new one, and may leave out outer suites
 * where one test fits. A file stands for its own tests, and for those that changed through an edit to it.
 */
export function coveredBy<T extends Named>(name: string, changes: readonly T[]): T[] {
  const { file, fragment } = parseLocator(name);
  const fitting = (fits: (text: string) => boolean): T[] =>
    changes.filter(({ behavior, successor }) =>
      [behavior.test, successor?.test].some((test) => test?.file === file && fits(test.fragment ?? '')),
    );
  if (fragment === undefined)
    return [...new Set([...fitting(() => true), ...changes.filter((each) => each.file === file)])];
  const whole = fitting((text) => text === fragment);
  if (whole.length > 0) return whole;
  const tails = fitting((text) => text.endsWith(` > ${fragment}`));
  return tails.length === 1 ? tails : [];
}

/** The ids of what a record names. A behavior also stands for its test, where that is judged as one with no spec. */
export function namedIds(
  { behaviors, tests }: { readonly behaviors: readonly string[]; readonly tests: readonly string[] },
  specified: readonly Behavior[],
  ...unspecified: readonly (readonly Named[])[]
): Set<string> {
  const linked = specified.flatMap(({ id, locator }) => (locator && behaviors.includes(id) ? locator : []));
  const covered = [...tests, ...linked].flatMap((name) => unspecified.flatMap((some) => coveredBy(name, some)));
  return new Set([...behaviors, ...covered.map(({ behavior }) => behavior.id)]);
}

export const isFileGone = ({ rule, file }: GuaranteeChange, files: ReadonlyMap<string, unknown>): boolean =>
  rule === 'test-removed' && !files.has(file);

export function fateOf(file: string, { base, head, added }: Change): string {
  const home = added.find((path) => head.files.get(path) === base.files.get(file));
  return home ? `its file moved to ${home}, which its runner does not run` : 'its file was deleted';
}

export const locatorOf = ({ locator, id }: Behavior): string => locator ?? id;

/** The fewest names for some changes. A file is named for many tests with one cause, if it takes in none of `others`. */
export function shortNames(
  changes: readonly GuaranteeChange[],
  files: ReadonlyMap<string, unknown>,
  others: () => readonly GuaranteeChange[],
): string[] {
  const causes = groupBy(changes, (each) =>
    isFileGone(each, files) || isLeftOut(each) ? each.file : `${each.file}:${each.line}`,
  );
  const wholeFiles = [...causes.values()].flatMap((group) => {
    const first = group[0] as GuaranteeChange;
    const isMany = group.length > (isFileGone(first, files) ? 1 : FEW);
    return isMany && coveredBy(first.file, others()).length === 0 ? first.file : [];
  });
  const covered = new Set(wholeFiles.flatMap((file) => coveredBy(file, changes)));
  const rest = changes.filter((each) => !covered.has(each));
  return sortedUnique([...wholeFiles, ...rest.map(({ behavior }) => locatorOf(behavior))]);
}
