import { TrothError } from '../../base/errors.ts';
import { isWithin } from '../../base/paths.ts';
import { isUnprovable, languageOf } from '../../languages/languages.ts';
import { findTests, type Locator, locatorFor, parseLocator } from '../../languages/locator.ts';
import { readOutline } from '../../languages/outlines.ts';
import { isProductCode } from '../../languages/product-code.ts';
import { mayHoldTests, testCodeMatcher } from '../../languages/test-files.ts';
import { type Behavior, cleanIds, loadSpecs, requireBehavior } from '../../records/specs.ts';
import { type Change, openChange } from '../../repo/change.ts';
import { findRenames } from '../../repo/git/renames.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { readSettings } from '../../repo/settings.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import { testFiles } from '../../runners/guarded-files.ts';
import { runnerNamed } from '../../runners/runners.ts';
import { canMutate } from '../../runs/mutants/mutants.ts';

export interface Request {
  /** Ids of behaviors, and project paths or locators. */
  readonly names: readonly string[];
  readonly base?: string | undefined;
}

/** What one run of `prove` is about. */
export interface Scope {
  readonly snapshot: Snapshot;
  /** Every test file that may run, with its adapter. */
  readonly suite: ReadonlyMap<string, string>;
  /** The test files that were asked about, each with the locators of its only tests, if that is not all. */
  readonly tests: ReadonlyMap<string, ReadonlySet<string> | undefined>;
  /** The source files that were asked about. With none, it is the code that those tests run. */
  readonly sources: readonly string[];
  /** With a base, the changed lines of a file. */
  readonly linesOf?: ((file: string) => ReadonlySet<number>) | undefined;
  /** The id of the behavior that names a test. */
  readonly behaviors: ReadonlyMap<string, string>;
  /** What was asked about and had to be left out. */
  readonly notes: readonly string[];
}

/** The tests that a locator names, as a survey spells them. Nothing for a whole file. */
export async function spelled(
  project: Project,
  snapshot: Snapshot,
  { file, fragment }: Locator,
): Promise<string[] | undefined> {
  const outline = fragment === undefined ? undefined : await readOutline(project, snapshot, file);
  return outline && findTests(outline, fragment as string).flatMap((test) => locatorFor(file, outline, test) ?? []);
}

async function lineFinder(project: Project, change: Change): Promise<(file: string) => ReadonlySet<number>> {
  const { changedLines } = await project.schemas.patch();
  const { base, head } = change;
  const origins = new Map([...findRenames(requireRepository(project), change)].map(([from, to]) => [to, from]));
  return (file) => new Set(changedLines(readText(base, origins.get(file) ?? file) ?? '', readText(head, file) ?? ''));
}

function notKnown(file: string): string {
  const name = languageOf(file)?.name.replace(/^./, (first) => first.toUpperCase());
  return `prove does not know ${name} yet, so it tries no mutants there`;
}

export async function openScope(project: Project, { names, base }: Request): Promise<Scope> {
  const change = await openChange(project, { base });
  const snapshot = change.head;
  const [{ behaviors }, isSupport] = [await loadSpecs(project, snapshot), await testCodeMatcher(project, [snapshot])];
  const settings = await readSettings(project, snapshot);
  const linked = behaviors.filter(
    (each) => runnerNamed(each.adapter, settings) && each.test && snapshot.files.has(each.test.file),
  );
  const found = await testFiles(project, snapshot);
  const adapters = new Map([
    ...found.map(([file, adapter]) => [file, adapter] as const),
    ...linked.map(({ test, adapter }) => [test?.file as string, adapter as string] as const),
  ]);
  const main = [
    ...found.flatMap(([file, , isMain]) => (isMain ? file : [])),
    ...linked.map(({ test }) => test?.file as string),
  ].filter((file) => !isUnprovable(file));
  const notes = new Set<string>();
  const shared = new Set(mayHoldTests(project, snapshot, [...adapters.keys()]));
  const isSource = (path: string): boolean =>
    canMutate(path) && !isUnprovable(path) && !isSupport(path) && (!adapters.has(path) || shared.has(path));
  const [tests, sources] = [new Map<string, ReadonlySet<string> | undefined>(), new Set<string>()];

  async function addTest(locator: Locator, name: string): Promise<void> {
    if (isUnprovable(locator.file)) throw new TrothError(notKnown(locator.file));
    const own = await spelled(project, snapshot, locator);
    if (own?.length === 0 || !adapters.has(locator.file))
      throw new TrothError(`${name} names no test that troth can run`, 'troth verify-links');
    const isWhole = !own || (tests.has(locator.file) && !tests.get(locator.file));
    tests.set(locator.file, isWhole ? undefined : new Set([...(tests.get(locator.file) ?? []), ...own]));
  }
  function addPath(path: string): void {
    const isFile = snapshot.files.has(path);
    const ownTests = isFile
      ? [path].filter((each) => adapters.has(each) && !isUnprovable(each))
      : main.filter((each) => isWithin(each, path));
    const ownSources = isFile
      ? [path]
      : [...snapshot.files.keys()].filter((each) => isWithin(each, path) && isProductCode(each));
    for (const file of ownTests) tests.set(file, undefined);
    for (const file of ownSources.filter(isSource)) sources.add(file);
    const unknown = [...ownSources, ...adapters.keys()].filter((each) => isWithin(each, path) && isUnprovable(each));
    for (const file of unknown) notes.add(notKnown(file));
    if (ownTests.length === 0 && !ownSources.some(isSource))
      throw new TrothError(
        unknown[0]
          ? notKnown(unknown[0])
          : `${path || 'the project'} holds no test, and no JavaScript, TypeScript, Python or Go to make mutants of`,
        'troth prove --help',
      );
  }
  for (const name of names.length > 0 ? names : ['']) {
    const locator = parseLocator(name);
    if (/^BEH-\d+$/i.test(name)) {
      const { test }: Behavior = requireBehavior(behaviors, cleanIds([name])[0] as string);
      await addTest(test ?? { file: '', fragment: undefined }, name);
    } else if (locator.fragment !== undefined) await addTest(locator, name);
    else addPath(name);
  }

  const named = new Map<string, string>();
  for (const { id, test } of linked)
    for (const locator of (await spelled(project, snapshot, test as Locator)) ?? [test?.file as string])
      named.set(locator, id);
  const suite = new Map([...main, ...tests.keys()].map((file) => [file, adapters.get(file) as string]));
  const whole = { snapshot, suite, tests, sources: [...sources].sort(), behaviors: named, notes: [...notes] };
  if (base === undefined) return whole;
  return {
    ...whole,
    tests: new Map([...tests].filter(([file]) => change.paths.has(file))),
    sources: whole.sources.filter((file) => change.paths.has(file)),
    linesOf: await lineFinder(project, change),
  };
}
