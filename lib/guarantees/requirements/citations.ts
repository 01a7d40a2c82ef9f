import { append, groupBy } from '../../base/collections.ts';
import { nameOf } from '../../base/paths.ts';
import { isNumbered, type Requirement, slugOf } from '../../records/foreign/requirements.ts';
import type { CitingFile, Remark, TestText } from './citing-tests.ts';
import { FAIR_FIT, type Fit, MIN_SHARED } from './fit.ts';
import { sharedStems, stemsOf, titleFinder } from './titles.ts';

export interface Citation {
  readonly remark: Remark;
  readonly requirement: Requirement;
}

export interface Citations {
  readonly cited: readonly Citation[];
  /** The remarks that cite an id which several specs have, and do not say which is meant. */
  readonly unclear: readonly Remark[];
}

const NUMBERS = /\b(?:requirements?|reqs?)\b[:*. ]*((?:\d+\.\d+(?:\s*[-–]\s*\d+(?:\.\d+)?)?(?:[ ,&]|and\b)*)+)/gi;
const IDS = /(?<![a-z\d])(?:(N?FR)[-_]?(\d+[a-z]?)|(R)-?(\d{3})|US-?(\d+)[-/_ .]?A[CS]-?(\d+))(?![a-z\d])/gi;
const PATH = /[\p{L}\p{M}\p{N}_.-]+(?:\/[\p{L}\p{M}\p{N}_.-]+)+/gu;
const TAG = /[A-Z][A-Z\d]*(?:-[A-Z\d]+)*-\d+/g;
const MAX_RANGE = 100;

const plainId = (id: string): string => id.toUpperCase().replace(/-|(?<!\d)0+(?=\d)/g, '');

/** `1.2, 3.1-3.3` is four criteria. */
function numbersIn(list: string): string[] {
  return [...list.matchAll(/(\d+)\.(\d+)(?:\s*[-–]\s*(?:(\d+)\.)?(\d+))?/g)].flatMap(([, major, from, other, to]) => {
    if (other && other !== major) return [`${major}.${from}`, `${other}.${to}`];
    const length = Math.min(MAX_RANGE, Math.max(1, Number(to ?? from) - Number(from) + 1));
    return Array.from({ length }, (_, at) => `${major}.${Number(from) + at}`);
  });
}

const idsIn = (text: string): string[] =>
  [
    ...[...text.matchAll(NUMBERS)].flatMap(([, list]) => numbersIn(list as string)),
    ...[...text.matchAll(IDS)].map(([, kind, number, short, digits, story, scenario]) =>
      story ? `US${story}/AC${scenario}` : `${kind ?? short}${number ?? digits}`,
    ),
  ].map(plainId);

/** Gives the features that a text names. One that it declares and no folder has is given as written. */
function featureFinder(features: readonly string[]): (text: string) => string[] {
  const byName = new Map<string, string[]>();
  for (const feature of features) {
    const name = slugOf(nameOf(feature));
    for (const each of new Set([name, name.replace(/^[\d-]+-/, ''), /^\d{3,}(?=-)/.exec(name)?.[0]]))
      if (each) append(byName, each, feature);
  }
  return (text) => {
    const declared = [
      ...text.matchAll(/\bfeature:[* ]*([^,*\n(]+)|\b(?:feature|spec) #?(\d{3,})\b|\bspecs\/([\w-]+)/gi),
    ]
      .map(([, name, number, folder]) => slugOf(name ?? number ?? folder ?? ''))
      .flatMap(
        (name) => byName.get(name) ?? byName.get(name.replace(/(?<=^[^ ]+)-(property|requirements?)-\d.*/, '')) ?? name,
      );
    const mentioned = (text.match(/\w+(?:-\w+)+/g) ?? []).flatMap((word) =>
      features.filter((feature) => nameOf(feature) === word),
    );
    return [...new Set([...declared, ...mentioned])];
  };
}

/**
 * The tests that a citation is about. One on a suite leaves out those that cite for themselves. Where it lists several
 * requirements, each goes to the tests whose titles speak of it, and not far more of another. What is cited
 * unclearly counts in both, although it gives no link.
 */
export function testsMeant<T extends TestText>(
  { remark, requirement }: Citation,
  { cited, unclear }: Citations,
  tests: readonly T[],
  fit: Fit,
): T[] {
  const under = (indexes: readonly number[]): T[] => indexes.map((at) => tests[at] as T);
  const listOf = (one: Remark): string[] => cited.flatMap((each) => (each.remark === one ? each.requirement.key : []));
  const own = listOf(remark);
  // A list that only repeats the file's heading is about all its tests, although it stands over the first.
  const isHeading =
    own.length > 1 &&
    tests.length > 1 &&
    cited.some((each) => each.remark.tests.length === 0 && listOf(each.remark).join() === own.join());
  if (remark.tests.length < 2 && !isHeading) return under(remark.tests);
  const citing = [...cited.map((each) => each.remark), ...unclear].filter((each) => each !== remark);
  const exact = new Set(citing.flatMap((each) => (each.tests.length === 1 ? each.tests : [])));
  const rest = under(remark.tests.filter((at) => !exact.has(at)));
  if (own.length < 2 && !unclear.includes(remark)) return rest;
  const words = stemsOf(requirement.text);
  return rest.filter(({ titles }) => {
    const title = titles.at(-1) ?? '';
    return sharedStems(stemsOf(title), words).length >= MIN_SHARED && (fit(requirement, title) ?? 0) >= FAIR_FIT;
  });
}

/** `plannedBy` gives the features whose task lists name a test file. */
export function citationFinder(
  requirements: readonly Requirement[],
  plannedBy: (file: string) => readonly string[],
): (file: string, read: CitingFile) => Citations {
  const numbered = requirements.filter(isNumbered);
  const byId = groupBy(numbered, ({ name }) => plainId(name));
  const byKey = new Map(requirements.map((each) => [each.key.toLowerCase(), each]));
  const byTag = groupBy(requirements, ({ name }) => /^\[([A-Z][A-Z\d-]*\d)\]/.exec(name)?.[1]);
  const features = [...new Set(numbered.map(({ feature }) => feature))];
  const [featuresIn, titled] = [featureFinder(features), titleFinder(requirements)];

  return (file, { tests, remarks }) => {
    const [cited, unclear] = [[] as Citation[], new Set<Remark>()];
    const naming = remarks
      .map((remark) => ({ remark, named: featuresIn(remark.text) }))
      .filter(({ named }) => named.length > 0);
    /** The features named in the remark, else in the narrowest one that speaks for the same tests. */
    const namedFor = (remark: Remark): string[] | undefined => {
      const width = ({ tests: some }: Remark): number => some.length || Infinity;
      const covers = (other: Remark): boolean =>
        other.tests.length === 0 || (remark.tests.length > 0 && remark.tests.every((at) => other.tests.includes(at)));
      const around = naming
        .filter((each) => covers(each.remark))
        .sort((a, b) => width(a.remark) - width(b.remark) || 0);
      return (naming.find((each) => each.remark === remark) ?? around[0])?.named;
    };
    for (const remark of remarks) {
      const titles = tests[remark.tests[0] ?? -1]?.titles ?? [];
      const take = (found: readonly Requirement[]): void => {
        if (found.length === 1) cited.push({ remark, requirement: found[0] as Requirement });
        else if (found.length > 1) unclear.add(remark);
      };
      const rest = remark.text.replace(PATH, (path) => {
        const requirement = byKey.get(path.toLowerCase().replace(/\.+$/, ''));
        if (requirement) take([requirement]);
        return requirement ? '' : path;
      });
      for (const [tag] of rest.matchAll(TAG)) take(byTag.get(tag) ?? []);
      for (const [, name] of rest.matchAll(/\bscenario:(.+)/gi)) take(titled(name as string, { file, titles }));
      for (const id of idsIn(rest)) {
        const [all, named] = [byId.get(id) ?? [], namedFor(remark)];
        const words = stemsOf([rest, ...titles].join(' '));
        const isPlanned = ({ feature, text }: Requirement): boolean =>
          plannedBy(file).join() === feature && sharedStems(stemsOf(text), words).length >= MIN_SHARED;
        const meant = all.filter((each) =>
          named ? named.includes(each.feature) : features.length === 1 || isPlanned(each),
        );
        take(meant);
        if (meant.length === 0 && all.length > 0) unclear.add(remark);
      }
    }
    return { cited, unclear: [...unclear] };
  };
}
