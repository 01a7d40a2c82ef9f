import { compileGlob } from '../../base/glob.ts';
import { extensionOf, foldersAbove, joinPath } from '../../base/paths.ts';
import { derive, deriveLazily } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';

// pytest's config may say which names make a class or a function a test.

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
const KEYS = ['python_classes', 'python_functions'];

type Table = { readonly [key: string]: Table | undefined };

function namingIn(data: Table): string {
  const { pytest = data['tool:pytest'] ?? data.tool?.pytest?.ini_options ?? data.tool?.pytest } = data;
  return JSON.stringify(KEYS.map((key) => (pytest && key in pytest ? [pytest[key]].flat().join(' ') : null)));
}

/** Gives the naming that holds for each of some files, and '' for the usual one. */
export async function namingOf(
  project: Project,
  snapshot: Snapshot,
  files: readonly string[],
): Promise<(file: string) => string> {
  const configsIn = (folder: string): string[] => PYTEST_CONFIGS.map((name) => joinPath(folder, name));
  const paths = [...new Set(files.flatMap(foldersAbove))].flatMap(configsIn);
  const mentions = (text: string): boolean => KEYS.some((key) => text.includes(key));
  const namings = new Map<string, string | undefined>();
  for (const [path, isSet] of derive(project.cache, snapshot, 'sets-test-names', paths, mentions)) {
    if (!isSet) continue;
    const read = await deriveLazily(project.cache, snapshot, 'test-names', [path], async () => {
      const parse = await (await project.schemas['config-file']()).readerFor(extensionOf(path));
      return (text: string) => {
        const parsed = parse(text);
        return parsed.ok ? namingIn(parsed.value.data as Table) : '';
      };
    });
    namings.set(path, read.get(path));
  }
  if (namings.size === 0) return () => '';
  return (file) =>
    foldersAbove(file)
      .flatMap(configsIn)
      .map((path) => namings.get(path))
      .find(Boolean) ?? '';
}

export type TestNames = Readonly<Record<'isClass' | 'isFunction', (name: string) => boolean>>;

/** A pattern with no wildcard is a prefix. */
function matcherOf(patterns: string): (name: string) => boolean {
  const all = (patterns.match(/\S+/g) ?? []).map((each) => compileGlob(/[*?[]/.test(each) ? each : `${each}*`));
  return (name) => all.some((matches) => matches(name));
}

export function testNamesBy(naming: string): TestNames {
  const [classes, functions] = JSON.parse(naming || '[]') as (string | null)[];
  return { isClass: matcherOf(classes ?? 'Test'), isFunction: matcherOf(functions ?? 'test') };
}
