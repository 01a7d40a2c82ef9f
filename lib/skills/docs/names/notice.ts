import { sortedUnique } from '../../../base/collections.ts';
import { inLine } from '../../../base/output/terminal.ts';
import { sample } from '../../../base/output/words.ts';
import type { Change } from '../../../repo/change.ts';
import type { Project } from '../../../repo/project.ts';
import type { Snapshot } from '../../../repo/snapshot.ts';
import { loadDocuments } from '../documents.ts';
import { changesOf, describeNameChanges, type Names, namesOf } from './changes.ts';
import { declaresNames, readDeclarations } from './declarations.ts';
import { isTelling, lastPart, ownerOf } from './resolve.ts';
import { declarerFinder } from './search.ts';

/** One line on the sections that still name what a change renames or removes. One that it edits counts as fresh. */
export async function lostNamesNotice(
  project: Project,
  { base, head, paths }: Change,
  lost: ReadonlySet<string>,
): Promise<string | undefined> {
  const sectionsIn = async (snapshot: Snapshot) =>
    (await loadDocuments(project, snapshot)).documents.flatMap(({ file, sections }) =>
      sections.flatMap(({ line, digest, references: all }) => {
        const references = all.filter((each) => isTelling(each) && lost.has(lastPart(each.name)));
        return references.length > 0 ? [{ place: `${file}:${line}`, digest, references }] : [];
      }),
    );
  const naming = await sectionsIn(head);
  const old = new Set((naming.length > 0 ? await sectionsIn(base) : []).map(({ digest }) => digest));
  const sections = naming.filter(({ digest }) => old.has(digest));
  if (sections.length === 0) return undefined;

  const words = sortedUnique(sections.flatMap(({ references }) => references.map(({ name }) => lastPart(name))));
  // A member may be named by a class that only inherits it.
  const holders = sections.flatMap(({ references }) => references.map(({ name }) => lastPart(ownerOf(name))));
  const sought = [...words, ...holders.filter((holder) => /^[A-Z]/.test(holder))];
  const files = sortedUnique([...declarerFinder(sought)(base, sought), ...[...paths].filter(declaresNames)]);
  const namesIn = async (snapshot: Snapshot): Promise<Names> =>
    namesOf(snapshot, await readDeclarations(project, snapshot, files));
  const [before, now] = [await namesIn(base), await namesIn(head)];
  const lostBy = (some: typeof sections) =>
    changesOf(
      some.flatMap(({ references }) => references),
      before,
      now,
    ).filter(({ change }) => change !== 'signature');
  const stale = sections.filter((section) => lostBy([section]).length > 0);
  if (stale.length === 0) return undefined;
  const places = sample(
    stale.map(({ place }) => place),
    3,
  );
  return inLine(
    `${describeNameChanges(lostBy(stale))}, which outdates ${places}. To list stale docs:  troth docs stale`,
  );
}
