import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { RunPolicy } from '../behaviors/run/observe.ts';
import { TrothError } from '../errors.ts';
import { git, type Repository, spawnGit } from '../git/git.ts';
import { gitConfig, requireCommit } from '../git/repository.ts';
import { nameOf } from '../paths.ts';
import { type Project, requireRepository } from '../project.ts';
import { blobId } from '../store/digest.ts';
import { commitSnapshot } from '../store/git-snapshots.ts';
import { generateFiles } from './generated-files.ts';

export interface ArtifactCommit {
  readonly commit: string;
  readonly code_commit: string;
  readonly files: readonly string[];
}

const NO_AUTHOR = { GIT_AUTHOR_NAME: undefined, GIT_AUTHOR_EMAIL: undefined, GIT_AUTHOR_DATE: undefined };

function stage(repository: Repository, blobs: ReadonlyMap<string, string>, index?: string): void {
  const input = [...blobs].map(([path, id]) => `100644 ${id}\t${repository.prefix}${path}\0`).join('');
  git(repository, ['update-index', '-z', '--index-info'], {
    input,
    cwd: repository.top,
    env: { GIT_INDEX_FILE: index },
  });
}

function commitOnTop(repository: Repository, parent: string, blobs: ReadonlyMap<string, string>): string {
  const index = join(repository.gitDir, `troth-index-${process.pid}`);
  try {
    git(repository, ['read-tree', parent], { env: { GIT_INDEX_FILE: index } });
    stage(repository, blobs, index);
    const tree = git(repository, ['write-tree'], { env: { GIT_INDEX_FILE: index } });
    // commit-tree ignores commit.gpgsign.
    const signing = gitConfig(repository, 'commit.gpgsign', 'bool') === 'true' ? ['-S'] : [];
    const input = `chore(kb): update generated files\n\nArtifacts-For: ${parent}\n`;
    return git(repository, ['commit-tree', ...signing, '-p', parent, tree], { input, env: NO_AUTHOR });
  } finally {
    rmSync(index, { force: true });
  }
}

/**
 * Commits the generated files for HEAD, if they changed. It uses plumbing because `git commit --only` overwrites a
 * user's edit to such a file, and leaves files staged when it fails.
 */
export async function commitArtifacts(project: Project, policy: RunPolicy): Promise<ArtifactCommit | undefined> {
  const repository = { ...requireRepository(project), env: { ...project.env, GIT_INDEX_FILE: undefined } };
  const head = requireCommit(repository, 'HEAD');
  const snapshot = commitSnapshot(repository, head);
  const algorithm = head.length > 40 ? 'sha256' : 'sha1';
  const changed = [...(await generateFiles(project, snapshot, policy))].filter(
    ([path, content]) => snapshot.files.get(path) !== blobId(Buffer.from(content), algorithm),
  );
  if (changed.length === 0) return undefined;

  const blobs = new Map(
    changed.map(([path, input]) => [path, git(repository, ['hash-object', '-w', '--stdin'], { input })]),
  );
  const alreadyWritten = new Map<string, string>();
  for (const [path, content] of changed) {
    const file = join(project.root, path);
    if (!existsSync(file)) continue;
    if (readFileSync(file, 'utf8').replaceAll('\r\n', '\n') === content)
      alreadyWritten.set(path, blobs.get(path) as string);
    // read-tree would replace an ignored file without a word.
    else if (!snapshot.files.has(path))
      throw new TrothError(`${path} has changes that are not committed`, 'Commit or delete it, then run: troth sync');
  }
  const commit = commitOnTop(repository, head, blobs);
  if (alreadyWritten.size > 0) stage(repository, alreadyWritten);
  // This exits 1 when any file is modified, which is no concern here.
  spawnGit(repository, ['update-index', '-q', '--refresh']);
  // Files first, then the branch: in the other order, a crash between them makes the next commit revert the artifacts.
  git(repository, ['read-tree', '-m', '-u', head, commit], { cwd: repository.top });
  git(repository, ['update-ref', '-m', 'troth: generated files', 'HEAD', commit, head]);
  return { commit, code_commit: head, files: [...blobs.keys()] };
}

export function describeArtifactCommit({ commit, code_commit, files }: ArtifactCommit): string {
  return `committed ${files.map(nameOf).join(', ')} as ${commit.slice(0, 7)}, on top of your ${code_commit.slice(0, 7)}`;
}
