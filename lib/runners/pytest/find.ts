import { folderOf, foldersAbove, isWithin, joinPath, nameOf } from '../../base/paths.ts';
import {
  anyOf,
  below,
  type Finder,
  globs,
  named,
  orElse,
  parseArguments,
  setting,
  trees,
} from '../shared/discovery/start.ts';
import { isPython, SHARED_FILES } from '../shared/python/runners.ts';
import { shellWords } from '../shared/shell-words.ts';

const CONFIGS = ['pytest.toml', '.pytest.toml', 'pytest.ini', '.pytest.ini', ...SHARED_FILES];
const NO_RECURSE = ['*.egg', '.*', '_darcs', 'build', 'CVS', 'dist', 'node_modules', 'venv'];

export const find: Finder = async ({ snapshot, folder, read }) => {
  const configs = await Promise.all(CONFIGS.map((name) => read(joinPath(folder, name))));
  const own = configs.map((entries) =>
    entries.filter(({ section }) => /^(tool[.:])?pytest(\.ini_options)?$/.test(section)),
  );
  const entries = own.find((each) => each.length > 0) ?? [];
  const words = (name: string, defaults?: readonly string[]): string[] =>
    setting(entries, name, defaults).flatMap(shellWords);
  const args = parseArguments(words('addopts'), '--ignore --ignore-glob');
  // A pattern with no slash is for a name, and one with a slash for the end of a path.
  const anywhere = (patterns: readonly string[]) =>
    globs(
      '',
      patterns.map((pattern) => `**/${pattern.replace(/^\.\//, '')}`),
    );
  const isTest = anywhere(words('python_files', ['test_*.py', '*_test.py']));
  const isClosed = anywhere(words('norecursedirs', NO_RECURSE));
  const paths = [...snapshot.files.keys()].filter((path) => isPython(path) && isWithin(path, folder));
  // pytest falls back on the whole folder when no test path exists.
  const roots = orElse(
    words('testpaths').filter((root) => paths.some(trees(folder, [root]))),
    [''],
  );
  const [isTaken, isRoot] = [named(folder, roots, isTest), globs(folder, roots)];
  const ignored = [trees(folder, args.values('--ignore')), fnmatch(folder, args.values('--ignore-glob'))];
  for (const file of paths.filter((path) => nameOf(path) === 'conftest.py')) {
    const lists = await read(file);
    ignored.push(
      trees(folderOf(file), setting(lists, 'collect_ignore')),
      fnmatch(folderOf(file), setting(lists, 'collect_ignore_glob')),
    );
  }
  const isIgnored = anyOf(ignored);
  function isReached(path: string): boolean {
    const above = foldersAbove(path);
    const inside = above.slice(0, Math.max(0, above.findIndex(isRoot)));
    return !inside.some((each) => isClosed(below(folder, each)));
  }
  return (path) => isPython(path) && isTaken(path) && isReached(path) && !isIgnored(path);
};

/** Here a `*` also matches a slash. */
const fnmatch = (base: string, patterns: readonly string[]) =>
  trees(
    base,
    patterns.flatMap((pattern) => [pattern, pattern.replace('*', '*/**/*'), pattern.replace(/^\*\//, '**/')]),
  );
