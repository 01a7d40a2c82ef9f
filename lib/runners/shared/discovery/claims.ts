import { groupBy, memoize } from '../../../base/collections.ts';
import { folderOf, foldersAbove, isWithin, joinPath, KNOWLEDGE_BASE, nameOf } from '../../../base/paths.ts';
import { isNamedAsTest, isTestCode } from '../../../languages/test-files.ts';
import { derive } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { claimFinder } from '../../launchers.ts';
import type { Found, Runner } from '../../runner.ts';
import { detectRunners, RUNNERS } from '../../runners.ts';
import { isAside, isNoTest, mayBeFixture } from './places.ts';
import { type Matcher, startOf } from './start.ts';
import { areRivals, type KnownStart, startsIn } from './starts.ts';

/** A file of which only its text can tell whether it holds tests, or whose they are. */
export interface Doubt {
  readonly file: string;
  /** The adapters that it may have, each with whether the main command would then run it. */
  readonly choices: Readonly<Record<string, boolean>>;
  /** The adapter that it has unless its imports speak for another. */
  readonly likely?: string | undefined;
}

export interface Claims {
  readonly sure: readonly Found[];
  readonly doubts: readonly Doubt[];
  /** Set if a runner may have tests here that no name shows. */
  readonly needsSearch: boolean;
}

const LAST_RESORT = RUNNERS.find(({ lastResort }) => lastResort)?.name;

async function matcherOf(project: Project, snapshot: Snapshot, start: KnownStart): Promise<Matcher> {
  const { find } = (await start.runner.finder?.()) ?? { find: () => start.runner.isTestFile };
  return find(startOf(project, snapshot, start));
}

function ownFiles(snapshot: Snapshot): string[] {
  const paths = [...snapshot.files.keys()];
  const bundles = paths.filter((path) => nameOf(path) === 'troth.cjs').map(folderOf);
  const closed = [KNOWLEDGE_BASE, ...bundles.filter((folder) => snapshot.files.has(`${folder}/core.cjs`))];
  const isOwn = memoize((folder: string) => !isNoTest(`${folder}/`) && !closed.some((each) => isWithin(folder, each)));
  return paths.filter((path) => isOwn(folderOf(path)));
}

const searchersOf = (paths: readonly string[]) =>
  RUNNERS.flatMap(({ searcher }) => (searcher && paths.some((path) => searcher.among.test(path)) ? searcher : []));

/** The test files that runners find by what is in them, beyond those that were found by their names. */
export async function searched(
  project: Project,
  snapshot: Snapshot,
  found: readonly Found[],
  asked: readonly string[] = [],
): Promise<Found[]> {
  const [paths, taken, more] = [ownFiles(snapshot), new Set(found.map(([file]) => file)), [] as Found[]];
  for (const searcher of searchersOf(paths))
    for (const each of await (await searcher.load()).search(project, snapshot, { paths, found, asked }))
      if (taken.size < taken.add(each[0]).size) more.push(each);
  return more;
}

/** What the names of the files, the configs and the scripts say. No test file is read. */
export async function claimsIn(project: Project, snapshot: Snapshot): Promise<Claims> {
  const paths = ownFiles(snapshot);
  const starts: (KnownStart & { takes: Matcher })[] = [];
  for (const start of await startsIn(project, snapshot, paths))
    if (!mayBeFixture(`${start.folder}/`)) starts.push({ ...start, takes: await matcherOf(project, snapshot, start) });
  const startsAt = groupBy(starts, ({ folder }) => folder);
  // A runner that takes no file at all was misread, or runs what a build makes of the tests.
  const isIdle = memoize(({ runner, folder }: KnownStart) =>
    (startsAt.get(folder) ?? []).every((each) => each.runner !== runner || !paths.some(each.takes)),
  );
  const over = memoize((folder: string) =>
    foldersAbove(joinPath(folder, '_')).flatMap((each) => startsAt.get(each) ?? []),
  );
  const sure: Found[] = [];
  const doubts: Doubt[] = [];
  const claimOn = await claimFinder(project, snapshot, RUNNERS);
  for (const file of paths) {
    const claimed = claimOn(file);
    if (claimed) {
      const [{ name }, isMain] = [claimed.runner, claimed.claim === 'main'];
      if (claimed.claim === 'none') continue;
      if (isNamedAsTest(file)) sure.push([file, name, isMain]);
      else doubts.push({ file, choices: { [name]: isMain }, likely: name });
      continue;
    }
    const above = over(folderOf(file));
    const all = above.filter(({ takes }) => takes(file));
    const takers = all.length > 1 ? all.filter(({ runner }) => !runner.lastResort) : all;
    const [likely] = [...takers.filter(({ isMain }) => isMain), ...takers];
    if (likely) {
      const runs = (runner: Runner): boolean => takers.some((each) => each.runner === runner && each.isMain);
      const choices = Object.fromEntries(takers.map(({ runner }) => [runner.name, runs(runner)]));
      if (takers.some(({ isGuess }) => !isGuess) && Object.keys(choices).length === 1 && isNamedAsTest(file))
        sure.push([file, likely.runner.name, likely.isMain]);
      else {
        const others = takers.every(({ isGuess }) => isGuess) ? unstarted(file, above, isIdle) : {};
        doubts.push({ file, choices: { ...others, ...choices }, likely: likely.runner.name });
      }
    } else if (mayBeTest(file)) {
      const isUnclaimed = !above.some(
        (start) => start.runner.command && !start.runner.unobserved && !start.isGuess && !isIdle(start),
      );
      doubts.push({ file, choices: unstarted(file, above, isIdle), likely: isUnclaimed ? LAST_RESORT : undefined });
    }
  }
  return {
    sure,
    doubts: doubts.filter(({ choices }) => Object.keys(choices).length > 0),
    needsSearch: searchersOf(paths).length > 0,
  };
}

/** Where a script may start the runner in any way, a test's folder may be all that shows it. */
const mayBeTest = (file: string): boolean =>
  (isNamedAsTest(file) || (isTestCode(file) && RUNNERS.some((each) => each.command && each.isTestFile(file)))) &&
  !mayBeFixture(file);

/** The runners that could take a file by its name. One that is known to be started above it has passed it over. */
function unstarted(
  file: string,
  above: readonly KnownStart[],
  isIdle: (start: KnownStart) => boolean,
): Doubt['choices'] {
  const known = above.filter(({ isGuess }) => !isGuess);
  const isMain = (runner: Runner): boolean =>
    !runner.unobserved &&
    (isNamedAsTest(file) || above.some((start) => start.runner === runner && start.isGuess)) &&
    !isAside(file) &&
    !known.some((start) => start.isMain && areRivals(start.runner, runner));
  const possible = RUNNERS.filter(
    (runner) =>
      !runner.launcher && runner.isTestFile(file) && !known.some((start) => start.runner === runner && !isIdle(start)),
  );
  return Object.fromEntries(possible.map((runner) => [runner.name, isMain(runner)]));
}

const DECLARES_TESTS =
  /(?<![\w.$])([xf]?(it|describe)|test|specify|suite|context|(Deno|QUnit)\.test|\w*[tT]ester\.run|^test[A-Z]\w*|^\w+Tester)(\.\w+)*\s*[(`]|^\s*((async )?def test|class \w*Test|assert |(with (pytest\.)?|@)raises\(|\S+\.assert_|Scenario)/m;

/** A file that only lists the others. */
const LOADS_FILE = /^\s*(require\(|import )["']\.\/[^"']*["']\)?;?$/gm;

const declaresTests = (text: string): boolean => DECLARES_TESTS.test(text) || (text.match(LOADS_FILE)?.length ?? 0) > 1;

/** Reads the files in doubt. A helper that a runner loads along with the tests declares none, and is left out. */
export async function settle(project: Project, snapshot: Snapshot, doubts: readonly Doubt[]): Promise<Found[]> {
  const unnamed = doubts.map(({ file }) => file).filter((file) => !isNamedAsTest(file));
  const declares = derive(project.cache, snapshot, 'declares-tests', unnamed, declaresTests);
  const tests = doubts.filter(({ file }) => declares.get(file) !== false);
  const open = tests.filter(({ choices, likely }) => !likely || Object.keys(choices).some((name) => name !== likely));
  const detected = await detectRunners(
    project,
    snapshot,
    open.map(({ file }) => file),
  );
  return tests.flatMap(({ file, choices, likely }): Found[] => {
    const adapter = [detected.get(file)?.name, likely].find((name) => name && name in choices);
    return adapter ? [[file, adapter, choices[adapter] as boolean]] : [];
  });
}
