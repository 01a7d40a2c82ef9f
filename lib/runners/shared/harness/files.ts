import { append, groupBy } from '../../../base/collections.ts';
import { folderOf, isWithin, joinPath, nameOf } from '../../../base/paths.ts';
import { runTimeImports } from '../../../graph/run-time-imports.ts';
import { languageOf } from '../../../languages/languages.ts';
import { isTestCode } from '../../../languages/test-files.ts';
import { derive, deriveLazily } from '../../../repo/derive.ts';
import type { Project } from '../../../repo/project.ts';
import { SETTINGS_FILE } from '../../../repo/settings.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { ENDINGS } from '../../config/configs.ts';
import type { Runner } from '../../runner.ts';
import { RUNNERS } from '../../runners.ts';
import { isManifest, manifestKindOf } from './manifests.ts';

const OWN_NAME = new RegExp(`${RUNNERS.map(({ name }) => name).join('|')}|^vite\\.|^conftest|^\\.env.*test`);
const CONFIG_PATHS = [...new Set(RUNNERS.flatMap(({ configPaths }) => configPaths ?? []))];
const SOURCE_FOLDER = /(^|\/)(src|source|lib|app|bin|cmd|pkg|internal)\//;
const LARGE = { maxBytes: 2e6, value: [] };

/** A file that configures a runner and nothing else, unlike a lockfile or the options of a compiler. */
export function isOwnConfig(path: string): boolean {
  const name = nameOf(path);
  if (CONFIG_PATHS.some((pattern) => pattern.test(path))) return true;
  return (
    OWN_NAME.test(name) &&
    !/\.lockb?$/.test(name) &&
    !isManifest(path) &&
    RUNNERS.some(({ configFiles }) => configFiles.test(name))
  );
}

export const isInSourceFolder = (path: string): boolean => SOURCE_FOLDER.test(path);

const wordsIn = (text: string): string[] => [...new Set(text.match(/(<rootDir>)?[\w@./-]{3,200}/g))];

/** In code only a whole string counts: `node server.js` starts the product. */
function namesIn(text: string, extension: string): string[] {
  return languageOf(`a${extension}`)
    ? [...text.matchAll(/["'`]((?:<rootDir>)?[\w@./-]{3,200})["'`]/g)].map(([, name]) => name as string)
    : wordsIn(text);
}

function fileNamed({ files }: Snapshot, folder: string, word: string): string | undefined {
  const path = joinPath(folder, word.replace(/^(<rootDir>)?\//, ''));
  const asModule = joinPath(folder, `${word.replaceAll('.', '/')}.py`);
  return [...(word.includes('/') ? ENDINGS : ['']).map((ending) => path + ending), asModule].find((each) =>
    files.has(each),
  );
}

/** Where the paths in a config start, which is also where the tests lie that it serves. */
function homeOf(config: string): string {
  return config === SETTINGS_FILE || (isTestCode(config) && !languageOf(config)) ? '' : folderOf(config);
}

export function configures(config: string, runner: Runner, testFile: string): boolean {
  // Such a config lies in a hidden folder of its package, or among the resources.
  if (runner.configPaths?.test(config))
    return isWithin(testFile, config.replace(/(^|\/)(src\/.*|(\.[^/]+\/)?[^/]+)$/, ''));
  return config === SETTINGS_FILE || (isWithin(testFile, homeOf(config)) && runner.configFiles.test(nameOf(config)));
}

/**
 * Each config, and each file that a config names or loads, with the configs that lead to it. No key is asked what it
 * means, so some of these files may turn out to be the product's.
 */
export async function harnessCandidates(project: Project, snapshot: Snapshot): Promise<Map<string, string[]>> {
  const all = [...snapshot.files.keys()];
  const inManifests = new Map<string, string[]>();
  for (const [kind, paths] of groupBy(all.filter(isManifest), manifestKindOf)) {
    const load = async () => {
      const { namingIn } = await kind.load(project);
      return (text: string): string[] => wordsIn(namingIn?.(text) ?? '');
    };
    const words = await deriveLazily<string[]>(
      project.cache,
      snapshot,
      `harness-words-${kind.name}`,
      paths,
      load,
      LARGE,
    );
    for (const [path, own] of words) inManifests.set(path, own);
  }
  const inFile = (path: string): string[] =>
    derive<string[]>(project.cache, snapshot, 'config-names', [path], namesIn, LARGE).get(path) ?? [];
  const found = new Map<string, string[]>();
  for (const config of [...inManifests.keys(), ...all.filter(isOwnConfig)]) {
    const reached = new Set([config]);
    for (const path of reached) {
      append(found, path, config);
      // What test code and source files import is the product.
      if (isInSourceFolder(path) && path !== config) continue;
      if (languageOf(path) && isTestCode(path) && !/config/.test(nameOf(path))) continue;
      const words = inManifests.get(path) ?? (path === config || /config|rc\b/.test(nameOf(path)) ? inFile(path) : []);
      const named = words.flatMap(
        (word) => fileNamed(snapshot, homeOf(config), word) ?? fileNamed(snapshot, folderOf(path), word) ?? [],
      );
      const loaded = languageOf(path) ? (await runTimeImports(project, snapshot, [path])).loadedBy(path) : [];
      for (const next of [...named, ...loaded])
        if (!isManifest(next) && !/^[jt]sconfig/.test(nameOf(next))) reached.add(next);
    }
  }
  return found;
}
