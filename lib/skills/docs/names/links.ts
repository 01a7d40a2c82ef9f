import type { Reference } from '../../../../schemas/code-references.ts';
import { digest } from '../../../base/digest.ts';
import { count, sample } from '../../../base/output/words.ts';
import { findCommit } from '../../../repo/git/repository.ts';
import { commitUnder } from '../../../repo/git-snapshots.ts';
import type { Project } from '../../../repo/project.ts';
import { perSnapshot, type Snapshot } from '../../../repo/snapshot.ts';
import type { Document } from '../documents.ts';
import { changesOf, type NameChange, type Names, namesOf } from './changes.ts';
import { declaresNames, readDeclarations } from './declarations.ts';
import { isTelling } from './resolve.ts';

export interface NameLink {
  /** The file that declares it. */
  readonly target: string;
  readonly name: string;
  readonly line: number;
  readonly form: Reference['form'];
}

export interface NameLinks {
  /** Of all that the links depend on. */
  readonly key: string;
  /** Of the documents and of what is declared. An edit to a body leaves it the same. */
  readonly surface: string;
  /** By `file:line` of the section. `changes` are those since HEAD. */
  readonly sections: Readonly<Record<string, { readonly links: NameLink[]; readonly changes: NameChange[] }>>;
  /** The source files that differ from HEAD. */
  readonly edited: readonly string[];
  readonly notes: readonly string[];
}

export const loadNames = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Names> => {
  const paths = [...snapshot.files.keys()].filter(declaresNames).sort();
  return namesOf(snapshot, await readDeclarations(project, snapshot, paths));
});

async function findLinks(
  project: Project,
  snapshot: Snapshot,
  documents: readonly Document[],
  base: Snapshot,
): Promise<Omit<NameLinks, 'key'>> {
  const now = await loadNames(project, snapshot);
  const edited = [...base.files].flatMap(([path, id]) =>
    id !== snapshot.files.get(path) && declaresNames(path) ? [path] : [],
  );
  const before = edited.length > 0 ? await loadNames(project, base) : undefined;
  const sections = documents.flatMap(({ file, sections }) =>
    sections.flatMap(({ line, references }) => {
      const links = references.flatMap((reference): NameLink[] => {
        const [only, ...rivals] = now.resolve(reference);
        return only && rivals.length === 0
          ? [{ target: only.file, name: only.name, line: reference.line, form: reference.form }]
          : [];
      });
      const once = links.filter((link, at) => links.findIndex(({ name }) => name === link.name) === at);
      const changes = before ? changesOf(references, before, now) : [];
      return once.length + changes.length > 0 ? [[`${file}:${line}`, { links: once, changes }] as const] : [];
    }),
  );
  const unread = `the names in ${count(now.unread.length, 'file')} cannot be read, so no section is linked to them: ${sample(now.unread, 3)}`;
  const declared = now.all.map(({ content: _content, ...rest }) => rest);
  const surface = digest(
    JSON.stringify([declared, now.unread, documents.map(({ file }) => [file, snapshot.files.get(file)])]),
  );
  return { surface, sections: Object.fromEntries(sections), edited, notes: now.unread.length > 0 ? [unread] : [] };
}

/** Links the names in documents to their declarations. The whole answer is cached, so a warm run reads no declaration. */
export async function linkNames(
  project: Project,
  snapshot: Snapshot,
  documents: readonly Document[],
): Promise<NameLinks> {
  if (!documents.some(({ sections }) => sections.some(({ references }) => references.some(isTelling))))
    return { key: '', surface: '', sections: {}, edited: [], notes: [] };
  const { repository, cache } = project;
  const head = repository && findCommit(repository, 'HEAD');
  const key = digest([head, repository?.prefix, ...snapshot.files.keys(), ...snapshot.files.values()].join('\0'));
  const slot = cache.slot<NameLinks, never>('name-links');
  const stored = slot.read('header')?.header;
  if (stored?.key === key) return stored;
  const base = repository ? commitUnder(repository, head, snapshot) : snapshot;
  const links = { key, ...(await findLinks(project, snapshot, documents, base)) };
  slot.write(links, []);
  return links;
}
