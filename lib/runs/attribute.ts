import { append, groupBy, memoize, perObject, sortedUnique } from '../base/collections.ts';
import { walk } from '../base/walk.ts';
import { type RunTimeImports, runTimeImports } from '../graph/run-time-imports.ts';
import { type Edge, isInternal } from '../languages/contract.ts';
import type { Project } from '../repo/project.ts';
import { readTexts, type Snapshot } from '../repo/snapshot.ts';
import type { Sighting, Trace } from '../runners/shared/trace.ts';
import { moduleName, type TestFile } from './inputs.ts';
import type { Usage } from './uses.ts';

/** Modules that reach no file of the project. */
const INERT =
  /^(bun:test|(node:)?(test|assert|path|url|util|buffer|crypto|events|stream|timers|querystring)(\/.*)?|(jsr:)?@std\/(assert|expect|testing(@[^/]*)?\/(bdd|mock|time))\b.*|vitest|chai)$/;
export const READING_CODE =
  /\b(Deno\.(?!test\b)\w+|Bun\.\w+|fetch(?=\()|Worker(?=\()|getBuiltinModule|import\.meta\.require)/;

const NATIVE = /C extension|C library|C code|native add-on|node:sqlite|SQLite|OpenSSL/;

const named = (trace: Trace, kind: Sighting['kind']): string[] =>
  trace.flatMap((sighting) => (sighting.kind === kind ? [sighting.what] : []));

/** A trace that many files share is read once for them all. `general` may concern a file whose test was not running. */
const indexOf = perObject((trace: Trace) => {
  const files = new Set(named(trace, 'test-file'));
  const loads = trace.filter(
    ({ kind, what, isChilds, during }) => kind === 'load' && !(isChilds && during) && !files.has(what),
  );
  const general = trace.filter(({ kind, during }) => kind === 'read' || (kind === 'unobserved' && !during));
  return {
    files,
    loaded: sortedUnique(named(loads, 'load')),
    general: [
      ...new Map(general.map((each) => [`${each.kind} ${each.what} ${each.by} ${!each.during}`, each])).values(),
    ],
    during: groupBy(trace, ({ during }) => during),
  };
});

/** An import of something outside the project that could open its files. */
export const outsideImport = (imports: RunTimeImports, modules: readonly string[]): Edge | undefined =>
  modules
    .flatMap(imports.edges)
    .find(({ to, specifier, typeOnly }) => !typeOnly && !isInternal(to) && !INERT.test(specifier));

/** With no probe in the runner, the imports are the whole story only if no code among them could open a file. */
function whyUnseen(snapshot: Snapshot, imports: RunTimeImports, { code, configuration }: TestFile): string | undefined {
  const modules = [...code, ...configuration].filter((path) => imports.node(path));
  const outside = outsideImport(imports, modules);
  if (outside) return `imports "${outside.specifier}" under a runner that cannot be watched`;
  for (const [, text] of readTexts(snapshot, modules)) {
    const [use] = READING_CODE.exec(text) ?? [];
    if (use) return `uses ${use} under a runner that cannot be watched`;
  }
  return undefined;
}

/** What each file may lead to in a process. An import that the graph cannot follow may be computed, or go through an alias. */
const leadsIn = perObject((trace: Trace) =>
  perObject((imports: RunTimeImports) => {
    const { loaded } = indexOf(trace);
    const byName = groupBy(loaded, moduleName);
    return memoize((path: string): string[] => [
      ...imports.loadedBy(path),
      ...imports.edges(path).flatMap(({ to, specifier, typeOnly }) => {
        if (typeOnly || isInternal(to)) return [];
        const words = [moduleName(specifier), ...specifier.split('.')];
        return to.startsWith('unresolved:') ? loaded : words.flatMap((word) => byName.get(word) ?? []);
      }),
    ]);
  }),
);

/**
 * The modules of one process that a test file may have used. A module is loaded once, so where several files share the
 * process, only imports tell whose it is. One that no import explains counts for them all.
 */
function modulesFor(
  target: TestFile,
  trace: Trace,
  imports: RunTimeImports,
  explained: ReadonlySet<string>,
  seenDuring: Trace,
): string[] {
  const { files, loaded } = indexOf(trace);
  if (files.size <= 1) return named(trace, 'load');
  const own = seenDuring.flatMap(({ kind, what, during, functions = {} }) =>
    during === target.file ? [...Object.keys(functions), ...(kind === 'load' ? [what] : [])] : [],
  );
  const seeds = [...target.code, ...target.configuration, ...own, ...loaded.filter((path) => !explained.has(path))];
  return [...walk(seeds, leadsIn(trace)(imports)).keys()];
}

/** The traces of the processes that ran each test file. Under `undefined` are the runner's own. */
export function tracesByFile(traces: readonly Trace[]): Map<string | undefined, Trace[]> {
  const found = new Map<string | undefined, Trace[]>();
  for (const trace of traces) {
    const { files } = indexOf(trace);
    for (const file of files.size > 0 ? files : [undefined]) append(found, file, trace);
  }
  return found;
}

export const isShared = (trace: Trace): boolean => indexOf(trace).files.size > 1;

export interface Attribution extends Usage {
  /** False of code that only another test file leads to. If that ran during a test, it was a callback left behind. */
  isOwn(path: string): boolean;
  /** Whatever escaped the probes was native code, which runs no function of the project unseen. */
  readonly sawAllCalls: boolean;
  /** What its runner's own process loads. */
  readonly forAll: readonly string[];
}

/** Works out from a batch's traces, whose paths are project paths, what each of its files used. */
export async function attribute(
  project: Project,
  snapshot: Snapshot,
  targets: readonly TestFile[],
  traces: readonly Trace[],
): Promise<(target: TestFile) => Attribution> {
  const tracesOf = tracesByFile(traces);
  const runnersOwn = (tracesOf.get(undefined) ?? []).flat();
  const shared = traces.filter(isShared);
  const imports = await runTimeImports(project, snapshot, [
    ...targets.flatMap(({ code, configuration }) => [...code, ...configuration]),
    ...[runnersOwn, ...shared].flatMap((trace) => [...named(trace, 'load'), ...named(trace, 'test-file')]),
  ]);
  const closureOf = (paths: readonly string[]): string[] => [...walk(paths, imports.loadedBy).keys()];
  const explained = new Set(closureOf(shared.flatMap((trace) => [...indexOf(trace).files])));
  const forAll = closureOf(named(runnersOwn, 'load'));

  return (target) => {
    const own = tracesOf.get(target.file) ?? [];
    const modules = new Set(
      own.flatMap((trace) =>
        modulesFor(target, trace, imports, explained, indexOf(trace).during.get(target.file) ?? []),
      ),
    );
    // What a module read for another file's test, it may have kept for this one's.
    const concerns = ({ kind, during, by }: Sighting): boolean => {
      if (during === target.file || (by === undefined && during === undefined)) return true;
      return by !== undefined && modules.has(by) && (kind === 'read' || during === undefined);
    };
    const sightings = [
      ...runnersOwn,
      ...own.flatMap((trace) =>
        isShared(trace)
          ? [...indexOf(trace).general, ...(indexOf(trace).during.get(target.file) ?? [])].filter(concerns)
          : trace,
      ),
    ];
    const known = new Set([...target.code, ...target.configuration]);
    const uses = sortedUnique([...forAll, ...modules, ...named(sightings, 'read')]).filter((path) => !known.has(path));
    const seen = own.length > 0 ? named(sightings, 'unobserved').sort()[0] : undefined;
    const unobserved = target.adapter.unobserved ?? (own.length > 0 ? seen : whyUnseen(snapshot, imports, target));
    const reachable = new Set([
      ...forAll,
      ...own.flatMap((trace) => modulesFor(target, trace, imports, explained, [])),
      ...named(sightings, 'read'),
    ]);
    const sawAllCalls =
      own.length > 0 && !target.adapter.unobserved && named(sightings, 'unobserved').every((why) => NATIVE.test(why));
    return { uses, unobserved, sawAllCalls, forAll, isOwn: (path) => !explained.has(path) || reachable.has(path) };
  };
}
