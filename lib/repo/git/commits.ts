import { append } from '../../base/collections.ts';
import { git, gitBytes, gitList, type Repository } from './git.ts';
import { gitConfig } from './repository.ts';

// Commits made with plumbing, which runs no hook and touches neither the index nor the work tree.
// Paths here count from the top of the repository.

/** `who` is `Name <address>`, and `when` is seconds and a zone. */
export interface Signature {
  readonly who: string;
  readonly when: string;
}

export interface CommitDraft {
  readonly tree: string;
  readonly parents: readonly string[];
  readonly author: Signature;
  readonly message: Buffer;
  readonly signed: boolean;
}

export interface Commit extends CommitDraft {
  readonly id: string;
}

/** A file's blob on each side of a change, absent where it does not exist. */
export interface FileChange {
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

function toSignature(line: string): Signature {
  const end = line.lastIndexOf('>') + 1;
  return { who: line.slice(0, end), when: line.slice(end + 1) };
}

export function committer(repository: Repository): Signature {
  return toSignature(git(repository, ['var', 'GIT_COMMITTER_IDENT']));
}

/** As stored, so a commit at the edge of a shallow clone still names its parents. */
export function readCommit(repository: Repository, id: string): Commit {
  const raw = gitBytes(repository, ['cat-file', 'commit', id]);
  const end = raw.indexOf('\n\n');
  const headers = raw.toString('utf8', 0, end).split('\n');
  const values = (name: string): string[] =>
    headers.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1));
  return {
    id,
    tree: values('tree')[0] as string,
    parents: values('parent'),
    author: toSignature(values('author')[0] as string),
    message: raw.subarray(end + 2),
    signed: headers.some((line) => line.startsWith('gpgsig')),
  };
}

export function subjectOf({ message }: CommitDraft): string {
  return (message.toString().split('\n\n')[0] as string).trim().replaceAll('\n', ' ');
}

/** `commit-tree` ignores `commit.gpgsign`. A commit that cannot be signed is an error, never an unsigned commit. */
export function writeCommit(repository: Repository, { tree, parents, author, message, signed }: CommitDraft): string {
  const signing = signed || gitConfig(repository, 'commit.gpgsign', 'bool') === 'true' ? ['-S'] : [];
  const [, name, address] = /^(.*?) ?<(.*)>$/.exec(author.who) ?? [];
  return git(repository, ['commit-tree', ...signing, ...parents.flatMap((parent) => ['-p', parent]), tree], {
    input: message,
    env: { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: address, GIT_AUTHOR_DATE: `@${author.when}` },
  });
}

export function changedFiles(repository: Repository, from: string, to: string): FileChange[] {
  const fields = gitList(repository, ['diff-tree', '-r', '-z', '--no-renames', from, to], { cwd: repository.top });
  const changes: FileChange[] = [];
  // ":<mode> <mode> <id> <id> <status>", then the path.
  for (let at = 0; at < fields.length; at += 2) {
    const [before, after] = (fields[at] as string)
      .split(' ')
      .slice(2, 4)
      .map((id) => (/^0+$/.test(id) ? undefined : id));
    changes.push({ path: fields[at + 1] as string, before, after });
  }
  return changes;
}

/** A blob for a path, or nothing to remove it. */
export type TreeEdit = readonly [path: string, blob: string | undefined];

/** Names are handled as Latin-1, which gives back any bytes unchanged. A tree that ends up empty is absent. */
function editTree(repository: Repository, tree: string | undefined, edits: readonly TreeEdit[]): string | undefined {
  const listing = tree ? gitBytes(repository, ['ls-tree', '--full-tree', '-z', tree]).toString('latin1') : '';
  const entries = new Map([...listing.matchAll(/([^\t]+)\t([^\0]+)\0/g)].map(([, entry, name]) => [name, entry]));
  const below = new Map<string, TreeEdit[]>();
  const put = (name: string, kind: string, id: string | undefined): unknown =>
    id ? entries.set(name, `${kind} ${id}`) : entries.delete(name);
  for (const [path, blob] of edits) {
    const slash = path.indexOf('/');
    if (slash === -1) put(path, '100644 blob', blob);
    else append(below, path.slice(0, slash), [path.slice(slash + 1), blob]);
  }
  for (const [name, inner] of below)
    put(name, '040000 tree', editTree(repository, entries.get(name)?.split(' ')[2], inner));
  if (entries.size === 0) return undefined;
  const input = Buffer.from([...entries].map(([name, entry]) => `${entry}\t${name}\0`).join(''), 'latin1');
  // A partial clone need not hold the other entries.
  return git(repository, ['mktree', '-z', '--missing'], { input });
}

export function treeWith(repository: Repository, tree: string, edits: readonly TreeEdit[]): string {
  if (edits.length === 0) return tree;
  const asBytes = edits.map(([path, blob]): TreeEdit => [Buffer.from(path).toString('latin1'), blob]);
  return editTree(repository, tree, asBytes) ?? git(repository, ['mktree'], { input: '' });
}

/** Whether any remote-tracking branch holds a commit. */
export function isPushed(repository: Repository, commit: string): boolean {
  return git(repository, ['rev-list', '-1', commit, '--not', '--remotes']) === '';
}
