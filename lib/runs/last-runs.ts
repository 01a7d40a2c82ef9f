import { append, memoize } from '../base/collections.ts';
import { digest } from '../base/digest.ts';
import { inputsKey } from '../records/behavior-file.ts';
import type { Project } from '../repo/project.ts';
import { placesOf } from './functions/places.ts';
import { earlierTable } from './functions/tables.ts';
import { RECENT_RUNS, STORED_RUNS } from './memory.ts';
import type { StoredRun } from './stored-runs.ts';

// What each test file did when it last ran here, however the code has changed since. It guides, and decides nothing.

export interface LastRun {
  readonly tests: number;
  /** The titles of those that failed, with their suites. */
  readonly red: readonly string[];
}

/** What a test file ran of one source file. */
export interface Visit {
  readonly file: string;
  /** How many of its tests ran code there. */
  readonly tests: number;
  /** The keys of the functions. Absent where calls were not seen one by one. */
  readonly places?: readonly string[] | undefined;
}

export interface LastRuns {
  of(file: string): LastRun | undefined;
  visitsTo(source: string): Visit[];
}

interface Header {
  readonly stamp: string;
  readonly runs: Readonly<Record<string, LastRun>>;
  readonly sources: readonly string[];
}

interface Row {
  readonly keys: readonly string[];
  readonly visits: readonly (readonly [file: string, tests: number, keys: readonly number[] | null])[];
}

function summarise(
  project: Project,
  files: ReadonlyMap<string, string>,
): { runs: Header['runs']; rows: Map<string, Row> } {
  const [stored, recent] = [project.cache.shelf<StoredRun>(STORED_RUNS), project.cache.shelf<string[]>(RECENT_RUNS)];
  const [runs, visits] = [{} as Record<string, LastRun>, new Map<string, Visit[]>()];
  const keysIn = memoize((path: string) =>
    memoize((content: string) => {
      const table = earlierTable(project, path, content);
      return table && new Map(placesOf(table).map(({ id, key }) => [id, key]));
    }),
  );
  for (const [file, adapter] of files) {
    const run = stored.get(recent.get(inputsKey(adapter, file))?.[0] ?? '');
    if (!run) continue;
    const failed = run.tests.filter(({ outcome }) => outcome === 'failed');
    runs[file] = {
      tests: run.tests.filter(({ around }) => !around).length,
      red: failed.map(({ titles, around }) => titles.join(' > ') || around || 'the file does not load'),
    };
    const counts = new Map<string, number>();
    for (const place of run.tests.flatMap(({ places = [] }) => places))
      counts.set(run.paths[place] as string, (counts.get(run.paths[place] as string) ?? 0) + 1);
    for (const path of new Set([...counts.keys(), ...Object.keys(run.functions ?? {})])) {
      const [content, ids = ''] = run.functions?.[path] ?? [];
      const keys = content === undefined ? undefined : keysIn(path)(content);
      const places = keys && ids.split(' ').flatMap((id) => keys.get(id) ?? []);
      append(visits, path, { file, tests: counts.get(path) ?? 0, places });
    }
  }
  const rows = [...visits].map(([path, own]): [string, Row] => {
    const numbers = new Map([...new Set(own.flatMap(({ places = [] }) => places))].map((key, at) => [key, at]));
    const packed = own.map(
      ({ file, tests, places }) => [file, tests, places?.map((key) => numbers.get(key) as number) ?? null] as const,
    );
    return [path, { keys: [...numbers.keys()], visits: packed }];
  });
  return { runs, rows: new Map(rows) };
}

/** The runs are large, so they are summed up once after each new one. `files` are mapped to their adapters. */
export function lastRuns(project: Project, files: ReadonlyMap<string, string>): LastRuns {
  const slot = project.cache.slot<Header, Row>('last-runs');
  const stamp = digest(`${project.cache.stamp(STORED_RUNS)} ${[...files].join()}`);
  let index = slot.read();
  if (index?.header.stamp !== stamp) {
    const { runs, rows } = summarise(project, files);
    const [header, all] = [{ stamp, runs, sources: [...rows.keys()] }, [...rows.values()]];
    slot.write(header, all);
    index = { header, row: (number) => all[number] as Row };
  }
  const { header, row } = index;
  const numbers = new Map(header.sources.map((path, at) => [path, at]));
  return {
    of: (file) => header.runs[file],
    visitsTo(source) {
      const { keys = [], visits = [] } = numbers.has(source) ? row(numbers.get(source) as number) : {};
      return visits.map(([file, tests, places]) => ({ file, tests, places: places?.map((at) => keys[at] as string) }));
    },
  };
}
