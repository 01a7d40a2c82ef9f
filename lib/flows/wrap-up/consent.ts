import type { Finding } from '../../base/finding.ts';
import { count } from '../../base/output/words.ts';
import { secretsGate } from '../../gates/secrets.ts';
import { loadGraph } from '../../graph/code-graph.ts';
import { type Change, openChange } from '../../repo/change.ts';
import type { Project } from '../../repo/project.ts';
import type { Work } from './work.ts';

// What wrap-up may commit. The hooks may be off, so it does not rely on them.

export const INCLUDE_UNTRACKED = 'troth wrap-up --include-untracked';

/** The secrets that committing these paths of a change would bring in, whatever the settings say of the gate. */
export async function secretsIn(
  project: Project,
  change: Change,
  paths: readonly string[],
): Promise<readonly Finding[]> {
  const wanted = new Set(paths.filter((path) => change.paths.has(path)));
  const [added, deleted] = [change.added, change.deleted].map((all) => all.filter((path) => wanted.has(path)));
  return (await secretsGate(project, { ...change, paths: wanted, added: added ?? [], deleted: deleted ?? [] }))
    .findings;
}

export function askAbout(untracked: readonly string[]): string {
  const list = untracked.map((path) => `  ${JSON.stringify(path).slice(1, -1)}`);
  return [`Git does not track ${count(untracked.length, 'file')}:`, ...list, 'Commit these too?'].join('\n');
}

/** Code that is committed without a file that it imports would pass here, and fail in every other clone. */
async function missingImports(project: Project, change: Change, work: Work): Promise<Finding[]> {
  if (work.isStaged || work.untracked.length === 0) return [];
  const { dependents } = await loadGraph(project, change.head);
  const taken = new Set(work.files);
  return work.untracked.flatMap((file) => {
    const importer = dependents.get(file)?.find((path) => taken.has(path));
    if (!importer) return [];
    const fix = `Stage what belongs in the commit with git add, or take the untracked files along:  ${INCLUDE_UNTRACKED}`;
    return [
      { gate: 'wrap-up', rule: 'untracked-import', file, message: `is untracked, and ${importer} imports it`, fix },
    ];
  });
}

/** Why the code commit may not be made. */
export async function objectionsTo(project: Project, work: Work): Promise<Finding[]> {
  const change = await openChange(project);
  const toStage = new Set(work.toStage);
  const staged = await openChange(project, { staged: true });
  return [
    ...(await secretsIn(
      project,
      staged,
      [...staged.paths].filter((path) => !toStage.has(path)),
    )),
    ...(await secretsIn(project, change, work.toStage)),
    ...(await missingImports(project, change, work)),
  ];
}
