import { TrothError } from '../../../base/errors.ts';
import { shortId } from '../../../base/output/words.ts';
import { isWithin, KNOWLEDGE_BASE } from '../../../base/paths.ts';
import { blindSpots, describeBlindSpots, loadGraph } from '../../../graph/code-graph.ts';
import { impactOfChange } from '../../../graph/impact.ts';
import { findTests, parseLocator } from '../../../languages/locator.ts';
import { readOutlines } from '../../../languages/outlines.ts';
import { isTestCode } from '../../../languages/test-files.ts';
import { relatedFiles } from '../../../records/related-code.ts';
import { planEdits } from '../../../records/spec-files.ts';
import { type Behavior, loadAllSpecs, type Spec } from '../../../records/specs.ts';
import { formatTracking, readTracking } from '../../../records/tracking.ts';
import { writeProjectFile } from '../../../repo/atomic-write.ts';
import { type Change, openChange } from '../../../repo/change.ts';
import { isAncestor, lastCommitTouching } from '../../../repo/git/history.ts';
import { findRenames } from '../../../repo/git/renames.ts';
import { findCommit, requireCommit } from '../../../repo/git/repository.ts';
import { type Project, requireRepository } from '../../../repo/project.ts';
import { filesUnder, type Snapshot } from '../../../repo/snapshot.ts';
import { testCases } from '../../../syntax/outline.ts';

export interface SpecUpdateRequest {
  readonly base?: string | undefined;
  readonly dryRun: boolean;
}

type Renames = ReadonlyMap<string, string>;

interface SpecReview {
  readonly spec: string;
  readonly title: string;
  readonly file: string;
  readonly changed: readonly string[];
  /** Files that import a changed one, directly or not. */
  readonly reached: readonly string[];
  readonly gone: readonly string[];
}

export interface SpecUpdate {
  /** The commit that the update counted from. */
  readonly base: string | null;
  readonly renamed: readonly { readonly spec: string; readonly from: string; readonly to: string }[];
  /** Specs whose code is in the blast radius, for a person to read again. */
  readonly to_review: readonly SpecReview[];
  /** Changed test files with tests that no behavior names. */
  readonly to_adopt: readonly string[];
  /** The files that were written, or that a dry run would write. */
  readonly written: readonly string[];
  readonly notes: readonly string[];
}

function pathsOf(spec: Spec): string[] {
  const ofBehaviors = spec.behaviors.flatMap(({ locator, entry, guards }) => [
    ...(locator ? [parseLocator(locator).file] : []),
    ...(entry ? [entry] : []),
    ...guards,
  ]);
  return [...new Set([...spec.related_code, ...ofBehaviors])];
}

/** The tracked commit or, when a squash or a rebase has lost it, the last commit that changed the tracking file or a spec. */
function startingPoint(
  project: Project,
  snapshot: Snapshot,
  folder: string,
  marker: string,
): { base: string | undefined; notes: string[] } {
  const repository = requireRepository(project);
  const tracked = readTracking(snapshot, marker)?.commit;
  const commit = tracked && findCommit(repository, tracked);
  if (commit && isAncestor(repository, commit, 'HEAD')) return { base: commit, notes: [] };
  const fallback = (tracked && lastCommitTouching(repository, marker)) || lastCommitTouching(repository, folder);
  const cause = tracked
    ? `${marker} names ${tracked}, which is not in this branch's history`
    : `there is no ${marker} yet`;
  const used = fallback ? `${shortId(fallback)}, the last commit that changed ${tracked ? 'it' : 'a spec'}` : 'HEAD';
  return { base: fallback, notes: [`${cause}; counting from ${used}`] };
}

/** Adds each named folder that is gone, if all its moved files have kept their names in one new folder. */
function withMovedFolders({ head }: Change, renames: Renames, named: readonly string[]): Renames {
  const folders = named.flatMap((folder): [string, string][] => {
    const moves = [...renames].filter(([from]) => from.startsWith(`${folder}/`));
    const homes = moves.map(([from, to]) => {
      const below = from.slice(folder.length);
      return to.endsWith(below) ? to.slice(0, -below.length) : undefined;
    });
    const [home] = homes;
    const hasMoved = home && homes.every((other) => other === home) && filesUnder(head, folder).length === 0;
    return hasMoved ? [[folder, home]] : [];
  });
  return new Map([...renames, ...folders]);
}

/** What of a spec's code is in the blast radius. A file that has only moved, and that the spec still names, is not. */
function reviewOf(
  spec: Spec,
  { base, head, paths }: Change,
  renames: Renames,
  radius: readonly string[],
): SpecReview | undefined {
  const related = spec.related_code.map((path) => renames.get(path) ?? path);
  const met = new Set(relatedFiles(related, radius));
  for (const [from, to] of renames) {
    if (!met.has(to)) continue;
    met.delete(from);
    if (base.files.get(from) === head.files.get(to)) met.delete(to);
  }
  if (met.size === 0) return undefined;
  const present = [...met].filter((path) => head.files.has(path));
  return {
    spec: spec.id,
    title: spec.title,
    file: spec.file,
    changed: present.filter((path) => paths.has(path)),
    reached: present.filter((path) => !paths.has(path)),
    gone: [...met].filter((path) => !head.files.has(path)),
  };
}

async function withUnlinkedTests(
  project: Project,
  { head, paths }: Change,
  behaviors: readonly Behavior[],
  renames: Renames,
): Promise<string[]> {
  const fileOf = ({ test }: Behavior): string | undefined => test && (renames.get(test.file) ?? test.file);
  const outlines = await readOutlines(project, head, [...paths].filter(isTestCode));
  return [...outlines].flatMap(([file, outline]) => {
    const linked = behaviors
      .filter((behavior) => fileOf(behavior) === file)
      .flatMap(({ test }) => (test?.fragment ? findTests(outline, test.fragment) : testCases(outline)));
    return testCases(outline).some((test) => !linked.includes(test)) ? [file] : [];
  });
}

/** Follows renamed files, and lists what the changes since the last update leave to a person. It changes no state and no prose. */
export async function updateSpecs(project: Project, request: SpecUpdateRequest): Promise<SpecUpdate> {
  const repository = requireRepository(project);
  const snapshot = await project.workTree();
  const { specs, behaviors, folder } = await loadAllSpecs(project, snapshot);
  if (specs.length === 0) throw new TrothError('there are no specs to update', 'troth spec scan');
  const head = requireCommit(repository, 'HEAD');
  const marker = `${folder}/.spec-last-update`;
  const start = request.base ? { base: request.base, notes: [] } : startingPoint(project, snapshot, folder, marker);
  const change = await openChange(project, { base: start.base });
  const renames = withMovedFolders(change, findRenames(repository, change), specs.flatMap(pathsOf));
  const radius = (await impactOfChange(project, change)).all_affected;

  const renamed = specs.flatMap((spec) =>
    pathsOf(spec)
      .filter((from) => renames.has(from))
      .map((from) => ({ spec, from, to: renames.get(from) as string })),
  );
  const live = specs.filter(({ status }) => status !== 'deprecated');
  const toReview = live.flatMap((spec) => reviewOf(spec, change, renames, radius) ?? []);

  const edited = [...new Set(renamed.map(({ spec }) => spec.file))];
  const { renamePaths } = await project.schemas['spec-writer']();
  const write = planEdits(
    project,
    snapshot,
    edited.map((file) => [file, (source) => renamePaths(source, renames)]),
  );
  // With only records changed since, a new commit id would be a change that says nothing.
  const advances =
    start.notes.length > 0 ||
    [...change.paths].some((path) => !isWithin(path, KNOWLEDGE_BASE) && !isWithin(path, folder));
  if (!request.dryRun) write();
  const tracking = formatTracking('The commit that "troth spec update" last reached', { commit: head });
  if (!request.dryRun && advances) writeProjectFile(project.root, marker, tracking);
  return {
    base: change.base.commit ?? null,
    renamed: renamed.map(({ spec, from, to }) => ({ spec: spec.id, from, to })),
    to_review: toReview,
    to_adopt: await withUnlinkedTests(project, change, behaviors, renames),
    written: advances ? [...edited, marker] : edited,
    notes: [...start.notes, ...describeBlindSpots(blindSpots(await loadGraph(project, change.head)))],
  };
}
