import { compareText } from '../base/collections.ts';
import type { CodeGraph } from '../graph/code-graph.ts';
import { isProductCode } from '../languages/product-code.ts';
import type { Behavior } from '../records/specs.ts';
import type { BehaviorGraph } from './behavior-graph.ts';

/** From code to intent: the behaviors whose test, entry or fingerprint lies in a set of files. */
export function behaviorsMeeting({ fingerprints }: BehaviorGraph, files: Iterable<string>): Behavior[] {
  const reached = new Set<string | undefined>(files);
  const meets = (behavior: Behavior, exercises: readonly string[]): boolean =>
    [behavior.test?.file, behavior.entry, ...exercises].some((path) => reached.has(path));
  return [...fingerprints].flatMap(([behavior, { exercises }]) => (meets(behavior, exercises) ? [behavior] : []));
}

/** The accepted behaviors whose test was seen to run code in a file. */
export function behaviorsCovering({ fingerprints }: BehaviorGraph, file: string): Behavior[] {
  return [...fingerprints].flatMap(([behavior, { coverage, exercises }]) =>
    behavior.state === 'accepted' && coverage === 'observed' && exercises.includes(file) ? [behavior] : [],
  );
}

/** The behaviors that no answer by fingerprint can speak for. */
export function behaviorsOfUnknownCoverage({ fingerprints }: BehaviorGraph): Behavior[] {
  return [...fingerprints].flatMap(([behavior, { coverage }]) => (coverage === 'unknown' ? [behavior] : []));
}

/** The files that some behavior exercises or names as its entry. */
export function coveredFiles({ fingerprints }: BehaviorGraph): Set<string> {
  return new Set(
    [...fingerprints].flatMap(([{ entry }, { exercises }]) => (entry ? [entry, ...exercises] : exercises)),
  );
}

/** The other source files, the most imported first. */
export function uncoveredFiles(graph: CodeGraph, covered: ReadonlySet<string>): string[] {
  const weight = (path: string): number => graph.dependents.get(path)?.length ?? 0;
  // A file that is only ever imported for its types has nothing that a test could run.
  const loads = (importer: string, path: string): boolean =>
    graph.files.get(importer)?.imports.some((edge) => edge.to === path && !edge.typeOnly) ?? true;
  const isTypesOnly = (path: string): boolean =>
    weight(path) > 0 && !graph.dependents.get(path)?.some((importer) => loads(importer, path));
  return [...graph.files]
    .flatMap(([path, { language }]) =>
      language === 'asset' || covered.has(path) || !isProductCode(path) || isTypesOnly(path) ? [] : [path],
    )
    .sort((a, b) => weight(b) - weight(a) || compareText(a, b));
}
