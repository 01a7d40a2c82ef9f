import { TrothError } from '../base/errors.ts';
import { didYouMean } from '../base/output/closest.ts';
import type { GuaranteeChange } from '../guarantees/changes.ts';
import { unspecifiedTests } from '../guarantees/unspecified.ts';
import { parseLocator } from '../languages/locator.ts';
import { type Behavior, isUnspecified, loadSpecs } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { guardedFiles } from '../runners/guarded-files.ts';
import { placeOf } from './intent-findings.ts';
import { coveredBy, locatorOf, shortNames } from './record-names.ts';

/** What a new record lists under `behaviors` and `tests`. */
export interface Names {
  readonly behaviors: readonly string[];
  readonly tests: readonly string[];
}

/** Whether a word of `--test` is the `file:line` of a finding, which only the gate can turn into tests. */
const isPlace = (word: string): boolean => /:\d+$/.test(word) && parseLocator(word).fragment === undefined;

/** Names some of the changes that lack a record, and none of the rest. */
export function namesOfChanges(
  chosen: readonly GuaranteeChange[],
  open: readonly GuaranteeChange[],
  head: Snapshot,
): Names {
  const isTest = ({ behavior }: GuaranteeChange): boolean => isUnspecified(behavior);
  const members = new Set(chosen);
  const others = open.filter((each) => isTest(each) && !members.has(each));
  return {
    behaviors: chosen.filter((each) => !isTest(each)).map(({ behavior }) => behavior.id),
    tests: shortNames(chosen.filter(isTest), head.files, () => others),
  };
}

async function testsIn(project: Project, snapshot: Snapshot, file: string): Promise<Behavior[]> {
  const adapter = (await guardedFiles(project, snapshot)).get(file);
  const specified = (await loadSpecs(project, snapshot)).behaviors.filter(({ test }) => test?.file === file);
  const others = adapter ? await unspecifiedTests(project, snapshot, new Map([[file, adapter]])) : [];
  return [...specified, ...others];
}

/** What a word of `--test` names. A test that a spec names is declared by its behavior. `open` lack a record. */
export async function namesOfTest(
  project: Project,
  word: string,
  sides: readonly [head: Snapshot, base: Snapshot],
  open: readonly GuaranteeChange[],
): Promise<Names> {
  if (isPlace(word)) {
    const here = open.filter((each) => placeOf(each) === parseLocator(word).file);
    if (here.length === 0) throw new TrothError(`no edit at ${word} lacks a record`, 'troth verify-intent');
    return namesOfChanges(here, open, sides[0]);
  }
  const { file, fragment } = parseLocator(word);
  const isThere = sides.some(({ files }) => files.has(file)) || coveredBy(file, open).length > 0;
  if (!isThere) throw new TrothError(`there is no file ${file}`, 'troth verify-intent');
  if (fragment === undefined) return { behaviors: [], tests: [file] };
  const known = [open.map(({ behavior }) => behavior)];
  for (const side of sides.toReversed()) known.push(await testsIn(project, side, file));
  for (const tests of known) {
    const found = coveredBy(
      word,
      tests.map((behavior) => ({ behavior })),
    ).map(({ behavior }) => behavior);
    if (found.length > 0)
      return {
        behaviors: found.filter((each) => !isUnspecified(each)).map(({ id }) => id),
        tests: found.filter(isUnspecified).map(locatorOf),
      };
  }
  throw new TrothError(
    `${word} names no single guarded test${didYouMean(word, known.flat().map(locatorOf))}`,
    'troth verify-intent',
  );
}
