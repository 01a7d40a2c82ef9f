import type { Change } from '../../../repo/change.ts';
import type { Project } from '../../../repo/project.ts';
import { type Edit, versionName, versionsOf } from '../../../repo/range.ts';
import { decode, readEach, type Snapshot } from '../../../repo/snapshot.ts';
import { declaresNames, LARGE } from './declarations.ts';

/** The words that lead a line at the margin, or an indented line that opens a block after a list of parameters. */
const HEADING =
  /^\w(?:[\w$*. ]|(?<= )\([^()\n]*\)(?= \w))*|^[ \t]+(?!(?:if|for|while|switch|with|return|const|let|var)\b)\w[\w$* ]*(?=[(<].*[{:(,][ \t]*$)/gm;

/**
 * The words that a change may have taken out of a declaration. Every commit asks, so this loads no parser, and reads
 * both versions in one call, which then serves the gates too.
 */
export function lostWords(project: Project, { base, head, paths }: Change): Set<string> {
  const edited = [...paths].filter((path) => base.files.has(path) && declaresNames(path));
  const versionIn = ({ files }: Snapshot, path: string): Edit => ({ commit: '', id: files.get(path) ?? '', path });
  const present = edited.flatMap((path) => [versionIn(base, path), versionIn(head, path)]).filter(({ id }) => id);
  const versions = versionsOf(project, present);
  const words = new Map<string, ReadonlySet<string>>();
  for (const [name, bytes] of readEach(versions, [...versions.files.keys()], LARGE.maxBytes))
    words.set(name, new Set(((bytes && decode(bytes).match(HEADING)) ?? []).join(' ').match(/[\w$]+/g)));
  return new Set(
    edited.flatMap((path) => {
      const [before, after] = [base, head].map((side) => words.get(versionName(versionIn(side, path))));
      return [...(before ?? [])].filter((word) => !after?.has(word));
    }),
  );
}
