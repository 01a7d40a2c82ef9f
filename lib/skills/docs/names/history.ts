import type { Reference } from '../../../../schemas/code-references.ts';
import { groupBy, once, sortedUnique } from '../../../base/collections.ts';
import { digest } from '../../../base/digest.ts';
import type { Repository } from '../../../repo/git/git.ts';
import { commitSnapshot } from '../../../repo/git-snapshots.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { changesOf, type NameChange, type Names, namesOf, showsSignature } from './changes.ts';
import { type Declarations, readDeclarations } from './declarations.ts';
import { loadNames } from './links.ts';
import { isTelling, lastPart, ownerOf } from './resolve.ts';
import { declarerFinder } from './search.ts';

/** The references of a section, and the commit as of which they were right. */
export interface Written {
  readonly references: readonly Reference[];
  readonly commit: string;
}

/** The declarations of a commit, from only those files which may declare one of some words. */
async function declarationsAt(
  project: Project,
  repository: Repository,
  commit: string,
  words: readonly string[],
  findDeclarers: ReturnType<typeof declarerFinder>,
): Promise<Declarations> {
  const shelf = project.cache.shelf<[path: string, id: string][]>('files-with-names');
  const key = digest([commit, repository.prefix, ...words].join(' '));
  const whole = once(() => commitSnapshot(repository, commit));
  let files = shelf.get(key);
  if (!files) {
    files = findDeclarers(whole(), words).map((path) => [path, whole().files.get(path) as string]);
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
  const classNames = new Set(classes.map(({ name }) => name));
  const wordsOf = ({ name }: Reference): string[] => {
    const holder = lastPart(ownerOf(name));
    const isLostClass = /^[A-Z]/.test(holder) && !classNames.has(holder);
    return [lastPart(name).replace(/^--/, ''), ...(isLostClass ? [holder] : [])];
  };
  const findDeclarers = declarerFinder(sections.flatMap(({ references }) => references.flatMap(wordsOf)));
  const changes = new Map<Written, NameChange[]>();
  for (const [commit, written] of groupBy(sections, (section) => section.commit)) {
    const doubtful = new Set(
      written.flatMap(({ references }) => references).filter((each) => mayHaveChanged(each, now)),
    );
    if (doubtful.size === 0) continue;
    const words = sortedUnique([...doubtful].flatMap(wordsOf));
    const before = namesOf(snapshot, await declarationsAt(project, repository, commit, words, findDeclarers), classes);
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
