import { memoize } from '../../../base/collections.ts';
import { folderOf, foldersAbove, joinPath } from '../../../base/paths.ts';
import type { ConfigFormat, Sources } from '../../resolving/sources.ts';

/** What a dotted name loads. A namespace package has folders but no file. */
export interface Module {
  readonly file: string | undefined;
  /** Where its submodules are. */
  readonly folders: readonly string[];
}

export interface Modules {
  /** The module called `name` in the first of these folders that has one. */
  child(folders: readonly string[], name: string): Module | undefined;
  /** Where a file in this folder finds absolute imports however it is run. */
  searchPath(folder: string): readonly string[];
  /** Where it may also find them, once pytest, Django or an editable install has had its say. */
  likelyPath(folder: string): readonly string[];
}

const PROJECT_FILES = ['pyproject.toml', 'setup.py', 'setup.cfg'];
const PYTEST_CONFIGS = ['pyproject.toml', 'pytest.ini', 'tox.ini', 'setup.cfg'];
const SOURCE_FOLDERS = ['src', 'lib', 'python', ''];

/** pytest's `pythonpath`, which is a list in TOML and words on one or more lines in an INI file. */
const PYTHON_PATH: ConfigFormat<string[]> = {
  shelf: 'python-path',
  expected: 'text',
  parse(text) {
    const [, value = ''] = /^pythonpath[ \t]*=[ \t]*(\[[^\]]{0,2000}\]|.*(?:\r?\n[ \t]+\S.*){0,50})/m.exec(text) ?? [];
    return value.replace(/#.*/g, '').match(/[^\s,"'[\]]+/g) ?? [];
  },
};

export function findModules(sources: Sources): Modules {
  const holds = (folder: string, name: string): boolean => sources.snapshot.files.has(joinPath(folder, name));
  const ancestors = (folder: string): string[] => foldersAbove(joinPath(folder, '_'));
  const isProject = (folder: string): boolean => folder === '' || PROJECT_FILES.some((name) => holds(folder, name));

  const moduleAt = memoize((path: string): Module | undefined => {
    const init = sources.find(`${path}/__init__.py`);
    const file = init ?? sources.find(`${path}.py`);
    if (file) return { file, folders: init ? [path] : [] };
    const compiled = sources.find(`${path}.pyx`) ?? sources.find(`${path}.pyi`);
    if (compiled) return { file: compiled, folders: [] };
    return sources.isFolder(path) ? { file: sources.find(`${path}/__init__.pyi`), folders: [path] } : undefined;
  });

  /** The folder above the outermost package, or a script's own. */
  const importRoot = (folder: string): string => {
    const outermost = ancestors(folder).findLast((above) => holds(above, '__init__.py'));
    return outermost === undefined ? folder : joinPath(outermost, '..');
  };

  let installable: string[] | undefined;
  const installableFolders = (): string[] => {
    const projects = [
      '',
      ...PROJECT_FILES.flatMap(sources.named).map(folderOf),
      ...sources.outside.map(({ path }) => path),
    ];
    // The shortest first, so that a fixture deep in the tree does not take the name of a real package.
    return [...new Set(projects)]
      .sort((a, b) => a.length - b.length)
      .flatMap((project) => SOURCE_FOLDERS.map((name) => joinPath(project, name)))
      .filter((folder) => sources.isFolder(folder) && !holds(folder, '__init__.py'));
  };

  return {
    child(folders, name) {
      const found = folders.flatMap((folder) => moduleAt(folder ? `${folder}/${name}` : name) ?? []);
      // A regular module or package beats any number of namespace portions.
      const regular = found.find((module) => module.file);
      return (
        regular ??
        (found.length > 0 ? { file: undefined, folders: found.flatMap((module) => module.folders) } : undefined)
      );
    },
    searchPath: memoize((folder) => {
      const projects = ancestors(folder).filter(isProject);
      return [...new Set([importRoot(folder), ...projects.flatMap((project) => [joinPath(project, 'src'), project])])];
    }),
    likelyPath: memoize((folder) => {
      const added = ancestors(folder).flatMap((above) => [
        ...PYTEST_CONFIGS.flatMap((name) => sources.config(joinPath(above, name), PYTHON_PATH) ?? []).map((path) =>
          joinPath(above, path),
        ),
        ...(holds(above, 'conftest.py') || holds(above, 'manage.py') ? [importRoot(above)] : []),
      ]);
      installable ??= installableFolders();
      return [...new Set([...added, ...installable])];
    }),
  };
}
