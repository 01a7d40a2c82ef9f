import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gitList, type Repository } from '../git/git.ts';
import { nameOf, projectPath } from '../paths.ts';

function link(target: string, path: string): void {
  if (!existsSync(path) && existsSync(target)) symlinkSync(target, path, 'junction');
}

/** Linked whole, a workspace package's link would lead back to the unstaged code. So each package is linked by itself. */
function linkPackages(top: string, copy: string, folder: string): void {
  mkdirSync(join(copy, folder), { recursive: true });
  for (const entry of readdirSync(join(top, folder), { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.name.startsWith('@') && entry.isDirectory()) linkPackages(top, copy, path);
    else {
      const real =
        entry.isSymbolicLink() && existsSync(join(top, path))
          ? projectPath(top, realpathSync(join(top, path)))
          : undefined;
      const isWorkspace = real !== undefined && !real.includes('node_modules/') && existsSync(join(copy, real));
      link(isWorkspace ? join(copy, real) : join(top, path), join(copy, path));
    }
  }
}

/** Gives a copy of the tree what tests need and git does not hold: dependencies, `.env`, build output. */
export function linkIgnoredInputs(repository: Repository, copy: string): void {
  const { top } = repository;
  const listed = gitList(
    repository,
    ['ls-files', '-z', '--others', '--ignored', '--directory', '--exclude-standard', '--exclude=node_modules'],
    { cwd: top },
  );
  for (const path of listed.map((entry) => entry.replace(/\/$/, ''))) {
    if (!existsSync(dirname(join(copy, path))) || !existsSync(join(top, path))) continue;
    if (nameOf(path) === 'node_modules') linkPackages(top, copy, path);
    else link(join(top, path), join(copy, path));
  }
}
