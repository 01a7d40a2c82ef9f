import { folderOf, foldersAbove, isWithin, joinPath, nameOf } from '../../base/paths.ts';
import { isRelaxed, namingOf, PYTEST_CONFIGS } from '../../languages/python/naming.ts';
import {
  anyOf,
  below,
  type Finder,
  globs,
  type Matcher,
  named,
  orElse,
  parseArguments,
  type Start,
  setting,
  trees,
} from '../shared/discovery/start.ts';
import { isPython } from '../shared/python/runners.ts';
import { shellWords } from '../shared/shell-words.ts';

const NO_RECURSE = ['*.egg', '.*', '_darcs', 'build', 'CVS', 'dist', 'node_modules', 'venv'];

const VALUED = '--ignore --ignore-glob --doctest-glob -k -m -p -n -c -o -W --cov --cov-report --tb --deselect';

/** A pattern with no slash is for a name, and one with a slash for the end of a path. */
const anywhere = (patterns: readonly string[]): Matcher =>
  globs(
    '',
    patterns.map((pattern) => `**/${pattern.replace(/^\.\//, '')}`),
  );

/** How a start of pytest is set up, and which of the files with a fitting name it comes to. */
async function collection({ snapshot, folder, read, args: given }: Start) {
  const configs = await Promise.all(PYTEST_CONFIGS.map((name) => read(joinPath(folder, name))));
  const own = configs.map((entries) =>
    entries.filter(({ section }) => /^(tool[.:])?pytest(\.ini_options)?$/.test(section)),
  );
  const entries = own.find((each) => each.length > 0) ?? [];
  const words = (name: string, defaults?: readonly string[]): string[] =>
    setting(entries, name, defaults).flatMap(shellWords);
  const args = parseArguments([...words('addopts'), ...given], VALUED);
  const isClosed = anywhere(words('norecursedirs', NO_RECURSE));
  const paths = [...snapshot.files.keys()].filter((path) => isWithin(path, folder));
  // pytest falls back on the whole folder when no test path exists.
  const existing = (roots: readonly string[]): string[] => roots.filter((root) => paths.some(trees(folder, [root])));
  const roots = orElse(existing(parseArguments(given, VALUED).paths), orElse(existing(words('testpaths')), ['']));
  const isRoot = globs(folder, roots);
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
  function collected(fits: Matcher): Matcher {
    const isTaken = named(folder, roots, fits);
    return (path) => isTaken(path) && isReached(path) && !isIgnored(path);
  }
  return { words, args, collected };
}

export const find: Finder = async (start) => {
  const { words, collected } = await collection(start);
  const naming = await namingOf(start.project, start.snapshot, [joinPath(start.folder, '_')]);
  const isNamed = anywhere(words('python_files', ['test_*.py', '*_test.py']));
  // pytest-relaxed passes over what is private.
  const isPrivate = (path: string): boolean =>
    /(^|\/)_/.test(below(start.folder, path)) && isRelaxed(naming(path.replace(/(^|\/)_+/g, '$1')));
  const isTest = collected((path) => (isNamed(path) && !isPrivate(path)) || isRelaxed(naming(path)));
  return (path) => isPython(path) && isTest(path);
};

/** The files in which it looks for doctests. A text file that it is given by name needs no flag. */
export async function findDoctests(start: Start): Promise<Matcher> {
  const { args, collected } = await collection(start);
  const isDocument = collected(anywhere(orElse(args.values('--doctest-glob'), ['test*.txt'])));
  const isModule = args.has('--doctest-modules') ? collected(() => true) : () => false;
  return (path) => (isPython(path) ? isModule(path) && !/^(setup|__main__)\.py$/.test(nameOf(path)) : isDocument(path));
}

/** Here a `*` also matches a slash. */
const fnmatch = (base: string, patterns: readonly string[]) =>
  trees(
    base,
    patterns.flatMap((pattern) => [pattern, pattern.replace('*', '*/**/*'), pattern.replace(/^\*\//, '**/')]),
  );
