import { Session } from 'node:inspector';
import { isInProject, pathOf } from './scratch.ts';

let session: Session | undefined;
let isCounting = false;

/**
 * Starts V8's coverage of the code that is compiled from now on. The function that it gives lists the project
 * files in which anything ran since then, which shows those that were loaded with no probes. It walks the heap,
 * so it is called once for each trace and not for each test.
 */
export function startCoverage(): () => string[] {
  // Counting calls turns V8's optimizer off. Without counts a function is told only once, which does for a first trace.
  const callCount = !!session;
  if (!session) {
    session = new Session();
    session.connect();
    session.post('Profiler.enable');
  }
  if (!isCounting) session.post('Profiler.startPreciseCoverage', { callCount, detailed: false });
  isCounting = callCount;
  return () => {
    let files: string[] = [];
    // A session in the same thread answers before `post` returns. Taking coverage resets the counts.
    session?.post('Profiler.takePreciseCoverage', (error, coverage) => {
      files = (error ? [] : coverage.result)
        .filter(({ functions }) => functions.some((counted) => counted.ranges[0]?.count))
        .map(({ url }) => pathOf(url))
        .filter(isInProject);
    });
    return files;
  };
}
