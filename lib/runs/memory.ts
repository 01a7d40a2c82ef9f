import type { Project } from '../repo/project.ts';
import type { Memory } from '../repo/remember-reads.ts';

/** The shelves of the cache that hold test runs, and the keys of each file's last few. */
export const STORED_RUNS = 'test-runs';
export const RECENT_RUNS = 'recent-runs';

/** For a result that rests on the stored test runs as well as on files: a new run may change it. */
export function memoryUntilNextRun<T>({ cache, root }: Project, shelf: string): Memory<T> {
  cache.flush();
  return { shelf: cache.shelf(shelf), key: `${root} ${cache.stamp(STORED_RUNS)}` };
}
