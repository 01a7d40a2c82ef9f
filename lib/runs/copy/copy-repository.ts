import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { askGit, type Repository } from '../../repo/git/git.ts';

const SHA256_DIGITS = 64;

/** The id of what a copy holds. */
interface Content {
  readonly tree: string;
  readonly isCommit: boolean;
}

/**
 * Makes a copy of the tree a repository of its own, for tests and builds that ask git about the project. It borrows the
 * real one's objects, which git never writes to. Its refs and index are copies, and it has no remote and no hook.
 */
export function addRepository(repository: Repository, copy: string, index: string, { tree, isCommit }: Content): void {
  const commit = isCommit ? tree : undefined;
  const folder = join(copy, '.git');
  rmSync(folder, { recursive: true, force: true });
  for (const name of ['objects/info', 'refs', 'info']) mkdirSync(join(folder, name), { recursive: true });
  // "<id> <name>", with HEAD first.
  const refs = (askGit(repository, ['show-ref', '--head']) ?? '').split('\n').filter(Boolean);
  const head = refs[0]?.endsWith(' HEAD') ? refs.shift()?.split(' ')[0] : undefined;
  const branch = !commit || commit === head ? askGit(repository, ['symbolic-ref', '--quiet', 'HEAD']) : undefined;
  const config =
    tree.length === SHA256_DIGITS
      ? '[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n'
      : '[core]\nrepositoryformatversion = 0\n';
  writeFileSync(join(folder, 'config'), `${config}[core]\nhooksPath = .git/hooks\nfsmonitor = false\n`);
  writeFileSync(join(folder, 'HEAD'), `${branch ? `ref: ${branch}` : (commit ?? head)}\n`);
  writeFileSync(join(folder, 'packed-refs'), refs.map((line) => `${line}\n`).join(''));
  writeFileSync(join(folder, 'objects/info/alternates'), `${join(repository.commonDir, 'objects')}\n`);
  copyFileSync(index, join(folder, 'index'));
  for (const name of ['shallow', 'info/exclude'])
    if (existsSync(join(repository.commonDir, name)))
      copyFileSync(join(repository.commonDir, name), join(folder, name));
}
