import { groupBy } from '../base/collections.ts';
import type { Sighting, Trace } from '../runners/shared/trace.ts';

const tokenOf = (trace: Trace): string | undefined => trace.find(({ kind }) => kind === 'child-of')?.what;

/** Puts what each watched child process did in the place where it was started. One that never spoke is not known. */
export function withChildren(traces: readonly Trace[]): Trace[] {
  const byToken = groupBy(traces, tokenOf);
  const open = (trace: Trace): Sighting[] =>
    trace.flatMap((sighting): Sighting[] => {
      const { kind, what, during, by, test = '' } = sighting;
      if (kind !== 'child') return kind === 'child-of' ? [] : [sighting];
      const own = byToken.get(what);
      if (!own) return [{ kind: 'unobserved', what: 'starts a child process', during, by }];
      return own.flatMap(open).map((each) => ({
        ...each,
        during,
        seconds: undefined,
        isChilds: true,
        ...(each.kind === 'ran' ? { what: test, by: undefined } : { by }),
      }));
    });
  return (byToken.get(undefined) ?? []).map(open);
}
