import { TrothError } from '../base/errors.ts';
import { didYouMean } from '../base/output/closest.ts';
import { mayHideTests } from '../languages/hidden-tests.ts';
import { findTests, knownLocators, locatorFor, namesRow, parseLocator } from '../languages/locator.ts';
import { readOutline } from '../languages/outlines.ts';
import { type Behavior, cleanIds, loadAllSpecs, requireBehavior, unspecified } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { guardedFiles } from '../runners/guarded-files.ts';

async function testAt(project: Project, snapshot: Snapshot, typed: string): Promise<Behavior> {
  const { behaviors } = await loadAllSpecs(project, snapshot);
  const { file, fragment, row } = parseLocator(typed);
  if (!snapshot.files.has(file)) throw new TrothError(`there is no file ${file}`);
  const outline = await readOutline(project, snapshot, file);
  const [found] = outline && fragment ? findTests(outline, fragment) : [];
  if (outline && fragment && !found && !outline.problem && !mayHideTests(outline))
    throw new TrothError(`there is no test ${typed}${didYouMean(typed, knownLocators(file, outline))}`);
  const isWhole = outline && found && row === undefined && !namesRow(outline, found, fragment as string);
  const inFile = behaviors.filter(({ test }) => test?.file === file);
  const named = inFile.find(
    ({ test }) =>
      test?.row === row &&
      (test?.fragment === fragment || (isWhole && test?.fragment && findTests(outline, test.fragment).includes(found))),
  );
  if (named) return named;
  const adapter = inFile[0]?.adapter ?? (await guardedFiles(project, snapshot)).get(file);
  if (!adapter) throw new TrothError(`${file} is not a guarded test file`, 'troth spec adopt --help');
  const locator = (isWhole && locatorFor(file, outline, found)) || typed;
  return unspecified(adapter, locator, found?.unit.title ?? fragment);
}

/** The behaviors and tests that someone names on the command line, by id or by locator. */
export async function typedTests(project: Project, snapshot: Snapshot, words: readonly string[]): Promise<Behavior[]> {
  const { behaviors } = await loadAllSpecs(project, snapshot);
  const isLocator = (word: string): boolean => /[./]/.test(word);
  const found = cleanIds(words.filter((word) => !isLocator(word))).map((id) => requireBehavior(behaviors, id));
  for (const word of words.filter(isLocator)) found.push(await testAt(project, snapshot, word));
  return found.filter((each, at) => found.findIndex(({ id }) => id === each.id) === at);
}
