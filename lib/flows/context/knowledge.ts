import { TrothError } from '../../base/errors.ts';
import { oneLine } from '../../base/output/words.ts';
import { extensionOf } from '../../base/paths.ts';
import { blindSpotsOf, compile, isLoadable, type Knowledge } from '../../skills/knowledge/compile.ts';
import { contentOf, gistOf } from '../../skills/knowledge/content.ts';
import { companions, DEFAULT_DEPTH, pitfallsAround, query, type Selected } from '../../skills/knowledge/query.ts';
import { findMoved, isPathTag, type Renames } from '../../skills/knowledge/renames.ts';
import { requireNodes } from '../../skills/knowledge/resolve-task.ts';
import { readRoutes, routedNodes } from '../../skills/knowledge/routes.ts';
import { indexOf, type SearchIndex } from '../../skills/knowledge/search-index.ts';
import { readSources } from '../../skills/knowledge/sources.ts';
import type { Gathered, Item, Need, Subject } from './item.ts';

/** Names that a project's layout gives to files of every subject. */
const SAYS_NOTHING = new Set([
  'src',
  'lib',
  'app',
  'index',
  'main',
  'test',
  'tests',
  'spec',
  'specs',
  'packages',
  'knowledge',
  'base',
]);

const singular = (word: string): string =>
  word
    .toLowerCase()
    .replace(/ies$/, 'y')
    .replace(/(?<!s)s$/, '');

/** The names in a path, whole and word by word: `src/payRefunds.ts` has pay-refund, pay and refund. */
function wordsOf(path: string): string[] {
  const names = path
    .slice(0, path.length - extensionOf(path).length)
    .replace(/(?<=[a-z0-9])(?=[A-Z])|_/g, '-')
    .toLowerCase()
    .split(/[/.]/);
  return names.flatMap((name) => [name, ...name.split('-')]).filter((word) => !SAYS_NOTHING.has(word));
}

/** AKMS derives tags from a task's prose. A change has only its paths and its specs, so those must name a tag outright. */
function tagsFor({ tagged }: SearchIndex, { changed }: Subject, named: readonly string[]): string[] {
  const words = new Set([...[...changed].flatMap(wordsOf), ...named].map(singular));
  return tagged
    .map(([tag]) => tag)
    .filter((tag) => words.has(singular(tag.replaceAll('_', '-'))) || words.has(singular(tag)));
}

/** The nodes that have a changed file's path as a tag, the most trusted first. The cap of a query does not apply. */
function aboutChanged({ changed }: Subject, { nodes, sources }: Knowledge, moved: Renames): Selected[] {
  return [...nodes.values()]
    .filter((node) => isLoadable(node) && node.confidence >= sources.config.loadout.min_confidence_threshold)
    .flatMap((node): Selected[] => {
      const file = node.tags.map((tag) => moved.get(tag) ?? tag).find((path) => changed.has(path));
      return file ? [{ node, kind: 'advisory', reasons: [`about ${file}`] }] : [];
    })
    .sort((a, b) => b.node.confidence - a.node.confidence);
}

async function toItem({ project }: Subject, knowledge: Knowledge, selected: Selected): Promise<Item> {
  const { node, kind, reasons } = selected;
  const content = await contentOf(project, knowledge, node);
  const isWhole = kind === 'required' && (node.written?.reading_priority === 'full' || !content.summary);
  const pitfalls = pitfallsAround(knowledge.links, [selected]).map(
    ({ note, target }) => `Pitfall: ${oneLine(note) || target}`,
  );
  const isNear = pitfalls.length > 0 || !reasons[0]?.startsWith('linked');
  const need: Need = isNear ? 'near' : 'far';
  return {
    id: node.id,
    title: `${node.title}${node.status === 'tentative' ? ' (tentative)' : ''}`,
    file: content.path,
    why: reasons.join('; '),
    need: kind === 'required' ? 'required' : need,
    details: [...(isWhole ? content.full.map(({ text }) => text) : [gistOf(content)]), ...pitfalls].filter(Boolean),
  };
}

/** Throws if a route requires a node that cannot be had. Any other fault only narrows the answer. */
export async function gatherKnowledge(
  subject: Subject,
  request: { tags: readonly string[]; isReview: boolean },
): Promise<Gathered> {
  const { project, changed } = subject;
  const sources = await readSources(project);
  const knowledge = compile(sources);
  const routes = await readRoutes(project, sources.place);
  const tagged = [...knowledge.nodes.values()].filter((node) => isLoadable(node) && node.tags.some(isPathTag));
  const named = [...Object.keys(routes?.by_path ?? {}), ...tagged.flatMap(({ tags }) => tags.filter(isPathTag))];
  const moved = await findMoved(project, subject.snapshot, named);
  const isChanged = (path: string): boolean => changed.has(path) || changed.has(moved.get(path) ?? path);
  const routed = routes && routedNodes(routes, isChanged, () => false);
  const required = routed ? requireNodes(knowledge, routed) : [];
  const notes = [
    ...sources.violations.map(({ file, line, message }) => `${file}:${line}  ${message}; the file is skipped`),
    ...blindSpotsOf(knowledge),
  ];
  const searchable = indexOf(knowledge);
  let ranked: Selected[] = [];
  try {
    const role = request.isReview ? 'code_reviewer' : 'implementer';
    ranked = query(searchable, { tags: tagsFor(searchable, subject, request.tags), role, depth: DEFAULT_DEPTH });
  } catch (error) {
    if (!(error instanceof TrothError)) throw error;
    notes.push(`knowledge is not ranked: ${error.message}`);
  }
  const all = [...required, ...companions(searchable, required), ...aboutChanged(subject, knowledge, moved), ...ranked];
  const distinct = all.filter(({ node }, index) => all.findIndex((other) => other.node === node) === index);
  return {
    items: await Promise.all(distinct.map((selected) => toItem(subject, knowledge, selected))),
    notes,
    isAbsent: knowledge.nodes.size + notes.length === 0,
  };
}
