import { sample } from '../../base/output/words.ts';
import { isWithin, KNOWLEDGE_BASE, nameOf } from '../../base/paths.ts';
import { isGenerated } from '../../records/generated.ts';
import { openChange } from '../../repo/change.ts';
import { changedFiles, readCommit, type TreeEdit, treeWith } from '../../repo/git/commits.ts';
import { git, type Repository, spawnGit } from '../../repo/git/git.ts';
import { requireCommit } from '../../repo/git/repository.ts';
import { type Project, requireRepository } from '../../repo/project.ts';
import { mayHoldSecrets } from '../../skills/governance/judgment/diff.ts';
import { type ArtifactCommit, staleFiles, writeArtifactCommit } from '../artifacts/artifact-commit.ts';
import { WRAP_UP_VARIABLE } from '../artifacts/deferral.ts';
import { moveHead } from '../artifacts/move-head.ts';
import type { Work } from './work.ts';

/** Short enough for a command line on any system. Git reads paths for `reset` from its input only from 2.25 on. */
const PATHS_AT_A_TIME = 50;

function stage(repository: Repository, paths: readonly string[]): void {
  git(repository, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
    input: paths.map((path) => `${path}\0`).join(''),
  });
}

function unstage(repository: Repository, tree: string, paths: readonly string[]): void {
  for (let start = 0; start < paths.length; start += PATHS_AT_A_TIME)
    git(repository, ['reset', '--quiet', tree, '--', ...paths.slice(start, start + PATHS_AT_A_TIME)]);
}

/** A plain `git commit`, so that the project's hooks judge it. If they refuse, it gives their words and leaves the index as it was. */
export function commitCode(
  project: Project,
  work: Work,
  message: string | undefined,
): { commit: string } | { refusal: string } {
  const repository = requireRepository(project);
  const index = git(repository, ['write-tree']);
  stage(repository, work.toStage);
  // The hooks get the user's environment, not the one that troth gives git.
  const { LC_ALL, GIT_LITERAL_PATHSPECS, GIT_OPTIONAL_LOCKS } = project.env;
  const { status, stdout, stderr } = spawnGit(repository, ['commit', '--quiet', '--file=-'], {
    input: message ?? `Update ${sample([...new Set(work.files.map(nameOf))], 3)}`,
    env: { LC_ALL, GIT_LITERAL_PATHSPECS, GIT_OPTIONAL_LOCKS, [WRAP_UP_VARIABLE]: '1' },
  });
  if (status === 0) return { commit: requireCommit(repository, 'HEAD') };
  unstage(repository, index, work.toStage);
  return { refusal: `${stdout}${stderr}`.trim() };
}

/** The uncommitted files that the artifact commit takes: the knowledge base's, and those that wrap-up wrote elsewhere. */
export async function findRecords(project: Project, written: ReadonlySet<string>, work: Work): Promise<string[]> {
  // A file that the user kept out of the code commit stays theirs, though a part of it was refreshed.
  const left = new Set(work.left);
  const { paths, base, head } = await openChange(project);
  return [...paths].filter(
    (path) =>
      (isWithin(path, KNOWLEDGE_BASE) || written.has(path)) &&
      !left.has(path) &&
      !isGenerated(path) &&
      !mayHoldSecrets(path) &&
      !base.links.has(path) &&
      !head.links.has(path),
  );
}

/** One commit with those records and with the generated files that follow from them. `markers` alone get none. */
export async function commitRecords(
  project: Project,
  records: readonly string[],
  markers: readonly string[],
): Promise<ArtifactCommit | undefined> {
  const repository = requireRepository(project);
  const code = readCommit(repository, requireCommit(repository, 'HEAD'));
  const before = git(repository, ['write-tree']);
  stage(repository, records);
  const { head: index } = await openChange(project, { staged: true });
  const edits = records.map((path): TreeEdit => [repository.prefix + path, index.files.get(path)]);
  const withRecords = treeWith(repository, code.tree, edits);
  // The generated files are a function of a commit, so the records get one that no branch ever points to.
  const draft = git(repository, ['commit-tree', '--no-gpg-sign', '-p', code.id, '-m', 'draft', withRecords]);
  const tree = treeWith(repository, withRecords, await staleFiles(project, draft, 'sync'));
  if (
    changedFiles(repository, code.id, tree).every(({ path }) => markers.includes(path.slice(repository.prefix.length)))
  ) {
    unstage(repository, before, records);
    return undefined;
  }
  const made = writeArtifactCommit(repository, code, tree);
  moveHead(repository, { from: code.id, files: made.commit, to: made.commit, reason: 'wrap-up' });
  return made;
}
