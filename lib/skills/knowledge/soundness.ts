import type { Finding, Judgment } from '../../base/finding.ts';
import { sample, shellWord } from '../../base/output/words.ts';
import { cleanPath } from '../../base/paths.ts';
import type { Change } from '../../repo/change.ts';
import { collectRecords } from '../../repo/derive.ts';
import { findRenames } from '../../repo/git/renames.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { readText, type Snapshot } from '../../repo/snapshot.ts';
import { violated } from './audit.ts';
import { committedSources } from './committed.ts';
import { compile, type Knowledge, type KnowledgeNode } from './compile.ts';
import { ownText } from './content.ts';
import { folderIn, LAYOUT, routesFileIn } from './layout.ts';
import { everyRoutedNode, type RouteIndex, whyUnavailable } from './routes.ts';

const CORRECT = 'Correct that line, then run: troth check';

function isEmpty(knowledge: Knowledge, snapshot: Snapshot, node: KnowledgeNode): boolean {
  const ref = node.written?.content_ref;
  if (ownText(knowledge, node) || (ref && node.origin === 'global')) return false;
  const homes = ref ? [`${knowledge.sources.place.folder}/${ref}`, ref].map(cleanPath) : [];
  return !homes.some((path) => snapshot.links.has(path) || readText(snapshot, path)?.trim());
}

/** What is wrong with the knowledge of one snapshot. */
async function inspect(project: Project, snapshot: Snapshot): Promise<Judgment & { routes?: RouteIndex | undefined }> {
  const folder = folderIn(snapshot);
  if (!folder) return { findings: [], notes: [] };
  const sources = await committedSources(project, snapshot, folder);
  const knowledge = compile(sources);
  const file = routesFileIn(snapshot, folder);
  const { records, problems } = await collectRecords(project, snapshot, 'knowledge-routes', file ? [file] : []);
  const unread = [
    ...sources.violations,
    ...knowledge.skipped.map((problem) => ({ ...problem, invariant: 'INV-NODE-01' })),
    ...problems.map((problem) => ({ ...problem, invariant: 'INV-FAIL-02' })),
  ];
  const findings: Finding[] = unread.map(({ invariant, file, line, message }) =>
    violated(invariant, file, message, { line, fix: CORRECT }),
  );
  for (const { id, file, written } of knowledge.nodes.values()) {
    if (!written || written.hasSummary) continue;
    const fix = 'Add one, with a sentence or two on what the node says, then run: troth check';
    findings.push(violated('INV-NODE-05', file, `${id} has no "## Summary" section`, { fix }));
  }
  const notes = knowledge.collisions.map(({ id, kept, skipped }) => `${skipped} is skipped: ${kept} has the id ${id}`);
  const [routes] = records;
  for (const id of routes ? everyRoutedNode(routes) : []) {
    const node = knowledge.nodes.get(id);
    if (!node && sources.hasMore) {
      notes.push(`a route requires ${id}, which is not in the repository; troth knowledge audit looks in the vault`);
      continue;
    }
    const cause = whyUnavailable(knowledge, id) ?? (node && isEmpty(knowledge, snapshot, node) && 'has no text');
    const fix = node
      ? `Restore ${node.file}, or take its routes out of ${file}.`
      : `Take the route out, or add the node:  troth knowledge new --id ${shellWord(id)} --title "…" --summary "…"\nIf the node is in a vault that everyone has, name that as global_vault in ${folder}/${LAYOUT.config}.`;
    if (cause) findings.push(violated('INV-FAIL-02', file, `a route requires ${id}, which ${cause}`, { fix }));
  }
  return { findings, notes, routes };
}

/** Routes whose file the change deletes. One whose file has only moved is followed, and so is not broken. */
function strandedRoutes(project: Project, change: Change, routes: RouteIndex): Finding[] {
  const isNews = (path: string): boolean => change.merging.every(({ files }) => files.has(path));
  const gone = change.deleted.filter((path) => routes.by_path[path]?.length && isNews(path));
  if (gone.length === 0) return [];
  const renames = findRenames(requireRepository(project), change);
  return gone
    .filter((path) => !renames.has(path))
    .map((path) => ({
      gate: 'knowledge',
      rule: 'route-file-gone',
      file: routes.file,
      message: `${path} is deleted, and its route to ${sample(routes.by_path[path]?.map(({ node_id }) => node_id) ?? [])} remains`,
      fix: 'Give the route the file that now holds this code, or take it out. Then run: troth check',
    }));
}

/** The routes and the invariants that a change breaks. What a parent had broken already is only a note. */
export async function judgeKnowledge(project: Project, change: Change): Promise<Judgment> {
  const { head } = change;
  const now = await inspect(project, head);
  let { findings, notes } = now;
  for (const parent of [change.base, ...change.merging]) {
    if (findings.length + notes.length === 0) break;
    const then = await inspect(project, parent);
    const isSameFile = (old = '', file = ''): boolean => old === file || parent.files.get(old) === head.files.get(file);
    findings = findings.filter(
      ({ message, file }) => !then.findings.some((old) => old.message === message && isSameFile(old.file, file)),
    );
    notes = notes.filter((note) => !then.notes.includes(note));
  }
  const hasOld = now.findings.some((each) => !findings.includes(each) && change.paths.has(each.file ?? ''));
  return {
    findings: [...findings, ...(now.routes ? strandedRoutes(project, change, now.routes) : [])],
    notes: [...notes, ...(hasOld ? ['the knowledge had faults before this change:  troth knowledge audit'] : [])],
  };
}
