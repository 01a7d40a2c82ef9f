import type { Impact } from '../../graph/impact.ts';
import type { DocGraph } from './doc-graph.ts';

export interface OutdatedSection {
  readonly file: string;
  readonly line: number;
  readonly title: string;
  /** Whether it cites a changed file, rather than only a file that imports one. */
  readonly direct: boolean;
  readonly cites: readonly string[];
}

/** The sections that a change may outdate, the direct ones first. Farther dependents are left out: they would name most of the docs. */
export function sectionsOutdatedBy(
  graph: DocGraph,
  impact: Pick<Impact, 'input_files' | 'direct_dependents'>,
): OutdatedSection[] {
  const [changed, near] = [new Set(impact.input_files), new Set(impact.direct_dependents)];
  const sections = graph.sections.flatMap(({ file, line, title, edges, absent }) => {
    const targets = [...edges.map((edge) => edge.target), ...absent];
    const direct = targets.some((target) => changed.has(target));
    const cites = targets.filter((target) => (direct ? changed : near).has(target));
    return cites.length > 0 ? [{ file, line, title, direct, cites }] : [];
  });
  return sections.sort((a, b) => Number(b.direct) - Number(a.direct));
}
