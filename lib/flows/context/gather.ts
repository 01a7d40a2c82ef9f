import { didYouMean } from '../../base/output/closest.ts';
import { sample } from '../../base/output/words.ts';
import { nameOf } from '../../base/paths.ts';
import { blindSpots, describeBlindSpots, loadGraph } from '../../graph/code-graph.ts';
import type { Impact } from '../../graph/impact.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { loadDocGraph } from '../../skills/docs/doc-graph.ts';
import { sectionsOutdatedBy } from '../../skills/docs/impact.ts';
import { gatherDoctrine, type Work } from './doctrine.ts';
import { type Focus, namesIn } from './focus.ts';
import { gatherDecisions, gatherFindings, gatherPrinciples } from './governance.ts';
import { type Gathered, type Item, NEEDS, SECTIONS, type Section, type Subject } from './item.ts';
import { gatherKnowledge } from './knowledge.ts';
import { gatherSpecs } from './specs.ts';
import { gatherTests } from './tests.ts';

export interface Request extends Work {
  readonly snapshot: Snapshot;
  readonly impact: Impact;
  readonly focus: Focus;
  /** The paths that a person typed, any of which may be a slip. */
  readonly typed: readonly string[];
  readonly tags: readonly string[];
}

export type PlacedItem = Item & { readonly section: Section };

export interface Context {
  readonly impact: Impact;
  /** The functions that the change is in, where that is known. */
  readonly functions: readonly string[];
  /** In order of authority. */
  readonly items: readonly PlacedItem[];
  readonly absent: readonly Section[];
  readonly notes: readonly string[];
}

async function gatherDocs({ project, snapshot, impact, changed, focus }: Subject): Promise<Gathered> {
  const graph = await loadDocGraph(project, snapshot);
  // Asked about some functions, a section that names one of them is near, and one that names another is not meant.
  const functions = namesIn(focus.values()).flatMap((name) => name.split('.').slice(-1));
  const naming = new Map(
    graph.sections.flatMap(({ file, line, named }) => {
      const own = named.filter(({ name, target }) => focus.has(target) && functions.includes(name.replace(/.*\./, '')));
      return own.length > 0
        ? [
            [
              `${file}:${line}`,
              `names ${sample(
                own.map(({ name }) => name),
                1,
              )}`,
            ],
          ]
        : [];
    }),
  );
  const items = sectionsOutdatedBy(graph, impact).flatMap(({ file, line, title, direct, only_names, why }): Item[] => {
    const id = `${file}:${line}`;
    if (functions.length > 0 && only_names && !naming.has(id)) return [];
    const reason = `${(!direct && naming.get(id)) || why}${changed.has(file) ? '; this document is being changed too' : ''}`;
    return [{ id, title, why: reason, need: direct || naming.has(id) ? 'near' : 'far', details: [] }];
  });
  return { items, notes: graph.notes, isAbsent: graph.files.length === 0 };
}

function unknownFiles({ snapshot, impact, typed }: Request): string[] {
  return typed
    .filter((path) => impact.not_in_graph.includes(path) && !snapshot.files.has(path))
    .map(
      (path) =>
        `${path} is no file or function of the project, so it is taken as a new file${didYouMean(path, snapshot.files.keys())}`,
    );
}

/** All that a change must respect, from whichever records the project has. It runs no test and no model. */
export async function gatherContext(project: Project, request: Request): Promise<Context> {
  const { snapshot, impact, focus, action } = request;
  const subject = {
    project,
    snapshot,
    impact,
    changed: new Set(impact.input_files),
    radius: new Set(impact.all_affected),
    focus,
  };
  const tests = await gatherTests(subject);
  const specs = await gatherSpecs(subject, tests.ranked);
  const isReview = nameOf(action ?? '').toLowerCase() === 'review';
  const sections: Record<Section, Gathered> = {
    principles: await gatherPrinciples(subject),
    decisions: await gatherDecisions(subject),
    specs,
    findings: await gatherFindings(subject),
    doctrine: await gatherDoctrine(subject, request),
    knowledge: await gatherKnowledge(subject, { tags: [...request.tags, ...specs.tags], isReview }),
    docs: await gatherDocs(subject),
    tests,
  };
  const nearestFirst = (a: Item, b: Item): number => NEEDS.indexOf(a.need) - NEEDS.indexOf(b.need);
  const notes = [
    ...unknownFiles(request),
    ...SECTIONS.flatMap((section) => sections[section].notes),
    ...describeBlindSpots(blindSpots(await loadGraph(project, snapshot))),
  ];
  return {
    impact,
    functions: namesIn(focus.values()),
    items: SECTIONS.flatMap((section) =>
      sections[section].items
        .toSorted(section === 'tests' ? () => 0 : nearestFirst)
        .map((item) => ({ section, ...item })),
    ),
    absent: SECTIONS.filter((section) => sections[section].isAbsent),
    notes: [...new Set(notes)],
  };
}
