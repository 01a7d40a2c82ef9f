import { Session } from 'node:inspector';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';

// Probes run inside the project's test runner. Each is bundled whole, so it needs nothing from there.

export interface Recorder {
  begin(test: unknown): void;
  /** The files in which a function ran since the test began. Tests that overlap share what ran meanwhile. */
  end(test: unknown): string[];
}

/** Starts V8's call counting. Only code compiled after this is counted. */
export function startRecorder(): Recorder {
  const session = new Session();
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: false });
  const running = new Map<unknown, Set<string>>();

  // A session in the same thread answers before `post` returns. Taking coverage resets the counts.
  const collect = (): void =>
    session.post('Profiler.takePreciseCoverage', (error, coverage) => {
      for (const { url, functions } of error || running.size === 0 ? [] : coverage.result) {
        if (url.includes('/node_modules/') || !functions.some((counted) => counted.ranges[0]?.count)) continue;
        const path = url.startsWith('file:') ? fileURLToPath(url) : url;
        if (isAbsolute(path)) for (const files of running.values()) files.add(path);
      }
    });

  return {
    begin(test) {
      collect();
      running.set(test, new Set());
    },
    end(test) {
      collect();
      const files = [...(running.get(test) ?? [])];
      running.delete(test);
      return files;
    },
  };
}
