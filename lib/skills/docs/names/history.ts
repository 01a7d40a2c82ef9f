import type { Reference } from '../../../../schemas/code-references.ts';
import { groupBy, once, sortedUnique } from '../../../base/collections.ts';
import { digest } from '../../../base/digest.ts';
import { askGit, type Repository } from '../../../repo/git/git.ts';
import { commitSnapshot } from '../../../repo/git-snapshots.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { changesOf, type NameChange, type Names, namesOf, showsSignature } from './changes.ts';
import { type Declarations, declaresNames, readDeclarations } from './declarations.ts';
import { loadNames } from './links.ts';
import { isTelling, lastPart, ownerOf } from './resolve.ts';

/** The references of a section, and the commit as of which they were right. */
export interface Written {
  readonly references: readonly Reference[];
  readonly commit: string;
}

/** The declarations of a commit, from only those files in which one of some words occurs. */
async function declarationsAt(
  project: Project,
  repository: Repository,
  commit: string,
  words: readonly string[],
): Promise<Declarations> {
  const shelf = project.cache.shelf<[path: string, id: string][]>('files-with-names');
  const key = digest([commit, repository.prefix, ...words].join(' '));
  const whole = once(() => commitSnapshot(repository, commit));
  let files = shelf.get(key);
  if (!files) {
    const search = ['grep', '-lzwIF', '--no-color', '--no-full-name', '-f', '-', commit, '--'];
    const hits = askGit(repository, search, { input: `${words.join('\n')}\n` }) ?? '';
    const paths = hits
      .split('\0')
      .map((hit) => hit.slice(commit.length + 1))
      .filter(declaresNames);
    const ids = paths.length > 0 ? whole().files : undefined;
    files = paths.flatMap((path) => (ids?.has(path) ? [[path, ids.get(path) as string]] : []));
    shelf.set(key, files);
  }
  const read: Snapshot['read'] = (paths, budget) => whole().read(paths, budget);
  const some: Snapshot = { kind: 'commit', commit, files: new Map(files), links: new Map(), read };
  // Old versions are many, so they are kept apart from what every command reads.
  return readDeclarations(project, some, [...some.files.keys()], 'declared-before');
}

/** Whether only the past can tell that a reference still holds: it leads nowhere, or to something with parameters. */
function mayHaveChanged(reference: Reference, now: Names): boolean {
  const found = now.resolve(reference);
  return isTelling(reference) && (found.length === 0 || found.some((each) => showsSignature(reference, each)));
}

/** For each of some sections, what has become of the declarations that it named when it was written. */
export async function nameChangesSince(
  project: Project,
  repository: Repository,
  snapshot: Snapshot,
  sections: readonly Written[],
): Promise<NameChange[][]> {
  if (sections.length === 0) return [];
  const now = await loadNames(project, snapshot);
  const classes = now.all.filter(({ kind }) => kind === 'class');
  const changes = new Map<Written, NameChange[]>();
  for (const [commit, written] of groupBy(sections, (section) => section.commit)) {
    const doubtful = new Set(
      written.flatMap(({ references }) => references).filter((each) => mayHaveChanged(each, now)),
    );
    if (doubtful.size === 0) continue;
    const words = [...doubtful].flatMap(({ name }) => {
      const holder = lastPart(ownerOf(name));
      const isLostClass = /^[A-Z]/.test(holder) && !classes.some((each) => each.name === holder);
      return [lastPart(name).replace(/^--/, ''), ...(isLostClass ? [holder] : [])];
    });
    const before = namesOf(snapshot, await declarationsAt(project, repository, commit, sortedUnique(words)), classes);
    for (const section of written)
      changes.set(
        section,
        changesOf(
          section.references.filter((each) => doubtful.has(each)),
          before,
          now,
        ),
      );
  }
  return sections.map((section) => changes.get(section) ?? []);
}
