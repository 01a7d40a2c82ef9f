import { groupBy } from '../collections.ts';
import { extensionOf } from '../paths.ts';
import type { Project } from '../project.ts';
import { derive } from '../store/derive.ts';
import { perSnapshot } from '../store/snapshot.ts';
import type { Backend, FileNode } from './contract.ts';
import { javascript } from './javascript/language.ts';
import type { Language } from './language.ts';

const LANGUAGES: readonly Language[] = [javascript];

const byExtension = new Map(
  LANGUAGES.flatMap((language) => Object.keys(language.extensions).map((extension) => [extension, language] as const)),
);

const resolvers = new Map(
  LANGUAGES.map((language) => [
    language,
    perSnapshot((project: Project, snapshot) => language.resolver(project, snapshot)),
  ]),
);

/** The backend that always ships. It needs nothing but the standard library. */
export const builtin: Backend = {
  name: 'builtin',
  relations: ['imports', 're_exports', 'references'],
  languages: new Map(LANGUAGES.flatMap((language) => Object.entries(language.extensions))),
  async extract(project, snapshot, paths) {
    const nodes = new Map<string, FileNode>();
    for (const [language, files] of groupBy(paths, (path) => byExtension.get(extensionOf(path)))) {
      const resolver = language && (await resolvers.get(language)?.(project, snapshot));
      if (!language || !resolver) continue;
      for (const [path, scan] of derive(project.cache, snapshot, `scan-${language.name}`, files, language.scan)) {
        const name = language.extensions[extensionOf(path)] as string;
        nodes.set(path, {
          language: name,
          exports: scan.exports,
          imports: resolver.edges(path, scan),
          problem: scan.problem,
        });
      }
    }
    return nodes;
  },
};
