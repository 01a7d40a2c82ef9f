import { groupBy, memoize } from '../base/collections.ts';
import { extensionOf } from '../base/paths.ts';
import { type Backend, FEW_FILES, type FileNode, MAX_SOURCE_BYTES, type Surroundings } from '../languages/contract.ts';
import { go } from '../languages/go/imports/imports.ts';
import type { Language, Scan } from '../languages/imports.ts';
import { java } from '../languages/java/imports/imports.ts';
import { javascript } from '../languages/javascript/imports/imports.ts';
import { python } from '../languages/python/imports/imports.ts';
import { openSources } from '../languages/resolving/sources.ts';
import { openCache } from '../repo/cache.ts';
import { derive } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import { unreadConfigs } from './unread-configs.ts';

const LANGUAGES: readonly Language[] = [javascript, python, go, java];

const byExtension = new Map(
  LANGUAGES.flatMap((language) => Object.keys(language.extensions).map((extension) => [extension, language] as const)),
);

/** What holds whatever the settings say. Go files under `testdata` are inputs, often broken on purpose. */
const NO_SETTINGS: Omit<Surroundings, 'consulted'> = {
  covers: (path) => !/(^|\/)(node_modules\/|testdata\/.*\.go$)/.test(path),
  outside: [],
};

function scanner(language: Language): (text: string, extension: string) => Scan {
  return (text, extension) => {
    const scan = language.scan(text.replace(/\r(?!\n)/g, '\n'), extension);
    // Through JSON and back, since a slice of a text keeps all of that text in memory.
    return JSON.parse(JSON.stringify(scan));
  };
}

function extractor(project: Project, snapshot: Snapshot, surroundings: Surroundings) {
  const sources = openSources(project, snapshot, surroundings);
  const scans = (language: Language, paths: readonly string[], cache = project.cache): Map<string, Scan> =>
    derive(cache, snapshot, `scan-${language.name}`, paths, scanner(language), {
      maxBytes: MAX_SOURCE_BYTES,
      value: { ...language.scan('', ''), problem: `it is over the limit of ${MAX_SOURCE_BYTES / 1e6} MB` },
    });
  const resolverOf = memoize((language: Language) => language.resolver(sources, (paths) => scans(language, paths)));

  return async (paths: readonly string[], cache = project.cache): Promise<Map<string, FileNode>> => {
    const nodes = new Map<string, FileNode>();
    for (const [language, files] of groupBy(paths.filter(surroundings.covers), (path) =>
      byExtension.get(extensionOf(path)),
    )) {
      if (!language) continue;
      const resolver = await resolverOf(language);
      for (const [path, scan] of scans(language, files, cache)) {
        const { exports, problem, declares } = scan;
        const imports = resolver.edges(path, scan).filter((edge) => edge.to !== path);
        nodes.set(path, {
          language: language.extensions[extensionOf(path)] as string,
          exports,
          imports,
          problem,
          declares,
        });
      }
    }
    return nodes;
  };
}

const extractorWithoutSettings = perSnapshot((project: Project, snapshot) =>
  extractor(project, snapshot, {
    ...NO_SETTINGS,
    consulted(path, problem) {
      if (problem) unreadConfigs(project, snapshot).set(path, problem);
    },
  }),
);

/** The backend that always ships. It needs nothing but the standard library. */
export const builtin: Backend = {
  name: 'builtin',
  relations: ['imports', 're_exports', 'references'],
  languages: new Map(LANGUAGES.flatMap((language) => Object.entries(language.extensions))),
  looksOutside: true,
  incremental: true,
  extract(project, snapshot, paths, surroundings) {
    if (!surroundings) return extractorWithoutSettings(project, snapshot)(paths);
    const cache = paths.length <= FEW_FILES ? openCache(undefined, '') : project.cache;
    return extractor(project, snapshot, surroundings)(paths, cache);
  },
};
