import type { Project } from '../repo/project.ts';
import type { Memory } from '../repo/remember-reads.ts';

/** The shelf of the cache that holds test runs. */
export const STORED_RUNS = 'test-runs';

/** For a result that rests on the stored test runs as well as on files: a new run may change it. */
export function memoryUntilNextRun<T>({ cache, root }: Project, shelf: string): Memory<T> {
  cache.flush();
  return { shelf: cache.shelf(shelf), key: `${root} ${cache.stamp(STORED_RUNS)}` };
}
