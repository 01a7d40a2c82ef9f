import type { PrincipleRecord } from '../../schemas/principles.ts';
import { KNOWLEDGE_BASE } from '../paths.ts';
import type { Project } from '../project.ts';
import { collectRecords, type FileProblem } from '../store/derive.ts';
import { perSnapshot, type Snapshot } from '../store/snapshot.ts';

export const PRINCIPLES_FILE = `${KNOWLEDGE_BASE}/principles.md`;

export type Principle = PrincipleRecord & { readonly file: string };

export interface Principles {
  readonly principles: readonly Principle[];
  readonly problems: readonly FileProblem[];
}

export const loadPrinciples = perSnapshot(async (project: Project, snapshot: Snapshot): Promise<Principles> => {
  const spellings = [PRINCIPLES_FILE, `${KNOWLEDGE_BASE}/PRINCIPLES.md`, `${KNOWLEDGE_BASE}/Principles.md`];
  const file = spellings.find((path) => snapshot.files.has(path)) ?? PRINCIPLES_FILE;
  const { records, problems } = await collectRecords(project, snapshot, 'principles', [file]);
  const [record] = records;
  return {
    principles: (record?.principles ?? []).map((principle) => ({ ...principle, file })),
    problems: [...problems, ...(record?.problems ?? []).map((problem) => ({ file, ...problem }))],
  };
});
