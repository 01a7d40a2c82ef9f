import { sortedUnique } from '../../base/collections.ts';
import { sample } from '../../base/output/words.ts';
import type { Impact } from '../../graph/impact.ts';
import type { DocGraph, DocSection } from './doc-graph.ts';
import { describeNameChanges, type NameChange } from './names/changes.ts';
import type { StaleSection } from './stale.ts';

export interface OutdatedSection {
  readonly file: string;
  readonly line: number;
  readonly title: string;
  /** Whether it cites a changed file or names a changed declaration. */
  readonly direct: boolean;
  readonly cites: readonly string[];
  /** What has become of the declarations that it names. */
  readonly names: readonly NameChange[];
  /** Set where it only names a declaration of a changed file, and nothing has become of that. */
  readonly only_names?: true;
  /** The reason in words. */
  readonly why: string;
}

interface Known {
  /** Adds the names that changed before HEAD. */
  readonly stale?: readonly StaleSection[];
  /** The change is made already, so a name that has not changed is no reason. */
  readonly isMade?: boolean;
}

/**
 * The sections that a change may outdate, the surest first. Farther dependents are left out: they would name most of
 * the docs. So is a section that only names something in a file whose edit has left that name and its parameters alone.
 */
export function sectionsOutdatedBy(
  graph: DocGraph,
  impact: Pick<Impact, 'input_files' | 'direct_dependents'>,
  { stale = [], isMade = false }: Known = {},
): OutdatedSection[] {
  const [changed, near] = [new Set(impact.input_files), new Set(impact.direct_dependents)];
  const edited = new Set(graph.edited);
  const earlier = new Map(
    stale.map(({ file, line, causes }) => [`${file}:${line}`, causes.flatMap(({ names }) => names)]),
  );

  function reasonOf(section: DocSection): Omit<OutdatedSection, 'file' | 'line' | 'title'> | undefined {
    const changes = earlier.get(`${section.file}:${section.line}`) ?? section.nameChanges;
    const names = changes.filter(({ file }) => changed.has(file));
    const targets = [...section.edges.map((edge) => edge.target), ...section.absent];
    const cites = [...new Set([...names.map(({ file }) => file), ...targets.filter((target) => changed.has(target))])];
    if (names.length > 0) return { direct: true, cites, names, why: describeNameChanges(names) };
    if (cites.length > 0) return { direct: true, cites, names, why: `cites ${sample(cites, 3)}` };
    const named = isMade ? [] : section.named.filter(({ target }) => changed.has(target) && !edited.has(target));
    const why = `names ${sample(
      named.map(({ name }) => name),
      3,
    )}`;
    if (named.length > 0)
      return { direct: false, cites: sortedUnique(named.map(({ target }) => target)), names, only_names: true, why };
    const importers = targets.filter((target) => near.has(target));
    return importers.length > 0
      ? { direct: false, cites: importers, names, why: `cites ${sample(importers, 3)}, which imports a changed file` }
      : undefined;
  }

  const sections = graph.sections.flatMap((section) => {
    const reason = reasonOf(section);
    return reason ? [{ file: section.file, line: section.line, title: section.title, ...reason }] : [];
  });
  const sureness = ({ direct, names }: OutdatedSection): number => Number(direct) + Number(names.length > 0);
  return sections.sort((a, b) => sureness(b) - sureness(a));
}
