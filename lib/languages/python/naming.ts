import { compileGlob } from '../../base/glob.ts';
import { extensionOf, foldersAbove, isWithin, joinPath, nameOf } from '../../base/paths.ts';
import { derive, deriveLazily } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';

// pytest's config and two of its plug-ins may say which names make a class or a function a test.

/** In the order in which pytest looks. */
export const PYTEST_CONFIGS = [
  'pytest.toml',
  '.pytest.toml',
  'pytest.ini',
  '.pytest.ini',
  'pyproject.toml',
  'tox.ini',
  'setup.cfg',
];
/** Where else a project says that it needs a plug-in. */
const NEEDS = ['setup.py', 'Pipfile', 'requirements.txt', 'noxfile.py'].concat(
  ['dev', 'test', 'tests'].flatMap((use) => [
    `requirements-${use}.txt`,
    `requirements_${use}.txt`,
    `requirements/${use}.txt`,
    `${use}-requirements.txt`,
  ]),
);
const KEYS = ['python_classes', 'python_functions', 'describe_prefixes'] as const;
const SIGN = new RegExp(`${KEYS.join('|')}|pytest[-_](?:relaxed|describe)(?![\\w-])`, 'g');

type Settings = { readonly [key in (typeof KEYS)[number] | 'testpaths']?: string | undefined };
type Naming = Omit<Settings, 'testpaths'> & { readonly isRelaxed?: true };
type Table = { readonly [key: string]: Table | undefined };

function settingsIn(data: Table): Settings {
  const { pytest = data['tool:pytest'] ?? data.tool?.pytest?.ini_options ?? data.tool?.pytest ?? {} } = data;
  const keys = [...KEYS, 'testpaths'].filter((key) => key in pytest);
  return Object.fromEntries(keys.map((key) => [key, [pytest[key]].flat().join(' ')]));
}

const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];
const signsIn = (text: string): string[] => (text.match(SIGN) ?? []).map((sign) => sign.replace(/^pytest./, ''));

/** What the folders above some files hold that may change the naming, by folder. */
function signsAbove(project: Project, snapshot: Snapshot, files: readonly string[]): Map<string, string[]> {
  const signs = new Map<string, string[]>();
  for (const folder of new Set(files.flatMap(foldersAbove))) {
    const paths = [...PYTEST_CONFIGS, ...NEEDS].map((name) => joinPath(folder, name));
    const found = [...derive(project.cache, snapshot, 'signs-of-naming', paths, signsIn).values()].flat();
    if (found.length > 0) signs.set(folder, found);
  }
  return signs;
}

async function settingsAt(project: Project, snapshot: Snapshot, folder: string): Promise<Settings | undefined> {
  for (const path of PYTEST_CONFIGS.map((name) => joinPath(folder, name))) {
    const read = await deriveLazily(project.cache, snapshot, 'test-names', [path], async () => {
      const parse = await (await project.schemas['config-file']()).readerFor(extensionOf(path));
      return (text: string) => {
        const parsed = parse(text);
        return parsed.ok ? settingsIn(parsed.value.data as Table) : {};
      };
    });
    if (Object.keys(read.get(path) ?? {}).length > 0) return read.get(path);
  }
  return undefined;
}

/** pytest-relaxed takes every public name of these files for a test. With no test paths it would take the product's too. */
const isRelaxedIn = (file: string, folder: string, testPaths = 'test tests'): boolean =>
  !/^(test_|conftest\.py$)/.test(nameOf(file)) &&
  !/(^|\/)_/.test(file.slice(folder.length)) &&
  wordsOf(testPaths).some((path) => isWithin(file, joinPath(folder, path)));

/** Gives the naming that holds for each of some files, and '' for the usual one. */
export async function namingOf(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
): Promise<(file: string) => string> {
  const signs = signsAbove(project, snapshot, files);
  if (signs.size === 0) return () => '';
  const settings = new Map<string, Settings | undefined>();
  for (const folder of signs.keys()) settings.set(folder, await settingsAt(project, snapshot, folder));
  return (file) => {
    const above = foldersAbove(file).filter((folder) => signs.has(folder));
    const has = (plugIn: string): boolean => above.some((folder) => signs.get(folder)?.includes(plugIn));
    const folder = above.find((each) => settings.get(each)) ?? above[0] ?? '';
    const { testpaths, ...own } = settings.get(folder) ?? {};
    const naming: Naming = {
      ...(has('describe') && { describe_prefixes: 'describe' }),
      ...own,
      ...(has('relaxed') && isRelaxedIn(file, folder, testpaths) && { isRelaxed: true }),
    };
    return Object.keys(naming).length > 0 ? JSON.stringify(naming) : '';
  };
}

/** `isBlock` is for a function whose inner functions are tests. */
export type TestNames = Readonly<Record<'isClass' | 'isFunction' | 'isBlock', (name: string) => boolean>>;

export const isPublic = (name: string): boolean => !name.startsWith('_');

/** A pattern with no wildcard is a prefix. */
function matcherOf(patterns: string): (name: string) => boolean {
  const all = wordsOf(patterns).map((each) => compileGlob(/[*?[]/.test(each) ? each : `${each}*`));
  return (name) => all.some((matches) => matches(name));
}

export const isRelaxed = (naming: string): boolean => !!naming && !!(JSON.parse(naming) as Naming).isRelaxed;

export function testNamesBy(text: string): TestNames {
  const naming = JSON.parse(text || '{}') as Naming;
  return {
    isClass: naming.isRelaxed ? isPublic : matcherOf(naming.python_classes ?? 'Test'),
    isFunction: naming.isRelaxed ? isPublic : matcherOf(naming.python_functions ?? 'test'),
    isBlock: matcherOf(naming.describe_prefixes ?? ''),
  };
}
