import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { TrothError } from '../../lib/base/errors.ts';
import { KNOWLEDGE_BASE } from '../../lib/base/paths.ts';
import { openCache } from '../../lib/repo/cache.ts';
import { cacheOrigins } from '../../lib/repo/cache-origins.ts';
import { folderSnapshot } from '../../lib/repo/folder-snapshot.ts';
import { anchorGitEnvironment, findRepository, withProjectAt } from '../../lib/repo/git/repository.ts';
import { workTreeSnapshot } from '../../lib/repo/git-snapshots.ts';
import type { Project } from '../../lib/repo/project.ts';
import { schemas } from '../../schemas/index.ts';
import { BUILD_ID, BUNDLE } from './build-info.ts';
import type { Io } from './cli/command.ts';
import { say } from './cli/print.ts';
import { showWait } from './cli/progress.ts';
import { loadParser } from './parsers/parsers.ts';

/** The nearest folder with a knowledge base, else the top of the repository, else where we are. */
function findRoot(start: string, top: string | undefined): string {
  for (let folder = start; ; folder = dirname(folder)) {
    if (folder === top || existsSync(join(folder, KNOWLEDGE_BASE))) return folder;
    if (folder === dirname(folder)) return top ?? start;
  }
}

/** Hands `lib/` a project, with the packages that it may not import. Flush its cache when done. */
export function openProject(io: Io, folder?: string): Project {
  const wanted = resolve(io.cwd, folder ?? '.');
  if (!statSync(wanted, { throwIfNoEntry: false })?.isDirectory()) throw new TrothError(`${folder} is not a folder`);
  const start = realpathSync.native(wanted);
  const env = anchorGitEnvironment(io.env, io.cwd);
  const found = findRepository(start, env);
  const root = folder === undefined ? findRoot(start, found?.top) : start;
  const repository = found && withProjectAt(found, root);
  return {
    root,
    repository,
    env,
    schemas,
    bundle: BUNDLE,
    cache: openCache(
      repository && join(repository.commonDir, 'troth', 'cache'),
      ...cacheOrigins(env, repository).map((origin) => BUILD_ID + origin),
    ),
    runProgram: async (program) => (await import('./run-program.ts')).runProgram(program),
    aside: (wait) => wait(),
    parser: loadParser,
    treeSitter: async () => (await import('./tree-sitter.ts')).findTreeSitter(root),
    workTree: async () =>
      repository ? workTreeSnapshot(repository) : folderSnapshot(root, (await schemas.patterns()).compilePatterns),
    progress: (message) => say(io, 'stderr', message),
    waiting: (seconds) => showWait(io, seconds),
  };
}
