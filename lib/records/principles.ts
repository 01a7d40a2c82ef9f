import type { PrincipleRecord } from '../../schemas/principles.ts';
import type { FileProblem } from '../base/finding.ts';
import { bareNameOf, folderOf, isMarkdown, KNOWLEDGE_BASE } from '../base/paths.ts';
import { collectRecords } from '../repo/derive.ts';
import type { Project } from '../repo/project.ts';
import { filesUnder, perSnapshot, type Snapshot } from '../repo/snapshot.ts';
import { CONSTITUTION } from './foreign/files.ts';

export const PRINCIPLES_FILE = `${KNOWLEDGE_BASE}/principles.md`;

export type Principle = PrincipleRecord & { readonly file: string };

export interface Principles {
  readonly principles: readonly Principle[];
  readonly problems: readonly FileProblem[];
}

/** Spec Kit's principles are numbered from 101, so that no id changes when either file gains one. */
const CONSTITUTION_OFFSET = 100;

const isPrinciplesFile = (path: string): boolean =>
  folderOf(path) === KNOWLEDGE_BASE && isMarkdown(path) && bareNameOf(path).toLowerCase() === 'principles';

export const loadPrinciples = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Principles> => {
  const files = filesUnder(snapshot, KNOWLEDGE_BASE).filter(isPrinciplesFile);
  const { records, problems } = await collectRecords(project, snapshot, 'principles', files);
  // `init` writes an empty principles.md, which must not hide the file that a person wrote under another spelling.
  const [record, ...others] = records.filter((each) => each.principles.length + each.problems.length > 0);
  const file = record?.file ?? PRINCIPLES_FILE;
  const message = `principles are read from ${file} alone; move these there`;
  // What is wrong with a constitution is told with the other problems of Spec Kit's files, where it stops nothing.
  const [constitution] = (await collectRecords(project, snapshot, 'constitution', [CONSTITUTION])).records;
  return {
    principles: [
      ...(record?.principles ?? []).map((principle) => ({ ...principle, file })),
      ...(constitution?.principles ?? []).map((each) => ({
        ...each,
        number: CONSTITUTION_OFFSET + each.number,
        file: CONSTITUTION,
      })),
    ],
    problems: [
      ...problems,
      ...(record?.problems ?? []).map((problem) => ({ file, ...problem })),
      ...others.map((other) => ({ file: other.file, line: 1, message })),
    ],
  };
});
