import { memoize } from '../../base/collections.ts';
import { foldersAbove, joinPath } from '../../base/paths.ts';
import { perSnapshot, readText, type Snapshot } from '../../repo/snapshot.ts';

/** The folders of the modules that the pom in a folder builds with no profile asked for. Every hook may ask, so no parser is loaded. */
export const modulesListed = perSnapshot((_: undefined, snapshot: Snapshot) =>
  memoize((folder: string): string[] => {
    const text = (readText(snapshot, joinPath(folder, 'pom.xml')) ?? '')
      .replace(/<!--[\s\S]*?(-->|$)/g, '')
      .replace(/<profile>[\s\S]*?(<\/profile>|$)/g, (profile) =>
        /<activeByDefault>\s*true/.test(profile) ? profile : '',
      );
    return [...text.matchAll(/<(?:module|subproject)>([^<]*)</g)].map(([, path = '']) =>
      joinPath(folder, path.trim().replace(/[^/]*\.xml$/, '')),
    );
  }),
);

/** The folder of the outermost pom that builds a file's module. */
export function reactorOf(snapshot: Snapshot, file: string): string {
  const [own = '', ...above] = foldersAbove(file).filter((folder) => snapshot.files.has(joinPath(folder, 'pom.xml')));
  return above.reduce(
    (root, folder) => (modulesListed(undefined, snapshot)(folder).includes(root) ? folder : root),
    own,
  );
}
