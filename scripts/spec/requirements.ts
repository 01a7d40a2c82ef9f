import { groupBy } from '../../lib/base/collections.ts';
import type { FileProblem } from '../../lib/base/finding.ts';
import { inLine } from '../../lib/base/output/terminal.ts';
import { count, fileLine, lines, shellWord, table } from '../../lib/base/output/words.ts';
import { loadLinks, type RequirementLink } from '../../lib/guarantees/requirements/links.ts';
import { loadRequirements, type Requirement } from '../../lib/records/foreign/requirements.ts';
import type { Project } from '../../lib/repo/project.ts';
import type { Snapshot } from '../../lib/repo/snapshot.ts';

// How `spec list`, `search` and `show` present the requirements of OpenSpec, Spec Kit and Kiro.

export type Linked = Requirement & { readonly tests: readonly Pick<RequirementLink, 'test' | 'by'>[] };

export async function linkedRequirements(
  project: Project,
  snapshot: Snapshot,
): Promise<{ requirements: Linked[]; problems: FileProblem[] }> {
  const [read, linked] = [await loadRequirements(project, snapshot), await loadLinks(project, snapshot)];
  const byKey = groupBy(linked.links, ({ key }) => key);
  return {
    requirements: read.requirements.map((each) => ({
      ...each,
      tests: (byKey.get(each.key) ?? []).map(({ test, by }) => ({ test, by })),
    })),
    problems: [...read.problems, ...linked.problems],
  };
}

export const isUnder = ({ key, file }: Requirement, name: string): boolean =>
  `${key}/`.toLowerCase().startsWith(`${name.toLowerCase().replace(/\/$/, '')}/`) || file === name;

export function holdsWords({ key, title, text, parent }: Requirement, query = ''): boolean {
  const whole = [key, title, text, parent?.name, parent?.statement].join(' ').toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => whole.includes(word));
}

export function outlinesOf(requirements: readonly Linked[]): string[] {
  return [...groupBy(requirements, ({ file }) => file)].map(([file, own]) => {
    const { format, standing } = own[0] as Linked;
    const rows = own.map(({ key, tests, title }) => [
      key,
      tests.length > 0 ? count(tests.length, 'test') : 'no test',
      title,
    ]);
    return lines(`${inLine(file)}  ${format}${standing === 'current' ? '' : `, ${standing}`}`, table(rows, '  '));
  });
}

export function describeRequirement(requirement: Linked, pending: readonly string[]): string {
  const { key, name, format, standing, parent, text, tests } = requirement;
  const rows = [
    ['spec', `${fileLine(requirement)}  ${format}, ${standing}`],
    ...(parent ? [['requirement', `${parent.name}: ${parent.statement}`]] : []),
    [parent ? 'scenario' : 'text', parent ? `${name}: ${text}` : text],
    ...pending.map((change) => ['changing', change]),
    ...tests.map(({ test, by }) => ['test', `${test}  (by ${by})`]),
  ];
  return lines(
    inLine(key),
    table(rows, '  '),
    tests.length === 0 && `It has no test. To find one:  troth spec link ${shellWord(key)}`,
  );
}
