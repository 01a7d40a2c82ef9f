import { type ArtifactCommit, staleFiles, writeArtifactCommit } from '../artifacts/artifact-commit.ts';
import { WRAP_UP_VARIABLE } from '../artifacts/deferral.ts';
import { isGenerated } from '../artifacts/generated-files.ts';
import { moveHead } from '../artifacts/move-head.ts';
import { readCommit, type TreeEdit, treeWith } from '../git/commits.ts';
import { git, gitList, type Repository, spawnGit } from '../git/git.ts';
import { requireCommit } from '../git/repository.ts';
import { LOG_FILES } from '../governance/findings/log.ts';
import { mayHoldSecrets } from '../governance/judgment/diff.ts';
import { sample } from '../output/words.ts';
import { isWithin, KNOWLEDGE_BASE, nameOf } from '../paths.ts';
import { type Project, requireRepository } from '../project.ts';
import { openChange } from '../store/change.ts';
import { isTrackingFile } from '../store/tracking.ts';

const DERIVED_FOLDERS = ['reference', 'security', '.graph'];

/** What describes a commit, and so cannot be part of it. Specs, decisions and intent records go with the code they govern. */
function isArtifact(path: string): boolean {
  if (isGenerated(path)) return true;
  if (!isWithin(path, KNOWLEDGE_BASE)) return false;
  const isInDerivedFolder = DERIVED_FOLDERS.some((folder) => isWithin(path, `${KNOWLEDGE_BASE}/${folder}`));
  return isInDerivedFolder || isTrackingFile(path) || Object.values<string>(LOG_FILES).includes(path);
}

export interface Work {
  /** What the code commit takes. Empty when none is due. */
  readonly files: readonly string[];
  /** True when that is what the user has staged, which is then taken as it is. */
  readonly isStaged: boolean;
  /** Changes outside the knowledge base that neither commit takes. */
  readonly left: readonly string[];
}

interface Uncommitted {
  readonly path: string;
  readonly isStaged: boolean;
  readonly isUnstaged: boolean;
  readonly isUntracked: boolean;
}

/** As git sees it, since a snapshot knows nothing of modes or of where a submodule stands. */
function uncommitted(repository: Repository): Uncommitted[] {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=dirty'];
  // "<index><work tree> <path from the top>"
  return gitList(repository, ['status', ...options, '--', '.']).map((record) => ({
    path: record.slice(3 + repository.prefix.length),
    isStaged: !' ?'.includes(record.charAt(0)),
    isUnstaged: record[1] !== ' ',
    isUntracked: record[0] === '?',
  }));
}

/** Untracked things that nobody means to commit: secrets, installed packages and other repositories. */
function isStray({ path, isUntracked }: Uncommitted): boolean {
  return isUntracked && (mayHoldSecrets(path) || /(^|\/)node_modules(\/|$)|\/$/.test(path));
}

const isCode = ({ path }: Uncommitted): boolean => !isWithin(path, KNOWLEDGE_BASE);
const pathsOf = (entries: readonly Uncommitted[]): string[] => entries.map(({ path }) => path).sort();

/** In a run that resumes, records alone are answers to its block, and go with the artifacts. */
export function findWork(repository: Repository, isResuming: boolean): Work {
  const all = uncommitted(repository);
  const staged = all.filter(({ isStaged }) => isStaged);
  if (staged.some(isCode)) {
    const left = all.filter((entry) => entry.isUnstaged && isCode(entry));
    return { files: pathsOf(staged), isStaged: true, left: pathsOf(left) };
  }
  const taken = all.filter((entry) => !isArtifact(entry.path) && !isStray(entry));
  const isDue = !isResuming || taken.some(isCode);
  return { files: isDue ? pathsOf(taken) : [], isStaged: false, left: pathsOf(all.filter(isStray)) };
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
