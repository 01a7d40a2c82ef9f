import { blobId } from '../../base/digest.ts';
import { shortId } from '../../base/output/words.ts';
import { KNOWLEDGE_BASE, nameOf } from '../../base/paths.ts';
import { loadSpecs } from '../../records/specs.ts';
import {
  type Commit,
  changedFiles,
  committer,
  readCommit,
  type TreeEdit,
  treeWith,
  writeCommit,
} from '../../repo/git/commits.ts';
import { git, type Repository } from '../../repo/git/git.ts';
import { findCommit, requireCommit } from '../../repo/git/repository.ts';
import { commitSnapshot } from '../../repo/git-snapshots.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { rememberByReads } from '../../repo/remember-reads.ts';
import { readSettings } from '../../repo/settings.ts';
import type { Snapshot } from '../../repo/snapshot.ts';
import type { RunPolicy } from '../../runs/observe.ts';
import { filesNamingPaths, ROUTE_HOMES } from '../../skills/knowledge/layout.ts';
import { generateFiles } from './generated-files.ts';
import { updatedSpecs, withTexts } from './locators.ts';
import { moveHead } from './move-head.ts';
import { updatedKnowledge } from './routes.ts';
import { type StaleFile, staleFilesMemory } from './settled.ts';

export interface ArtifactCommit {
  readonly commit: string;
  readonly code_commit: string;
  /** From the top of the repository. */
  readonly files: readonly string[];
}

/** The shim looks for this subject too. */
export const ARTIFACT_SUBJECT = 'chore(kb): update generated files';

/** A hook runs no test, as the gate's results are there to reuse, and heeds `artifacts.commit`. */
type Occasion = 'hook' | 'sync';

const RUN_POLICY: Readonly<Record<Occasion, RunPolicy>> = { hook: 'never', sync: 'unproved' };

/** The generated files and the locators and routes that a commit has wrong, with their right content stored as blobs. */
export async function staleFiles(project: Project, commit: string, occasion: Occasion): Promise<TreeEdit[]> {
  const repository = requireRepository(project);
  const committed = commitSnapshot(repository, commit);
  if (occasion === 'hook' && (await readSettings(project, committed)).artifacts?.commit === 'manual') return [];
  const mended = new Map([
    ...(await updatedSpecs(project, committed)),
    ...(await updatedKnowledge(project, committed, occasion === 'hook' ? 'commit' : 'history')),
  ]);
  const snapshot = withTexts(committed, mended);
  const findStale = async (from: Snapshot): Promise<StaleFile[]> => {
    // Looking at a test file marks it as read, so that a commit which renames a test in it is never taken as settled.
    for (const { test } of (await loadSpecs(project, from)).behaviors) if (test) from.files.get(test.file);
    for (const file of filesNamingPaths(from)) from.files.get(file);
    return [...(await generateFiles(project, from, RUN_POLICY[occasion]))].filter(
      ([path, content]) => from.files.get(path) !== (content && blobId(Buffer.from(content), commit)),
    );
  };
  const stale = await (occasion === 'hook'
    ? rememberByReads(staleFilesMemory(project), snapshot, findStale)
    : findStale(snapshot));
  return [...mended, ...stale].map(([path, input]) => [
    repository.prefix + path,
    input ? git(repository, ['hash-object', '-w', '--stdin'], { input }) : undefined,
  ]);
}

/** Stores the commit that takes `code` to `tree`, without moving any branch. It is signed and signed off as `code` is. */
export function writeArtifactCommit(repository: Repository, code: Commit, tree: string): ArtifactCommit {
  const author = committer(repository);
  const signOff = `Signed-off-by: ${author.who}\n`;
  const trailers = `Artifacts-For: ${code.id}\n${code.message.includes(signOff) ? signOff : ''}`;
  const message = Buffer.from(`${ARTIFACT_SUBJECT}\n\n${trailers}`);
  const commit = writeCommit(repository, { tree, parents: [code.id], author, message, signed: code.signed });
  return { commit, code_commit: code.id, files: changedFiles(repository, code.id, commit).map(({ path }) => path) };
}

/** Commits the generated files for HEAD, if they changed. */
export async function commitArtifacts(project: Project, occasion: Occasion): Promise<ArtifactCommit | undefined> {
  const repository = requireRepository(project);
  const head = requireCommit(repository, 'HEAD');
  const stale = await staleFiles(project, head, occasion);
  if (stale.length === 0) return undefined;
  const code = readCommit(repository, head);
  const made = writeArtifactCommit(repository, code, treeWith(repository, code.tree, stale));
  moveHead(repository, { from: head, files: made.commit, to: made.commit, reason: 'generated files' });
  return made;
}

/** Beside the generated files, wrap-up commits the knowledge base and the documents that it refreshed. */
function mayBeArtifact(path: string): boolean {
  const isRouteIndex = ROUTE_HOMES.some((name) => path.endsWith(`knowledge/${name}`));
  return isRouteIndex || `/${path}`.includes(`/${KNOWLEDGE_BASE}/`) || /\.(mdx?|markdown)$/i.test(path);
}

/** The trailer is not enough: a commit that holds any code is the user's. */
function isArtifactCommit(repository: Repository, { id, parents, message }: Commit): boolean {
  const [parent, second] = parents;
  if (!parent || second || !/^Artifacts-For: /m.test(message.toString()) || !findCommit(repository, parent))
    return false;
  return changedFiles(repository, parent, id).every(({ path }) => mayBeArtifact(path));
}

/** The commit itself, or the user's commit under it if it is an artifact commit. */
export function codeCommitAt(repository: Repository, id: string): Commit {
  const commit = readCommit(repository, id);
  return isArtifactCommit(repository, commit) ? codeCommitAt(repository, commit.parents[0] as string) : commit;
}

export function describeArtifactCommit({ commit, code_commit, files }: ArtifactCommit): string {
  return `committed ${files.map(nameOf).join(', ')} as ${shortId(commit)}, on top of your ${shortId(code_commit)}, so that the knowledge base matches it`;
}
