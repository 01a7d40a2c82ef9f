import { type ArtifactCommit, staleFiles, writeArtifactCommit } from '../artifacts/artifact-commit.ts';
import { WRAP_UP_VARIABLE } from '../artifacts/deferral.ts';
import { isGenerated } from '../artifacts/generated-files.ts';
import { moveHead } from '../artifacts/move-head.ts';
import { readCommit, type TreeEdit, treeWith } from '../git/commits.ts';
import { git, type Repository, spawnGit } from '../git/git.ts';
import { requireCommit } from '../git/repository.ts';
import { mayHoldSecrets } from '../governance/judgment/diff.ts';
import { sample } from '../output/words.ts';
import { isWithin, KNOWLEDGE_BASE, nameOf } from '../paths.ts';
import { type Project, requireRepository } from '../project.ts';
import { openChange } from '../store/change.ts';

/** What describes a commit, and so cannot be part of it. Specs, decisions and intent records go with the code they govern. */
function isArtifact(path: string): boolean {
  const inside = isWithin(path, KNOWLEDGE_BASE) ? path.slice(KNOWLEDGE_BASE.length + 1) : '';
  return (
    isGenerated(path) || /^(reference|security|\.graph)\/|^\w+-resolutions\.jsonl$|(^|\/)\.\w+-last-\w+$/.test(inside)
  );
}

export interface Work {
  /** What the code commit takes. Empty when none is due. */
  readonly files: readonly string[];
  /** True when that is what the user has staged, which is then taken as it is. */
  readonly isStaged: boolean;
  /** Changes outside the knowledge base that neither commit takes. */
  readonly left: readonly string[];
}

/** In a run that resumes, records alone are answers to its block, and go with the artifacts. */
export async function findWork(project: Project, isResuming: boolean): Promise<Work> {
  const [all, staged] = [await openChange(project), await openChange(project, { staged: true })];
  const isCode = (path: string): boolean => !isWithin(path, KNOWLEDGE_BASE);
  const isStaged = [...staged.paths].some(isCode);
  const isStray = (path: string): boolean => mayHoldSecrets(path) && !all.base.files.has(path);
  const unstaged = (path: string): boolean => all.head.files.get(path) !== staged.head.files.get(path);
  if (isStaged) return { files: [...staged.paths], isStaged, left: [...all.paths].filter(isCode).filter(unstaged) };
  const files = [...all.paths].filter((path) => !isArtifact(path) && !isStray(path));
  return { files: isResuming && !files.some(isCode) ? [] : files, isStaged, left: [...all.paths].filter(isStray) };
}

function withPaths(repository: Repository, command: readonly string[], paths: readonly string[]): void {
  git(repository, [...command, '--pathspec-from-file=-', '--pathspec-file-nul'], { input: paths.join('\0') });
}

/** A plain `git commit`, so that the project's hooks judge it. If they refuse, it gives their words and leaves the index as it was. */
export function commitCode(
  project: Project,
  work: Work,
  message: string | undefined,
): { commit: string } | { refusal: string } {
  const repository = requireRepository(project);
  const index = work.isStaged ? undefined : git(repository, ['write-tree']);
  if (index) withPaths(repository, ['add', '--all'], work.files);
  // The hooks get the user's environment, not the one that troth gives git.
  const { LC_ALL, GIT_LITERAL_PATHSPECS, GIT_OPTIONAL_LOCKS } = project.env;
  const { status, stdout, stderr } = spawnGit(repository, ['commit', '--quiet', '--file=-'], {
    input: message ?? `Update ${sample([...new Set(work.files.map(nameOf))], 3)}`,
    env: { LC_ALL, GIT_LITERAL_PATHSPECS, GIT_OPTIONAL_LOCKS, [WRAP_UP_VARIABLE]: '1' },
  });
  if (status === 0) return { commit: requireCommit(repository, 'HEAD') };
  if (index) withPaths(repository, ['reset', '--quiet', index], work.files);
  return { refusal: `${stdout}${stderr}`.trim() };
}

/** The uncommitted files that the artifact commit takes: the knowledge base's, and those that wrap-up wrote elsewhere. */
export async function findRecords(project: Project, written: ReadonlySet<string>): Promise<string[]> {
  const { paths, base, head } = await openChange(project);
  return [...paths].filter(
    (path) =>
      (isWithin(path, KNOWLEDGE_BASE) || written.has(path)) &&
      !isGenerated(path) &&
      !mayHoldSecrets(path) &&
      !base.links.has(path) &&
      !head.links.has(path),
  );
}

/** One commit with those records and with the generated files that follow from them. */
export async function commitRecords(project: Project, records: readonly string[]): Promise<ArtifactCommit | undefined> {
  const repository = requireRepository(project);
  const code = readCommit(repository, requireCommit(repository, 'HEAD'));
  git(repository, ['update-index', '--add', '--remove', '-z', '--stdin'], {
    input: records.map((path) => `${path}\0`).join(''),
  });
  const { head: index } = await openChange(project, { staged: true });
  const edits = records.map((path): TreeEdit => [repository.prefix + path, index.files.get(path)]);
  const withRecords = treeWith(repository, code.tree, edits);
  // The generated files are a function of a commit, so the records get one that no branch ever points to.
  const draft = git(repository, ['commit-tree', '--no-gpg-sign', '-p', code.id, '-m', 'draft', withRecords]);
  const tree = treeWith(repository, withRecords, await staleFiles(project, draft, 'sync'));
  if (tree === code.tree) return undefined;
  const made = writeArtifactCommit(repository, code, tree);
  moveHead(repository, { from: code.id, files: made.commit, to: made.commit, reason: 'wrap-up' });
  return made;
}
