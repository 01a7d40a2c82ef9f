import { once } from '../../base/collections.ts';
import { testsOf } from '../../languages/languages.ts';
import { holds, type Meaning, type MeaningReader, namesIn, steps } from '../../syntax/meaning.ts';
import { type Difference, linesOf } from '../compare.ts';
import type { Sides } from '../moves.ts';
import type { Guarantee, GuardedPart } from '../part.ts';
import { checksLate } from './clean-up.ts';
import type { Around, Edit } from './edit.ts';
import { withGainsAsDefaults } from './gained-parameters.ts';
import { asRunAt, type MeaningOf, meaningFinder } from './meanings.ts';
import { declares, isHook, namesOf, roleOf, usesOf } from './part-names.ts';
import type { IsRenamed } from './renames.ts';
import { respellImports } from './respelled-imports.ts';
import { wordFinder } from './routes.ts';

export interface Explained extends Edit {
  readonly old?: GuardedPart | undefined;
  readonly current?: GuardedPart | undefined;
}

/** Two versions of a guarantee, with the parts that only one of them has. */
export interface Versions extends Difference {
  readonly sides: Sides;
  readonly old: Guarantee;
  readonly latest: Guarantee;
  /** Whether the code under test lost one name and gained the other. */
  readonly isRenamed: IsRenamed;
}

/** The reading of one guarantee's edits, with what it has concluded so far. */
export interface Inquiry extends Versions {
  readonly oldMeaning: MeaningOf;
  readonly newMeaning: MeaningOf;
  /** Of the test's own language. */
  readonly reader: MeaningReader | undefined;
  readonly around: Around;
  /** The names that the old parts declare or use. */
  readonly oldNames: ReadonlySet<string>;
  readonly explained: Explained[];
  /** Each old part with the new one in its place. */
  readonly heirs: Map<GuardedPart, GuardedPart>;
  /** The old parts that have an heir, as they were compared with it. */
  readonly compared: Map<GuardedPart, Meaning | undefined>;
  /** By a new part, the old one and itself with their helpers and loops written out. */
  readonly writtenOut: Map<GuardedPart, readonly [Meaning, Meaning]>;
  /** Each name that the old parts take from around them, with the name in its place. */
  readonly outer: Map<string, string>;
  /** The names in the code under test that the test follows to new ones. */
  readonly renames: Map<string, string>;
}

export const isOpen = ({ explained }: Inquiry, part: GuardedPart): boolean =>
  !explained.some((each) => each.old === part || each.current === part);

export const isHeir = ({ heirs }: Inquiry, part: GuardedPart): boolean => [...heirs.values()].includes(part);

const filesOf = (parts: readonly GuardedPart[]): string[] => [
  ...new Set(parts.flatMap(({ node }) => node?.file ?? [])),
];

/** The parts that declare a name, or what an import gives that name to. */
function declaring(code: Sides['after'], parts: readonly GuardedPart[], name: string): GuardedPart[] {
  const sources = parts.flatMap((part) => {
    const [reference] = roleOf(part) === 'import' && declares([part], name) ? (part.node?.unit?.modules ?? []) : [];
    return reference && reference.name !== name ? code.resolve(part.file, reference) : [];
  });
  const isSource = ({ file, node }: GuardedPart): boolean =>
    sources.some((source) => source.files.includes(file) && node?.unit?.exports?.includes(source.name));
  return parts.filter((part) => roleOf(part) === 'declaration' && (declares([part], name) || isSource(part)));
}

export async function openInquiry(versions: Versions): Promise<Inquiry> {
  const { sides, old, latest, removed, added, isRenamed } = versions;
  const file = (added[0] ?? removed[0])?.file as string;
  const reader = await testsOf(latest.parts.find(({ what }) => what === 'its test')?.file ?? file).meanings?.();
  const asItWas = asRunAt(sides.after.snapshot, reader, await meaningFinder(sides.before, filesOf(old.parts)));
  const asWritten = asRunAt(sides.after.snapshot, reader, await meaningFinder(sides.after, filesOf(latest.parts)));
  const { oldMeaning, explained } = reader?.givesOrigins
    ? { oldMeaning: asItWas, explained: [] }
    : respellImports(versions, asItWas);
  const newMeaning = withGainsAsDefaults(versions, latest.parts, oldMeaning, asWritten);
  const oldWords = once(() => wordFinder(linesOf(sides.before.snapshot, old.parts)));
  const renames = new Map<string, string>();
  const oldNames = new Set(
    old.parts.flatMap((part) => [...namesOf(part), ...usesOf(part).map((use) => use.split('.')[0] as string)]),
  );
  const tighteners = await Promise.all(
    [...new Set(added.map((part) => part.file))].map((each) => testsOf(each).meanings?.()),
  );
  const columns = once(() => {
    const suites = added.flatMap((part) => (roleOf(part) === 'suite' && newMeaning(part.node)) || []);
    const hasTable = added.some((part) => holds(newMeaning(part.node) ?? steps([]), 'rows'));
    return new Set(hasTable ? suites.flatMap(namesIn).map(({ label }) => label) : []);
  });
  const around: Around = {
    reader,
    tightens: (a, b, isSame) => [...new Set([reader, ...tighteners])].some((each) => each?.tightens(a, b, isSame)),
    mayBeRenamed(from, to, as) {
      if (declares(removed, from) && declares(added, to)) return true;
      return isRenamed(from, to, as === 'member') && !!renames.set(from, to);
    },
    declarationsOf: (name) => declaring(sides.after, latest.parts, name).flatMap(({ node }) => newMeaning(node) ?? []),
    isNew: (name) => !oldNames.has(name),
    isColumn: (name) => !oldNames.has(name) && !declares(latest.parts, name) && columns().has(name),
    mentions: old.mentions,
    says: (word) => oldWords()(word),
    checksInCleanUp: once(() =>
      old.parts.some((part) => {
        const whole = oldMeaning(part.node);
        return !!whole && checksLate(whole, isHook(part));
      }),
    ),
    maxSpareParameters: reader?.maxSpareParameters ?? 0,
  };

  return {
    ...versions,
    oldMeaning,
    newMeaning,
    reader,
    around,
    oldNames,
    renames,
    explained,
    heirs: new Map(),
    compared: new Map(),
    writtenOut: new Map(),
    outer: new Map(),
  };
}
