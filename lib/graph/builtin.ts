import { groupBy, memoize } from '../base/collections.ts';
import { extensionOf } from '../base/paths.ts';
import { type Backend, FEW_FILES, type FileNode, MAX_SOURCE_BYTES, type Surroundings } from '../languages/contract.ts';
import type { ImportReader, Scan } from '../languages/imports.ts';
import type { Language } from '../languages/language.ts';
import { LANGUAGES, languageOf } from '../languages/languages.ts';
import { openSources } from '../languages/resolving/sources.ts';
import { type Cache, openCache } from '../repo/cache.ts';
import { derive } from '../repo/derive.ts';
import { withFormats } from '../repo/on-demand.ts';
import type { Project } from '../repo/project.ts';
import { perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import { unreadConfigs } from './unread-configs.ts';

/** What holds whatever the settings say. */
const NO_SETTINGS: Omit<Surroundings, 'consulted'> = {
  covers: (path) => !/(^|\/)node_modules\//.test(path) && !languageOf(path)?.testInputs?.test(path),
  outside: [],
};

function scanner(reader: ImportReader): (text: string, extension: string) => Scan {
  return (text, extension) => {
    const scan = reader.scan(text.replace(/\r(?!\n)/g, '\n'), extension);
    // Through JSON and back, since a slice of a text keeps all of that text in memory.
    return JSON.parse(JSON.stringify(scan));
  };
}

function extractor(project: Project, snapshot: Snapshot, surroundings: Surroundings) {
  const sources = openSources(project, snapshot, surroundings);
  const open = memoize(async (language: Language | undefined) => {
    const reader = await language?.imports?.();
    if (!language || !reader) return undefined;
    const scans = (paths: readonly string[], cache = project.cache): Map<string, Scan> =>
      derive(cache, snapshot, `scan-${language.name}`, paths, scanner(reader), {
        maxBytes: MAX_SOURCE_BYTES,
        value: { ...reader.scan('', ''), problem: `it is over the limit of ${MAX_SOURCE_BYTES / 1e6} MB` },
      });
    return { scans, resolver: await withFormats(project, () => reader.resolver(sources, (paths) => scans(paths))) };
  });

  const extract = async (paths: readonly string[], cache: Cache): Promise<Map<string, FileNode>> => {
    const nodes = new Map<string, FileNode>();
    for (const [language, files] of groupBy(paths.filter(surroundings.covers), languageOf)) {
      const opened = await open(language);
      if (!language || !opened) continue;
      for (const [path, scan] of opened.scans(files, cache)) {
        const { exports, problem, declares } = scan;
        const imports = opened.resolver.edges(path, scan).filter((edge) => edge.to !== path);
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
  return (paths: readonly string[], cache = project.cache) => withFormats(project, () => extract(paths, cache));
}

const extractorWithoutSettings = perSnapshot((project: Project, snapshot) =>
  extractor(project, snapshot, {
    ...NO_SETTINGS,
    consulted(path, problem) {
      if (problem) unreadConfigs(project, snapshot).set(path, problem);
    },
  }),
);

/** The backend that always ships. */
export const builtin: Backend = {
  name: 'builtin',
  relations: ['imports', 're_exports', 'references'],
  languages: new Map(LANGUAGES.flatMap(({ imports, extensions }) => (imports ? Object.entries(extensions) : []))),
  looksOutside: true,
  incremental: true,
  extract(project, snapshot, paths, surroundings) {
    if (!surroundings) return extractorWithoutSettings(project, snapshot)(paths);
    const cache = paths.length <= FEW_FILES ? openCache(undefined, '') : project.cache;
    return extractor(project, snapshot, surroundings)(paths, cache);
  },
};
