import { groupBy, once, perObject } from '../base/collections.ts';
import type { Listed } from './listing.ts';

/** What a test says, whatever it is called and wherever it stands. */
export interface Bodies {
  /** Equal for equal bodies. */
  keyOf(test: Listed): string;
  /** Its pairs of neighbouring words. */
  phrasesOf(test: Listed): ReadonlySet<string>;
  /** The numbers and texts that it spells out. Nothing, if its language cannot say. */
  valuesOf(test: Listed): ReadonlySet<string> | undefined;
  /** Whether it tries rows of its own. */
  hasRows(test: Listed): boolean;
  /** Those of the loops and the suites with rows around it, and of the lists that these name. */
  loopValuesOf(test: Listed): readonly string[];
}

export interface Pairing {
  readonly successors: ReadonlyMap<Listed, Listed>;
  /** For a test that was edited under its title, a new one with its old body. */
  readonly copies: ReadonlyMap<Listed, Listed>;
  /** For a test with no successor, those of the old tests that had the same body, or one that holds most of it. */
  twinsOf(test: Listed): readonly Listed[];
}

/** The share of their phrases below which two bodies are taken for different tests. */
const NEAR = 0.6;
/** The share of a deleted test's phrases that another must have, to be read as one that may make it needless. */
const HELD = 0.8;
const MAX_COMPARISONS = 250_000;

function shareIn(old: ReadonlySet<string>, current: ReadonlySet<string>): number {
  let shared = 0;
  for (const phrase of old) if (current.has(phrase)) shared++;
  return shared === 0 ? 0 : shared / old.size;
}

// A test may have grown to several times its size.
const likeness = (old: ReadonlySet<string>, current: ReadonlySet<string>): number =>
  shareIn(old, current) * Math.max((2 * old.size) / (old.size + current.size), 0.7);

const wordsIn = perObject(
  (phrases: ReadonlySet<string>) => new Set([...phrases].map((each) => each.split(' ')[1] as string)),
);

/** Whether a table has every value of a test, and most of its words. */
function isTabled(test: Listed, table: Listed, { valuesOf, loopValuesOf, phrasesOf }: Bodies): boolean {
  const around = loopValuesOf(table);
  const words = new Set([...wordsIn(phrasesOf(table)), ...around.flatMap((value) => value.match(/\w+/g) ?? [])]);
  if (shareIn(wordsIn(phrasesOf(test)), words) < HELD) return false;
  const [values, held] = [valuesOf(test), valuesOf(table)];
  return !!values && !!held && shareIn(values, new Set([...held, ...around])) === 1;
}

type Key = (test: Listed) => string;

const locator: Key = (test) => test.locator;
const titles: Key = (test) => test.titles.join('\0');
const title: Key = (test) => test.titles.at(-1) ?? '';
const suite: Key = (test) => test.titles.slice(0, -1).join('\0');
/** A computed title is the same whether a table or a loop fills its gaps. */
const fixedTexts: Key = ({ unit }) => unit.titleParts?.join('\0') ?? '';
const file: Key = (test) => test.file;

/** Gives each old test at most one successor, by the surest sign first. Only a table can have several predecessors. */
export function pairTests(old: readonly Listed[], current: readonly Listed[], bodies: Bodies): Pairing {
  const successors = new Map<Listed, Listed>();
  const free = new Set(current);
  const open = (): Listed[] => old.filter((test) => !successors.has(test));
  const take = (test: Listed, heir: Listed): void => {
    successors.set(test, heir);
    free.delete(heir);
  };
  function pairBy(tests: readonly Listed[], ...keys: Key[]): void {
    if (tests.length === 0 || free.size === 0) return;
    const keyOf: Key = (test) => keys.map((key) => key(test)).join('\n');
    const heirs = groupBy(free, keyOf);
    for (const test of tests) {
      const heir = heirs.get(keyOf(test))?.shift();
      if (heir) take(test, heir);
    }
  }

  pairBy(old, locator, ({ digest }) => digest);
  pairBy(open(), locator, ({ unit }) => unit.digest);
  const body = bodies.keyOf;
  for (const place of [[locator], [titles], [file, title], [file, suite], [title], [suite], [file], []])
    pairBy(open(), body, ...place);

  // Two tests that swap titles each find the other's taken. Otherwise a test stays with its title.
  const copies = new Map([...successors].filter(([test, heir]) => test.locator !== heir.locator));
  pairBy(open(), locator);
  pairBy([...copies.keys()], locator);
  for (const [test, copy] of copies) if (successors.get(test) === copy) copies.delete(test);
  pairBy(open(), titles);
  pairBy(
    open().filter(({ unit }) => unit.titleParts?.some((text) => text.trim())),
    file,
    suite,
    fixedTexts,
  );

  const left = open();
  const byTitle = groupBy(free, title);
  const isFew = left.length * free.size <= MAX_COMPARISONS;
  const scored = left.flatMap((test) =>
    (isFew ? [...free] : (byTitle.get(title(test)) ?? [])).flatMap((heir) => {
      const score = likeness(bodies.phrasesOf(test), bodies.phrasesOf(heir)) + Number(title(test) === title(heir)) / 2;
      return score >= NEAR ? { test, heir, score: score + Number(suite(test) === suite(heir)) / 10 } : [];
    }),
  );
  for (const { test, heir } of scored.sort((a, b) => b.score - a.score))
    if (!successors.has(test) && free.has(heir)) take(test, heir);

  const standing = new Set([...successors].flatMap(([test, heir]) => (test.digest === heir.digest ? heir : [])));
  const isTable = (test: Listed): boolean => bodies.hasRows(test) || bodies.loopValuesOf(test).length > 0;
  const tables = once(() =>
    groupBy(
      current.filter((test) => !standing.has(test) && isTable(test)),
      file,
    ),
  );
  for (const test of isFew ? open() : []) {
    const table = tables()
      .get(test.file)
      ?.find((each) => isTabled(test, each, bodies));
    if (table) take(test, table);
  }

  const byBody = once(() => groupBy(successors.keys(), body));
  const byFile = once(() => groupBy(successors.keys(), file));
  function twinsOf(test: Listed): Listed[] {
    const near = (byFile().get(test.file) ?? [])
      .map((twin) => ({ twin, share: shareIn(bodies.phrasesOf(test), bodies.phrasesOf(twin)) }))
      .filter(({ share }) => share >= HELD)
      .sort((a, b) => b.share - a.share);
    const twins = new Set([...(byBody().get(body(test)) ?? []), ...near.map(({ twin }) => twin)]);
    return [...twins].map((twin) => successors.get(twin) as Listed);
  }
  return { successors, copies, twinsOf: perObject(twinsOf) };
}
