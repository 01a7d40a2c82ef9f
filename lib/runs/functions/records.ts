import { memoize, perObject } from '../../base/collections.ts';
import { testsOf } from '../../languages/languages.ts';
import { mayHoldTests } from '../../languages/test-files.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { Trace } from '../../runners/shared/trace.ts';
import { type Attribution, isShared, tracesByFile } from '../attribute.ts';
import type { TestFile } from '../inputs.ts';
import { addCalls, type Calls, callsIn, functionsOf, sharedCalls } from './calls.ts';
import { readTables } from './tables.ts';

/**
 * The files of which a run depended on only some functions. Each has the content id that it had, and then the ids of its
 * top level and of those functions.
 */
export type FunctionRecord = Readonly<Record<string, readonly [content: string, ids: string]>>;

const wholeIn = perObject(
  (trace: Trace) => new Set(trace.flatMap(({ kind, what }) => (kind === 'text' || kind === 'read' ? what : []))),
);
const allCallsIn = perObject((trace: Trace) => callsIn(trace.filter(({ kind }) => kind === 'ran')));
const loadsIn = perObject((trace: Trace) => new Set(trace.flatMap(({ kind, what }) => (kind === 'load' ? what : []))));

/** Works out from a batch's traces, whose paths are project paths, which functions each of its files rests on. */
export async function recordFinder(
  project: Project,
  snapshot: Snapshot,
  usages: ReadonlyMap<TestFile, Attribution>,
  traces: readonly Trace[],
): Promise<(target: TestFile) => FunctionRecord | undefined> {
  const watched = [...usages].filter(([{ entries }, { sawAllCalls }]) => sawAllCalls && entries.length === 0);
  const modules = new Map(
    watched.map(([{ file, code, configuration }, { uses }]) => [
      file,
      { imported: new Set([...code, ...configuration]), possible: new Set([...code, ...configuration, ...uses]) },
    ]),
  );
  const tables = await readTables(
    project,
    snapshot,
    [...modules.values()].flatMap(({ possible }) => [...possible]),
  );
  const planned = new Set([...usages.keys()].map(({ file }) => file));
  const ofProduct = new Set(mayHoldTests(project, snapshot, [...planned]));
  const tracesOf = tracesByFile(traces);
  const inShared = memoize((trace: Trace) => sharedCalls(trace, tables, (file) => modules.get(file)));

  return (target) => {
    const { file, adapter, configuration } = target;
    const seen = [...(tracesOf.get(file) ?? []), ...(tracesOf.get(undefined) ?? [])];
    if (!modules.has(file) || seen.some((trace) => wholeIn(trace).has(''))) return undefined;
    const calls: Calls = new Map();
    for (const trace of seen) addCalls(calls, isShared(trace) ? inShared(trace)(file) : allCallsIn(trace));
    const shares = adapter.sharesProcess || !!testsOf(file).sharesFolder || seen.some(isShared);
    // A runner with a process of its own may bundle its config, and what that imports then runs unwatched.
    const apart = new Set(adapter.sharesProcess ? [] : [...configuration, ...(usages.get(target)?.forAll ?? [])]);
    // A test file's own functions have no probes, unless it is a part of its neighbours or of the product.
    const isPlanned = (path: string): boolean =>
      !ofProduct.has(path) && (path === file || (planned.has(path) && !testsOf(path).sharesFolder));
    const entries = [...(modules.get(file)?.possible ?? [])].flatMap((path) => {
      const table = tables.get(path);
      if (!table || apart.has(path) || seen.some((trace) => wholeIn(trace).has(path))) return [];
      const isWatched = seen.some((trace) => allCallsIn(trace).get(path)?.has(0));
      const isAbsent =
        table.isEmpty || (testsOf(path).isSeenLoading && !seen.some((trace) => loadsIn(trace).has(path)));
      // A function that starts to write into a module may break a file that never calls it.
      const some = [shares ? table.keepersId : table.id, ...functionsOf(table, calls.get(path)).map(({ id }) => id)];
      const ids = isPlanned(path) ? [table.wholeId] : isWatched || isAbsent ? some : undefined;
      return ids ? [[path, [snapshot.files.get(path) as string, ids.join(' ')]] as const] : [];
    });
    return Object.fromEntries(entries);
  };
}

/** The name of a function that writes into its module, if one is among those that ran. */
export async function keeperAmong(project: Project, snapshot: Snapshot, calls: Calls): Promise<string | undefined> {
  const tables = await readTables(project, snapshot, calls.keys());
  return [...calls]
    .flatMap(([path, numbers]) => functionsOf(tables.get(path), numbers))
    .find(({ keeps }) => keeps?.place === '')?.name;
}
