import { groupBy } from '../../base/collections.ts';
import { digest } from '../../base/digest.ts';
import { count } from '../../base/output/words.ts';
import { KNOWLEDGE_BASE } from '../../base/paths.ts';
import { readTracking } from '../../records/tracking.ts';
import { git, type Repository } from '../../repo/git/git.ts';
import { findCommit, isShallow } from '../../repo/git/repository.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { changeSince, idsInHistory } from './code-changes.ts';
import { type DocGraph, type DocSection, loadDocGraph } from './doc-graph.ts';
import { loadDocuments } from './documents.ts';
import { type Edit, lastEditFinder } from './last-edits.ts';
import { describeNameChanges, type NameChange } from './names/changes.ts';
import { isTelling, lastPart } from './names/resolve.ts';

export const DOCS_MARKER = `${KNOWLEDGE_BASE}/.docs-last-update`;

interface StaleCause {
  readonly file: string;
  readonly deleted: boolean;
  readonly changed_lines: number;
  /** Names that the section shows, and that the file has lost. */
  readonly lost_names: readonly string[];
  /** What has become of the file's declarations that the section names. */
  readonly names: readonly NameChange[];
}

export interface StaleSection {
  readonly file: string;
  readonly line: number;
  readonly end_line: number;
  readonly title: string;
  readonly last_edit: Edit;
  readonly causes: readonly StaleCause[];
}

interface Staleness {
  /** The surest first: a deleted file or a lost name, then by how much the code has changed. */
  readonly stale: readonly StaleSection[];
  /** How many sections cite or name code at all. The rest cannot be judged. */
  readonly citing: number;
  readonly notes: readonly string[];
}

const placeOf = ({ file, line }: DocSection): string => `${file}:${line}`;
const citedBy = (section: DocSection): string[] => [...section.edges.map((edge) => edge.target), ...section.absent];

/** Each section with the commit that last edited it. One that has been edited since HEAD is left out: it is fresh. */
async function lastEdits(
  project: Project,
  repository: Repository,
  head: string,
  sections: readonly DocSection[],
): Promise<Map<DocSection, Edit>> {
  const { documents } = await loadDocuments(project, commitSnapshot(repository, head));
  const committed = new Map(
    documents.map((document) => [document.file, groupBy(document.sections, (section) => section.digest)]),
  );
  const files = [...new Set(sections.map((section) => section.file))].filter((file) => committed.has(file));
  const findEdit = lastEditFinder(repository, project.cache, head, files);
  const edits = new Map<DocSection, Edit>();
  for (const section of sections) {
    const same = committed.get(section.file)?.get(section.digest)?.[0];
    const edit = same && findEdit(section.file, same.line, same.endLine);
    if (edit) edits.set(section, edit);
  }
  return edits;
}

const MANY_VERSIONS = 20;

/** By `file:line` of a section, what has become of the names in it, since its last edit or the review, whichever is later. */
async function changedNames(
  project: Project,
  repository: Repository,
  snapshot: Snapshot,
  graph: DocGraph,
  edits: ReadonlyMap<DocSection, Edit>,
  reviewed: string | undefined,
): Promise<Record<string, NameChange[]>> {
  if (graph.namesKey === '') return {};
  const slot = project.cache.slot<{ key: string; changes: Record<string, NameChange[]> }, never>('name-changes');
  const key = digest([graph.namesKey, reviewed, ...[...edits.values()].map(({ commit }) => commit)].join());
  const stored = slot.read('header')?.header;
  if (stored?.key === key) return stored.changes;
  const { nameChangesSince } = await import('./names/history.ts');
  const later = new Set(reviewed ? git(repository, ['rev-list', `${reviewed}..HEAD`, '--']).split('\n') : []);
  const written = [...edits].map(([{ references }, { commit }]) => ({
    references,
    commit: reviewed && !later.has(commit) ? reviewed : commit,
  }));
  if (!stored && new Set(written.map(({ commit }) => commit)).size > MANY_VERSIONS)
    project.progress(
      'troth: reading the code as it was when each section of the docs was written; later runs reuse this',
    );
  const since = await nameChangesSince(project, repository, snapshot, written);
  const found = [...edits.keys()].map((section, at) => [placeOf(section), since[at] ?? []] as const);
  const changes = Object.fromEntries(found.filter(([, names]) => names.length > 0));
  slot.write({ key, changes }, []);
  return changes;
}

/** The causes that a section's paths give, joined by those that its names give. The surest come first. */
function withNames(causes: readonly StaleCause[], changes: readonly NameChange[], snapshot: Snapshot): StaleCause[] {
  const named = [...groupBy(changes, ({ file }) => file)].map(([file, names]) => {
    const cited = causes.find((cause) => cause.file === file);
    const lost = names.flatMap(({ name, change }) => (change === 'signature' ? [] : [lastPart(name)]));
    const lost_names = [...new Set([...(cited?.lost_names ?? []), ...lost])];
    return { file, deleted: !snapshot.files.has(file), changed_lines: cited?.changed_lines ?? 0, lost_names, names };
  });
  return [...named, ...causes.filter((cause) => !named.some(({ file }) => file === cause.file))];
}

function rank(a: StaleSection, b: StaleSection): number {
  const certainty = ({ causes }: StaleSection): number =>
    causes.filter((cause) => cause.deleted || cause.lost_names.length > 0).length;
  const size = ({ causes }: StaleSection): number => Math.max(...causes.map((cause) => cause.changed_lines));
  const named = ({ causes }: StaleSection): number => Number(causes.some(({ names }) => names.length > 0));
  return certainty(b) - certainty(a) || named(b) - named(a) || size(b) - size(a);
}

/** The sections whose cited code has changed since they were last edited, and since the docs were last marked as reviewed. */
export async function staleSections(project: Project, snapshot: Snapshot): Promise<Staleness> {
  const graph = await loadDocGraph(project, snapshot);
  const isLinked = (section: DocSection): boolean => citedBy(section).length + section.named.length > 0;
  // A name that leads nowhere now may have led somewhere once.
  const citing = graph.sections.filter((section) => isLinked(section) || section.references.some(isTelling));
  const { repository, cache } = project;
  const notes = [...graph.notes];
  if (!repository) notes.push('without git there is no history, so no section can be found stale');
  const head = repository && citing.length > 0 ? findCommit(repository, 'HEAD') : undefined;
  if (!repository || !head) return { stale: [], citing: citing.filter(isLinked).length, notes };
  if (isShallow(repository)) notes.push('this clone is shallow, so changes older than its history are not seen');

  const marked = readTracking(snapshot, DOCS_MARKER)?.commit;
  const reviewed = marked && findCommit(repository, marked);
  if (marked && !reviewed)
    notes.push(
      `${DOCS_MARKER} names ${marked}, which this repository does not have; each section counts from its own last edit`,
    );
  const edits = await lastEdits(project, repository, head, citing);
  const places = [...edits].flatMap(([section, edit]) =>
    citedBy(section).flatMap((path) => [edit.commit, reviewed || edit.commit].map((commit) => [commit, path] as const)),
  );
  const idAt = idsInHistory(repository, cache, places);

  const causeOf = (section: DocSection, edit: Edit, file: string): StaleCause[] => {
    const [then, now] = [idAt(edit.commit, file), snapshot.files.get(file) ?? null];
    if (then === null || then === now || (reviewed && idAt(reviewed, file) === now)) return [];
    if (now === null) return [{ file, deleted: true, changed_lines: 0, lost_names: [], names: [] }];
    const { lines, lostNames } = changeSince(repository, cache, then, snapshot, file);
    const lost_names = section.names.filter((name) => lostNames.includes(name));
    return lines > 0 ? [{ file, deleted: false, changed_lines: lines, lost_names, names: [] }] : [];
  };
  const changes = await changedNames(project, repository, snapshot, graph, edits, reviewed || undefined);
  const stale = [...edits].flatMap(([section, edit]) => {
    const { file, line, endLine, title } = section;
    const byPath = citedBy(section).flatMap((cited) => causeOf(section, edit, cited));
    // A rename since HEAD is plain even where years of edits hide it from the section's own commit.
    const latest = (old: NameChange): NameChange =>
      section.nameChanges.find(({ name, change }) => name === old.name && change !== 'signature') ?? old;
    const causes = withNames(byPath, changes[placeOf(section)]?.map(latest) ?? [], snapshot);
    return causes.length > 0 ? [{ file, line, end_line: endLine, title, last_edit: edit, causes }] : [];
  });
  const judged = citing.filter((section) => isLinked(section) || changes[placeOf(section)]);
  return { stale: stale.sort(rank), citing: judged.length, notes };
}

export function describeCause({ file, deleted, changed_lines, lost_names, names }: StaleCause): string {
  if (names.length > 0) return `${file}${deleted ? ' is gone' : ''}: ${describeNameChanges(names)}`;
  if (deleted) return `${file} is gone`;
  const loss = lost_names.length > 0 ? `; it has lost ${lost_names.join(', ')}` : '';
  return `${file}: ${count(changed_lines, 'line')} changed${loss}`;
}
