import { memoize, once } from '../base/collections.ts';
import { compileGlob } from '../base/glob.ts';
import { isWithin } from '../base/paths.ts';
import { mayHideTests } from '../languages/hidden-tests.ts';
import { isOutlined, testsOf } from '../languages/languages.ts';
import { type Locator, namesRow } from '../languages/locator.ts';
import type { Surroundings } from '../languages/test-code.ts';
import type { Behavior } from '../records/specs.ts';
import type { Project } from '../repo/project.ts';
import { readSettingsOrNone, SETTINGS_FILE } from '../repo/settings.ts';
import type { Snapshot } from '../repo/snapshot.ts';
import { aliasTargets, type Config, configFinder, setUpFiles } from '../runners/config/configs.ts';
import { builtInRunner } from '../runners/runners.ts';
import { linesOf } from './compare.ts';
import { dataFileFinder } from './data-files.ts';
import { effectFinder } from './effects.ts';
import { exclusionFinder, focusingFiles } from './exclusions.ts';
import { type Listed, testLister } from './listing.ts';
import { nameFinder, packageFiles } from './names.ts';
import { partsOfNode } from './node-parts.ts';
import { DATA_FILE, type Exclusion, type Guarantee, type GuardedPart, type Node, WHOLE_FILE } from './part.ts';
import { reachFinder } from './reach.ts';
import {
  fellowReaders,
  movedWith,
  type RecordedUses,
  seenFileFinder,
  seenPart,
  type TestReading,
} from './seen-files.ts';
import { linkedSnapshotParts, snapshotParts } from './snapshots.ts';
import { openTestCode, type TestCode } from './test-code.ts';

export interface GuaranteeReader {
  readonly code: TestCode;
  /** With `earlier`, a test that has joined those that the locator named then is left out. With `tests`, those are read instead. */
  read(behavior: Behavior, earlier?: Guarantee, tests?: readonly Listed[]): Guarantee;
}

interface Setting {
  readonly adapter: string | undefined;
  readonly file: string;
  readonly configs: readonly Config[];
  readonly around: Surroundings;
}

type Reading = Omit<Guarantee, 'mentions'>;

const NOTHING: Reading = { tests: [], parts: [], exclusions: [], notes: [] };

const joined = (first: Reading, second: Reading): Reading => ({
  ...first,
  tests: [...first.tests, ...second.tests],
  parts: [...new Set([...first.parts, ...second.parts])],
  calls: [...(first.calls ?? []), ...(second.calls ?? [])],
  exclusions: [...first.exclusions, ...second.exclusions],
});

/** Each entry of a behavior's `guards` is a file, a folder or a glob. */
export const guardMatcher = memoize((guard: string): ((path: string) => boolean) => {
  const matches = compileGlob(guard);
  return (path) => isWithin(path, guard) || matches(path);
});

const identify = ({ titles, digest }: Listed): Guarantee['tests'][number] => ({
  titles: JSON.stringify(titles),
  digest,
});

/** Those of the tests that stand for the earlier ones: by their titles and, among several, by their text. */
function successors(found: readonly Listed[], earlier: Guarantee | undefined): readonly Listed[] {
  const kept = (earlier?.tests ?? []).flatMap(({ titles, digest }) => {
    const namesakes = found.filter((test) => identify(test).titles === titles);
    const same = namesakes.filter((test) => test.digest === digest);
    return same.length > 0 ? same : namesakes;
  });
  return kept.length > 0 ? [...new Set(kept)] : found;
}

/** A route added to a shared app serves other tests, if nothing that was guarded so far says a word of its path. */
function isNewRoute(earlier: Guarantee): (node: Node) => boolean {
  return ({ unit }) =>
    !!unit?.route && !earlier.parts.some(({ digest }) => digest === unit.digest) && !earlier.mentions(unit.route);
}

/** Reads the guarantees of some behaviors as they stand in one snapshot. */
export async function guaranteeReader(
  project: Project,
  snapshot: Snapshot,
  behaviors: readonly Behavior[],
  isSupport: (path: string) => boolean,
  recorded: RecordedUses,
): Promise<GuaranteeReader> {
  const code = openTestCode(project, snapshot, isSupport);
  const findConfigs = await configFinder(project, snapshot);
  const settings = new Map<string, Setting>();
  const keyOf = (adapter: string | undefined, file: string): string => `${adapter} ${file}`;
  for (const { adapter, test } of behaviors) {
    if (!test || settings.has(keyOf(adapter, test.file))) continue;
    const configs = await findConfigs(adapter, test.file);
    const { mocksPackages, steps } = builtInRunner(adapter) ?? {};
    const harness = {
      setUp: setUpFiles(snapshot, configs),
      aliased: aliasTargets(snapshot, configs),
      mocksPackages,
      steps,
    };
    const around = (await testsOf(test.file).surroundings?.(code, test.file, harness)) ?? { loaded: [], standIns: [] };
    settings.set(keyOf(adapter, test.file), { adapter, file: test.file, configs, around });
  }
  await code.load([
    ...behaviors.flatMap(({ test }) => (test ? [test.file, ...packageFiles(code, test.file)] : [])),
    ...[...settings.values()].flatMap(({ around }) => [...around.loaded, ...around.standIns]),
    ...code.supportFiles().filter((path) => testsOf(path).mockFile?.test(path)),
    ...focusingFiles(
      code,
      behaviors.map(({ adapter }) => adapter),
    ),
    ...[...settings.values()].flatMap(({ adapter, file }) => fellowReaders(code, recorded, adapter, file)),
  ]);
  const names = nameFinder(code);
  const effects = effectFinder(code, names);
  const listing = testLister(code, names);
  const [reach, dataFilesOf, exclusionsOf] = [
    reachFinder(code, names, effects, listing.isHelper),
    dataFileFinder(code),
    exclusionFinder(code),
  ];

  const partsOf = memoize((node: Node) => partsOfNode(code, node));

  /** A locator with no fragment also covers what makes tests that have no outline of their own. */
  function unlistedTests(file: string, listed: readonly Listed[]): Node[] {
    const places = listed.flatMap(({ node, via }) => [node, ...via.map(({ site }) => site)]);
    const hasTests = new Set(places.flatMap((node) => [node, ...names.suitesOf(node)]));
    const isOpaque = (node: Node): boolean =>
      node.unit?.role === 'suite' && !hasTests.has(node) && !testsOf(file).isEmptySuite?.(node.unit);
    const opaque = names.nodesOf(file).filter(isOpaque);
    const contents = opaque.flatMap((suite) => effects.inScope(file, suite.index));
    return listed.length === 0
      ? [...names.nodesOf(file)]
      : [...effects.registrationsIn(file).filter((node) => !hasTests.has(node)), ...opaque, ...contents];
  }

  const seenIn = memoize((setting: Setting) => {
    const { file, around } = setting;
    const readAll = (): TestReading[] =>
      listing.testsIn(file).map(({ node, via }) => {
        const reached = reach(node, around, via);
        return { reached, files: dataFilesOf(node, reached) };
      });
    return seenFileFinder(code, setting, recorded, readAll);
  });

  const byKey = memoize((file: string) => new Map(listing.testsIn(file).map((test) => [test.key, test])));

  /** Strings only hint at files. A new file nearby can change that guess, but not what the same strings name. */
  function stillRead(earlier: Guarantee | undefined, test: Listed, reached: readonly Node[]): string[] {
    const { titles } = identify(test);
    const digests = once(() => new Set(reached.map(({ unit }) => unit?.digest)));
    const stands = ({ node }: GuardedPart): boolean => !node?.unit?.paths || digests().has(node.unit.digest);
    if (!earlier?.tests.some((each) => each.titles === titles) || !earlier.parts.every(stands)) return [];
    return earlier.parts.flatMap(({ what, file, mayBeAdded }) =>
      what === DATA_FILE && mayBeAdded && snapshot.files.has(file) ? file : [],
    );
  }

  function readTests(
    adapter: string | undefined,
    { file, fragment, row }: Locator,
    earlier: Guarantee | undefined,
    given: readonly Listed[] | undefined,
  ): Reading {
    const outline = code.outline(file);
    // A document has an outline only for as long as it has tests.
    if (!snapshot.files.has(file) || (!outline && !isOutlined(file) && earlier?.tests.length)) return NOTHING;
    if (!outline || outline.problem) {
      const cause =
        outline?.problem ?? (isOutlined(file) ? 'it is over the limit of 2 MB' : 'its language has no outline');
      const part = code.wholeFile(file, WHOLE_FILE);
      const notes = [`all of ${file} is guarded, since its tests cannot be told apart (${cause})`];
      const files = seenFileFinder(code, { adapter, file }, recorded, () => [])({ reached: [], files: [] });
      return {
        ...NOTHING,
        parts: [part, { ...part, what: 'its locator', digest: fragment ?? '', content: undefined, endLine: 0 }],
        notes,
        seen: { by: file, files },
      };
    }
    const setting = settings.get(keyOf(adapter, file)) as Setting;
    const { configs, around } = setting;
    const unread = configs.filter(({ problem }) => problem);
    const tests = given
      ? given.flatMap((test) => (test.file === file && byKey(file).get(test.key)) || [])
      : successors(listing.named(file, fragment), earlier);
    const isHidden = !given && fragment !== undefined && tests.length === 0 && mayHideTests(outline);
    // A hidden locator may name any test that a helper registers.
    const listed = listing.testsIn(file).filter(({ via }) => !isHidden || via.length === 0);
    const nodes = new Set(
      fragment === undefined || isHidden ? unlistedTests(file, listed).flatMap((node) => reach(node, around)) : [],
    );
    const exclusions: Exclusion[] = [];
    const parts: GuardedPart[] = isHidden ? [{ what: 'its locator', digest: fragment, file, line: 1, endLine: 0 }] : [];
    const seen = new Set(
      tests.length === 0 && nodes.size > 0 ? seenIn(setting)({ reached: [...nodes], files: [] }) : [],
    );
    for (const test of tests) {
      const { node, via } = test;
      const reached = reach(node, around, via, earlier && isNewRoute(earlier));
      for (const each of reached) nodes.add(each);
      exclusions.push(...exclusionsOf({ adapter, file, test, reached, configs }));
      parts.push(...snapshotParts(code, file, test), ...linkedSnapshotParts(code, file, test, reached));
      const files = [...new Set([...dataFilesOf(node, reached), ...stillRead(earlier, test, reached)])];
      for (const path of seenIn(setting)({ reached, files })) seen.add(path);
      for (const path of files) parts.push({ ...code.wholeFile(path, DATA_FILE), mayBeAdded: true });
      const hasGaps = test.chain.some((unit) => unit.titleParts);
      const filled = hasGaps && fragment !== undefined && namesRow(outline, test, fragment) && fragment.split(' > ');
      const chosen = filled ? filled.filter((title) => !test.titles.includes(title)).join(' > ') : row;
      if (chosen)
        parts.push({ what: 'the row that its locator names', digest: chosen, file, line: test.unit.line, endLine: 0 });
    }
    return {
      tests: tests.map(identify),
      parts: [
        ...[...nodes].flatMap(partsOf),
        ...parts,
        ...unread.map((each) => code.wholeFile(each.file, "the runner's config")),
      ],
      calls: tests.flatMap(({ via }) => via),
      exclusions,
      notes: unread.map((each) => `all of ${each.file} is guarded, since it could not be read (${each.problem})`),
      seen: { by: file, files: [...seen] },
    };
  }

  const guardedBy = memoize((guard: string): GuardedPart[] =>
    [...snapshot.files.keys()].filter(guardMatcher(guard)).map((file) => code.wholeFile(file, 'a file in its guards')),
  );

  const { runners } = await readSettingsOrNone(project, snapshot);
  /** Whoever writes the report decides the verdict. */
  function commandParts(adapter = ''): GuardedPart[] {
    const { command, report } = runners?.[adapter] ?? {};
    const digest = JSON.stringify([command, report]);
    return command
      ? [{ what: 'the command that runs its test', digest, file: SETTINGS_FILE, line: 1, endLine: 0 }]
      : [];
  }

  return {
    code,
    read({ adapter, test, guards }, earlier, tests) {
      const elsewhere = [...new Set(tests?.map(({ file }) => file))].filter((file) => file !== test?.file);
      const guarantee = elsewhere
        .map((file) => readTests(adapter, { file, fragment: '' }, earlier, tests))
        .reduce(joined, test ? readTests(adapter, test, earlier, tests) : NOTHING);
      const { by, files } = (earlier ?? guarantee).seen ?? { by: '', files: [] };
      const seen = files.flatMap((path) => {
        const now = movedWith(code, path, by, test?.file ?? by);
        return now === undefined ? [] : seenPart(code, now, path);
      });
      const parts = [...guarantee.parts, ...seen, ...guards.flatMap(guardedBy), ...commandParts(adapter)];
      const mentions = memoize((word: string) =>
        linesOf(snapshot, parts).some((line) => line.toLowerCase().includes(word.toLowerCase())),
      );
      return { ...guarantee, parts, mentions };
    },
  };
}
