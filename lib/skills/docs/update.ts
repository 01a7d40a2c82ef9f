import { formatTracking } from '../../records/tracking.ts';
import { writeProjectFile } from '../../repo/atomic-write.ts';
import { requireUnchanged } from '../../repo/change.ts';
import { requireCommit } from '../../repo/git/repository.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { readForEdit, readTexts } from '../../repo/snapshot.ts';
import type { Pool } from '../../workers/pool.ts';
import { loadDocuments } from './documents.ts';
import { draftSections, withDrafts } from './drafts.ts';
import { hasDerivedPart, refreshParts } from './reference/derived-parts.ts';
import { gatherFacts } from './reference/facts.ts';
import { DOCS_MARKER, type StaleSection, staleSections } from './stale.ts';

/** A change that would replace what a person wrote. */
export interface Rewrite {
  readonly file: string;
  readonly diff: readonly string[];
}

interface DocsUpdateRequest {
  readonly dryRun: boolean;
  readonly pool?: Pool | undefined;
  /** Shows a rewrite to a person, and gives their answer. Without it no rewrite is applied. */
  readonly approve?: (rewrite: Rewrite) => Promise<boolean>;
}

interface DocsUpdate {
  /** Documents whose derived parts were refreshed, or would be by a dry run. */
  readonly refreshed: readonly string[];
  readonly rewrites: readonly (Rewrite & { readonly applied: boolean })[];
  /** The sections that are still stale. */
  readonly stale: readonly StaleSection[];
  readonly unjudged: number;
  readonly notes: readonly string[];
}

/** Refreshes what troth derived and, with a worker, drafts the stale prose. */
export async function updateDocs(project: Project, { dryRun, pool, approve }: DocsUpdateRequest): Promise<DocsUpdate> {
  const snapshot = await project.workTree();
  const { documents } = await loadDocuments(project, snapshot);
  const { stale, notes } = await staleSections(project, snapshot);
  const drafted = pool ? await draftSections(project, snapshot, stale, pool) : { drafts: [], notes: [], unjudged: 0 };
  const files = documents.map(({ file }) => file);
  const withParts = [...readTexts(snapshot, files)].flatMap(([file, text]) => (hasDerivedPart(text) ? [file] : []));
  const facts = withParts.length > 0 ? await gatherFacts(project, snapshot) : undefined;
  const refreshed: string[] = [];
  const rewrites: (Rewrite & { applied: boolean })[] = [];
  const redrafted = new Set<StaleSection>();

  for (const file of new Set([...withParts, ...drafted.drafts.map(({ section }) => section.file)])) {
    const source = readForEdit(snapshot, file);
    const drafts = drafted.drafts.filter(({ section }) => section.file === file);
    const refresh = (text: string, overwrite: boolean): string => (facts ? refreshParts(text, facts, overwrite) : text);
    const safe = refresh(source, false);
    const full = refresh(drafts.length > 0 ? withDrafts(source, drafts) : source, true);
    const diff =
      safe === full ? [] : (await project.schemas.patch()).lineDiff(safe.split(/\r?\n/), full.split(/\r?\n/));
    const applied = diff.length > 0 && !dryRun && ((await approve?.({ file, diff })) ?? false);
    if (safe !== source) refreshed.push(file);
    if (diff.length > 0) rewrites.push({ file, diff, applied });
    if (applied) for (const { section } of drafts) redrafted.add(section);
    if (dryRun || (!applied && safe === source)) continue;
    await requireUnchanged(project, snapshot, file);
    writeProjectFile(project.root, file, applied ? full : safe);
  }
  return {
    refreshed,
    rewrites,
    stale: stale.filter((section) => !redrafted.has(section)),
    unjudged: drafted.unjudged,
    notes: [...notes, ...drafted.notes],
  };
}

/** Records that a person has read the docs against the code at HEAD. */
export function markDocsReviewed(project: Project): string {
  const commit = requireCommit(requireRepository(project), 'HEAD');
  writeProjectFile(
    project.root,
    DOCS_MARKER,
    formatTracking('The commit that the docs were last read against', { commit }),
  );
  return commit;
}
