export interface Place {
  readonly file: string;
  readonly line: number;
}

/** One way to know flagged code again: the places where it may stand. `strays` are all that have no place yet. */
export type Way<F, P> = (flagged: F, strays: readonly F[]) => readonly P[];

export function nearestFirst<P extends Place>(places: readonly P[], line = 1): P[] {
  return places.toSorted((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line));
}

/**
 * Finds flagged code again after edits. `ways` go from the surest to the least sure, and of the places that one
 * offers, the nearest to the old line wins. Two of one kind share a place only where `mayShare` says so.
 */
export function follow<F extends { readonly line?: number | undefined }, P extends Place>(
  all: readonly F[],
  ways: readonly Way<F, P>[],
  kindOf: (flagged: F) => string = () => '',
  mayShare: (flagged: F, place: P) => boolean = () => false,
): Map<F, P> {
  const placed = new Map<F, P>();
  const taken = new Set<string>();
  for (const way of ways) {
    const strays = all.filter((flagged) => !placed.has(flagged));
    for (const flagged of strays) {
      const keyOf = ({ file, line }: P): string => `${kindOf(flagged)} ${file}:${line}`;
      const offered = nearestFirst(way(flagged, strays), flagged.line);
      const place = offered.find((each) => !taken.has(keyOf(each))) ?? offered.find((each) => mayShare(flagged, each));
      if (!place) continue;
      placed.set(flagged, place);
      taken.add(keyOf(place));
    }
  }
  return placed;
}
