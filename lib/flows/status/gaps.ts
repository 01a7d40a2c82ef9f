import { memoize } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { walk } from '../../base/walk.ts';
import type { CodeGraph } from '../../graph/code-graph.ts';
import { isTestCode } from '../../languages/test-files.ts';
import { type Cache, remember } from '../../repo/cache.ts';
import { uncoveredFiles } from '../../runs/blast-radius.ts';

export interface Gap {
  readonly file: string;
  /** How many source files import it, directly or not. Tests do not count. */
  readonly blast_radius: number;
}

export interface Gaps {
  readonly total: number;
  /** The widest blast radius first. In a very large project only the most imported files are ranked. */
  readonly ranked: readonly Gap[];
}

/** Each ranked file costs a walk of up to the whole graph. */
const MAX_STEPS = 2_000_000;

/** Nobody owes these a test. */
const BESIDE_THE_PRODUCT =
  /^(?:examples?|samples?|demos?|docs?|bench(?:marks?)?|perf[\w-]*|build|\.[^/]+)\/|(?:^|\/)[\w.-]+\.config\.\w+$/;

/** The source files that no behavior and no guarded test covers. */
export function rankGaps(cache: Cache, code: CodeGraph, covered: ReadonlySet<string>): Gaps {
  const uncovered = uncoveredFiles(code, covered).filter((file) => !BESIDE_THE_PRODUCT.test(file));
  const candidates = uncovered.slice(0, Math.ceil(MAX_STEPS / Math.max(1, code.files.size)));
  const ranked = remember(cache, 'ranked-gaps', digest(JSON.stringify([candidates, [...code.dependents]])), () => {
    const importers = memoize((path: string) =>
      (code.dependents.get(path) ?? []).filter((importer) => !isTestCode(importer)),
    );
    return candidates
      .map((file) => ({ file, blast_radius: walk([file], importers).size - 1 }))
      .sort((a, b) => b.blast_radius - a.blast_radius);
  });
  return { total: uncovered.length, ranked };
}
