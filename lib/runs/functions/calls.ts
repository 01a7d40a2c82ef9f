import { append, groupBy, memoize, once, perObject } from '../../base/collections.ts';
import type { Sighting, Trace } from '../../runners/shared/trace.ts';
import type { FunctionTable, SourceFunction } from '../../syntax/functions.ts';

/** By file, the numbers of some functions. */
export type Calls = Map<string, Set<number>>;
type Tables = ReadonlyMap<string, FunctionTable>;

/** All that a test file may have loaded, and those of them that its imports name. */
export type Modules = Readonly<Record<'possible' | 'imported', ReadonlySet<string>>>;

/** Stands for the module of what ran for every test file of a process, such as a root hook. */
const EVERYONE = '';

export function addCalls(to: Calls, more: Iterable<readonly [string, Iterable<number>]> = []): Calls {
  for (const [path, numbers] of more) {
    const known = to.get(path) ?? new Set();
    for (const number of numbers) known.add(number);
    to.set(path, known);
  }
  return to;
}

export const callsIn = (sightings: readonly Sighting[]): Calls =>
  sightings.reduce((all, { functions = {} }) => addCalls(all, Object.entries(functions)), new Map());

const byNumber = perObject(({ functions }: FunctionTable) => groupBy(functions, ({ number }) => number));

export function functionsOf(table: FunctionTable | undefined, numbers: Iterable<number> = []): SourceFunction[] {
  return table ? [...numbers].flatMap((number) => byNumber(table).get(number) ?? []) : [];
}

export const lastName = ({ name }: SourceFunction): string => name.replace(/.*\./, '');

/** A module, or the instances that it made as it loaded. */
interface Holder {
  readonly module: string;
  readonly isInstance: boolean;
}

/** Gives the modules that hold what a function keeps: its own, or those that made what it keeps things in. */
function holderFinder(
  tables: Tables,
  atLoad: ReadonlyMap<string, Calls>,
): (path: string, own: SourceFunction) => Holder[] {
  const [makers, memoizers] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const [module, calls] of atLoad) {
    const made = [...calls].flatMap(([path, numbers]) =>
      functionsOf(tables.get(path), numbers).flatMap(({ makes }) => makes.map((each) => `${path}\0${each}`)),
    );
    for (const each of new Set([...made, ...(tables.get(module)?.called ?? [])])) append(makers, each, module);
    for (const name of tables.get(module)?.memoized ?? []) append(memoizers, name, module);
  }
  const holderOf = memoize((isInstance: boolean) => memoize((module: string) => ({ module, isInstance })));
  return (path, own) => {
    const place = own.keeps?.place;
    const made = place ? [`${path}\0${place}`, place].flatMap((each) => makers.get(each) ?? []) : [];
    const modules = [...(memoizers.get(lastName(own)) ?? []), ...(place === '' ? [path] : [])];
    return [...modules.map(holderOf(false)), ...made.map(holderOf(true))];
  };
}

/**
 * Gives the calls of a shared process that count for one of its test files: its own, those made for everyone, those made
 * as one of its modules loaded, and those of any test that may have left a result in one of its modules.
 */
export function sharedCalls(
  trace: Trace,
  tables: Tables,
  modulesOf: (file: string) => Modules | undefined,
): (file: string) => Calls {
  const ran = trace.filter(({ kind }) => kind === 'ran');
  const merged = <Key>(groups: Map<Key, Sighting[]>) => new Map([...groups].map(([key, own]) => [key, callsIn(own)]));
  const atLoad = merged(
    groupBy(
      ran.filter(({ by, during }) => by || !during),
      ({ by = EVERYONE }) => by,
    ),
  );
  const during = groupBy(ran, (each) => each.during);
  const holdersOf = holderFinder(tables, atLoad);
  const keepersIn = memoize((path: string) =>
    memoize((number: number) =>
      functionsOf(tables.get(path), [number]).flatMap((own) =>
        holdersOf(path, own).map((holder) => ({ path, own, holder })),
      ),
    ),
  );

  const kept = new Map<Holder, Calls>();
  function keep(calls: Calls, mayHold: (holder: Holder) => boolean): void {
    const keepers = [...calls].flatMap(([path, numbers]) => [...numbers].flatMap(keepersIn(path)));
    const all = once(() => [...calls].flatMap(([path, numbers]) => functionsOf(tables.get(path), numbers)));
    for (const [holder, some] of groupBy(
      keepers.filter((each) => mayHold(each.holder)),
      (each) => each.holder,
    )) {
      const isAlone = ({ own }: (typeof keepers)[number]): boolean =>
        !!own.keeps?.names &&
        !all().some((other) => other !== own && other.name.split('.').some((part) => own.keeps?.names?.includes(part)));
      const given = some.every(isAlone) ? some.map(({ path, own }) => [path, [own.number]] as const) : calls;
      kept.set(holder, addCalls(kept.get(holder) ?? new Map(), given));
    }
  }
  // One computed import could lead to any module. An instance is reached only through a module that is really used.
  const ownCalls = memoize((file: string) => callsIn(during.get(file) ?? []));
  const reaches = (file: string, { module, isInstance }: Holder): boolean =>
    module === EVERYONE ||
    (modulesOf(file)?.[isInstance ? 'imported' : 'possible'].has(module) ?? true) ||
    ownCalls(file).has(module);
  for (const calls of atLoad.values()) keep(calls, () => true);
  for (const [file, own] of during)
    for (const calls of file ? merged(groupBy(own, ({ what }) => what)).values() : [])
      keep(calls, (holder) => reaches(file as string, holder));

  return (file) => {
    const calls = addCalls(new Map(), ownCalls(file));
    for (const module of [EVERYONE, ...(modulesOf(file)?.possible ?? [])]) addCalls(calls, atLoad.get(module));
    for (const [holder, given] of kept) if (reaches(file, holder)) addCalls(calls, given);
    return calls;
  };
}
