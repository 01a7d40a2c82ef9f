import { loadLinks } from '../../guarantees/requirements/links.ts';
import { loadRequirements } from '../../records/foreign/requirements.ts';
import { describeProblems } from '../../repo/derive.ts';
import type { Project } from '../../repo/project.ts';
import type { Snapshot } from '../../repo/snapshot.ts';

/** The current requirements of OpenSpec, Spec Kit and Kiro. Those that are proposed or archived are owed no test. */
export interface RequirementStatus {
  readonly total: number;
  readonly unlinked: readonly {
    readonly key: string;
    readonly file: string;
    readonly line: number;
    readonly title: string;
  }[];
  readonly notes: readonly string[];
}

const MAX_NOTES = 5;

function firstOf(notes: readonly string[]): string[] {
  const more = notes.length - MAX_NOTES;
  return [...notes.slice(0, MAX_NOTES), ...(more > 0 ? [`and ${more} more, which this names:  troth spec list`] : [])];
}

export async function requirementStatus(project: Project, snapshot: Snapshot): Promise<RequirementStatus> {
  const [read, { links, problems }] = [await loadRequirements(project, snapshot), await loadLinks(project, snapshot)];
  const linked = new Set(links.map(({ key }) => key));
  const current = read.requirements.filter(({ standing }) => standing === 'current');
  return {
    total: current.length,
    unlinked: current
      .filter(({ key }) => !linked.has(key))
      .map(({ key, file, line, title }) => ({ key, file, line, title })),
    notes: firstOf(describeProblems([...read.problems, ...problems])),
  };
}
