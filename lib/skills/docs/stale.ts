import { groupBy } from '../../base/collections.ts';
import { count } from '../../base/output/words.ts';
import { KNOWLEDGE_BASE } from '../../base/paths.ts';
import { readTracking } from '../../records/tracking.ts';
import type { Repository } from '../../repo/git/git.ts';
import { findCommit, isShallow } from '../../repo/git/repository.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import { changeSince, idsInHistory } from './code-changes.ts';
import { type DocSection, loadDocGraph } from './doc-graph.ts';
import { loadDocuments } from './documents.ts';
import { type Edit, lastEditFinder } from './last-edits.ts';

export const DOCS_MARKER = `${KNOWLEDGE_BASE}/.docs-last-update`;

interface StaleCause {
  readonly file: string;
  readonly deleted: boolean;
  readonly changed_lines: number;
  /** Names that the section shows, and that the file has lost. */
  readonly lost_names: readonly string[];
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
  /** How many sections cite code at all. The rest cannot be judged. */
  readonly citing: number;
  readonly notes: readonly string[];
}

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

function rank(a: StaleSection, b: StaleSection): number {
  const certainty = ({ causes }: StaleSection): number =>
    causes.filter((cause) => cause.deleted || cause.lost_names.length > 0).length;
  const size = ({ causes }: StaleSection): number => Math.max(...causes.map((cause) => cause.changed_lines));
  return certainty(b) - certainty(a) || size(b) - size(a);
}

/** The sections whose cited code has changed since they were last edited, and since the docs were last marked as reviewed. */
export async function staleSections(project: Project, snapshot: Snapshot): Promise<Staleness> {
  const graph = await loadDocGraph(project, snapshot);
  const citing = graph.sections.filter((section) => citedBy(section).length > 0);
  const { repository, cache } = project;
  const notes = [...graph.notes];
  if (!repository) notes.push('without git there is no history, so no section can be found stale');
  const head = repository && citing.length > 0 ? findCommit(repository, 'HEAD') : undefined;
  if (!repository || !head) return { stale: [], citing: citing.length, notes };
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
    if (now === null) return [{ file, deleted: true, changed_lines: 0, lost_names: [] }];
    const { lines, lostNames } = changeSince(repository, cache, then, snapshot, file);
    const lost_names = section.names.filter((name) => lostNames.includes(name));
    return lines > 0 ? [{ file, deleted: false, changed_lines: lines, lost_names }] : [];
  };
  const stale = [...edits].flatMap(([section, edit]) => {
    const { file, line, endLine, title } = section;
    const causes = citedBy(section).flatMap((cited) => causeOf(section, edit, cited));
    return causes.length > 0 ? [{ file, line, end_line: endLine, title, last_edit: edit, causes }] : [];
  });
  return { stale: stale.sort(rank), citing: citing.length, notes };
}

export function describeCause({ file, deleted, changed_lines, lost_names }: StaleCause): string {
  if (deleted) return `${file} is gone`;
  const loss = lost_names.length > 0 ? `; it has lost ${lost_names.join(', ')}` : '';
  return `${file}: ${count(changed_lines, 'line')} changed${loss}`;
}
