import { sample } from '../../base/output/words.ts';
import { folderOf, nameOf } from '../../base/paths.ts';
import { walk } from '../../base/walk.ts';
import { internalImports, loadGraph } from '../../graph/code-graph.ts';
import { isNamedAsTest } from '../../languages/test-files.ts';
import { decode, readEach } from '../../repo/snapshot.ts';
import type { LastRuns, Visit } from '../../runs/last-runs.ts';
import { distance } from '../../runs/nearness.ts';
import { namesIn, type Spot } from './focus.ts';
import type { Subject } from './item.ts';

/** A test file, with how much it has to do with a change. */
export interface Ranked {
  readonly file: string;
  readonly score: number;
  readonly why: string;
  /** False for one that only lies downstream, or was seen to run none of it. */
  readonly isNear: boolean;
  /** The lines at which it names a changed function. */
  readonly mentions: readonly number[];
}

/** What each sign is worth at most. A run is the surest that a test can break, and a name that it is the one to edit. */
const WORTH = { edited: 100, ran: 6, namesake: 8, says: 4, topic: 3, share: 2, imports: 1.5, words: 3, depth: 1 };
/** Only this many files, the likeliest, are searched for the change's words. */
const MAX_SEARCHED = 150;
const MAX_WORDS = 30;
const MAX_TEST_BYTES = 500_000;

/** 1 for what only one file has, and near 0 for what all have. */
const rarity = (having: number, all: number): number => Math.log((all + 1) / Math.max(1, having)) / Math.log(all + 1);

interface Signs {
  score: number;
  ran: string[];
  imports: string[];
  isNamesake: boolean;
  /** It loaded a changed file, and called none of the changed functions. */
  isClear: boolean;
}

/** By test file, how rare the changed code is that it ran, and the names of that. */
function ranOf(
  source: string,
  spot: Spot | undefined,
  visits: readonly Visit[],
  all: number,
): Map<string, [number, string[]]> {
  const found = new Map<string, [number, string[]]>();
  const note = (some: readonly Visit[], name: string, trust: number): void => {
    for (const { file } of some) {
      const [worth = 0, names = []] = found.get(file) ?? [];
      found.set(file, [Math.max(worth, trust * (0.25 + 0.75 * rarity(some.length, all))), [...names, name]]);
    }
  };
  const inFile = visits.filter(({ tests }) => tests > 0);
  const nests = spot?.nests.length ? spot.nests : [[]];
  for (const nest of nests) {
    // A function that is new, or that no test has run, is reached through the one around it.
    const place = nest.find(({ key }) => visits.some(({ places }) => places?.includes(key)));
    if (place)
      note(
        visits.filter(({ places }) => places?.includes(place.key)),
        place.name || source,
        1,
      );
    const unseen = nest.length > 0 ? inFile.filter(({ places }) => !places) : inFile;
    note(unseen, source, spot ? 0.5 : 1);
  }
  return found;
}

/** A test calls a constructor or an operator by the name of its class. */
const SPOKEN = /^(?!__\w+__$|constructor$)[\w$]{3,}$/;
const wordsIn = (text: string): string[] => text.match(/[A-Za-z_$][\w$-]{2,}[\w$]/g) ?? [];
/** The words within names: `trustedHosts` has trusted and host. */
const partsOf = (text: string): string[] =>
  (text.match(/[A-Z]?[a-z]{3,}/g) ?? []).map((part) => part.toLowerCase().replace(/s$/, ''));
/** All of a test file's name but its marks, as in `res.send.js` or `test_cart_total.py`. */
const titleOf = (file: string): string =>
  nameOf(file.replace(/\/index\.[^/]*$/, '.x')).replace(/\.\w+$|(?<![a-z])(?:test|spec)s?(?![a-z])/g, ' ');
const patternOf = (words: readonly string[]): RegExp =>
  new RegExp(`(?<![\\w$])(?:${words.map((word) => word.replaceAll('$', '\\$')).join('|')})(?![\\w$])`, 'g');

/** Adds what the text of the likeliest files says: the names of the changed functions, and the rarer words of their lines. */
function withWords({ snapshot, focus }: Subject, ranked: readonly Ranked[]): Ranked[] {
  const spoken = namesIn(focus.values()).map((name) => name.split('.').findLast((part) => SPOKEN.test(part)));
  const names = [...new Set(spoken.filter((name) => name !== undefined))];
  const others = [...new Set([...focus.values()].flatMap(({ text }) => wordsIn(text)))].sort(
    (a, b) => b.length - a.length,
  );
  const words = [...new Set([...names, ...others])].slice(0, MAX_WORDS);
  if (words.length === 0) return [...ranked];
  const searched = ranked.slice(0, MAX_SEARCHED).map(({ file }) => file);
  const [pattern, having] = [patternOf(words), new Map<string, number>()];
  const said = new Map(
    [...readEach(snapshot, searched, MAX_TEST_BYTES)].map(([file, bytes]) => {
      const text = bytes ? decode(bytes) : '';
      const own = new Set(text.match(pattern));
      for (const word of own) having.set(word, (having.get(word) ?? 0) + 1);
      return [file, { text, own }];
    }),
  );
  const worthOf = (word: string): number => rarity(having.get(word) ?? 0, searched.length);
  const total = [...having.keys()].reduce((sum, word) => sum + worthOf(word), 0) || 1;
  const topics = new Set(partsOf([...namesIn(focus.values()), ...others].join(' ')));
  return ranked.map((each) => {
    const subject = partsOf(titleOf(each.file));
    const topic = subject.filter((part) => topics.has(part)).length / (subject.length || 1);
    const { text = '', own = new Set<string>() } = said.get(each.file) ?? {};
    const named = names.filter((name) => own.has(name));
    const share = [...own].reduce((sum, word) => sum + worthOf(word), 0) / total;
    const score =
      each.score + WORTH.topic * topic + WORTH.says * Math.max(0, ...named.map(worthOf)) + WORTH.words * share;
    if (named.length === 0) return { ...each, score };
    const isNaming = new RegExp(patternOf(named).source);
    const mentions = text.split('\n').flatMap((line, at) => (isNaming.test(line) ? at + 1 : []));
    const why = each.isNear ? each.why : `names ${sample(named, 2)}`;
    return { file: each.file, score, why, isNear: true, mentions };
  });
}

const bestFirst = (a: Ranked, b: Ranked): number => b.score - a.score || (a.file < b.file ? -1 : 1);

/** Orders the test files that a change reaches. Stored runs say which functions each really runs; without any, imports and names do. */
export async function rankTests(subject: Subject, files: readonly string[], runs: LastRuns): Promise<Ranked[]> {
  const { project, snapshot, changed, radius, focus } = subject;
  const [graph, isTest] = [await loadGraph(project, snapshot), new Set(files)];
  const sources = [...changed].filter((path) => !isTest.has(path));
  const signs = new Map<string, Signs>();
  const signsOf = (file: string): Signs => {
    if (!signs.has(file)) signs.set(file, { score: 0, ran: [], imports: [], isNamesake: false, isClear: false });
    return signs.get(file) as Signs;
  };
  for (const file of files.filter((each) => radius.has(each) || changed.has(each))) signsOf(file);

  const best = new Map<string, number>();
  for (const source of sources) {
    const visits = runs.visitsTo(source).filter(({ file }) => isTest.has(file));
    const [ran, byFile] = [
      ranOf(source, focus.get(source), visits, files.length),
      new Map(visits.map((each) => [each.file, each])),
    ];
    const importers = new Set(graph.dependents.get(source));
    for (const file of new Set([...signs.keys(), ...ran.keys()])) {
      const [own, visit, [worth = 0, names = []] = []] = [signsOf(file), byFile.get(file), ran.get(file)];
      const direct = importers.has(file) ? [source] : [];
      const isNamesake = distance({ file, direct }, source) === 0;
      const share = (visit?.tests ?? 0) / (runs.of(file)?.tests || 1);
      const score =
        WORTH.ran * worth +
        WORTH.share * Math.min(1, share) +
        (isNamesake ? WORTH.namesake : 0) +
        (direct.length > 0 || folderOf(file) === folderOf(source) ? WORTH.imports : 0);
      // The test of one changed file must not sink below those that touch many a little.
      own.score += score / (4 * sources.length);
      best.set(file, Math.max(best.get(file) ?? 0, score));
      own.ran.push(...names);
      own.imports.push(...direct);
      own.isNamesake ||= isNamesake;
      own.isClear ||= !!visit?.places && focus.has(source) && names.length === 0;
    }
  }

  const depths = walk(sources, (path) => graph.dependents.get(path) ?? []);
  const ranked = [...signs].map(([file, { score, ran, imports, isNamesake, isClear }]): Ranked => {
    const why =
      (changed.has(file) && 'is being changed') ||
      (ran.length > 0 && `runs ${sample([...new Set(ran)], 2)}`) ||
      (imports.length > 0 && (isNamesake || !isClear) && `imports ${sample(imports, 1)}`) ||
      (isNamesake && 'is named for it');
    const nearness = WORTH.depth / (depths.get(file)?.depth || 9);
    return {
      file,
      score: score + (best.get(file) ?? 0) + nearness + (changed.has(file) ? WORTH.edited : 0),
      why: why || (isClear ? 'loads it, and ran none of what changes' : 'lies downstream'),
      isNear: !!why,
      mentions: [],
    };
  });
  const own = withWords(subject, ranked.sort(bestFirst)).sort(bestFirst);
  // Tests that several files share stand in a file that no runner starts, which follows the first to use it.
  const shared = new Map<string, Ranked>();
  for (const user of own.filter(({ isNear }) => isNear))
    for (const file of internalImports(graph.files.get(user.file)))
      if (isNamedAsTest(file) && !isTest.has(file) && !shared.has(file))
        shared.set(file, { ...user, file, score: user.score - 1e-6, why: `holds tests of ${user.file}`, mentions: [] });
  return [...own, ...shared.values()].sort(bestFirst);
}
