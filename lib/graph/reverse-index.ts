import type { Extraction } from './extraction.ts';

/** The files with an edge to each file, all by their numbers among `paths`. */
export interface ReverseIndex {
  readonly paths: readonly string[];
  /** In order. */
  dependentsOf(number: number): Int32Array;
}

/** All the lists lie in one array, since a large project has tens of thousands. */
export function reverseIndex({ paths, nodes }: Extraction): ReverseIndex {
  const starts = new Int32Array(paths.length + 1);
  for (const { targets } of nodes.values())
    for (const target of targets) starts[target + 1] = (starts[target + 1] as number) + 1;
  for (let at = 1; at < starts.length; at++) starts[at] = (starts[at] as number) + (starts[at - 1] as number);
  const [all, next] = [new Int32Array(starts.at(-1) as number), starts.slice()];
  for (const { number, targets } of nodes.values())
    for (const target of targets) {
      all[next[target] as number] = number;
      next[target] = (next[target] as number) + 1;
    }
  return { paths, dependentsOf: (number) => all.subarray(starts[number], starts[number + 1]) };
}
