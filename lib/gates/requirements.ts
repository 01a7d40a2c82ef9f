import type { Finding, Judgment } from '../base/finding.ts';
import { hasForeignSpecs } from '../records/foreign/files.ts';
import type { Change } from '../repo/change.ts';
import type { Project } from '../repo/project.ts';

// What OpenSpec, Spec Kit and Kiro add to a judgment. None of it blocks, and a project without them loads no more than this.

async function named(project: Project, { base, head }: Change, finding: Finding): Promise<Finding> {
  const { linksOfTest, requirementsByTestFile } = await import('../guarantees/requirements/links.ts');
  const { parseLocator } = await import('../languages/locator.ts');
  const links = [];
  for (const test of finding.tests ?? (finding.test ? [finding.test] : []))
    for (const snapshot of [head, base]) {
      const [own, { file, fragment }] = [await linksOfTest(project, snapshot, test), parseLocator(test)];
      const inFile = (await requirementsByTestFile(project, snapshot)).get(file) ?? [];
      const found = own.length > 0 ? own : inFile.filter((link) => fragment === undefined || link.test === file);
      links.push(...found);
      if (found.length > 0) break;
    }
  const byKey = new Map(links.map(({ key, title, file, line }) => [key, { key, title, file, line }]));
  return byKey.size > 0 ? { ...finding, requirements: [...byKey.values()] } : finding;
}

/** The same judgment, in which each finding on a linked test names its requirements. */
export async function withRequirements<T extends Judgment>(project: Project, change: Change, judgment: T): Promise<T> {
  const isAboutTests = judgment.findings.some(({ test }) => test);
  if (!isAboutTests || ![change.head, change.base].some(({ files }) => hasForeignSpecs(files.keys()))) return judgment;
  const findings: Finding[] = [];
  for (const finding of judgment.findings) findings.push(await named(project, change, finding));
  return { ...judgment, findings };
}

export async function rewordedNotes(project: Project, change: Change): Promise<string[]> {
  return hasForeignSpecs(change.paths) ? (await import('./reworded.ts')).describeReworded(project, change) : [];
}
