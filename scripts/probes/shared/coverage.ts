import { Session } from 'node:inspector';
import { isInProject, pathOf } from './scratch.ts';

/**
 * Starts V8's call counting, which covers the code compiled from now on. The function that it gives lists the project
 * files in which anything ran since the last call, which shows those that were loaded with no probes. It walks the heap,
 * so it is called once for each trace and not for each test.
 */
export function startCoverage(): () => string[] {
  const session = new Session();
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: false });
  return () => {
    let files: string[] = [];
    // A session in the same thread answers before `post` returns. Taking coverage resets the counts.
    session.post('Profiler.takePreciseCoverage', (error, coverage) => {
      files = (error ? [] : coverage.result)
        .filter(({ functions }) => functions.some((counted) => counted.ranges[0]?.count))
        .map(({ url }) => pathOf(url))
        .filter(isInProject);
    });
    return files;
  };
}
